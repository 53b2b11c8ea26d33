package optimize

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/sql/plan"
)

// mostForExactOrder is the most tables for which every order is tried.
const mostForExactOrder = 10

// orderJoins rebuilds each tree of inner joins so that it makes as few rows as it can on the way,
// with the smaller side of each join on the right.
func (o *optimizer) orderJoins(root plan.Node) plan.Node {
	sizes := newEstimator()
	var order func(n plan.Node) plan.Node
	order = func(n plan.Node) plan.Node {
		if _, isJoin := n.(*plan.Join); !isJoin || !reorderable(n) {
			return mapInputs(n, order)
		}
		g := &joinGraph{sizes: sizes, owners: map[plan.ColumnID]tableSet{}, aliases: substitution{}}
		g.gather(n, false, mostTables, order)
		g.classify()
		best := g.exactOrder()
		if best == nil {
			best = g.greedyOrder()
		}
		results := output(n)
		return &plan.Project{Input: g.build(best), Columns: results, Exprs: g.aliases.applyAll(refs(results))}
	}
	return order(root)
}

// A joinTree is a table, or one way to join some.
type joinTree struct {
	tables      tableSet
	rows, cost  float64
	left, right *joinTree
	linked      bool // A condition reads both sides.

	node   plan.Node // of a table
	hinted bool      // The query asks for the table to be broadcast.
}

// appliesAt reports whether the join of two trees is the first that has all of an edge's tables.
func (e *edge) appliesAt(left, right *joinTree) bool {
	return e.tables.within(left.tables|right.tables) && !e.tables.within(left.tables) && !e.tables.within(right.tables)
}

// join estimates the join of two trees. Its cost is the rows that it holds and makes, or without keys the pairs that it tries.
func (g *joinGraph) join(left, right *joinTree) joinTree {
	if left.hinted && !right.hinted || left.hinted == right.hinted && left.rows < right.rows {
		left, right = right, left
	}
	t := joinTree{tables: left.tables | right.tables, left: left, right: right}
	pairs, share := make([]keyPair, 0, 4), 1.0
	for i := range g.classes {
		if c := &g.classes[i]; c.tables&left.tables != 0 && c.tables&right.tables != 0 {
			pairs = append(pairs, keyPair{c.memberIn(left.tables).spread, c.memberIn(right.tables).spread})
		}
	}
	for i := range g.edges {
		switch e := &g.edges[i]; {
		case !e.appliesAt(left, right):
		case e.splits(left, right):
			pairs = append(pairs, e.pair)
		case e.splits(right, left):
			pairs = append(pairs, keyPair{e.pair.right, e.pair.left})
		default:
			share *= e.share
			t.linked = t.linked || e.read&left.tables != 0 && e.read&right.tables != 0
		}
	}
	matches := min(left.rows*right.rows*matchingShare(pairs, left.rows, right.rows), mostRows)
	t.linked, t.rows = t.linked || len(pairs) > 0, max(matches*share, 1)
	t.cost = left.cost + right.cost + right.rows + matches
	return t
}

func (e *edge) splits(left, right *joinTree) bool {
	return e.sides[0] != 0 && e.sides[1] != 0 && e.sides[0].within(left.tables) && e.sides[1].within(right.tables)
}

// exactOrder finds the cheapest tree that has no cross join, by dynamic programming. It returns nil
// if there is none, or too many tables.
func (g *joinGraph) exactOrder() *joinTree {
	if len(g.tables) > mostForExactOrder {
		return nil
	}
	best := make([]*joinTree, g.everything()+1)
	for _, table := range g.tables {
		best[table.tables] = table
	}
	for set := tableSet(1); set <= g.everything(); set++ {
		for part := (set - 1) & set; part > set^part; part = (part - 1) & set {
			if best[part] == nil || best[set^part] == nil {
				continue
			}
			if t := g.join(best[set^part], best[part]); t.linked && (best[set] == nil || t.cost < best[set].cost) {
				best[set] = new(t)
			}
		}
	}
	return best[g.everything()]
}

// greedyOrder keeps joining the two trees that make the fewest rows, and crosses two only if no others are linked.
func (g *joinGraph) greedyOrder() *joinTree {
	trees := slices.Clone(g.tables)
	for len(trees) > 1 {
		var best joinTree
		for i, left := range trees {
			for _, right := range trees[i+1:] {
				t := g.join(left, right)
				if best.tables == 0 || t.linked && !best.linked || t.linked == best.linked && t.ownCost() < best.ownCost() {
					best = t
				}
			}
		}
		trees = append(slices.DeleteFunc(trees, func(t *joinTree) bool { return t.tables.within(best.tables) }), &best)
	}
	return trees[0]
}

func (t *joinTree) ownCost() float64 { return t.cost - t.left.cost - t.right.cost }

func (g *joinGraph) build(t *joinTree) plan.Node {
	var applied []edge
	for i := range g.edges {
		if e := &g.edges[i]; t.node != nil && e.tables == t.tables || t.node == nil && e.appliesAt(t.left, t.right) {
			applied = append(applied, *e)
		}
	}
	if t.node != nil {
		return filter(t.node, inOrder(applied))
	}
	for i := range g.classes {
		if c := &g.classes[i]; c.tables&t.left.tables != 0 && c.tables&t.right.tables != 0 {
			equality := plan.Predicate(plan.Equal, c.memberIn(t.left.tables).column, c.memberIn(t.right.tables).column)
			applied = append(applied, edge{condition: equality, place: c.place})
		}
	}
	joined := &plan.Join{Left: g.build(t.left), Right: g.build(t.right), Conditions: inOrder(applied)}
	if t.right.hinted {
		joined.Broadcast = plan.Right
	}
	return joined
}

func inOrder(edges []edge) (conditions []*plan.Expr) {
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.place, b.place) })
	for _, e := range edges {
		conditions = append(conditions, e.condition)
	}
	return conditions
}
