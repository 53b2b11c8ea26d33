package engine

import (
	"context"

	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/plan"
)

func (e *engine) Tree(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings) (string, error) {
	x, err := e.newExplainer(ctx, node, ids, settings)
	if err != nil {
		return "", err
	}
	root := x.Stages[x.Last()].Root
	if x.isLimited() {
		root = &plan.Limit{Input: root, Count: x.Count, Offset: x.Offset}
	}
	shown := map[int]bool{}
	tree := plan.Draw(root, func(node plan.Node) (string, []plan.Node) {
		switch n := node.(type) {
		case *physical.Receive:
			if shown[n.Stage] {
				return "Reused " + x.exchange(n.Stage), nil
			}
			shown[n.Stage] = true
			return x.exchange(n.Stage), []plan.Node{x.Stages[n.Stage].Root}
		case *plan.Scan:
			if x.stored[n.Table.Dataset] != "" {
				return "InMemoryTable" + x.describe(n), nil
			}
		}
		return x.describe(node), node.Inputs()
	})
	return tree + "\n" + e.runnerOf(x.query).summary(&x.Plan) + "\n", nil
}
