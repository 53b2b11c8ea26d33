package optimize

import "example.com/tandem/internal/sql/plan"

// filtersFromOrs adds to a join, for each table that an OR of several tables reads, what the OR implies
// of that table alone. From (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4) comes a.x = 1 OR a.x = 3.
func (o *optimizer) filtersFromOrs(root plan.Node) plan.Node {
	return bottomUp(root, func(n *plan.Join) plan.Node {
		conditions, _ := beforeVolatile(n.Conditions)
		var implied []*plan.Expr
		for _, condition := range conditions {
			if condition.Kind != plan.Or {
				continue
			}
			for _, table := range filterableTables(n) {
				columns := outputSet(table)
				if part := impliedOf(condition, columns); part != nil && !columns.covers(condition) {
					implied = append(implied, part)
				}
			}
		}
		joined := *n
		joined.Conditions = append(implied, n.Conditions...)
		return &joined
	})
}

// filterableTables returns the inputs into which a join's own conditions can be pushed.
func filterableTables(n *plan.Join) (tables []plan.Node) {
	if !keepsUnmatched(n.Kind, plan.Left) {
		tables = innerInputs(n.Left)
	}
	if !keepsUnmatched(n.Kind, plan.Right) {
		tables = append(tables, innerInputs(n.Right)...)
	}
	return tables
}

// innerInputs returns what a tree of inner joins joins.
func innerInputs(n plan.Node) []plan.Node {
	if join, ok := n.(*plan.Join); ok && join.Kind == plan.Inner {
		return append(innerInputs(join.Left), innerInputs(join.Right)...)
	}
	return []plan.Node{n}
}

// impliedOf returns a condition on some columns that is true whenever e is, or nil.
func impliedOf(e *plan.Expr, columns columnSet) *plan.Expr {
	if e.Kind != plan.And && e.Kind != plan.Or {
		if columns.covers(e) && total(e) {
			return e
		}
		return nil
	}
	var parts []*plan.Expr
	for _, arg := range e.Args {
		if part := impliedOf(arg, columns); part != nil {
			parts = append(parts, part)
		} else if e.Kind == plan.Or {
			return nil
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return plan.Connect(e.Kind, parts...)
}
