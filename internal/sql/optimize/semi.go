package optimize

import "example.com/tandem/internal/sql/plan"

// placeSemiJoins moves a semi or an anti join below the joins of its left side, to the one table that it
// reads, unless those joins leave fewer rows than that table has.
func (o *optimizer) placeSemiJoins(root plan.Node) plan.Node {
	sizes := newEstimator()
	return bottomUp(root, func(n *plan.Join) plan.Node {
		if n.Kind != plan.Semi && n.Kind != plan.Anti || !all(n.Conditions, total) {
			return n
		}
		read := outputSet(n.Right).without(columnsRead(n.Conditions...))
		path := pathToTable(n.Left, read)
		table := path[len(path)-1]
		sunk := n.WithInputs(table, n.Right)
		// One that is cheap and selective goes down in any case, so that the joins' order can profit from it.
		selective := sizes.rows(sunk) < sizes.rows(table)/2 && sizes.rows(n.Right) < sizes.rows(table)
		if len(read) == 0 || !selective && sizes.rows(table) > sizes.rows(n.Left) {
			return n
		}
		for i := len(path) - 2; i >= 0; i-- {
			sunk = mapInputs(path[i], func(input plan.Node) plan.Node {
				if input == path[i+1] {
					return sunk
				}
				return input
			})
		}
		return sunk
	})
}

// pathToTable returns the nodes from n down to the last input of a join that has all the
// wanted columns, and in which a filter on them would have the effect that it has on n.
func pathToTable(n plan.Node, wanted []plan.Column) []plan.Node {
	path, length := []plan.Node{n}, 1
	for next := inputWith(n, wanted); next != nil; next = inputWith(n, wanted) {
		path = append(path, next)
		if join, ok := n.(*plan.Join); ok && join.Kind != plan.Semi && join.Kind != plan.Anti {
			length = len(path)
		}
		n = next
	}
	return path[:length]
}

// inputWith returns the input from which a filter, a projection or a join takes some columns as they are, or nil.
func inputWith(n plan.Node, wanted []plan.Column) plan.Node {
	var candidates []plan.Node
	switch n := n.(type) {
	case *plan.Filter, *plan.Project:
		candidates = n.Inputs()
	case *plan.Join:
		if !padsWithNulls(n.Kind, plan.Left) {
			candidates = append(candidates, n.Left)
		}
		if !padsWithNulls(n.Kind, plan.Right) {
			candidates = append(candidates, n.Right)
		}
	}
	for _, input := range candidates {
		if len(outputSet(input).without(wanted)) == 0 && !hasVolatile(n) {
			return input
		}
	}
	return nil
}
