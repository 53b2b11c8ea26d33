package optimize

import "example.com/tandem/internal/sql/plan"

// flattenUnions makes one union of a chain of them. Below a DISTINCT, the chain's own DISTINCTs go too.
func (o *optimizer) flattenUnions(n plan.Node) plan.Node {
	if union, ok := n.(*plan.Union); ok {
		return union.WithInputs(o.appendBranches(nil, union, false)...)
	}
	if union := distinctUnion(n); union != nil {
		return n.WithInputs(union.WithInputs(o.appendBranches(nil, union, true)...))
	}
	return mapInputs(n, o.flattenUnions)
}

func (o *optimizer) appendBranches(branches []plan.Node, n *plan.Union, belowDistinct bool) []plan.Node {
	for _, branch := range n.Branches {
		inner := withoutRenaming(branch)
		if union, ok := inner.(*plan.Union); ok {
			branches = o.appendBranches(branches, union, belowDistinct)
		} else if union := distinctUnion(inner); union != nil && belowDistinct {
			branches = o.appendBranches(branches, union, true)
		} else {
			branches = append(branches, o.flattenUnions(branch))
		}
	}
	return branches
}

// distinctUnion returns the union whose repeated rows a node removes, or nil.
func distinctUnion(n plan.Node) *plan.Union {
	if aggregate, ok := n.(*plan.Aggregate); ok && len(aggregate.Calls) == 0 {
		if union, ok := aggregate.Input.(*plan.Union); ok && sameColumns(aggregate.Keys, union.Columns) {
			return union
		}
	}
	return nil
}

// withoutRenaming skips the projections that leave every column in its place.
func withoutRenaming(n plan.Node) plan.Node {
	project, ok := n.(*plan.Project)
	if ok && all(project.Exprs, isReference) {
		if read := columnsRead(project.Exprs...); len(read) == len(project.Exprs) && sameColumns(read, output(project.Input)) {
			return withoutRenaming(project.Input)
		}
	}
	return n
}
