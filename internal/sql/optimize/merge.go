package optimize

import "example.com/tandem/internal/sql/plan"

// mergeProjections makes one projection of two, and drops one that changes nothing.
func (o *optimizer) mergeProjections(root plan.Node) plan.Node {
	return bottomUp(root, func(n *plan.Project) plan.Node {
		if lower, ok := n.Input.(*plan.Project); ok {
			if defined := substitute(lower.Columns, lower.Exprs); inlinable(defined, n.Exprs) {
				n = &plan.Project{Input: lower.Input, Columns: n.Columns, Exprs: defined.applyAll(n.Exprs)}
			}
		}
		for i, e := range n.Exprs {
			if !isReference(e) || e.ID != n.Columns[i].ID {
				return n
			}
		}
		if sameColumns(n.Columns, output(n.Input)) {
			return n.Input
		}
		return n
	})
}

// inlinable reports whether the definitions can replace the columns that some expressions read,
// with none computed twice, and no volatile one computed for only some of the rows.
func inlinable(defined substitution, readers []*plan.Expr) bool {
	// A limit on the parts keeps a long chain of projections from becoming one deep expression.
	const mostParts = 100
	used := columnSet{}
	var fits func(e *plan.Expr, nested, inLambda bool) bool
	fits = func(e *plan.Expr, nested, inLambda bool) bool {
		if !isReference(e) {
			return all(e.Args, func(arg *plan.Expr) bool { return fits(arg, true, inLambda || e.Kind == plan.Lambda) })
		}
		definition := defined[e.ID]
		if definition == nil || trivial(definition) {
			return true
		}
		repeated := used[e.ID] || inLambda
		used[e.ID] = true
		return !repeated && (!nested || !larger(definition, mostParts) && !volatile(definition))
	}
	return all(readers, func(e *plan.Expr) bool { return fits(e, false, false) })
}
