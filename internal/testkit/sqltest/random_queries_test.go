package sqltest

import (
	"fmt"
	"slices"
	"strings"
)

// Every random table has these columns. The first column of any random relation is a whole number.
var randomColumns = []attribute{{"k", whole}, {"i", whole}, {"d", double}, {"m", exact}, {"s", text}, {"b", truth}, {"t", day}, {"a", numbers}}

var randomTables = []string{"t1", "t2", "t3"}

// rows returns a query that has n random rows of a table.
func (g *generator) rows(n int) string {
	rows, nulls := make([]string, n), oneOf(g, 0, 10, 25)
	for i := range rows {
		var values []string
		for _, c := range randomColumns {
			value := oneOf(g, literals[c.sort]...)
			if g.sometimes(nulls) {
				value = "NULL"
			}
			values = append(values, fmt.Sprintf("cast(%s AS %s)", value, typeNames[c.sort]))
		}
		rows[i] = "(" + strings.Join(values, ", ") + ")"
	}
	return "SELECT * FROM VALUES " + strings.Join(rows, ", ") + " AS v(" + names(randomColumns) + ")"
}

func names(attributes []attribute) string {
	list := make([]string, len(attributes))
	for i, a := range attributes {
		list[i] = a.name
	}
	return strings.Join(list, ", ")
}

// A relation is a query, or a part of FROM.
type relation struct {
	text    string
	columns []attribute
}

func (g *generator) aliased(text string, columns []attribute) relation {
	alias := g.name("r")
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].name = alias + "." + columns[i].name
	}
	return relation{text + " " + alias, columns}
}

// statement returns a whole query.
func (g *generator) statement() string {
	depth := 2
	if g.large {
		depth = 1
	}
	q := g.query(g.shape(), nil, depth)
	var items []string
	for _, c := range q.columns {
		if c.sort == double {
			c.name += " + 0.0D AS " + c.name
		}
		items = append(items, c.name)
	}
	text := "SELECT " + strings.Join(items, ", ") + " FROM (" + q.text + ")"
	if g.large || g.sometimes(25) {
		text += " " + g.orderBy(q.columns)
	}
	return text
}

func (g *generator) shape() []sort {
	shape := []sort{whole}
	if g.large {
		shape = append(shape, text)
	}
	for range 1 + g.IntN(3) {
		shape = append(shape, oneOf(g, sorts...))
	}
	return shape
}

// query returns a query with columns of the given sorts, whose filters may read the outer columns.
func (g *generator) query(shape []sort, outer []attribute, depth int) relation {
	if depth > 0 && g.sometimes(15) {
		left, right := g.query(shape, outer, depth-1), g.query(shape, outer, depth-1)
		operator := oneOf(g, "UNION", "UNION ALL", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")
		return relation{fmt.Sprintf("(%s) %s (%s)", left.text, operator, right.text), left.columns}
	}
	from, conditions := g.from(outer, depth)
	conditions = append(conditions, g.conditions(from.columns, outer, depth)...)
	if len(conditions) > 0 {
		from.text += " WHERE " + strings.Join(conditions, " AND ")
	}
	var q relation
	if g.sometimes(30) {
		q = g.grouped(shape, from)
	} else {
		q = g.selected(shape, from, depth)
	}
	if g.sometimes(12) {
		q.text += fmt.Sprintf(" %s LIMIT %d%s", g.orderBy(q.columns), oneOf(g, 1, 2, 5, 20), oneOf(g, "", "", " OFFSET 1"))
	}
	return q
}

// selectList names each of the expressions that item gives.
func (g *generator) selectList(shape []sort, item func(i int) string) (text string, columns []attribute) {
	items := make([]string, len(shape))
	for i, s := range shape {
		columns = append(columns, attribute{g.name("c"), s})
		items[i] = item(i) + " AS " + columns[i].name
	}
	return strings.Join(items, ", "), columns
}

func (g *generator) selected(shape []sort, from relation, depth int) relation {
	list, columns := g.selectList(shape, func(i int) string {
		switch {
		case i == 0 && g.large && shape[0] == whole:
			return from.columns[0].name
		case i == 1 && g.large:
			return g.leaf(shape[i], from.columns)
		case depth > 0 && g.sometimes(12):
			return g.scalarSubquery(shape[i], from.columns, depth-1)
		case g.sometimes(10):
			return g.window(shape[i], from.columns)
		}
		return g.expr(shape[i], from.columns, g.IntN(3))
	})
	return relation{"SELECT " + oneOf(g, "", "", "", "DISTINCT ") + list + " FROM " + from.text, columns}
}

func (g *generator) grouped(shape []sort, from relation) relation {
	var keys []attribute
	if g.large || g.sometimes(80) {
		keys = slices.Compact([]attribute{g.key(from.columns), oneOf(g, from.columns...)}[:1+g.IntN(2)])
	}
	list, columns := g.selectList(shape, func(i int) string {
		if k := slices.IndexFunc(keys, func(key attribute) bool { return key.sort == shape[i] }); k >= 0 && (i == 0 || g.sometimes(50)) {
			return keys[k].name
		}
		return g.aggregate(shape[i], from.columns)
	})
	text := "SELECT " + list + " FROM " + from.text
	if len(keys) > 0 {
		text += fmt.Sprintf(oneOf(g, " GROUP BY %s", " GROUP BY %s", " GROUP BY %s", " GROUP BY ROLLUP(%s)", " GROUP BY CUBE(%s)"), names(keys))
	}
	if g.sometimes(25) {
		text += " HAVING " + g.aggregate(whole, from.columns) + oneOf(g, " > 1", " < 2", " IS NOT NULL")
	}
	return relation{text, columns}
}

// from returns a FROM clause, and the conditions that WHERE needs for its commas.
func (g *generator) from(outer []attribute, depth int) (from relation, conditions []string) {
	from = g.table(outer, depth)
	for range oneOf(g, 0, 0, 1, min(depth, 1), depth) {
		right := g.table(outer, depth-1)
		on := g.link(from.columns, right.columns)
		both := slices.Concat(from.columns, right.columns)
		if g.sometimes(20) {
			on += " AND " + g.expr(truth, both, 1)
		}
		switch kind := oneOf(g, ",", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "SEMI JOIN", "ANTI JOIN", "LATERAL"); {
		case kind == "," && !g.large:
			from, conditions = relation{from.text + " CROSS JOIN " + right.text, both}, append(conditions, on)
		case kind == "," || kind == "LATERAL":
			q := g.query(g.shape(), from.columns, max(depth-1, 0))
			right = g.aliased("LATERAL ("+q.text+")", q.columns)
			from = relation{from.text + oneOf(g, " JOIN ", " LEFT JOIN ") + right.text, slices.Concat(from.columns, right.columns)}
		case kind == "SEMI JOIN" || kind == "ANTI JOIN":
			from.text += " " + kind + " " + right.text + " ON " + on
		default:
			from = relation{from.text + " " + kind + " " + right.text + " ON " + on, both}
		}
	}
	if g.sometimes(8) {
		element := attribute{g.name("e"), whole}
		from.text += fmt.Sprintf(" LATERAL VIEW %sexplode(%s) %s AS %s", oneOf(g, "", "OUTER "), g.leaf(numbers, from.columns), g.name("v"), element.name)
		from.columns = append(slices.Clip(from.columns), element)
	}
	return from, conditions
}

func (g *generator) table(outer []attribute, depth int) relation {
	if depth <= 0 || g.sometimes(55) {
		return g.aliased(oneOf(g, randomTables...), randomColumns)
	}
	if g.sometimes(50) {
		outer = nil
	}
	q := g.query(g.shape(), outer, depth-1)
	return g.aliased("("+q.text+")", q.columns)
}

// link returns a comparison of two relations' columns.
func (g *generator) link(left, right []attribute) string {
	if g.large {
		return left[0].name + " = " + right[0].name
	}
	s := oneOf(g, right...).sort
	if g.sometimes(50) || !slices.ContainsFunc(left, func(a attribute) bool { return a.sort == s }) {
		s = whole
	}
	return g.expr(s, left, oneOf(g, 0, 0, 0, 1)) + oneOf(g, " = ", " = ", " = ", " = ", " <=> ", " < ") + g.expr(s, right, oneOf(g, 0, 0, 0, 1))
}

func (g *generator) conditions(scope, outer []attribute, depth int) (conditions []string) {
	if outer != nil && (g.large || g.sometimes(85)) {
		conditions = append(conditions, g.link(outer, scope))
	}
	for range oneOf(g, 0, 0, 0, 1, 1, 2) {
		condition := g.expr(truth, scope, 1+g.IntN(2))
		if g.sometimes(40) {
			condition += " OR " + g.expr(truth, scope, 1) // Otherwise too many queries would have no rows.
		}
		if depth > 0 && g.sometimes(50) {
			condition = g.subqueryCondition(scope, depth-1) + oneOf(g, "", "", " OR "+condition)
		}
		conditions = slices.Insert(conditions, g.IntN(len(conditions)+1), "("+condition+")")
	}
	return conditions
}

// subqueryCondition has IN only where null is as good as false, since Spark gives false for it elsewhere.
func (g *generator) subqueryCondition(scope []attribute, depth int) string {
	not, s, outer := oneOf(g, "", "NOT "), oneOf(g, scope...).sort, scope
	if !g.large && g.sometimes(25) {
		outer = nil
	}
	switch g.IntN(4) {
	case 0:
		return not + "EXISTS (" + g.query(g.shape(), outer, depth).text + ")"
	case 1:
		return fmt.Sprintf("%s %sIN (%s)", g.expr(s, scope, 1), not, g.query([]sort{s}, outer, depth).text)
	case 2:
		return fmt.Sprintf("(%s, %s) %sIN (%s)", g.leaf(whole, scope), g.leaf(s, scope), not, g.query([]sort{whole, s}, outer, depth).text)
	}
	return g.leaf(s, scope) + oneOf(g, " = ", " < ", " >= ", " <=> ") + g.scalarSubquery(s, scope, depth)
}

// scalarSubquery never has a second row.
func (g *generator) scalarSubquery(s sort, outer []attribute, depth int) string {
	if !g.large && g.sometimes(20) {
		outer = nil
	}
	from := g.table(outer, depth)
	if conditions := g.conditions(from.columns, outer, depth); len(conditions) > 0 {
		from.text += " WHERE " + strings.Join(conditions, " AND ")
	}
	if g.sometimes(20) {
		return fmt.Sprintf("(SELECT %s FROM %s ORDER BY 1%s LIMIT 1)", g.expr(s, from.columns, 1), from.text, g.direction())
	}
	value := fmt.Sprintf(oneOf(g, "%s", "%s", "coalesce(%s, "+oneOf(g, literals[s]...)+")"), g.aggregate(s, from.columns))
	return "(SELECT " + value + " FROM " + from.text + oneOf(g, "", "", "", " HAVING count(*) < 3") + ")"
}
