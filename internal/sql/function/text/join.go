package text

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

var joinFunctions = []function.Function{
	{Name: "concat", Usage: "concat(value, …)", Doc: "Joins strings, bytes or arrays. It is also written `a || b`.", Total: true,
		Resolve: resolveConcat, Kernel: function.TextN(concat)},
}

func resolveConcat(c function.Call) (*plan.Expr, error) {
	if slices.ContainsFunc(c.Args, func(e *plan.Expr) bool { return e != nil && e.Type.Kind == columns.List }) {
		return c.Apply("concat arrays", c.Args...)
	}
	t := typeOfTexts(c.Args)
	args, err := c.Bind(function.Of(t).Repeated())
	if err != nil {
		return nil, err
	}
	return c.Strict(t, args...), nil
}

// typeOfTexts is binary if all the expressions are, and otherwise string.
func typeOfTexts(exprs []*plan.Expr) columns.Type {
	if len(exprs) == 0 || slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return e == nil || e.Type.Kind != columns.Binary }) {
		return types.String
	}
	return types.Binary
}

func concat(dst []byte, args []*columns.Vector, row int) ([]byte, error) {
	var size int64
	for _, arg := range args {
		size += int64(len(arg.Text(row)))
	}
	if err := checkRoom(dst, size); err != nil {
		return nil, err
	}
	for _, arg := range args {
		dst = append(dst, arg.Text(row)...)
	}
	return dst, nil
}
