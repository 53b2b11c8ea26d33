package parse

// This file tells keywords from names, and queries from expressions, without reading them.

// startsExpr reports whether an expression could start n tokens ahead. If none can, a word such
// as NOT or LIMIT just before that is a name.
func (p *parser) startsExpr(n int) bool {
	switch t := p.peek(n); t.kind {
	case end:
		return false
	case word:
		return !t.is("FROM") && !t.is("AS")
	case symbol:
		switch t.key {
		case "(", "-", "+", "~", "!", "*", ":", "?", "/*+":
			return true
		}
		return false
	}
	return true
}

// startsClause reports whether the word n tokens ahead opens a clause, and so isn't an alias.
func (p *parser) startsClause(n int) bool {
	switch next := p.peek(n + 1); p.peek(n).key {
	case "GROUP", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE":
		return next.is("BY")
	case "LATERAL":
		return next.is("VIEW")
	case "WINDOW":
		return next.isName() && (p.peek(n+2).is("AS") || next.is("IDENTIFIER"))
	case "PIVOT", "TABLESAMPLE":
		return next.is("(")
	case "UNPIVOT":
		return next.is("(") || next.is("INCLUDE") || next.is("EXCLUDE")
	case "SELECT", "INSERT", "FROM", "WHERE", "HAVING", "LIMIT", "OFFSET", "UNION", "INTERSECT", "EXCEPT", "MINUS":
		return p.startsExpr(n + 1)
	}
	return false
}

// startsQuery reports whether a query starts n tokens ahead.
func (p *parser) startsQuery(n int) bool {
	switch t := p.peek(n); t.key {
	case "SELECT", "VALUES":
		return p.startsExpr(n + 1)
	case "FROM":
		return p.peek(n+1).isName() || p.peek(n+1).is("(")
	case "WITH":
		return p.peek(n+1).isName() && (p.peek(n+2).isName() || p.peek(n+2).is("("))
	case "TABLE":
		return p.peek(n + 1).isName()
	default:
		return t.opensQuery
	}
}

// afterParentheses returns the token after the parenthesis that closes the one n tokens ahead.
func (p *parser) afterParentheses(n int) *token { return p.peek(p.peek(n).partner + 1 - p.pos) }

// pairParentheses finds each parenthesis's partner, and whether the two hold a query. It
// works outwards, since ((SELECT 1) UNION …) is a query and ((SELECT 1) + 1) isn't.
func (p *parser) pairParentheses() {
	var open []int
	closeAt := func(partner int) {
		i := open[len(open)-1]
		open = open[:len(open)-1]
		p.tokens[i].partner, p.tokens[i].opensQuery = partner, p.startsQuery(i+1)
		if inner := p.peek(i + 1); inner.opensQuery {
			p.tokens[i].opensQuery = inner.partner+1 >= partner || p.startsClause(inner.partner+1) || p.peek(inner.partner+1).is("|>")
		}
	}
	for i := range p.tokens {
		switch t := &p.tokens[i]; {
		case t.is("("):
			open = append(open, i)
		case t.is(")") && len(open) > 0:
			closeAt(i)
		}
	}
	for len(open) > 0 {
		closeAt(len(p.tokens) - 1)
	}
}

// acceptOperator reads a word such as AND, unless it is a select item's alias.
func (p *parser) acceptOperator(key string) bool {
	return (!p.inItem || p.startsExpr(1)) && p.accept(key)
}

// acceptPrefix reads a word such as DISTINCT, unless it is a column's name.
func (p *parser) acceptPrefix(key string) bool { return p.startsExpr(1) && p.accept(key) }
