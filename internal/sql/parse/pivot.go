package parse

import "example.com/tandem/internal/sql/syntax"

// pivoted reads a PIVOT or an UNPIVOT of a relation, or returns nil if neither is next.
func (p *parser) pivoted(start int, input syntax.Query) syntax.Query {
	switch {
	case p.accept("PIVOT"):
		return at(p, start, p.pivot(input))
	case p.accept("UNPIVOT"):
		query, _ := p.aliased(start, at(p, start, p.unpivot(input)))
		return query
	}
	return nil
}

func (p *parser) pivot(input syntax.Query) *syntax.Pivot {
	pivot := &syntax.Pivot{Input: input}
	p.expect("(")
	pivot.Aggregates = list(p, func() syntax.Expr {
		start := p.pos
		e := p.expr()
		if p.sees("FOR") || !p.acceptAlias() {
			return e
		}
		return at(p, start, &syntax.Alias{Expr: e, Names: []string{p.newName()}})
	})
	p.expect("FOR")
	pivot.Columns = p.columnGroup()
	p.expect("IN")
	pivot.Values = parenthesized(p, p.item)
	p.expect(")")
	return pivot
}

func (p *parser) unpivot(input syntax.Query) *syntax.Unpivot {
	unpivot := &syntax.Unpivot{Input: input}
	if key := p.acceptAny("INCLUDE", "EXCLUDE"); key != "" {
		unpivot.IncludeNulls = key == "INCLUDE"
		p.expect("NULLS")
	}
	p.expect("(")
	if p.sees("(") {
		unpivot.ValueColumns = p.names()
	} else {
		unpivot.ValueColumns = []string{p.name()}
	}
	p.expect("FOR")
	unpivot.NameColumn = p.name()
	p.expect("IN")
	unpivot.Groups = parenthesized(p, func() syntax.UnpivotGroup {
		group := syntax.UnpivotGroup{Columns: p.columnGroup()}
		if p.acceptAlias() {
			group.Alias = p.name()
		}
		return group
	})
	p.expect(")")
	return unpivot
}

// columnGroup reads a column, or several in parentheses.
func (p *parser) columnGroup() []syntax.Expr {
	column := func() syntax.Expr { return p.column() }
	if p.sees("(") {
		return parenthesized(p, column)
	}
	return []syntax.Expr{column()}
}
