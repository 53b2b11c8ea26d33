package operators

import (
	"math/bits"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/loop"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var bitFunctions = []function.Function{
	bitwise("&", "Keeps the bits that both integers have.", func(a, b int64, _ int) (int64, error) { return a & b, nil }),
	bitwise("|", "Keeps the bits that either integer has.", func(a, b int64, _ int) (int64, error) { return a | b, nil }),
	bitwise("^", "Keeps the bits that just one of the integers has.", func(a, b int64, _ int) (int64, error) { return a ^ b, nil }),
	{Name: "~", Usage: "~x", Doc: "Inverts an integer's bits.", Label: around("~", ""), Total: true,
		Resolve: likeFirst(function.Integral), Kernel: onWholes(func(x, _ int64, _ int) (int64, error) { return ^x, nil })},
	shift("<<", "shiftleft", "Moves an integer's bits up.", func(x int64, by, _ int) int64 { return x << by }),
	shift(">>", "shiftright", "Moves an integer's bits down, keeping its sign.", func(x int64, by, _ int) int64 { return x >> by }),
	shift(">>>", "shiftrightunsigned", "Moves an integer's bits down, bringing in zeros.", func(x int64, by, size int) int64 {
		return int64(uint64(x) << (64 - size) >> (64 - size + by))
	}),
	{Name: "bit_count", Usage: "bit_count(x)", Doc: "Counts the bits that are set in an integer, as a bigint, or in a boolean.", Total: true,
		Resolve: function.Takes(types.Int, function.OneOf(function.Integral, function.Boolean.Exactly())),
		Kernel:  onWholes(func(x, _ int64, _ int) (int64, error) { return int64(bits.OnesCount64(uint64(x))), nil })},
	{Name: "bit_get", Aliases: []string{"getbit"}, Usage: "bit_get(x, position)", Doc: "Gives one bit of an integer. The lowest is at 0.",
		Resolve: function.Takes(types.Tinyint, function.Integral, function.Int), Kernel: onWholes(bitAt)},
}

func bitwise(sign, doc string, f func(a, b int64, size int) (int64, error)) function.Function {
	return function.Function{Name: sign, Usage: "a " + sign + " b", Doc: doc, Label: infix(sign), Kernel: onWholes(f), Total: true,
		Resolve: func(c function.Call) (*plan.Expr, error) {
			a, b, err := operands(c)
			if err == nil {
				a, b, err = alike(c, a, b, types.Int, func(t columns.Type) bool { return t.Kind.Integer() })
			}
			if err != nil {
				return nil, err
			}
			return c.Strict(a.Type, a, b), nil
		}}
}

// shift takes the distance modulo the integer's size, as Java does.
func shift(sign, name, doc string, f func(x int64, by, size int) int64) function.Function {
	return function.Function{Name: sign, Aliases: []string{name}, Usage: "x " + sign + " n", Doc: doc, Label: infixOrCall(sign), Total: true,
		Resolve: likeFirst(function.OneOf(function.Int, function.Bigint), function.Int),
		Kernel:  onWholes(func(x, by int64, size int) (int64, error) { return f(x, int(by)&(size-1), size), nil })}
}

func bitAt(x, position int64, size int) (int64, error) {
	if position < 0 || position >= int64(size) {
		return 0, sqlerr.New("INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", "an integer of %d bits has none at position %d", size, position)
	}
	return x >> position & 1, nil
}

// likeFirst resolves a function whose result has its first argument's type.
func likeFirst(params ...function.Param) func(function.Call) (*plan.Expr, error) {
	return func(c function.Call) (*plan.Expr, error) {
		args, err := c.Bind(params...)
		if err != nil {
			return nil, err
		}
		return c.Strict(args[0].Type, args...), nil
	}
}

// onWholes is for a function of the first and the last argument, and of the first's size in bits.
func onWholes(f func(a, b int64, size int) (int64, error)) function.Preparer {
	return func(site function.Site) (function.Kernel, error) {
		size := 8 * site.Args[0].Type.Width()
		return func(n int, args []*columns.Vector) (*columns.Vector, error) {
			a, b := loop.Wholes(args[0]), loop.Wholes(args[len(args)-1])
			return loop.WholeValues(site.Type, n, columns.ValidInAll(args...), func(i int) (int64, error) { return f(a[i], b[i], size) })
		}, nil
	}
}
