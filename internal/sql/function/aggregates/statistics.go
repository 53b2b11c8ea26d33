package aggregates

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var statistics = []function.Function{
	moment("var_samp", []string{"variance"}, "The variance of a sample.",
		func(s *moments) (float64, bool) { return s.m2 / (s.n - 1), s.n > 1 }),
	moment("var_pop", nil, "The variance of a population.",
		func(s *moments) (float64, bool) { return s.m2 / s.n, s.n > 0 }),
	moment("stddev_samp", []string{"stddev", "std"}, "The standard deviation of a sample.",
		func(s *moments) (float64, bool) { return math.Sqrt(s.m2 / (s.n - 1)), s.n > 1 }),
	moment("stddev_pop", nil, "The standard deviation of a population.",
		func(s *moments) (float64, bool) { return math.Sqrt(s.m2 / s.n), s.n > 0 }),
	moment("skewness", nil, "The skewness of a population.",
		func(s *moments) (float64, bool) { return math.Sqrt(s.n) * s.m3 / math.Sqrt(s.m2*s.m2*s.m2), s.m2 != 0 }),
	moment("kurtosis", nil, "The excess kurtosis of a population.",
		func(s *moments) (float64, bool) { return s.n*s.m4/(s.m2*s.m2) - 3, s.m2 != 0 }),

	comoment("covar_samp", yFirst, "The covariance of a sample.",
		func(s *comoments) (float64, bool) { return s.ab / (s.n - 1), s.n > 1 }),
	comoment("covar_pop", yFirst, "The covariance of a population.",
		func(s *comoments) (float64, bool) { return s.ab / s.n, s.n > 0 }),
	{
		Name: "corr", Usage: "corr(y, x)", Doc: "Pearson's correlation.", Resolve: resolvePair(yFirst),
		Accumulation: by(func(*plan.Expr) function.Accumulator { return newComoments(appendCorrelation) }),
	},
	comoment("regr_slope", xFirst, "The slope of the least-squares line.",
		func(s *comoments) (float64, bool) { return s.ab / s.m2, s.m2 != 0 }),
	comoment("regr_intercept", xFirst, "The y at which the least-squares line crosses x = 0.",
		func(s *comoments) (float64, bool) { return s.meanB - float64(s.ab/s.m2*s.meanA), s.m2 != 0 }),
	comoment("regr_r2", yFirst, "The share of y's variance that the least-squares line explains.", (*comoments).determination),
	comoment("regr_sxx", xFirst, "The sum of the squares of x's deviations from its mean.",
		func(s *comoments) (float64, bool) { return s.m2, s.n > 0 }),
	comoment("regr_syy", yFirst, "The sum of the squares of y's deviations from its mean.",
		func(s *comoments) (float64, bool) { return s.m2, s.n > 0 }),
	comoment("regr_sxy", yFirst, "The sum of the products of the two deviations.",
		func(s *comoments) (float64, bool) { return s.ab, s.n > 0 }),
	{
		Name: "regr_count", Usage: "regr_count(y, x)", Doc: "The number of pairs with no null.",
		Resolve: counts(types.Bigint, function.Numeric, function.Numeric), Accumulation: by(newCount),
	},
	{
		Name: "regr_avgx", Usage: "regr_avgx(y, x)", Doc: "The mean of x in the pairs with no null.",
		Resolve: resolvePairMean(xFirst), Accumulation: by(total{mean: true}.start),
	},
	{
		Name: "regr_avgy", Usage: "regr_avgy(y, x)", Doc: "The mean of y in the pairs with no null.",
		Resolve: resolvePairMean(yFirst), Accumulation: by(total{mean: true}.start),
	},
}

func moment(name string, aliases []string, doc string, value func(*moments) (x float64, defined bool)) function.Function {
	return function.Function{
		Name: name, Aliases: aliases, Usage: name + "(x)", Doc: doc, Resolve: function.TakesOrNull(types.Double, function.Double),
		Accumulation: by(func(*plan.Expr) function.Accumulator {
			return &fold[moments]{update: updateMoments, merge: (*moments).merge, result: appending(value)}
		}),
	}
}

func comoment(name string, first int, doc string, value func(*comoments) (x float64, defined bool)) function.Function {
	return function.Function{
		Name: name, Usage: name + "(y, x)", Doc: doc, Resolve: resolvePair(first),
		Accumulation: by(func(*plan.Expr) function.Accumulator { return newComoments(appending(value)) }),
	}
}

func newComoments(result func(*columns.Builder, *comoments) error) function.Accumulator {
	return &fold[comoments]{update: updateComoments, merge: (*comoments).merge, result: result}
}

func appending[S any](value func(*S) (float64, bool)) func(*columns.Builder, *S) error {
	return func(out *columns.Builder, s *S) error {
		x, defined := value(s)
		appendFloat(out, x, defined)
		return nil
	}
}

// Which of a pair's arguments its accumulator gets first.
const (
	yFirst = iota
	xFirst
)

func resolvePair(first int) resolver {
	return func(c function.Call) (*plan.Expr, error) {
		args, err := c.Bind(function.Double, function.Double)
		if err != nil {
			return nil, err
		}
		return c.Result(types.Double, args[first], args[1-first]), nil
	}
}

func resolvePairMean(first int) resolver {
	return func(c function.Call) (*plan.Expr, error) {
		args, err := c.Bind(function.Numeric, function.Numeric)
		if err != nil {
			return nil, err
		}
		added, result := meanTypes(args[first].Type)
		return c.Result(result, c.Cast(args[first], added), args[1-first]), nil
	}
}

func appendCorrelation(out *columns.Builder, s *comoments) error {
	spread := math.Sqrt(s.aa * s.bb)
	if s.n > 1 && spread == 0 {
		return sqlerr.New("DIVIDE_BY_ZERO", "corr divides by zero, since one of its arguments doesn't vary")
	}
	appendFloat(out, s.ab/spread, s.n > 1)
	return nil
}

func (s *comoments) determination() (float64, bool) {
	if s.aa == 0 {
		return 1, s.bb != 0
	}
	r := s.ab / math.Sqrt(s.aa*s.bb)
	return r * r, s.bb != 0
}
