package engine

import (
	"context"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/plan"
)

type tableToMeasure struct {
	Rows    lineage.Dataset[Block]
	Columns int
}

var measureDefinition = lineage.DefineAction(definitionName+".Cache", func(t tableToMeasure) lineage.Action[plan.Statistics] {
	empty := func() plan.Statistics { return plan.Statistics{Bounds: make([]*columns.Vector, t.Columns)} }
	return lineage.Action[plan.Statistics]{
		Last: lineage.Finish("Statistics", t.Rows.Operator(), func(p lineage.Partition) plan.Statistics {
			total := empty()
			for b := range lineage.Records[Block](p) {
				addStatistics(&total, plan.Statistics{Rows: float64(b.Len), Bytes: float64(b.PlainSize()), Bounds: b.Columns})
			}
			return total
		}),
		Drive: func(ctx context.Context, x *lineage.Execution) (plan.Statistics, error) {
			total := empty()
			parts, err := lineage.Gather[plan.Statistics](ctx, x, 0, x.Partitions())
			for _, part := range parts {
				addStatistics(&total, part)
			}
			return total, err
		},
	}
}).Titled("cache table")

// measure reads all of a cached table, and so fills it.
func measure(ctx context.Context, app *driver.App, t table) (plan.Statistics, error) {
	statistics, _, err := measureDefinition.Run(ctx, app, tableToMeasure{t.rows, len(t.current.Schema)})
	return statistics, err
}

// addStatistics takes more whose Bounds may have any number of values.
func addStatistics(total *plan.Statistics, more plan.Statistics) {
	total.Rows, total.Bytes = total.Rows+more.Rows, total.Bytes+more.Bytes
	for i, v := range more.Bounds {
		if v == nil {
			continue
		}
		switch width := v.Type.Width(); {
		case v.Type.Kind == columns.Float64:
			total.Bounds[i] = widen[float64](total.Bounds[i], v)
		case v.Type.Kind == columns.Float32:
		case width == 4:
			total.Bounds[i] = widen[int32](total.Bounds[i], v)
		case width == 8:
			total.Bounds[i] = widen[int64](total.Bounds[i], v)
		}
	}
}

// widen returns bounds that cover v's values too. They are nil until there is a value that isn't null or NaN.
func widen[T int32 | int64 | float64](bounds, v *columns.Vector) *columns.Vector {
	var least, greatest T
	found := bounds != nil
	if found {
		least, greatest = columns.Values[T](bounds)[0], columns.Values[T](bounds)[1]
	}
	for i, x := range columns.Values[T](v)[:v.Len] {
		switch {
		case found && least <= x && x <= greatest, x != x, v.IsNull(i):
		case found:
			least, greatest = min(least, x), max(greatest, x)
		default:
			least, greatest, found = x, x, true
		}
	}
	if !found {
		return nil
	}
	return columns.Of(v.Type, least, greatest)
}
