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
