package optimize

import (
	"slices"

	"example.com/tandem/internal/sql/plan"
)

// marksToSemiJoins makes a semi or an anti join of a mark join whose mark a filter tests.
func (o *optimizer) marksToSemiJoins(root plan.Node) plan.Node {
	return bottomUp(root, func(n *plan.Filter) plan.Node {
		join, ok := n.Input.(*plan.Join)
		if !ok || join.Kind != plan.Mark {
			return n
		}
		isMark := func(e *plan.Expr) bool { return isReference(e) && e.ID == join.Mark.ID }
		conditions, _ := beforeVolatile(n.Conditions)
		i := slices.IndexFunc(conditions, func(e *plan.Expr) bool { return isMark(e) || isCall(e, plan.Not) && isMark(e.Args[0]) })
		if i < 0 {
			return n
		}
		joined, mark := *join, always
		joined.Kind, joined.Mark = plan.Semi, plan.Column{}
		if !isMark(conditions[i]) {
			joined.Kind, mark = plan.Anti, never
		}
		return filter(extend(&joined, output(join.Left), []plan.Column{join.Mark}, mark), slices.Concat(n.Conditions[:i], n.Conditions[i+1:]))
	})
}
