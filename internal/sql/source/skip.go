package source

import (
	"math"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/plan"
)

// A describer gives the statistics of a column in some rows.
type describer func(plan.ColumnID) columns.Statistics

// mayAllPass is false only if none of some rows passes all the conditions.
func mayAllPass(conditions []*plan.Expr, rows describer) bool {
	return !slices.ContainsFunc(conditions, func(e *plan.Expr) bool { return !rows.mayBe(true, e) })
}

// The results of comparing a value with a constant, as bits.
const (
	less = 1 << iota
	equal
	greater
)

var passes = map[string]int{
	plan.Equal: equal, plan.Less: less, plan.LessOrEqual: less | equal, plan.Greater: greater, plan.GreaterOrEqual: greater | equal,
}

// mayBe is false only if a condition has that truth for none of the rows. A null has neither.
func (rows describer) mayBe(truth bool, e *plan.Expr) bool {
	switch {
	case e.Kind == plan.And || e.Kind == plan.Or:
		if (e.Kind == plan.Or) == truth {
			return slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return rows.mayBe(truth, arg) })
		}
		return !slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return !rows.mayBe(truth, arg) })
	case e.Kind == plan.In && truth:
		return mayCompare(rows.of(e.Args[0]), equal, e.Value)
	case e.Kind != plan.Call:
		return true
	case e.Name == plan.Not:
		return rows.mayBe(!truth, e.Args[0])
	case e.Name == plan.IsNull || e.Name == plan.IsNotNull:
		if (e.Name == plan.IsNull) == truth {
			return !rows.of(e.Args[0]).NoNulls
		}
		return !rows.of(e.Args[0]).OnlyNulls
	case passes[e.Name] == 0:
		return true
	}
	results, value, constant := passes[e.Name], e.Args[0], e.Args[1]
	if value.Kind == plan.Literal {
		results, value, constant = results&equal|results&less<<2|results&greater>>2, constant, value
	}
	if !truth {
		results ^= less | equal | greater
	}
	return constant.Kind != plan.Literal || mayCompare(rows.of(value), results, constant.Value)
}

// of knows about a column, and about one that is cast to a wider type.
func (rows describer) of(e *plan.Expr) (s columns.Statistics) {
	if e.Kind == plan.Reference {
		return rows(e.ID)
	} else if e.Kind != plan.Cast || !widens(e.Args[0].Type, e.Type) {
		return s
	}
	s = rows.of(e.Args[0])
	if s.Bounds != nil {
		widen, err := cast.Kernel(e.Args[0].Type, e.Type, e.Zone, false)
		if err == nil {
			s.Bounds, err = widen(s.Bounds)
		}
		if err != nil {
			s.Bounds = nil
		}
	}
	return s
}

// mayCompare reports whether comparing some value with one of the constants may have one of the results.
func mayCompare(s columns.Statistics, results int, constants *columns.Vector) bool {
	if s.OnlyNulls || s.Bounds == nil {
		return !s.OnlyNulls
	}
	for i := range constants.Len {
		if constants.IsNull(i) {
			continue
		}
		low, high := less<<(1+keys.Compare(s.Bounds, 0, constants, i)), less<<(1+keys.Compare(s.Bounds, 1, constants, i))
		possible := (high<<1 - 1) &^ (low - 1)
		// A file's bounds leave NaN out, and SQL has it above every number.
		if constants.Type.Kind.Float() && math.IsNaN(constants.Float(i)) {
			possible |= equal
		} else if constants.Type.Kind.Float() {
			possible |= greater
		}
		if low > high || possible&results != 0 {
			return true
		}
	}
	return false
}
