package eval

import (
	"example.com/tandem/internal/data/columns"
)

// A scope is the rows for which expressions are being computed. A position counts among those
// rows, and a row is a number in the batch.
type scope struct {
	columns.Batch
	// only, if it isn't nil, stands for the one column that the expression reads.
	only *columns.Vector
	// known has the values of the nodes that several others use.
	known map[*node]*columns.Vector
}

func newScope(b columns.Batch) *scope {
	if len(b.Selection) == b.Len {
		b.Selection = nil
	}
	return &scope{Batch: b}
}

// column returns all of a column of the batch.
func (s *scope) column(place int) *columns.Vector {
	if s.only != nil {
		return s.only
	}
	return s.Columns[place]
}

// selected returns the scope's rows of a whole column.
func (s *scope) selected(v *columns.Vector) *columns.Vector {
	if s.Selection == nil {
		return v
	}
	return v.Take(s.Selection)
}

// rows returns the rows at some positions.
func (s *scope) rows(positions []int32) []int32 {
	if s.Selection == nil {
		return positions
	}
	rows := make([]int32, len(positions))
	for i, position := range positions {
		rows[i] = s.Selection[position]
	}
	return rows
}

// narrow returns the scope of some positions, which are in order and not nil.
func (s *scope) narrow(positions []int32) *scope {
	if len(positions) == s.Count() {
		return s
	}
	return &scope{Batch: columns.Batch{Len: s.Len, Columns: s.Columns, Selection: s.rows(positions)}, only: s.only}
}

// value computes a node for a scope's rows.
func (n *node) value(s *scope) (*columns.Vector, error) {
	if s.Count() == 0 {
		return columns.Nulls(n.Type, 0), nil
	}
	if v := s.known[n]; v != nil {
		return v, nil
	}
	v, err := n.compute(s)
	if n.shared && err == nil {
		if s.known == nil {
			s.known = map[*node]*columns.Vector{}
		}
		s.known[n] = v
	}
	return v, err
}

func values(nodes []*node, s *scope) (vectors []*columns.Vector, err error) {
	vectors = make([]*columns.Vector, len(nodes))
	for i, n := range nodes {
		if vectors[i], err = n.value(s); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// copyBudget is about the most bytes that are spent at a time on copies of one row's large value.
const copyBudget = 16 << 20

// inPieces computes n rows a few at a time, if each needs so many bytes of copies.
func inPieces(n int, rowSize int64, compute func(start, end int) (*columns.Vector, error)) (*columns.Vector, error) {
	step := int(max(1, copyBudget/max(rowSize, 1)))
	if n <= step {
		return compute(0, n)
	}
	var pieces []*columns.Vector
	for start := 0; start < n; start += step {
		piece, err := compute(start, min(start+step, n))
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, piece)
	}
	return concat(pieces), nil
}

func concat(parts []*columns.Vector) *columns.Vector {
	batches := make([]columns.Batch, len(parts))
	for i, v := range parts {
		batches[i] = columns.Batch{Len: v.Len, Columns: parts[i : i+1]}
	}
	return columns.Concat(batches).Columns[0]
}

// spread is v.Take(rows), but a few strings for many rows become a dictionary.
func spread(v *columns.Vector, rows []int32) *columns.Vector {
	if !v.Type.Kind.Bytes() || v.Dictionary != nil || 2*v.Len > len(rows) {
		return v.Take(rows)
	}
	return encoded(v).Take(rows)
}

// encoded returns plain strings as their own dictionary.
func encoded(v *columns.Vector) *columns.Vector {
	dictionary := &columns.Vector{Type: v.Type, Len: v.Len, Data: v.Data, Offsets: v.Offsets}
	indexes := columns.Cast[byte](columns.Sequence(0, v.Len))
	return &columns.Vector{Type: v.Type, Len: v.Len, Valid: v.Valid, Data: indexes, Dictionary: dictionary}
}
