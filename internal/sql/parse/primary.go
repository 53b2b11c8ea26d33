package parse

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// primary reads an expression that has no operator outside parentheses.
func (p *parser) primary() syntax.Expr {
	start := p.pos
	switch t := p.peek(0); {
	case t.kind == number, t.is("-"):
		return p.number()
	case t.kind == str:
		return p.literal(start, columns.Texts(p.string()))
	case t.isName():
		return p.named()
	case t.opensQuery:
		return at(p, start, &syntax.Subquery{Query: p.subquery()})
	case t.is("(") && p.afterParentheses(0).is("->"):
		return p.lambda(start, p.names())
	case t.is("("):
		return p.row()
	case p.accept("*"):
		return p.star(start, nil)
	case p.accept("?"):
		p.parameters++
		return at(p, start, &syntax.Parameter{Index: p.parameters - 1})
	case p.accept(":"):
		return at(p, start, &syntax.Parameter{Name: p.plainName()})
	}
	p.expected("an expression")
	return nil
}

// named reads an expression that starts with a word or a quoted name.
func (p *parser) named() syntax.Expr {
	start := p.pos
	next := p.peek(1)
	switch key := p.peek(0).key; {
	case next.is("->"):
		return p.lambda(start, []string{p.plainName()})
	case next.is("."):
	case key == "NULL":
		p.skip(1)
		return p.literal(start, columns.Nulls(types.Null, 1))
	case key == "TRUE" || key == "FALSE":
		p.skip(1)
		return p.literal(start, columns.Bools(key == "TRUE"))
	case key == "CASE" && p.startsExpr(1) && !next.is("*"):
		return p.caseExpr()
	case key == "INTERVAL" && p.seesIntervalPart(1):
		return p.interval()
	case next.kind == str:
		return p.typedLiteral()
	case key == "EXISTS" && next.opensQuery:
		p.skip(1)
		return at(p, start, &syntax.Exists{Query: p.subquery()})
	case (key == "CAST" || key == "TRY_CAST") && next.is("("):
		return p.cast()
	case key == "IDENTIFIER" && next.is("(") && !p.seesSpelledName():
		return p.computedName()
	}
	parts := p.qualifiedName()
	switch {
	case p.sees("("):
		return p.functionCall(start, parts)
	case p.accept(".", "*"):
		return p.star(start, parts)
	}
	return at(p, start, &syntax.Column{Parts: parts})
}

func (p *parser) column() *syntax.Column {
	start := p.pos
	return at(p, start, &syntax.Column{Parts: p.qualifiedName()})
}

func (p *parser) computedName() syntax.Expr {
	start := p.pos
	name := p.tableName()
	p.refuseAt("IDENTIFIER() of anything but a string as a function's name", "(")
	return at(p, start, &syntax.Identifier{Name: name.Computed})
}

func (p *parser) star(start int, qualifier []string) syntax.Expr {
	star := &syntax.Star{Qualifier: qualifier}
	if p.sees("EXCEPT", "(") && !p.peek(1).opensQuery {
		p.skip(1)
		star.Except = parenthesized(p, p.column)
	}
	return at(p, start, star)
}

func (p *parser) lambda(start int, parameters []string) syntax.Expr {
	p.expect("->")
	return at(p, start, &syntax.Lambda{Parameters: parameters, Body: p.expr()})
}

// row reads one or more expressions in parentheses.
func (p *parser) row() syntax.Expr {
	start := p.pos
	items := parenthesized(p, p.item)
	if len(items) > 1 {
		return at(p, start, &syntax.Row{Items: items})
	}
	if _, named := items[0].(*syntax.Alias); named {
		p.fail(p.pos-2, syntaxError, "expected an operator or `)` here%s", nearest(&p.tokens[p.pos-2], clauseKeywords))
	}
	return items[0]
}

func (p *parser) cast() syntax.Expr {
	start := p.pos
	try := p.sees("TRY_CAST")
	p.skip(2)
	e := p.expr()
	p.expect("AS")
	t := p.dataType()
	p.expect(")")
	return at(p, start, &syntax.Cast{Expr: e, Type: t, Try: try})
}

func (p *parser) caseExpr() syntax.Expr {
	start := p.pos
	p.skip(1)
	before := p.weight()
	var operand syntax.Expr
	if !p.sees("WHEN") {
		operand = p.expr()
	}
	weight := p.weight() - before
	var args []syntax.Expr
	key := p.expectAny("WHEN")
	for ; key == "WHEN"; key = p.expectAny("WHEN", "ELSE", "END") {
		from := p.pos
		condition := p.expr()
		if operand != nil {
			p.repeat(weight)
			condition = p.call(from, "=", operand, condition)
		}
		p.expect("THEN")
		args = append(args, condition, p.expr())
	}
	if key == "ELSE" {
		args = append(args, p.expr())
		p.expect("END")
	}
	return p.call(start, "when", args...)
}
