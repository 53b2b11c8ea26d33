package aggregates

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

var extremes = []function.Function{
	{Name: "min", Usage: "min(x)", Doc: "The least value.", Resolve: comparing(1), Accumulation: by(least.start)},
	{Name: "max", Usage: "max(x)", Doc: "The greatest value.", Resolve: comparing(1), Accumulation: by(greatest.start)},
	{
		Name: "bool_and", Aliases: []string{"every"}, Usage: "bool_and(condition)", Doc: "Whether the condition is always true.",
		Resolve: function.TakesOrNull(types.Boolean, function.Boolean), Accumulation: by(least.start),
	},
	{
		Name: "bool_or", Aliases: []string{"any", "some"}, Usage: "bool_or(condition)", Doc: "Whether the condition is ever true.",
		Resolve: function.TakesOrNull(types.Boolean, function.Boolean), Accumulation: by(greatest.start),
	},
	{
		Name: "bit_and", Usage: "bit_and(n)", Doc: "The bits that are set in every value.",
		Resolve: likeFirst(function.Integral), Accumulation: by(bitAnd.start),
	},
	{
		Name: "bit_or", Usage: "bit_or(n)", Doc: "The bits that are set in any value.",
		Resolve: likeFirst(function.Integral), Accumulation: by(bitOr.start),
	},
	{
		Name: "bit_xor", Usage: "bit_xor(n)", Doc: "The bits that are set in an odd number of values.",
		Resolve: likeFirst(function.Integral), Accumulation: by(bitXor.start),
	},
}

// comparing returns the Resolve of a function that compares the last of its n arguments, and gives the first.
func comparing(n int) resolver {
	return func(c function.Call) (*plan.Expr, error) {
		e, err := likeFirst([]function.Param{function.Any, function.Any}[:n]...)(c)
		if err != nil {
			return nil, err
		}
		return e, c.CheckOrderable(e.Args[n-1].Type)
	}
}

// A reduction makes one whole number of two.
type reduction uint8

const (
	least reduction = iota
	greatest
	bitAnd
	bitOr
	bitXor
)

type reduced struct{ value, seen int64 }

func (s *reduced) add(r reduction, x int64) {
	switch {
	case s.seen == 0:
		s.value, s.seen = x, 1
	case r == least:
		s.value = min(s.value, x)
	case r == greatest:
		s.value = max(s.value, x)
	case r == bitAnd:
		s.value &= x
	case r == bitOr:
		s.value |= x
	default:
		s.value ^= x
	}
}

func (r reduction) start(call *plan.Expr) function.Accumulator {
	switch t := call.Type; {
	case t.Kind.Float():
		return r.ofFloats()
	case t.Kind == columns.Bool, 0 < t.Width() && t.Width() <= 8:
		return r.ofWholes()
	case r == least:
		return newChooser(call.Args, rule{less: true})
	}
	return newChooser(call.Args, rule{greater: true})
}

func (r reduction) addAll(states []reduced, groups []int32, values []int64) {
	for i, x := range values {
		states[groups[i]].add(r, x)
	}
}

func (r reduction) ofWholes() function.Accumulator {
	var buffer wholes
	return &fold[reduced]{
		update: func(states []reduced, groups, rows []int32, args []*columns.Vector) {
			r.addAll(states, groups, buffer.read(args[0], rows))
		},
		merge: func(into, from *reduced) {
			if from.seen != 0 {
				into.add(r, from.value)
			}
		},
		result: func(out *columns.Builder, s *reduced) error {
			if s.seen == 0 {
				out.AppendNull()
			} else {
				appendWhole(out, s.value)
			}
			return nil
		},
	}
}

func (s *reduced) float() float64 { return math.Float64frombits(uint64(s.value)) }

// addFloat keeps the earlier of two equal values, as -0.0 and 0.0 are. NaN is the greatest.
func (s *reduced) addFloat(r reduction, x float64) {
	low, high := s.float(), x
	if r == least {
		low, high = high, low
	}
	if s.seen == 0 || !(low >= high) && !math.IsNaN(low) {
		s.value, s.seen = int64(math.Float64bits(x)), 1
	}
}

func (r reduction) ofFloats() function.Accumulator {
	return &fold[reduced]{
		update: func(states []reduced, groups, rows []int32, args []*columns.Vector) {
			for i, row := range rows {
				states[groups[i]].addFloat(r, args[0].Float(int(row)))
			}
		},
		merge: func(into, from *reduced) {
			if from.seen != 0 {
				into.addFloat(r, from.float())
			}
		},
		result: func(out *columns.Builder, s *reduced) error { appendFloat(out, s.float(), s.seen != 0); return nil },
	}
}
