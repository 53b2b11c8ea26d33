package optimize

import (
	"slices"

	"example.com/tandem/internal/sql/plan"
)

// pruneColumns drops every column as soon as nothing above reads it, and doesn't compute one that nothing reads.
func (o *optimizer) pruneColumns(root plan.Node) plan.Node {
	p := pruner{}
	p.read(output(root), 0)
	return p.narrow(root, 1)
}

// A pruner has, for each column that is read, the depth of the highest node that reads it.
type pruner map[plan.ColumnID]int

func (p pruner) note(id plan.ColumnID, depth int) {
	if highest, isRead := p[id]; !isRead || depth < highest {
		p[id] = depth
	}
}

func (p pruner) read(read []plan.Column, depth int) {
	for i := range read {
		p.note(read[i].ID, depth)
	}
}

func (p pruner) readAbove(id plan.ColumnID, depth int) bool {
	highest, isRead := p[id]
	return isRead && highest < depth
}

// wanted returns the places of the columns that are read above a depth.
func (p pruner) wanted(all []plan.Column, depth int) []int {
	places := make([]int, 0, len(all))
	for i := range all {
		if p.readAbove(all[i].ID, depth) {
			places = append(places, i)
		}
	}
	return places
}

func at[T any](items []T, places []int) []T {
	if len(places) == len(items) {
		return items
	}
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = items[place]
	}
	return picked
}

// narrow returns a plan with just those of a node's columns that are read above it.
func (p pruner) narrow(n plan.Node, depth int) plan.Node {
	n = p.prune(n, depth)
	if _, exact := n.(*plan.Project); exact {
		return n
	}
	all := output(n)
	return pick(n, at(all, p.wanted(all, depth)))
}

// prune returns a plan with at least those of a node's columns that are read above it.
func (p pruner) prune(n plan.Node, depth int) plan.Node {
	n = p.withoutUnread(n, depth)
	if union, ok := n.(*plan.Union); ok {
		return p.pruneUnion(union, depth)
	}
	p.read(keysOf(n), depth)
	for _, e := range exprsOf(n) {
		eachReference(e, func(ref *plan.Expr) { p.note(ref.ID, depth) })
	}
	return mapInputs(n, func(input plan.Node) plan.Node {
		if picksColumns(n, input) {
			return p.prune(input, depth+1)
		}
		return p.narrow(input, depth+1)
	})
}

// picksColumns reports whether columns of its input that a node doesn't read cost nothing.
func picksColumns(n, input plan.Node) bool {
	switch n.(type) {
	case *plan.Project:
		return true
	case *plan.Aggregate, *plan.Expand:
		return !copiesRows(input)
	}
	return false
}

// copiesRows reports whether a node copies each column that is wanted of it, and so saves work if it is told which.
func copiesRows(n plan.Node) bool {
	switch n.(type) {
	case *plan.Filter, *plan.Join, *plan.Generate:
		return true
	}
	return false
}

// withoutUnread drops the columns that a node makes and nothing reads, and the node if that leaves it no work.
func (p pruner) withoutUnread(n plan.Node, depth int) plan.Node {
	switch n := n.(type) {
	case *plan.Scan:
		places := p.wanted(n.Columns, depth)
		return &plan.Scan{Table: n.Table, Columns: at(n.Columns, places), Fields: at(n.Fields, places)}
	case *plan.Values:
		places := p.wanted(n.Columns, depth)
		return &plan.Values{Columns: at(n.Columns, places), Rows: n.Rows.Pick(places)}
	case *plan.Project:
		places := p.wanted(n.Columns, depth)
		return &plan.Project{Input: n.Input, Columns: at(n.Columns, places), Exprs: at(n.Exprs, places)}
	case *plan.Expand:
		places := p.wanted(n.Columns, depth)
		rows := make([][]*plan.Expr, len(n.Rows))
		for i, row := range n.Rows {
			rows[i] = at(row, places)
		}
		return &plan.Expand{Input: n.Input, Columns: at(n.Columns, places), Rows: rows}
	case *plan.Aggregate:
		calls := slices.DeleteFunc(slices.Clone(n.Calls), func(call plan.AggregateCall) bool { return !p.readAbove(call.Result.ID, depth) })
		if len(calls)+len(n.Keys) == 0 {
			return unit()
		}
		return &plan.Aggregate{Input: n.Input, Keys: n.Keys, Calls: calls}
	case *plan.Window:
		calls := slices.DeleteFunc(slices.Clone(n.Calls), func(call plan.WindowCall) bool { return !p.readAbove(call.Result.ID, depth) })
		if len(calls) == 0 {
			return p.withoutUnread(n.Input, depth)
		}
		return &plan.Window{Input: n.Input, PartitionBy: n.PartitionBy, OrderBy: n.OrderBy, Calls: calls}
	case *plan.Join:
		if n.Kind == plan.Mark && !p.readAbove(n.Mark.ID, depth) {
			return p.withoutUnread(n.Left, depth)
		}
	}
	return n
}

func (p pruner) pruneUnion(n *plan.Union, depth int) plan.Node {
	places := p.wanted(n.Columns, depth)
	branches := make([]plan.Node, len(n.Branches))
	for i, branch := range n.Branches {
		wanted := at(output(branch), places)
		p.read(wanted, depth)
		branches[i] = pick(p.prune(branch, depth+1), wanted)
	}
	return &plan.Union{Branches: branches, Columns: at(n.Columns, places)}
}
