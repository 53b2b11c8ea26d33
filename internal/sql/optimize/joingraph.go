package optimize

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/sql/plan"
)

// A tableSet has a bit for each input of a tree of inner joins.
type tableSet uint64

const mostTables = 64

func (s tableSet) within(t tableSet) bool { return s&^t == 0 }

// A joinGraph is a tree of inner joins, as the tables that it joins and the conditions on them.
type joinGraph struct {
	sizes      *estimator
	tables     []*joinTree
	owners     map[plan.ColumnID]tableSet
	aliases    substitution // for the columns of projections between the joins
	conditions []*plan.Expr // in the order in which they were applied
	classes    []class
	edges      []edge
}

// A class is columns that must all be equal, so that any two of their tables can be joined.
type class struct {
	members []member // those of larger tables first
	tables  tableSet
	place   int
}

type member struct {
	column *plan.Expr
	table  tableSet
	spread spread
}

// An edge is any other condition. It is applied by the first join that has all its tables.
type edge struct {
	condition *plan.Expr
	read      tableSet
	tables    tableSet // those that it reads, and those that guard it
	place     int
	share     float64
	// These are set for an equality, which is a key of a join that has one on each side.
	sides [2]tableSet
	pair  keyPair
}

// reorderable reports whether a node is an inner join, perhaps below projections that only rename.
func reorderable(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project:
		return all(n.Exprs, isReference) && reorderable(n.Input)
	case *plan.Join:
		return n.Kind == plan.Inner && !hasVolatile(n)
	}
	return false
}

// gather adds a tree's tables and conditions, each table as prepare returns it. It may add as many tables as there is room for.
func (g *joinGraph) gather(n plan.Node, hinted bool, room int, prepare func(plan.Node) plan.Node) {
	if hinted || room < 2 || !reorderable(n) {
		table := &joinTree{node: prepare(n), tables: 1 << len(g.tables), hinted: hinted}
		table.rows = g.sizes.rows(table.node)
		for _, c := range output(table.node) {
			g.owners[c.ID] = table.tables
		}
		g.tables = append(g.tables, table)
		return
	}
	switch n := n.(type) {
	case *plan.Project:
		g.gather(n.Input, false, room, prepare)
		for i, e := range n.Exprs {
			if e.ID != n.Columns[i].ID {
				g.aliases[n.Columns[i].ID] = g.aliases.apply(e)
			}
		}
	case *plan.Join:
		before := len(g.tables)
		g.gather(n.Left, n.Broadcast == plan.Left, room-1, prepare)
		g.gather(n.Right, n.Broadcast == plan.Right, room-(len(g.tables)-before), prepare)
		g.conditions = append(g.conditions, g.aliases.applyAll(operands(plan.And, n.Conditions...))...)
	}
}

func (g *joinGraph) tablesOf(e *plan.Expr) (tables tableSet) {
	eachReference(e, func(ref *plan.Expr) { tables |= g.owners[ref.ID] })
	return tables
}

func (g *joinGraph) everything() tableSet { return 1<<len(g.tables) - 1 }

// classify sorts the conditions into classes and edges.
//
// A condition that can fail waits for the last join, after which it sees no row that it didn't. But
// if an equality that can fail is all that links two tables, it and those before it wait only for
// the tables that earlier conditions link to theirs: the rest could guard them only by being empty.
func (g *joinGraph) classify() {
	lastNeeded := g.lastNeededKey()
	var linked components
	for place, condition := range g.conditions {
		tables := g.tablesOf(condition)
		e := edge{condition: condition, read: tables, tables: tables, place: place, share: g.sizes.selectivity([]*plan.Expr{condition})}
		if isEquality(condition) {
			for i, side := range condition.Args {
				e.sides[i] = g.tablesOf(side)
			}
			e.pair = keyPair{g.sizes.spreadOf(condition.Args[0]), g.sizes.spreadOf(condition.Args[1])}
		}
		switch {
		case tables == 0 || !total(condition) && place > lastNeeded:
			e.tables = g.everything()
		case !total(condition):
			e.tables = g.guardsOf(condition, linked)
		}
		if !isCall(condition, plan.Equal) || !all(condition.Args, isReference) || !g.equate(condition.Args[0], condition.Args[1], place) {
			g.edges = append(g.edges, e)
		}
		linked = linked.link(tables)
	}
}

// guardsOf returns the tables of a condition, and those whose conditions guard its parts that can fail.
func (g *joinGraph) guardsOf(condition *plan.Expr, linked components) tableSet {
	if !isEquality(condition) {
		return linked.around(g.tablesOf(condition))
	}
	tables := g.tablesOf(condition)
	for _, side := range condition.Args {
		if !total(side) {
			tables |= linked.around(g.tablesOf(side))
		}
	}
	return tables
}

// lastNeededKey returns the place of the last equality that can fail and links tables that no other does, or -1.
func (g *joinGraph) lastNeededKey() int {
	var linked components
	for _, condition := range g.conditions {
		if isEquality(condition) && total(condition) {
			linked = linked.link(g.tablesOf(condition))
		}
	}
	last := -1
	for place, condition := range g.conditions {
		if !isEquality(condition) || total(condition) {
			continue
		}
		if left, right := g.tablesOf(condition.Args[0]), g.tablesOf(condition.Args[1]); left != 0 && right != 0 && linked.around(left)&right == 0 {
			last, linked = place, linked.link(left|right)
		}
	}
	return last
}

// equate puts two columns in one class, unless that would give it two columns of one table.
func (g *joinGraph) equate(a, b *plan.Expr, place int) bool {
	first, second := g.classOf(a, place), g.classOf(b, place)
	if first == second {
		return a.ID != b.ID
	}
	into, from := &g.classes[first], g.classes[second]
	if into.tables&from.tables != 0 {
		return false
	}
	into.members, into.tables, into.place = append(into.members, from.members...), into.tables|from.tables, min(into.place, from.place)
	slices.SortStableFunc(into.members, func(a, b member) int { return cmp.Compare(b.spread.rows, a.spread.rows) })
	g.classes = slices.Delete(g.classes, second, second+1)
	return true
}

func (g *joinGraph) classOf(column *plan.Expr, place int) int {
	for i := range g.classes {
		if slices.ContainsFunc(g.classes[i].members, func(m member) bool { return m.column.ID == column.ID }) {
			return i
		}
	}
	table := g.owners[column.ID]
	g.classes = append(g.classes, class{[]member{{column, table, g.sizes.spreadOf(column)}}, table, place})
	return len(g.classes) - 1
}

func (c *class) memberIn(tables tableSet) *member {
	return &c.members[slices.IndexFunc(c.members, func(m member) bool { return m.table.within(tables) })]
}

// components are sets of tables that conditions link.
type components []tableSet

func (c components) around(tables tableSet) tableSet {
	for _, component := range c {
		if component&tables != 0 {
			tables |= component
		}
	}
	return tables
}

func (c components) link(tables tableSet) components {
	joined := c.around(tables)
	return append(slices.DeleteFunc(c, func(component tableSet) bool { return component.within(joined) }), joined)
}
