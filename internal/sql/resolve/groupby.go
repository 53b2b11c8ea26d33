package resolve

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

func hasGroupingSets(groupBy *syntax.GroupBy) bool {
	return groupBy != nil && slices.ContainsFunc(groupBy.Items, func(g syntax.Grouping) bool { return g.Kind != syntax.Plain })
}

func (p *projection) groupBy(groupBy *syntax.GroupBy) {
	c := p.clause("GROUP BY")
	c.noAggregates, c.lookup = "GROUP_BY_AGGREGATE", p.findGroupKey
	switch {
	case !groupBy.All:
		sets := [][]int{nil}
		for _, g := range groupBy.Items {
			sets = p.product(sets, p.groupingSets(c, g))
		}
		p.sets = sets
	case len(p.input.named("all")) > 0:
		p.addKey("all", c.column(p.at, []string{"all"}).Expr)
	default:
		p.groupByAll()
	}
}

// groupByAll makes a key of each item that has no aggregate.
func (p *projection) groupByAll() {
	for _, it := range p.items {
		if !it.uses.aggregate && !it.uses.window && !it.generated {
			p.addKey(it.name, p.itemAsKey(it.at, it, ""))
		}
	}
	if len(p.groupKeys) > 0 {
		return
	}
	for _, it := range p.items {
		for id := range columnsRead(it.Expr) {
			if subquery := p.pending[id]; p.reads[id] != nil || subquery != nil && len(subquery.correlated) > 0 {
				fail(it.at, "UNRESOLVED_ALL_IN_GROUP_BY", "GROUP BY ALL can't tell the keys, since this mixes columns with aggregates")
			}
		}
	}
}

// findGroupKey finds a column of the input, or else an alias of the select list.
func (p *projection) findGroupKey(c *clause, at syntax.Node, parts []string) (_ term, fields []string, found bool) {
	if t, fields, found := c.inputColumn(at, parts); found {
		return t, fields, true
	}
	items := p.aliases[strings.ToLower(parts[0])]
	if len(parts) > 1 || len(items) == 0 || items[0].generated || !p.dialect.has(groupByAliases) {
		return term{}, nil, false
	}
	return term{Expr: p.itemAsKey(at, items[0], c.noAggregates), name: parts[0]}, nil, true
}

func (p *projection) itemAsKey(at syntax.Node, it *item, noAggregates string) *plan.Expr {
	switch {
	case it.uses.aggregate:
		fail(at, noAggregates, "GROUP BY can't have %s, which is an aggregate", quote(it.name))
	case it.uses.window || it.generated:
		fail(at, misplacedExpr, "GROUP BY can't have %s, which is computed from the groups", quote(it.name))
	case it.uses.lateralAlias:
		fail(at, "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY", "GROUP BY can't have %s, which reads another alias", quote(it.name))
	}
	return p.share(it)
}

// groupKey adds a key, which may be an item's number, and returns its place.
func (p *projection) groupKey(c *clause, e syntax.Expr) int {
	n, isOrdinal := intLiteral(e)
	if !isOrdinal || !p.dialect.has(groupByOrdinal) {
		t := c.expr(e)
		return p.addKey(cmp.Or(t.name, "key"), t.Expr)
	}
	if p.hasStar {
		fail(e, "STAR_GROUP_BY_POS", "GROUP BY can't number the items of a select list that has *")
	}
	it := p.numbered(e, n, "GROUP_BY_POS_OUT_OF_RANGE")
	return p.addKey(it.name, p.itemAsKey(e, it, "GROUP_BY_POS_AGGREGATE"))
}

// groupingSets returns the sets that an item of GROUP BY stands for.
func (p *projection) groupingSets(c *clause, g syntax.Grouping) [][]int {
	own := each(g.Exprs, func(e syntax.Expr) int { return p.groupKey(c, e) })
	if g.Kind == syntax.Plain {
		return [][]int{own}
	}
	if g.Kind == syntax.Keys {
		return [][]int{nil}
	}
	var parts [][]int
	for _, item := range g.Items {
		parts = append(parts, p.groupingSets(c, item)...)
		p.checkSetCount(len(parts))
	}
	sets := [][]int{nil}
	switch g.Kind {
	case syntax.Rollup:
		for n := range parts {
			sets = append(sets, slices.Concat(parts[:n+1]...))
		}
		slices.Reverse(sets)
	case syntax.Cube:
		for _, part := range parts {
			sets = p.product(sets, [][]int{part, nil})
		}
	default:
		return parts
	}
	return sets
}

// product returns the union of each of the first sets with each of the second.
func (b *block) product(first, second [][]int) (sets [][]int) {
	b.checkSetCount(len(first) * len(second))
	for _, x := range first {
		for _, y := range second {
			sets = append(sets, slices.Concat(x, y))
		}
	}
	return sets
}

func (b *block) checkSetCount(n int) {
	if n > maxGroupingSets {
		fail(b.at, sqlerr.LimitExceeded, "GROUP BY has more than %d grouping sets", maxGroupingSets)
	}
}

// having resolves HAVING. A name there is a column of the input if that is in a key, and
// otherwise an item of the select list.
func (p *projection) having(e syntax.Expr) *plan.Expr {
	inKeys, guessed := p.columnsInKeys(), false
	c := p.clause("HAVING")
	c.noAggregates, c.noWindows, c.filters = "", windowInFilter, true
	c.lookup = func(c *clause, at syntax.Node, parts []string) (term, []string, bool) {
		inputs, _ := p.input.search(parts)
		items, fields := p.outputs().search(parts)
		if len(items) == 0 || p.items[items[0].ID].uses.window || p.items[items[0].ID].generated {
			return c.inputColumn(at, parts)
		}
		if len(inputs) == 1 {
			_, isKey := p.keyFor(inputs[0].Ref())
			if isKey || inKeys[inputs[0].ID] {
				guessed = guessed || !isKey
				return c.inputColumn(at, parts)
			}
		}
		a, _ := p.outputs().find(at, parts)
		return p.readItem(a), fields, true
	}
	condition := c.expr(e).Expr
	if guessed && p.ungrouped(condition) != nil {
		// The name is within a key, but isn't used here as it is there.
		inKeys = nil
		condition = c.expr(e).Expr
	}
	p.checkGrouped(e, condition, unresolvedColumn)
	if condition.Type.Kind == columns.Bool {
		return condition
	}
	condition, err := cast.Explicit(condition, types.Boolean, p.functions.Zone, false)
	check(e, err)
	return condition
}

func (b *block) columnsInKeys() map[plan.ColumnID]bool {
	var definitions []*plan.Expr
	for _, key := range b.groupKeys {
		if p := b.pending[key.before.ID]; p != nil {
			definitions = append(definitions, p.inputs...)
		}
	}
	return columnsRead(definitions...)
}
