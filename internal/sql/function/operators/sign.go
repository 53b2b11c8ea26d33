package operators

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/loop"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

func resolveSigned(c function.Call) (*plan.Expr, error) {
	if e, found, err := ofTimes(c, 1); found || err != nil {
		return e, err
	}
	arg, err := c.Arg(0, function.Numeric)
	if err != nil {
		return nil, err
	}
	return c.Strict(arg.Type, arg), nil
}

// symmetric reports whether every value of a call's type has an opposite.
func symmetric(e *plan.Expr) bool { return !e.Type.Kind.Integer() }

// signKernel changes the sign of every number, or with absolute only of those that are negative.
func signKernel(absolute bool) function.Preparer {
	ofFloat, ofDecimal := func(x float64) float64 { return -x }, decimal.Neg
	if absolute {
		ofFloat, ofDecimal = math.Abs, decimal.Abs
	}
	return func(site function.Site) (function.Kernel, error) {
		switch t := site.Type; {
		case t.Kind == columns.Float32:
			return function.Map1(func(x float32) float32 { return float32(ofFloat(float64(x))) })(site)
		case t.Kind == columns.Float64:
			return function.Map1(ofFloat)(site)
		case t.Width() == 16:
			return function.Map1(ofDecimal)(site)
		}
		return func(n int, args []*columns.Vector) (*columns.Vector, error) {
			values, least := loop.Wholes(args[0]), int64(-1)<<(8*site.Type.Width()-1)
			return loop.WholeValues(site.Type, n, args[0].Valid, func(i int) (int64, error) {
				switch x := values[i]; {
				case x == least:
					return 0, sqlerr.New("ARITHMETIC_OVERFLOW", "the opposite of %d is outside the range of %s", x, types.Name(site.Type))
				case absolute && x > 0:
					return x, nil
				default:
					return -x, nil
				}
			})
		}, nil
	}
}
