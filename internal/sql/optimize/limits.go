package optimize

import "example.com/tandem/internal/sql/plan"

// pushLimits moves limits below projections and into the branches of unions, and tells a sort how many rows are wanted.
func (o *optimizer) pushLimits(root plan.Node) plan.Node { return bottomUp(root, pushLimit) }

func pushLimit(n *plan.Limit) plan.Node {
	end, limited := endOf(n)
	switch input := n.Input.(type) {
	case *plan.Project:
		// Columns that are dropped right above a filter or a join are never copied.
		savesCopying := copiesRows(input.Input) && all(input.Exprs, trivial)
		if !savesCopying && !hasVolatile(input) {
			return input.WithInputs(pushLimit(&plan.Limit{Input: input.Input, Count: n.Count, Offset: n.Offset}))
		}
	case *plan.Limit:
		if limited && n.Offset == 0 && (input.Count == plan.NoLimit || n.Count <= input.Count) {
			return pushLimit(&plan.Limit{Input: input.Input, Count: n.Count, Offset: input.Offset})
		}
	case *plan.Sort:
		if limited && end > 0 && !input.Local && (input.Top == 0 || end < input.Top) {
			top := *input
			top.Top = end
			return n.WithInputs(&top)
		}
	case *plan.Union:
		if limited {
			return n.WithInputs(mapInputs(input, func(branch plan.Node) plan.Node {
				if _, given := branch.(*plan.Values); given || plan.HasOneRow(branch) {
					return branch
				}
				return pushLimit(&plan.Limit{Input: branch, Count: end})
			}))
		}
	}
	return n
}

// endOf returns how many of its input's rows a limit looks at, if it doesn't look at all.
func endOf(n *plan.Limit) (end int64, limited bool) {
	end = n.Offset + n.Count
	return end, n.Count != plan.NoLimit && end >= 0
}
