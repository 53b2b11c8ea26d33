package eval

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
)

// FewRows is the most rows for which an expression that [Swells] should be computed at once.
const FewRows = 32

// Swells reports whether an expression may make a large value of a small row.
func Swells(e *plan.Expr) bool { return e.Contains(swellsItself) }

// smallValue is the size of which a whole batch makes one piece.
const smallValue = pieceBytes / columns.BatchRows

func swellsItself(e *plan.Expr) bool {
	switch e.Kind {
	case plan.Literal:
		return e.Value.PlainSize() > smallValue
	case plan.Lambda: // It may copy a column's value for each element.
		return e.Args[0].Type.Kind.Unbounded() && e.Contains(func(e *plan.Expr) bool { return e.Kind == plan.Reference && e.Type.Kind.Unbounded() })
	case plan.Call:
		return callSwells(e.Name, e.Args)
	}
	return false
}

// callSwells spares the common calls, in which what multiplies the size is a small constant.
func callSwells(name string, args []*plan.Expr) bool {
	switch name {
	case "repeat", "space", "randstr", "sequence", "array_repeat", "array_insert":
		return true
	case "lpad", "rpad":
		return computed(args[1]) || !args[1].Value.IsNull(0) && args[1].Value.Whole(0).Low > smallValue
	case "concat_ws", "format_string":
		return computed(args[0])
	case "replace", "regexp_replace", "array_join", "format_number":
		return slices.ContainsFunc(args[1:], computed)
	}
	return false
}

func computed(e *plan.Expr) bool { return e.Kind != plan.Literal }
