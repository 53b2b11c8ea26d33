package eval

import (
	"math/bits"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
)

// The expressions here compute each argument only for the rows that the earlier ones left open.

// connective computes And or Or. One value of an argument, false or true, settles a row.
func connective(n *node) computer {
	var flip byte // It turns the value that settles a row into a set bit.
	if n.Kind == plan.And {
		flip = 0xff
	}
	return func(s *scope) (*columns.Vector, error) {
		count := s.Count()
		settled, unknown, nulls := columns.NewBitmap(count), columns.NewBitmap(count), false
		for _, arg := range n.args {
			v, err := arg.valueUnless(s, settled)
			if err != nil {
				return nil, err
			}
			nulls = nulls || v.Valid != nil
			for i := range settled {
				valid := byte(0xff)
				if v.Valid != nil {
					valid = v.Valid[i]
				}
				settled[i] |= (v.Data[i] ^ flip) & valid
				unknown[i] |= ^valid
			}
		}
		for i := range settled {
			settled[i], unknown[i] = settled[i]^flip, settled[i]|^unknown[i]
		}
		out := &columns.Vector{Type: n.Type, Len: count, Data: settled}
		if nulls {
			out.Valid = unknown
		}
		return out, nil
	}
}

// valueUnless computes a condition for all of a scope's rows. Its value means nothing at those that are settled.
func (n *node) valueUnless(s *scope, settled columns.Bitmap) (*columns.Vector, error) {
	done := 0
	for _, word := range settled {
		done += bits.OnesCount8(word)
	}
	if done == 0 || !n.guarded && 2*done < s.Count() {
		return n.value(s)
	}
	open := without(columns.Sequence(0, s.Count()), settled)
	v, err := n.value(s.narrow(open))
	if err != nil {
		return nil, err
	}
	out := &columns.Vector{Type: v.Type, Len: s.Count(), Data: scatter(v.Data, open, s.Count())}
	if v.Valid != nil {
		out.Valid = scatter(v.Valid, open, s.Count())
	}
	return out, nil
}

func scatter(from columns.Bitmap, positions []int32, n int) columns.Bitmap {
	to := columns.NewBitmap(n)
	for i, position := range positions {
		to[position>>3] |= (from[i>>3] >> (i & 7) & 1) << (position & 7)
	}
	return to
}

// trues marks the values of a condition that are neither false nor null.
func trues(v *columns.Vector) columns.Bitmap {
	if v.Valid == nil {
		return v.Data
	}
	both := columns.NewBitmap(v.Len)
	for i := range both {
		both[i] = v.Data[i] & v.Valid[i]
	}
	return both
}

// within keeps, in place, the items whose bit is set.
func within(items []int32, set columns.Bitmap) []int32 { return sift(items, set, 0) }

// without keeps the others.
func without(items []int32, set columns.Bitmap) []int32 { return sift(items, set, 1) }

func sift(items []int32, set columns.Bitmap, flip byte) []int32 {
	kept := 0
	for i, item := range items {
		items[kept] = item
		kept += int(set[i>>3]>>(i&7)&1 ^ flip)
	}
	return items[:kept]
}

// A mosaic puts a vector together from parts, each of which has the values for some positions.
type mosaic struct {
	parts  []*columns.Vector
	size   int32
	places []int32 // of each position's value, among all the parts'
}

func newMosaic(s *scope) *mosaic { return &mosaic{places: make([]int32, s.Count())} }

// fill computes a node at some positions, and returns its value.
func (m *mosaic) fill(n *node, s *scope, positions []int32) (v *columns.Vector, err error) {
	step := int32(1)
	if n.Kind == plan.Literal {
		v, step = n.Value, 0
	} else if v, err = n.value(s.narrow(positions)); err != nil {
		return nil, err
	}
	for i, position := range positions {
		m.places[position] = m.size + step*int32(i)
	}
	m.parts, m.size = append(m.parts, v), m.size+int32(v.Len)
	return v, nil
}

func (m *mosaic) finish() *columns.Vector {
	if len(m.parts) == 1 && m.parts[0].Len == len(m.places) {
		return m.parts[0]
	}
	return spread(concat(m.parts), m.places)
}

func choice(n *node) computer {
	return func(s *scope) (*columns.Vector, error) {
		m, open := newMosaic(s), columns.Sequence(0, s.Count())
		for i := 0; len(open) > 0; i += 2 {
			result, chosen := n.args[len(n.args)-1], open
			if i+1 == len(n.args) {
				open = nil
			} else {
				condition, err := n.args[i].value(s.narrow(open))
				if err != nil {
					return nil, err
				}
				met := trues(condition)
				result, chosen = n.args[i+1], within(slices.Clone(open), met)
				open = without(open, met)
			}
			if len(chosen) == 0 {
				continue
			}
			if _, err := m.fill(result, s, chosen); err != nil {
				return nil, err
			}
		}
		return m.finish(), nil
	}
}

func coalesce(n *node) computer {
	return func(s *scope) (*columns.Vector, error) {
		m, open := newMosaic(s), columns.Sequence(0, s.Count())
		for _, arg := range n.args {
			v, err := m.fill(arg, s, open)
			if err != nil {
				return nil, err
			}
			if arg.Kind == plan.Literal && v.IsNull(0) {
				continue
			}
			if v.Valid == nil || arg.Kind == plan.Literal {
				break
			}
			if open = without(open, v.Valid); len(open) == 0 {
				break
			}
		}
		return m.finish(), nil
	}
}
