package parse

import (
	"slices"
	"strings"

	"example.com/tandem/internal/sql/syntax"
)

// selectBody reads what follows SELECT. input is nil unless FROM came first.
func (p *parser) selectBody(start int, input syntax.Query) syntax.Query {
	hints := p.hints()
	if p.sees("TRANSFORM", "(") && slices.Contains([]string{"USING", "ROW", "RECORDWRITER"}, p.afterParentheses(1).key) {
		p.refuse("TRANSFORM with a script")
	}
	selection := &syntax.Select{Distinct: !p.acceptPrefix("ALL") && p.acceptPrefix("DISTINCT"), Items: list(p, p.selectItem)}
	if input == nil && p.accept("FROM") {
		input = p.from()
	}
	input = p.lateralViews(start, input)
	if from := p.pos; p.accept("WHERE") {
		input = at(p, from, &syntax.Filter{Input: input, Condition: p.expr()})
	}
	selection.Input = input
	if p.acceptBy("GROUP") {
		selection.GroupBy = p.groupBy()
	}
	if p.accept("HAVING") {
		selection.Having = p.expr()
	}
	if p.accept("WINDOW") {
		selection.Windows = p.namedWindows()
	}
	var query syntax.Query = at(p, start, selection)
	for _, hint := range slices.Backward(hints) {
		hint.Input, query = query, hint
		p.grow()
	}
	return query
}

func (p *parser) selectItem() syntax.Expr {
	// A column may be named from, but then a comma or the real FROM follows it or its alias.
	if p.sees("FROM") && p.tokens[p.pos-1].is(",") && p.peek(1).isName() && p.startsExpr(1) && !p.peek(2).is("FROM") && !p.peek(2).is(",") {
		p.pos--
		p.fail(p.pos, "TRAILING_COMMA_IN_SELECT", "the select list ends in a comma")
	}
	return p.item()
}

func (p *parser) hints() (hints []*syntax.Hint) {
	for p.accept("/*+") {
		for more := true; more; more = p.accept(",") || !p.accept("*/") {
			start := p.pos
			hint := &syntax.Hint{Name: strings.ToLower(p.name())}
			if p.sees("(") {
				hint.Args = parenthesized(p, p.expr)
			}
			hints = append(hints, at(p, start, hint))
		}
	}
	return hints
}

func (p *parser) groupBy() *syntax.GroupBy {
	items := list(p, func() syntax.Grouping { return p.groupingOr(p.groupingKey) })
	var keys []syntax.Expr
	for _, item := range items {
		keys = append(keys, item.Exprs...)
	}
	if len(keys) < len(items) {
		return &syntax.GroupBy{Items: items}
	}
	switch {
	case p.accept("WITH", "ROLLUP"):
		items = []syntax.Grouping{{Kind: syntax.Rollup, Items: items}}
	case p.accept("WITH", "CUBE"):
		items = []syntax.Grouping{{Kind: syntax.Cube, Items: items}}
	case p.accept("GROUPING", "SETS"):
		items = []syntax.Grouping{{Kind: syntax.Keys, Exprs: keys}, {Kind: syntax.Sets, Items: parenthesized(p, p.groupingSet)}}
	case len(keys) == 1 && isWord(keys[0], "all"):
		return &syntax.GroupBy{All: true}
	}
	return &syntax.GroupBy{Items: items}
}

// isWord reports whether an expression is just a name.
func isWord(e syntax.Expr, name string) bool {
	column, ok := e.(*syntax.Column)
	return ok && len(column.Parts) == 1 && strings.EqualFold(column.Parts[0], name)
}

// groupingOr reads ROLLUP, CUBE or GROUPING SETS if one is next, and otherwise a plain item.
func (p *parser) groupingOr(plain func() syntax.Grouping) syntax.Grouping {
	defer p.leave(p.enter())
	start, grouping := p.pos, syntax.Grouping{Kind: syntax.Rollup}
	switch {
	case p.accept("GROUPING", "SETS"):
		return syntax.Grouping{Kind: syntax.Sets, Items: parenthesized(p, func() syntax.Grouping { return p.groupingOr(p.groupingSet) })}
	case p.sees("CUBE", "("):
		grouping.Kind = syntax.Cube
	case !p.sees("ROLLUP", "("):
		return plain()
	}
	p.skip(1)
	grouping.Items = parenthesized(p, p.groupingSet)
	if slices.ContainsFunc(grouping.Items, func(item syntax.Grouping) bool { return item.Exprs == nil }) {
		p.fail(start, "_LEGACY_ERROR_TEMP_0051", "ROLLUP and CUBE can't have an empty set")
	}
	return grouping
}

func (p *parser) groupingKey() syntax.Grouping {
	return syntax.Grouping{Exprs: []syntax.Expr{p.expr()}}
}

// groupingSet reads an expression, or any number of them in parentheses.
func (p *parser) groupingSet() syntax.Grouping {
	if p.accept("(", ")") {
		return syntax.Grouping{}
	}
	set := p.groupingKey()
	if row, ok := set.Exprs[0].(*syntax.Row); ok {
		set.Exprs = fieldsOf(row)
	}
	return set
}
