package operators

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

var logic = []function.Function{
	{Name: "and", Usage: "a AND b", Doc: "Is false if either is false, and otherwise null if either is null.",
		Label: infix("AND"), Resolve: connect(plan.And)},
	{Name: "or", Usage: "a OR b", Doc: "Is true if either is true, and otherwise null if either is null.",
		Label: infix("OR"), Resolve: connect(plan.Or)},
	{Name: plan.Not, Aliases: []string{"!"}, Usage: "NOT a", Doc: "Turns true into false, and false into true.",
		Label: around("(NOT ", ")"), Resolve: predicate(function.Boolean), Total: true,
		Kernel: bitsOf(func(v *columns.Vector) (bits, valid columns.Bitmap) { return inverted(v.Data, v.Len), v.Valid })},
	{Name: plan.IsNull, Usage: "x IS NULL, isnull(x)", Doc: "Tells whether a value is null.",
		Label: around("(", " IS NULL)"), Resolve: predicate(function.Any), Total: true,
		Kernel: bitsOf(func(v *columns.Vector) (bits, valid columns.Bitmap) { return inverted(present(v), v.Len), nil })},
	{Name: plan.IsNotNull, Usage: "x IS NOT NULL, isnotnull(x)", Doc: "Tells whether a value isn't null.",
		Label: around("(", " IS NOT NULL)"), Resolve: predicate(function.Any), Total: true,
		Kernel: bitsOf(func(v *columns.Vector) (bits, valid columns.Bitmap) { return present(v), nil })},
}

// connect checks each argument against the condition that those before it make, as a chain of pairs would.
func connect(kind plan.ExprKind) func(function.Call) (*plan.Expr, error) {
	return func(c function.Call) (*plan.Expr, error) {
		args, err := c.Bind(function.Any, function.Any, function.Any.Repeated())
		if err != nil {
			return nil, err
		}
		for i := 1; i < len(args); i++ {
			pair := c
			pair.Args = args[i-1 : i+1]
			a, b, _ := operands(pair)
			args[i-1], args[i], err = alike(c, a, b, types.Boolean, types.Boolean.Equal)
			if err != nil {
				return nil, err
			}
		}
		return plan.Connect(kind, args...), nil
	}
}

func predicate(param function.Param) func(function.Call) (*plan.Expr, error) {
	return func(c function.Call) (*plan.Expr, error) {
		args, err := c.Bind(param)
		if err != nil {
			return nil, err
		}
		return plan.Predicate(c.Function.Name, args...), nil
	}
}

func bitsOf(f func(*columns.Vector) (bits, valid columns.Bitmap)) function.Preparer {
	return func(function.Site) (function.Kernel, error) {
		return func(n int, args []*columns.Vector) (*columns.Vector, error) {
			bits, valid := f(args[0])
			return &columns.Vector{Type: types.Boolean, Len: n, Valid: valid, Data: bits}, nil
		}, nil
	}
}

func inverted(bits columns.Bitmap, n int) columns.Bitmap {
	out := columns.NewBitmap(n)
	for i := range out {
		out[i] = ^bits[i]
	}
	return out
}
