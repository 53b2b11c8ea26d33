package aggregates

import (
	"math"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

var percentiles = []function.Function{
	{
		Name: "percentile", Usage: "percentile(x, fraction[, frequency])",
		Doc:          "The exact value at a fraction of the sorted values, or at each of an array of them. It interpolates.",
		Resolve:      resolvePercentile,
		Accumulation: function.Accumulation{Caption: withDefault(3, "1"), Accumulator: newPercentile(distribution.interpolated)},
	},
	{
		Name: "median", Usage: "median(x)", Doc: "The percentile at 0.5.", Resolve: resolveMedian,
		Accumulation: function.Accumulation{WholePartition: true, Accumulator: newPercentile(distribution.interpolated)},
	},
	{
		Name: "percentile_cont", Usage: "percentile_cont(fraction) WITHIN GROUP (ORDER BY x)", Doc: "The same as percentile.",
		Resolve: resolveOrderedPercentile, Accumulation: orderedPercentile(distribution.interpolated),
	},
	{
		Name: "percentile_disc", Usage: "percentile_disc(fraction) WITHIN GROUP (ORDER BY x)",
		Doc:     "The first value whose cume_dist is at least the fraction.",
		Resolve: resolveOrderedPercentile, Accumulation: orderedPercentile(distribution.discrete),
	},
}

func resolvePercentile(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(quantity, function.Any, function.Integral.Default(function.Literal(int64(1))))
	if err != nil {
		return nil, err
	}
	fractions, err := bindFractions(c, 1)
	if err != nil {
		return nil, err
	}
	return percentileCall(c, args[0], c.Cast(args[2], types.Bigint), fractions, false), nil
}

func resolveMedian(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(quantity)
	if err != nil {
		return nil, err
	}
	return percentileCall(c, args[0], function.Literal(int64(1)), function.Literal(0.5), false), nil
}

func resolveOrderedPercentile(c function.Call) (*plan.Expr, error) {
	if err := c.Count(1, 1); err != nil {
		return nil, err
	}
	key, err := onlyOrdering(c)
	if err != nil {
		return nil, err
	}
	fractions, err := bindFractions(c, 0)
	if err != nil {
		return nil, err
	}
	c.Args = []*plan.Expr{key.Expr}
	value, err := c.Arg(0, quantity)
	if err != nil {
		return nil, err
	}
	return percentileCall(c, value, function.Literal(int64(1)), fractions, key.Descending), nil
}

func percentileCall(c function.Call, value, weight, fractions *plan.Expr, descending bool) *plan.Expr {
	t := continuous(value.Type)
	if t.Kind == columns.Float64 {
		value = c.Cast(value, t)
	}
	return c.Result(oneForEach(fractions, t), value, weight, fractions, function.Literal(descending))
}

func orderedPercentile(at func(distribution, float64) float64) function.Accumulation {
	return function.Accumulation{
		TakesWithinGroup: true, WholePartition: true, Accumulator: newPercentile(at),
		Caption: func(c function.Call, withinGroup []string) string {
			return firstOnly(c, nil) + orderedBy(withinGroup[0], c.WithinGroup[0].Descending)
		},
	}
}

// bindFractions returns argument i as a literal double, or a literal array of them.
func bindFractions(c function.Call, i int) (*plan.Expr, error) {
	fractions, err := c.Arg(i, function.OneOf(function.Double, function.Of(columns.ListOf(types.Double, true))).Constant())
	if err != nil {
		return nil, err
	}
	v := fractions.Value
	if v.IsNull(0) {
		return nil, c.Mismatch("UNEXPECTED_NULL", "needs a fraction that isn't null")
	}
	for j, fraction := range fractionsOf(fractions) {
		if v.Type.Kind == columns.List && v.Children[0].IsNull(int(v.Offsets[0])+j) {
			return nil, c.WrongType(i, "an array with no nulls")
		}
		if !(0 <= fraction && fraction <= 1) {
			return nil, c.Mismatch("VALUE_OUT_OF_RANGE", "needs a fraction from 0 to 1, and has %v", fraction)
		}
	}
	return fractions, nil
}

func fractionsOf(literal *plan.Expr) []float64 {
	if v := literal.Value; v.Type.Kind == columns.List {
		return columns.Values[float64](v.Children[0])[v.Offsets[0]:v.Offsets[1]]
	}
	return columns.Values[float64](literal.Value)[:1]
}

// oneForEach returns the type that has a t for each of the fractions.
func oneForEach(fractions *plan.Expr, t columns.Type) columns.Type {
	if fractions.Type.Kind == columns.List {
		return columns.ListOf(t, false)
	}
	return t
}

// appendPercentiles appends the value at each fraction, which is a null if there are none.
func appendPercentiles(out *columns.Builder, fractions []float64, at func(float64) float64) {
	switch {
	case len(fractions) == 0:
		out.AppendNull()
	case out.Type.Kind != columns.List:
		appendNumber(out, at(fractions[0]))
	default:
		for _, fraction := range fractions {
			appendNumber(out.Child(0), at(fraction))
		}
		out.End()
	}
}

// appendNumber adds a double as a type that is held as a number. Values at the ends of the type's
// range may have been rounded out of it, and are brought back.
func appendNumber(out *columns.Builder, x float64) {
	switch t := &out.Type; {
	case t.Kind.Float():
		appendFloat(out, x, true)
	case t.Kind == columns.Decimal:
		digits, fits := decimal.FromFloat(x, t.Precision, t.Scale)
		if !fits {
			digits, _ = decimal.FromFloat(math.Nextafter(x, 0), t.Precision, t.Scale)
		}
		decimal.Push(out, digits)
	case x >= math.MaxInt64:
		appendWhole(out, math.MaxInt64)
	default:
		appendWhole(out, int64(x))
	}
}

func newPercentile(at func(distribution, float64) float64) starter {
	return func(call *plan.Expr) function.Accumulator {
		fractions, descending := fractionsOf(call.Args[2]), flag(call, 3)
		var d distribution
		l := newTally(call.Args[0], func(out *columns.Builder, l *lists, group []int32) {
			if descending {
				slices.Reverse(group)
			}
			d = distribution{l.values(), group, d.ends[:0]}
			var total int64
			for _, entry := range group {
				total += l.counts[entry]
				d.ends = append(d.ends, total)
			}
			if total == 0 {
				out.AppendNull()
				return
			}
			appendPercentiles(out, fractions, func(fraction float64) float64 { return at(d, fraction) })
		})
		l.weighted = true
		return l
	}
}

// A distribution is a group's distinct values in order, each with how many rows come up to its end.
type distribution struct {
	values  *columns.Vector
	entries []int32
	ends    []int64
}

func (d distribution) rows() int64 { return d.ends[len(d.ends)-1] }

// nth returns the value of a row, counting from 1.
func (d distribution) nth(n float64) float64 {
	i, _ := slices.BinarySearch(d.ends, min(max(int64(n), 1), d.rows()))
	return d.values.Float(int(d.entries[i]))
}

func (d distribution) discrete(fraction float64) float64 {
	return d.nth(math.Ceil(float64(d.rows()) * fraction))
}

func (d distribution) interpolated(fraction float64) float64 {
	position := float64(float64(d.rows()-1) * fraction)
	below, above := math.Floor(position), math.Ceil(position)
	low, high := d.nth(below+1), d.nth(above+1)
	if low == high {
		return low
	}
	return float64((above-position)*low) + float64((position-below)*high)
}
