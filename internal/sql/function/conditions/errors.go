package conditions

import (
	"errors"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var errorFunctions = []function.Function{
	{Name: "raise_error", Usage: "raise_error(message)", Doc: "Fails the query with a message.",
		Label: func(_ string, args []string) string {
			return "raise_error(USER_RAISED_EXCEPTION, map(errorMessage, " + args[0] + "))"
		},
		Resolve: function.TakesOrNull(types.Null, function.String),
		Kernel: function.BuildWithNulls(func(_ *columns.Builder, args []*columns.Vector, row int) error {
			message := "null"
			if !args[0].IsNull(row) {
				message = args[0].Text(row)
			}
			return sqlerr.New("USER_RAISED_EXCEPTION", "%s", message)
		})},
	{Name: "assert_true", Usage: "assert_true(condition[, message])", Doc: "Gives null if the condition is true, and otherwise fails the query.",
		Resolve: resolveAssert, Label: func(_ string, args []string) string {
			if len(args) == 1 {
				return "assert_true(" + args[0] + ", " + notTrue(args[0]) + ")"
			}
			return "assert_true(" + strings.Join(args, ", ") + ")"
		}},
	{Name: function.TryName, Kernel: try, Total: true},
}

// notTrue has Spark's wording, since that is part of the column's name.
func notTrue(condition string) string { return "'" + condition + "' is not true!" }

func resolveAssert(c function.Call) (*plan.Expr, error) {
	condition := "the condition"
	if len(c.Labels) > 0 {
		condition = c.Labels[0]
	}
	args, err := c.Bind(function.Boolean.Exactly(), function.String.Default(function.Literal(notTrue(condition))))
	if err != nil {
		return nil, err
	}
	failure, err := c.Apply("raise_error", args[1])
	if err != nil {
		return nil, err
	}
	return c.Apply("if", args[0], plan.Null(types.Null), failure)
}

// try halves a batch that fails until it has found the rows that do.
func try(site function.Site) (function.Kernel, error) {
	var attempt func(out *columns.Builder, rows []int32) error
	attempt = func(out *columns.Builder, rows []int32) error {
		v, err := site.Lambdas[0](rows)
		_, ofValue := errors.AsType[*sqlerr.Error](err)
		switch {
		case err == nil:
			out.AppendRange(v, 0, v.Len)
		case !ofValue || sqlerr.Class(err) == sqlerr.NotImplemented || sqlerr.Class(err) == sqlerr.LimitExceeded:
			return err
		case len(rows) == 1:
			out.AppendNull()
		default:
			if err := attempt(out, rows[:len(rows)/2]); err != nil {
				return err
			}
			return attempt(out, rows[len(rows)/2:])
		}
		return nil
	}
	return func(n int, _ []*columns.Vector) (*columns.Vector, error) {
		out := columns.NewBuilder(site.Type, n)
		return out.Finish(), attempt(out, columns.Sequence(0, n))
	}, nil
}
