package aggregates

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var approximations = []function.Function{
	{
		Name: "percentile_approx", Aliases: []string{"approx_percentile"}, Usage: "percentile_approx(x, fraction[, accuracy])",
		Doc:          "A value whose rank is within 1/accuracy of the fraction, in bounded memory. The default accuracy is 10000.",
		Resolve:      resolveApproximatePercentile,
		Accumulation: function.Accumulation{Caption: withDefault(3, "10000"), Accumulator: newQuantiles},
	},
	{
		Name: "approx_count_distinct", Usage: "approx_count_distinct(x[, error])",
		Doc:          "An estimate of the number of distinct values, whose relative standard error is 0.05 by default.",
		Resolve:      resolveApproximateCount,
		Accumulation: function.Accumulation{Caption: firstOnly, Accumulator: newHyperLogLog},
	},
	{
		Name: "histogram_numeric", Usage: "histogram_numeric(x, bins)",
		Doc:     "An approximate histogram with bins of uneven width: an array of their centers x and heights y.",
		Resolve: resolveHistogram, Accumulation: by(newHistograms),
	},
}

// A measure is a value that a sketch can hold as a double.
var measure = function.OneOf(quantity, function.Date, function.AnyTimestamp)

func resolveHistogram(c function.Call) (*plan.Expr, error) {
	const mostBins = 10_000 // Each value takes time in proportion.
	args, err := c.Bind(measure, function.Int.Constant())
	if err != nil {
		return nil, err
	}
	switch bins := args[1].Value; {
	case bins.IsNull(0):
		return nil, c.Mismatch("UNEXPECTED_NULL", "needs a number of bins that isn't null")
	case bins.Float(0) < 2:
		return nil, c.Mismatch("VALUE_OUT_OF_RANGE", "needs at least 2 bins")
	case bins.Float(0) > mostBins:
		return nil, sqlerr.New(sqlerr.LimitExceeded, "%s can have at most %d bins", c.Name, mostBins)
	}
	pair := types.Struct(columns.Field{Name: "x", Type: args[0].Type, Nullable: true}, columns.Field{Name: "y", Type: types.Double, Nullable: true})
	return c.Result(columns.ListOf(pair, true), args...), nil
}

func resolveApproximatePercentile(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(measure, function.Any, function.Integral.Constant().Default(function.Literal(int32(10000))))
	if err != nil {
		return nil, err
	}
	fractions, err := bindFractions(c, 1)
	if err != nil {
		return nil, err
	}
	accuracy := args[2].Value
	if accuracy.IsNull(0) {
		return nil, c.Mismatch("UNEXPECTED_NULL", "needs an accuracy that isn't null")
	}
	if accuracy.Float(0) < 1 || accuracy.Float(0) > math.MaxInt32 {
		return nil, c.Mismatch("VALUE_OUT_OF_RANGE", "needs an accuracy from 1 to %d", math.MaxInt32)
	}
	return c.Result(oneForEach(fractions, args[0].Type), args[0], fractions, args[2]), nil
}

// resolveApproximateCount gives the call, in the error's place, the number of a hash's bits that choose its register.
func resolveApproximateCount(c function.Call) (*plan.Expr, error) {
	const leastBits, mostBits = 4, 21
	args, err := c.Bind(function.Any, function.Numeric.Constant().Default(function.Literal(0.05)))
	if err != nil {
		return nil, err
	}
	v := args[1].Value
	if kind := v.Type.Kind; v.IsNull(0) || kind != columns.Float64 && kind != columns.Decimal {
		return nil, c.WrongType(1, "a double")
	}
	bits := math.Ceil(2 * math.Log(1.106/v.Float(0)) / math.Ln2)
	if !(bits >= leastBits) {
		return nil, sqlerr.New("FAILED_FUNCTION_CALL", "%s needs an error above 0, and of at most 0.39", c.Name)
	}
	if bits > mostBits {
		return nil, sqlerr.New(sqlerr.LimitExceeded, "%s needs an error of at least 0.0008; count(DISTINCT x) is exact", c.Name)
	}
	return neverNull(c.Result(types.Bigint, args[0], function.Literal(int32(bits)))), nil
}
