package engine

import (
	"cmp"
	"context"
	"fmt"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/source"
)

type graphToWrite struct {
	Graph graph
	To    plan.Destination
}

var (
	rowsDefinition  = lineage.Define[graph, Block](definitionName, func(g graph) *lineage.Operator { return g.blocks() }).Titled(queryTitle)
	writeDefinition = lineage.DefineAction(definitionName+".Write", func(w graphToWrite) lineage.Action[int64] {
		save := lineage.Save(w.Graph.rows(), source.Output(w.To, resultSchema(&w.Graph.Plan)))
		save.Last.Reusable = true
		return save
	}).Titled(queryTitle)
)

// A graphRunner runs a query on the cached engine.
type graphRunner struct{ *engine }

func (r graphRunner) stream(ctx context.Context, q *query) columns.Stream {
	return func(yield func(columns.Batch) error) error {
		g, err := r.graphOf(ctx, q)
		if err != nil {
			return err
		}
		ctx := r.showing(ctx, q)
		rows := rowsDefinition.New(r.app, g)
		// This frees the query's shuffles. If it fails, they go with the application.
		defer func() { _ = rows.Release(ctx) }()
		var stopped error
		_, err = rows.Stream(ctx, func(blocks []Block) bool {
			for i := 0; i < len(blocks) && stopped == nil; i++ {
				stopped = yield(blocks[i].Batch)
			}
			return stopped == nil
		})
		if err == nil {
			r.measureFilled(ctx, g)
		}
		return cmp.Or(stopped, err)
	}
}

func (r graphRunner) write(ctx context.Context, q *query, to plan.Destination) error {
	g, err := r.graphOf(ctx, q)
	if err == nil {
		ctx = r.showing(ctx, q)
		_, _, err = writeDefinition.Run(ctx, r.app, graphToWrite{g, to})
	}
	if err == nil {
		r.measureFilled(ctx, g)
	}
	return err
}

func (graphRunner) summary(p *physical.Plan) string {
	return "The cached engine runs this as " + plural(len(p.Stages), "stage") + "."
}

func (graphRunner) describe(x *explainer) {
	for stage := range x.Stages {
		x.part(wire.PlanPart{Title: fmt.Sprintf("Stage %d: %s", stage+1, x.tasks(x.Sources(stage)...))})
		x.tree(0, stage)
	}
}
