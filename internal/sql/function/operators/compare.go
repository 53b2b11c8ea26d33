package operators

import (
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

var comparisons = []function.Function{
	{Name: plan.Equal, Aliases: []string{"=="}, Usage: "a = b", Doc: "Tells whether two values are equal. NaN equals NaN.",
		Label: infix("="), Resolve: compareAs(plan.Equal), Kernel: comparing(equal), Total: true, Guard: function.LeftGuards},
	{Name: "!=", Aliases: []string{"<>"}, Usage: "a != b", Doc: "Tells whether two values differ.",
		Label: func(_ string, args []string) string { return "(NOT (" + args[0] + " = " + args[1] + "))" },
		Resolve: func(c function.Call) (*plan.Expr, error) {
			e, err := compareAs(plan.Equal)(c)
			if err != nil {
				return nil, err
			}
			return plan.Predicate(plan.Not, e), nil
		}},
	{Name: plan.NullSafeEqual, Aliases: []string{"equal_null"}, Usage: "a <=> b", Doc: "Is `a = b`, but a null equals a null and nothing else.",
		Label: infixOrCall("<=>"), Resolve: compareAs(plan.NullSafeEqual), Kernel: nullSafeEqual, Total: true},
	ordering(plan.Less, "less than", less),
	ordering(plan.LessOrEqual, "at most", less|equal),
	ordering(plan.Greater, "greater than", greater),
	ordering(plan.GreaterOrEqual, "at least", greater|equal),
	{Name: "between", Usage: "x BETWEEN low AND high", Doc: "Is `x >= low AND x <= high`.", Resolve: resolveBetween},
	{Name: "in", Usage: "x IN (a, b, ...)", Doc: "Is `x = a OR x = b OR ...`.", Resolve: resolveIn,
		Label: func(_ string, args []string) string {
			return "(" + args[0] + " IN (" + strings.Join(args[1:], ", ") + "))"
		}},
}

func ordering(sign, words string, accepted orders) function.Function {
	return function.Function{Name: sign, Usage: "a " + sign + " b", Doc: "Tells whether `a` is " + words + " `b`.",
		Kernel: comparing(accepted), Total: true, Guard: function.LeftGuards,
		Resolve: func(c function.Call) (_ *plan.Expr, err error) {
			if c.Args, err = c.Bind(function.Any, function.Any); err != nil {
				return nil, err
			}
			if answer := roundBound(c.Args, accepted); answer != nil {
				return answer, nil
			}
			return compareAs(sign)(c)
		},
		Accumulation: function.Accumulation{Caption: func(c function.Call, _ []string) string { return labelOrdering(c, accepted) }}}
}

func labelOrdering(c function.Call, accepted orders) string {
	args, labels := slices.Clone(c.Args), slices.Clone(c.Labels)
	if answer := roundBound(args, accepted); answer != nil {
		return answer.Value.Spell(0)
	}
	for i, arg := range args {
		if arg != c.Args[i] {
			labels[i] = arg.Value.Spell(0)
		}
	}
	return infix(c.Name)(c.Name, labels)
}

// roundBound makes a bigint of a decimal literal that bounds an integer, so n > 1.5 is n > 1, even
// in the column's name. For a literal beyond all bigints it returns the answer, which Spark gives for a null too.
func roundBound(args []*plan.Expr, accepted orders) (answer *plan.Expr) {
	side := slices.IndexFunc(args, func(e *plan.Expr) bool {
		return e.Kind == plan.Literal && e.Type.Kind == columns.Decimal && !e.Value.IsNull(0)
	})
	if side < 0 || !args[1-side].Type.Kind.Integer() {
		return nil
	}
	if side == 0 {
		accepted ^= less | greater
	}
	mode, bound := decimal.Floor, args[side].Value
	if accepted == less || accepted == greater|equal {
		mode = decimal.Ceiling
	}
	rounded, _ := decimal.Round(bound.Whole(0), bound.Type.Scale, 0, mode)
	whole, fits := rounded.Int64()
	if !fits {
		return function.Literal((accepted&greater != 0) == (rounded.High < 0))
	}
	args[side] = function.Literal(whole)
	return nil
}

func compareAs(sign string) func(function.Call) (*plan.Expr, error) {
	return func(c function.Call) (*plan.Expr, error) {
		a, b, err := operands(c)
		if err != nil {
			return nil, err
		}
		switch {
		case bothDecimal(a, b):
			common := types.WiderDecimal(a.Type, b.Type)
			a, b = c.Cast(c.Args[0], common), c.Cast(c.Args[1], common)
		case sameShape(a.Type, b.Type):
			b = c.Cast(b, a.Type)
		default:
			if a, b, err = alike(c, a, b, types.Boolean, func(columns.Type) bool { return true }); err != nil {
				return nil, err
			}
		}
		if x, y, found := narrowed(c, c.Args[0], b); found {
			a, b = x, y
		} else if y, x, found := narrowed(c, c.Args[1], a); found {
			a, b = x, y
		}
		return plan.Predicate(sign, a, b), c.CheckOrderable(a.Type)
	}
}

// sameShape reports whether two types differ at most in the names of their fields.
func sameShape(a, b columns.Type) bool {
	if !a.Kind.Nested() {
		return a.Equal(b)
	}
	return a.Kind == b.Kind && slices.EqualFunc(a.Fields, b.Fields, func(x, y columns.Field) bool { return sameShape(x.Type, y.Type) })
}

// narrowed returns a number and a wider constant in the number's own type, if that changes no
// comparison of them. The column then needs no cast, and a scan can use its statistics.
func narrowed(c function.Call, number, constant *plan.Expr) (x, y *plan.Expr, found bool) {
	if number.Kind == plan.Literal || !widensExactly(number.Type, constant.Type) {
		return nil, nil, false
	}
	value, _ := c.Fold(constant) // An error is raised later, if any row needs the constant.
	if value == nil {
		return nil, nil, false
	}
	if value = exactly(value, number.Type); value == nil {
		return nil, nil, false
	}
	return number, plan.Constant(value), true
}

// widensExactly reports whether one exact type has all the values of another, and more.
func widensExactly(from, to columns.Type) bool {
	return exact(from) && exact(to) && !from.Equal(to) && from.Scale <= to.Scale && !cast.CanFail(from, to)
}

// exactly returns the same numbers as a narrower type, or nil if it doesn't have them all.
func exactly(v *columns.Vector, narrow columns.Type) *columns.Vector {
	convert := func(v *columns.Vector, to columns.Type) *columns.Vector {
		kernel, _ := cast.Kernel(v.Type, to, "", true) // Between numbers TRY_CAST has no errors.
		out, _ := kernel(v)
		return out
	}
	there := convert(v, narrow)
	back := convert(there, v.Type)
	for i := range v.Len {
		if keys.Compare(v, i, back, i) != 0 {
			return nil
		}
	}
	return there
}
