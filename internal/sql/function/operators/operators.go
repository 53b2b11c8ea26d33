// Package operators has SQL's arithmetic, comparisons and logic.
package operators

import (
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// Families are the package's functions.
var Families = []function.Family{
	{Title: "Arithmetic", Functions: arithmeticFunctions},
	{Title: "Comparisons and logic", Functions: slices.Concat(comparisons, logic)},
	{Title: "Bits", Functions: bitFunctions},
}

// infix labels a call as "(a sign b)". A longer chain nests to the left.
func infix(sign string) func(string, []string) string {
	return func(_ string, args []string) string {
		var label strings.Builder
		label.WriteString(strings.Repeat("(", len(args)-1) + args[0])
		for _, arg := range args[1:] {
			label.WriteString(" " + sign + " " + arg + ")")
		}
		return label.String()
	}
}

// infixOrCall is infix for a function whose aliases are words, and are labelled as calls.
func infixOrCall(sign string) func(string, []string) string {
	return func(name string, args []string) string {
		if name == sign {
			return infix(sign)(name, args)
		}
		return function.CallLabel(name, args...)
	}
}

// around labels a call of one argument.
func around(before, after string) func(string, []string) string {
	return func(_ string, args []string) string { return before + args[0] + after }
}

// operands returns the two arguments after the casts that every operator makes first: a string
// yields to the other side, an integer to a decimal, and a decimal to a float.
func operands(c function.Call) (a, b *plan.Expr, err error) {
	args, err := c.Bind(function.Any, function.Any)
	if err != nil {
		return nil, nil, err
	}
	a, b = args[0], args[1]
	switch x, y := a.Type.Kind, b.Type.Kind; {
	case x == columns.String || y == columns.String, x.Float() && y == columns.Decimal, x == columns.Decimal && y.Float():
		if common, found := types.Common(a.Type, b.Type); found {
			a, b = c.Cast(a, common), c.Cast(b, common)
		}
	case x.Integer() && y == columns.Decimal:
		a = c.Cast(a, decimalFor(a))
	case x == columns.Decimal && y.Integer():
		b = c.Cast(b, decimalFor(b))
	}
	return a, b, nil
}

// decimalFor returns the decimal type of an integer. A literal gets just the digits that it has.
func decimalFor(e *plan.Expr) columns.Type {
	if e.Kind != plan.Literal || e.Value.IsNull(0) || e.Type.Kind == columns.Int8 {
		return types.AsDecimal(e.Type)
	}
	precision := 1
	for !decimal.Fits(e.Value.Whole(0), precision) {
		precision++
	}
	return types.Decimal(precision, 0)
}

// alike casts two operands to one type, which the operator must accept. Two nulls become ofNulls.
func alike(c function.Call, a, b *plan.Expr, ofNulls columns.Type, accepts func(columns.Type) bool) (x, y *plan.Expr, err error) {
	common, found := types.Tightest(a.Type, b.Type)
	if found && common.Kind == columns.Null {
		common = ofNulls
	}
	switch {
	case found && accepts(common):
		return c.Cast(a, common), c.Cast(b, common), nil
	case a.Type.Equal(b.Type):
		return nil, nil, c.Mismatch("BINARY_OP_WRONG_TYPE", "doesn't apply to %s", types.Name(a.Type))
	}
	return nil, nil, c.Mismatch("BINARY_OP_DIFF_TYPES", "doesn't apply to %s and %s", types.Name(a.Type), types.Name(b.Type))
}

func bothDecimal(a, b *plan.Expr) bool {
	return a.Type.Kind == columns.Decimal && b.Type.Kind == columns.Decimal
}
