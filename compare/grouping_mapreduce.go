package compare

import (
	"context"
	"iter"

	"example.com/tandem/formats"
	"example.com/tandem/mapreduce"
)

// On MapReduce a Grouping is one job, with its Combine as the combiner.
type groupingMapReduce[A any] struct {
	job *mapreduce.Definition[groupingRound[A], string]
}

type groupingRound[A any] struct {
	Rows   mapReduceInput[A]
	Output string
}

func (d *groupingDefinition[A, Row, K, V]) defineMapReduce(name string) {
	d.job = mapreduce.Define(name, func(r groupingRound[A]) mapreduce.Job[string] {
		g := d.define(r.Rows.Argument)
		pairs := mapreduce.Map(d.source.read(r.Rows), func(_ *mapreduce.Task, row Row, emit func(K, V)) error {
			g.Map(row, emit)
			return nil
		})
		if g.Combine != nil {
			pairs = pairs.Combine(g.Combine)
		}
		if g.Sorted {
			pairs = pairs.TotalOrder()
		}
		return mapreduce.ReducePartition(pairs, g.reduce, formats.TextOut[string](r.Output))
	})
}

// reduce keeps its loops' closures outside the loop over keys, where each would
// be allocated afresh.
func (g Grouping[Row, K, V]) reduce(_ *mapreduce.Task, groups iter.Seq2[K, iter.Seq[V]], emit func(string)) error {
	var key K
	var total V
	var first bool
	take := func(value V) bool {
		switch {
		case g.Combine == nil:
			emit(g.Line(key, value))
		case first:
			total, first = value, false
		default:
			total = g.Combine(total, value)
		}
		return true
	}
	for next, values := range groups {
		key, first = next, true
		values(take)
		if g.Combine != nil {
			emit(g.Line(key, total))
		}
	}
	return nil
}

func (j *groupingJob[A, Row, K, V]) onMapReduce(ctx context.Context, t *trial) (groupingPass, error) {
	rows, err := j.source.store(ctx, t, j.argument)
	return func(ctx context.Context, dir string) (Totals, error) {
		result, err := j.job.Run(ctx, t.app, groupingRound[A]{rows, dir})
		return Totals{
			Rows:  result.Counters[mapreduce.MapInputRecords],
			Pairs: result.Counters[mapreduce.MapOutputRecords],
			Lines: result.Counters[mapreduce.ReduceOutputRecords],
		}, err
	}, err
}
