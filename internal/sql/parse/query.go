package parse

import "example.com/tandem/internal/sql/syntax"

func (p *parser) query() syntax.Query {
	defer p.leave(p.enter())
	defer func(outer bool) { p.inItem = outer }(p.inItem)
	p.inItem = false
	start := p.pos
	with := p.commonTables()
	return p.under(start, with, p.queryBody())
}

// subquery reads a query in parentheses.
func (p *parser) subquery() syntax.Query {
	p.expect("(")
	query := p.query()
	p.expect(")")
	return query
}

// commonTables reads a WITH clause, or returns nil if none is next.
func (p *parser) commonTables() *syntax.With {
	if !p.accept("WITH") {
		return nil
	}
	with := &syntax.With{Recursive: p.acceptPrefix("RECURSIVE")}
	seen := map[string]bool{}
	with.Tables = list(p, func() *syntax.Aliased {
		start := p.pos
		table := &syntax.Aliased{Name: p.newName()}
		if seen[table.Name] {
			p.fail(start, "DUPLICATED_CTE_NAMES", "this WITH names `%s` twice", table.Name)
		}
		seen[table.Name] = true
		if p.sees("(") && !p.peek(0).opensQuery {
			table.Columns = p.names()
		}
		p.refuseAt("MAX RECURSION LEVEL", "MAX", "RECURSION")
		p.accept("AS")
		table.Input = p.subquery()
		p.grow()
		return at(p, start, table)
	})
	return with
}

// under puts a query under a WITH clause, which may be nil.
func (p *parser) under(start int, with *syntax.With, body syntax.Query) syntax.Query {
	if with == nil {
		return body
	}
	with.Body = body
	return at(p, start, with)
}

// queryBody reads a query that has no WITH.
func (p *parser) queryBody() syntax.Query {
	start := p.pos
	body := p.setOperations(false)
	query := p.ordering(start, body)
	if p.accept("WINDOW") {
		p.shareWindows(body, p.namedWindows())
	}
	query = p.limit(start, query)
	p.refuseAt("the pipe operator |>", "|>")
	p.grow()
	return query
}

// shareWindows hands a WINDOW clause that follows ORDER BY to the SELECT before it.
func (p *parser) shareWindows(query syntax.Query, windows []syntax.NamedWindow) {
	switch query := query.(type) {
	case *syntax.Hint:
		p.shareWindows(query.Input, windows)
	case *syntax.Select:
		query.Windows = append(query.Windows, windows...)
	default:
		p.refuse("a WINDOW clause that doesn't belong to one SELECT")
	}
}

// setOperations reads a chain of UNION and EXCEPT, or of INTERSECT, which binds more tightly.
func (p *parser) setOperations(intersections bool) syntax.Query {
	defer p.merge(p.branch())
	keys, operand := []string{"UNION", "EXCEPT", "MINUS"}, func() syntax.Query { return p.setOperations(true) }
	if intersections {
		keys, operand = []string{"INTERSECT"}, p.queryPrimary
	}
	start := p.pos
	left := operand()
	var chain *syntax.SetOperation
	for key := p.acceptAny(keys...); key != ""; key = p.acceptAny(keys...) {
		kind, all := setKinds[key], p.acceptAny("ALL", "DISTINCT") == "ALL"
		right, another := operand(), chain == nil || chain.Kind != kind || chain.All != all
		if another {
			chain = &syntax.SetOperation{Kind: kind, All: all, Inputs: []syntax.Query{left}}
		}
		if another || kind != syntax.Union { // Only a union is planned as one step.
			p.grow()
		}
		chain.Inputs = append(chain.Inputs, right)
		left = at(p, start, chain)
	}
	return left
}

var setKinds = map[string]syntax.SetKind{"UNION": syntax.Union, "INTERSECT": syntax.Intersect, "EXCEPT": syntax.Except, "MINUS": syntax.Except}

func (p *parser) queryPrimary() syntax.Query {
	defer p.merge(p.branch())
	start := p.pos
	switch {
	case p.sees("("):
		return p.subquery()
	case p.accept("SELECT"):
		return p.selectBody(start, nil)
	case p.accept("VALUES"):
		return p.values(start)
	case p.accept("TABLE"):
		return at(p, start, &syntax.Table{Name: p.tableName()})
	case p.accept("FROM"):
		return p.fromFirst(start)
	}
	p.refuseScript()
	p.expected("a query")
	return nil
}

// fromFirst reads FROM t SELECT a, or just FROM t.
func (p *parser) fromFirst(start int) syntax.Query {
	query := p.from()
	p.refuseScript()
	p.refuseAt("INSERT after FROM", "INSERT")
	if p.accept("SELECT") {
		query = p.selectBody(start, query)
		p.refuseAt("several SELECTs after one FROM", "SELECT")
	}
	return query
}

func (p *parser) refuseScript() {
	if p.seesAny("MAP", "REDUCE") {
		p.refuse(p.peek(0).key + " with a script")
	}
}

func (p *parser) values(start int) syntax.Query {
	rows := list(p, func() []syntax.Expr { return fieldsOf(p.expr()) })
	query, _ := p.aliased(start, at(p, start, &syntax.Values{Rows: rows}))
	return query
}

// ordering reads ORDER BY, CLUSTER BY, or DISTRIBUTE BY and SORT BY.
func (p *parser) ordering(start int, query syntax.Query) syntax.Query {
	from, clauses := p.pos, 0
	if p.acceptBy("ORDER") {
		query, clauses = at(p, start, &syntax.Sort{Input: query, Keys: list(p, p.sortKey)}), 1
	}
	if p.acceptBy("CLUSTER") {
		exprs := p.exprs()
		sort := &syntax.Sort{Input: at(p, start, &syntax.Repartition{Input: query, Keys: exprs}), Local: true}
		for _, e := range exprs {
			sort.Keys = append(sort.Keys, syntax.SortKey{Expr: e, NullsFirst: true})
		}
		query, clauses = at(p, start, sort), clauses+1
	}
	if p.seesAny("DISTRIBUTE", "SORT") {
		clauses++
	}
	if p.acceptBy("DISTRIBUTE") {
		query = at(p, start, &syntax.Repartition{Input: query, Keys: p.exprs()})
	}
	if p.acceptBy("SORT") {
		query = at(p, start, &syntax.Sort{Input: query, Keys: list(p, p.sortKey), Local: true})
	}
	if clauses > 1 {
		p.fail(from, "UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES", "of ORDER BY, CLUSTER BY, DISTRIBUTE BY and SORT BY, only the last two go together")
	}
	return query
}

func (p *parser) limit(start int, query syntax.Query) syntax.Query {
	limit := &syntax.Limit{Input: query}
	if p.accept("LIMIT") && !p.accept("ALL") {
		limit.Count = p.expr()
	}
	if p.accept("OFFSET") {
		limit.Offset = p.expr()
	}
	if limit.Count == nil && limit.Offset == nil {
		return query
	}
	return at(p, start, limit)
}
