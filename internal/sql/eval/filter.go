package eval

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
)

// A filter keeps, in place, those of a scope's rows for which a condition is true.
//
// The common conditions read their columns where they lie. Their loops store every row and
// count only those that pass, so they have no branch to mispredict.
type filter func(s *scope, rows []int32) ([]int32, error)

func filtersOf(conditions []*node) (filters []filter) {
	for _, n := range conditions {
		if n.Kind == plan.And {
			filters = append(filters, filtersOf(n.args)...)
		} else {
			filters = append(filters, filterOf(n))
		}
	}
	return filters
}

func filterOf(n *node) filter {
	if n.Kind == plan.Call && n.Name == plan.IsNotNull && n.args[0].Kind == plan.Reference {
		return func(s *scope, rows []int32) ([]int32, error) {
			return keepSet(rows, s.column(n.reads.place).Valid), nil
		}
	}
	if left, right, accepted := comparison(n); accepted != 0 && left.Kind == plan.Reference {
		switch place, constant := left.reads.place, right.Kind == plan.Literal && !right.Value.IsNull(0); {
		case holdsWords(left.Type) && right.Kind == plan.Reference:
			return columnFilter(place, right.reads.place, accepted)
		case holdsWords(left.Type) && constant:
			return constantFilter(place, int64(right.Value.Whole(0).Low), accepted)
		case left.Type.Kind == columns.Float64 && constant && !math.IsNaN(right.Value.Float(0)):
			return doubleFilter(place, right.Value.Float(0), accepted)
		}
	}
	return func(s *scope, rows []int32) ([]int32, error) {
		if d := n.dictionary; d != nil && s.column(d.place).Valid == nil && d.ready(s) {
			return keepEntries(rows, columns.Values[int32](s.column(d.place)), trues(d.results)), nil
		}
		v, err := n.value(s)
		if err != nil {
			return nil, err
		}
		return within(rows, trues(v)), nil
	}
}

// orders is a set of the ways in which two values may compare.
type orders uint8

const (
	less orders = 1 << iota
	equal
	greater
)

var comparisons = map[string]orders{
	plan.Less: less, plan.LessOrEqual: less | equal, plan.Equal: equal, plan.GreaterOrEqual: greater | equal, plan.Greater: greater,
}

// comparison returns the sides of a comparison, with any literal last, and the orders for which
// it is true. There are none if the node is something else.
func comparison(n *node) (left, right *node, accepted orders) {
	if n.Kind != plan.Call {
		return nil, nil, 0
	}
	if n.Name == plan.Not {
		if left, right, accepted = comparison(n.args[0]); accepted != 0 {
			accepted ^= less | equal | greater
		}
		return left, right, accepted
	}
	if accepted = comparisons[n.Name]; accepted == 0 {
		return nil, nil, 0
	}
	if n.args[0].Kind != plan.Literal {
		return n.args[0], n.args[1], accepted
	}
	if accepted != equal {
		accepted ^= less | greater
	}
	return n.args[1], n.args[0], accepted
}

// holdsWords reports whether a type's values are ordered as the int32 or int64 that holds them.
func holdsWords(t columns.Type) bool { return (t.Width() == 4 || t.Width() == 8) && !t.Kind.Float() }

// constantFilter tests whether a value is in a range that may wrap round, so every comparison is one subtraction.
func constantFilter(place int, constant int64, accepted orders) filter {
	low, high := constant, constant
	switch accepted {
	case less | greater:
		low, high = constant+1, constant-1
	case less:
		low, high = math.MinInt64, constant-1
	case less | equal:
		low = math.MinInt64
	case greater:
		low, high = constant+1, math.MaxInt64
	case greater | equal:
		high = math.MaxInt64
	}
	never := accepted == less && constant == math.MinInt64 || accepted == greater && constant == math.MaxInt64
	return func(s *scope, rows []int32) ([]int32, error) {
		switch v := s.column(place); {
		case never:
			return rows[:0], nil
		case v.Type.Width() == 4:
			return keepSet(keepRange(rows, columns.Values[int32](v), low, high), v.Valid), nil
		default:
			return keepSet(keepRange(rows, columns.Values[int64](v), low, high), v.Valid), nil
		}
	}
}

// doubleFilter asks only whether a value is below the constant, so NaN counts as above it.
func doubleFilter(place int, constant float64, accepted orders) filter {
	return func(s *scope, rows []int32) ([]int32, error) {
		kept, values := 0, columns.Values[float64](s.column(place))
		for _, row := range rows {
			rows[kept] = row
			kept += int(accepted) >> ((2 - one(values[row] < constant) - one(values[row] <= constant)) & 3) & 1
		}
		return keepSet(rows[:kept], s.column(place).Valid), nil
	}
}

func columnFilter(left, right int, accepted orders) filter {
	return func(s *scope, rows []int32) ([]int32, error) {
		a, b := s.column(left), s.column(right)
		if a.Type.Width() == 4 {
			rows = keepOrdered(rows, columns.Values[int32](a), columns.Values[int32](b), accepted)
		} else {
			rows = keepOrdered(rows, columns.Values[int64](a), columns.Values[int64](b), accepted)
		}
		return keepSet(keepSet(rows, a.Valid), b.Valid), nil
	}
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func keepRange[T int32 | int64](rows []int32, values []T, low, high int64) []int32 {
	kept, span := 0, uint64(high-low)
	for _, row := range rows {
		rows[kept] = row
		kept += one(uint64(int64(values[row])-low) <= span)
	}
	return rows[:kept]
}

func keepOrdered[T int32 | int64](rows []int32, a, b []T, accepted orders) []int32 {
	kept := 0
	for _, row := range rows {
		rows[kept] = row
		x, y := a[row], b[row]
		kept += int(accepted) >> ((one(x >= y) + one(x > y)) & 3) & 1
	}
	return rows[:kept]
}

// keepSet keeps the rows whose bit is set, or all of them if there are no bits.
func keepSet(rows []int32, set columns.Bitmap) []int32 {
	if set == nil {
		return rows
	}
	kept := 0
	for _, row := range rows {
		rows[kept] = row
		kept += int(set[row>>3] >> (row & 7) & 1)
	}
	return rows[:kept]
}

// keepEntries keeps the rows whose entry of a dictionary passes.
func keepEntries(rows, indexes []int32, passing columns.Bitmap) []int32 {
	kept := 0
	for _, row := range rows {
		rows[kept] = row
		index := indexes[row]
		kept += int(passing[index>>3] >> (index & 7) & 1)
	}
	return rows[:kept]
}
