package compare

import (
	"context"

	"example.com/tandem/cachedengine"
)

// On the cached engine a round of a Fold is an action. The model travels in its
// argument, and the driver merges the partitions' sums and updates the model.
type foldCached[A, Row, Model, Sum any] struct {
	sum *cachedengine.ActionDefinition[foldAction[A, Row, Model], Sum]
}

type foldAction[A, Row, Model any] struct {
	Argument A
	Rows     cachedengine.Dataset[Row]
	Model    Model
	Scoring  bool
}

func (d *foldDefinition[A, Row, Model, Sum]) defineCached(name string) {
	d.sum = cachedengine.DefineAction(name, func(a foldAction[A, Row, Model]) cachedengine.Action[Sum] {
		f := d.define(a.Argument)
		add := f.adder(a.Scoring)
		return cachedengine.AggregateBatches(a.Rows,
			func() Sum { return f.zero(a.Model) },
			func(sum Sum, batch []Row) Sum {
				add(a.Model, &sum, batch)
				return sum
			},
			func(sum, other Sum) Sum {
				f.Merge(&sum, other)
				return sum
			})
	})
}

func (j *foldJob[A, Row, Model, Sum]) onCachedEngine(ctx context.Context, t *trial) (foldPass[Model, Sum], error) {
	rows := j.source.rows.New(t.app, j.argument)
	_, err := persist(ctx, t, rows)
	return func(ctx context.Context, model Model, scoring bool) (fit[Model, Sum], error) {
		total, action, err := j.sum.Run(ctx, t.app, foldAction[A, Row, Model]{j.argument, rows, model, scoring})
		if err != nil {
			return fit[Model, Sum]{}, err
		}
		t.noteMisses(action)
		return j.endPass(model, total, scoring)
	}, err
}
