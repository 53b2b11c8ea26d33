package engine

import (
	"context"
	"io"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/pipeline"
	"example.com/tandem/internal/sql/plan"
)

// isLocal reports whether a plan only computes on rows that it holds itself, and so isn't worth a job.
func isLocal(p *physical.Plan) bool {
	local := len(p.Stages) == 1
	physical.Walk(p.Stages[0].Root, func(node plan.Node) {
		switch node.(type) {
		case *plan.Values, *plan.Filter, *plan.Project, *plan.Generate, *plan.Union, *plan.Limit:
		default:
			local = false
		}
	})
	return local
}

// A localRunner runs a plan's one task in the driver. None of its operators holds rows back.
type localRunner struct{ app *driver.App }

func (r localRunner) stream(ctx context.Context, q *query) columns.Stream {
	return func(yield func(columns.Batch) error) error {
		t := task.New(ctx, &task.Host{Slots: 1, Log: io.Discard}, r.app.FS(), wire.Launch{})
		defer func() { _ = t.Fail(nil) }() // This frees its context.
		err := pipeline.Task{Context: t, Sources: 1, Measuring: q.measuring}.Run(q.Stages[0].Root)(yield)
		if q.figures != nil {
			q.figures.Add(t.Meter.Operators.Totals())
		}
		return err
	}
}

func (localRunner) summary(*physical.Plan) string {
	return "The driver computes this by itself, with no job."
}

func (localRunner) describe(x *explainer) {
	x.part(wire.PlanPart{})
	x.tree(0, 0)
}
