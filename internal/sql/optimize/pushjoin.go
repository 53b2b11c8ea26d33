package optimize

import (
	"slices"

	"example.com/tandem/internal/sql/plan"
)

// pushIntoJoin pushes a join's own conditions, and those from above it, into its sides.
func (o *optimizer) pushIntoJoin(n *plan.Join, above []pending) plan.Node {
	free, fixed := beforeVolatile(operands(plan.And, n.Conditions...))
	own := pendingOf(free)
	left, right := outputSet(n.Left), outputSet(n.Right)
	var toLeft, toRight []pending
	switch {
	case len(fixed) > 0:
	case n.Kind == plan.Inner:
		own, above = append(own, above...), nil
	case !padsWithNulls(n.Kind, plan.Left):
		toLeft, above = divide(above, n.Kind == plan.Semi || n.Kind == plan.Anti, left.covers)
	case !padsWithNulls(n.Kind, plan.Right):
		toRight, above = divide(above, false, right.covers)
	}
	var kept []pending
	for _, c := range own {
		switch {
		case !keepsUnmatched(n.Kind, plan.Left) && left.covers(c.Expr):
			toLeft, kept = offer(c, n.Left, toLeft, kept)
		case !keepsUnmatched(n.Kind, plan.Right) && right.covers(c.Expr):
			toRight, kept = offer(c, n.Right, toRight, kept)
		default:
			l, _ := splitEquality(c.Expr, left, right)
			c.keyOnly = c.keyOnly && l == nil
			kept = append(kept, c)
		}
	}
	joined := *n
	joined.Left, joined.Right = o.push(n.Left, toLeft), o.push(n.Right, toRight)
	joined.Conditions = slices.Concat(o.settle(kept), fixed)
	return filter(&joined, o.settle(above))
}

// offer gives a side one of the join's conditions that reads only that side. One that can fail is kept,
// since the join guards it. If it could be a key of a join that orderJoins won't reach, its lenient form goes.
func offer(c pending, side plan.Node, given, kept []pending) (_, _ []pending) {
	if c.total {
		return append(given, c), kept
	}
	key := lenient(c.Expr)
	if key != nil && slices.ContainsFunc(innerInputs(side), func(input plan.Node) bool { return outputSet(input).covers(key) }) {
		given = append(given, pending{Expr: key, total: true, keyOnly: true})
	}
	return given, append(kept, c)
}
