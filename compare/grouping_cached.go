package compare

import (
	"context"
	"iter"

	"example.com/tandem/cachedengine"
	"example.com/tandem/formats"
)

// On the cached engine a Grouping is one action, which saves the lines.
type groupingCached[A, Row any] struct {
	save *cachedengine.ActionDefinition[groupingAction[A, Row], int64]
}

type groupingAction[A, Row any] struct {
	Argument      A
	Rows          cachedengine.Dataset[Row]
	Output        string
	Read, Emitted cachedengine.Accumulator[int64]
}

func (d *groupingDefinition[A, Row, K, V]) defineCached(name string) {
	type pair = formats.Pair[K, V]
	d.save = cachedengine.DefineAction(name, func(a groupingAction[A, Row]) cachedengine.Action[int64] {
		g := d.define(a.Argument)
		pairs := cachedengine.MapPartitions(a.Rows, func(_ int, rows iter.Seq[Row], emit func(pair)) error {
			var read, emitted int64
			emitPair := func(key K, value V) {
				emitted++
				emit(pair{Key: key, Value: value})
			}
			for row := range rows {
				read++
				g.Map(row, emitPair)
			}
			a.Read.Add(read)
			a.Emitted.Add(emitted)
			return nil
		})
		if g.Combine != nil {
			pairs = cachedengine.ReduceByKey(pairs, g.Combine)
		}
		if g.Sorted {
			pairs = cachedengine.SortByKey(pairs)
		}
		lines := cachedengine.Map(pairs, func(p pair) string { return g.Line(p.Key, p.Value) })
		return cachedengine.Save(lines, formats.TextOut[string](a.Output))
	})
}

func (j *groupingJob[A, Row, K, V]) onCachedEngine(ctx context.Context, t *trial) (groupingPass, error) {
	rows := j.source.rows.New(t.app, j.argument)
	var err error
	if j.rounds(t) > 1 { // Rows that are read once aren't worth keeping.
		_, err = persist(ctx, t, rows)
	}
	return func(ctx context.Context, dir string) (Totals, error) {
		read, emitted := cachedengine.NewAccumulator[int64](t.app), cachedengine.NewAccumulator[int64](t.app)
		lines, action, err := j.save.Run(ctx, t.app, groupingAction[A, Row]{j.argument, rows, dir, read, emitted})
		t.noteMisses(action)
		return Totals{Rows: read.Value(), Pairs: emitted.Value(), Lines: lines}, err
	}, err
}
