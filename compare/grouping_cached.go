package compare

import (
	"context"
	"sync"

	"example.com/tandem/cachedengine"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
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

// A batchGuard guards emit within MapBatches, which doesn't show its attempt. It is
// used for batch after batch, since a guard's first calls cost the most.
type batchGuard struct {
	task.CallGuard
	verdict *task.Context // stands for the attempt
}

func newBatchGuard() any {
	verdict := task.New(context.Background(), &task.Host{Slots: 1}, nil, wire.Launch{})
	return &batchGuard{verdict.Guard("emit"), verdict}
}

func (d *groupingDefinition[A, Row, K, V]) defineCached(name string) {
	type pair = formats.Pair[K, V]
	d.save = cachedengine.DefineAction(name, func(a groupingAction[A, Row]) cachedengine.Action[int64] {
		g := d.define(a.Argument)
		guards := sync.Pool{New: newBatchGuard}
		pairs := cachedengine.MapBatches(a.Rows, func(out []pair, rows []Row) []pair {
			before, guard := len(out), guards.Get().(*batchGuard)
			emit := func(key K, value V) {
				if guard.Enter() {
					out = append(out, pair{Key: key, Value: value})
					guard.Leave()
				}
			}
			for _, row := range rows {
				g.Map(row, emit)
			}
			if err := context.Cause(guard.verdict); err != nil {
				panic(err) // which is how MapBatches fails its attempt
			}
			guards.Put(guard)
			a.Read.Add(int64(len(rows)))
			a.Emitted.Add(int64(len(out) - before))
			return out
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
