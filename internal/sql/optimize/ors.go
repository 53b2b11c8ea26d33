package optimize

import (
	"slices"

	"example.com/tandem/internal/sql/plan"
)

// factorOrs takes what every branch of an OR has out of it, where it may become a key or a pushed filter.
func (o *optimizer) factorOrs(root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		switch n.(type) {
		case *plan.Filter, *plan.Join:
			return mapExprs(n, o.factor)
		}
		return n
	})
}

func (o *optimizer) factor(e *plan.Expr) *plan.Expr {
	if e.Kind != plan.And && e.Kind != plan.Or {
		return e
	}
	e = mapArgs(e, o.factor)
	if e.Kind == plan.And || volatile(e) {
		return e
	}
	branches := map[int]int{} // how many of the first branches have a part
	for i, branch := range e.Args {
		for _, part := range operands(plan.And, branch) {
			if number := o.unordered(part); branches[number] == i {
				branches[number]++
			}
		}
	}
	var factors, rests []*plan.Expr
	taken := map[int]bool{}
	for i, part := range operands(plan.And, e.Args[0]) {
		// The first branch's leading parts are computed for every row as it is.
		if number := o.unordered(part); branches[number] == len(e.Args) && (total(part) || i == len(factors)) {
			factors, taken[number] = append(factors, part), true
		}
	}
	if len(factors) == 0 {
		return e
	}
	for _, branch := range e.Args {
		rest := slices.DeleteFunc(operands(plan.And, branch), func(part *plan.Expr) bool { return taken[o.unordered(part)] })
		if len(rest) == 0 {
			return plan.Connect(plan.And, factors...)
		}
		rests = append(rests, plan.Connect(plan.And, rest...))
	}
	return plan.Connect(plan.And, append(factors, plan.Connect(plan.Or, rests...))...)
}

// unordered numbers an equality the same whichever way round it is written.
func (o *optimizer) unordered(e *plan.Expr) int {
	if isEquality(e) && o.number(e.Args[0]) > o.number(e.Args[1]) {
		e = withArgs(e, e.Args[1], e.Args[0])
	}
	return o.number(e)
}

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
