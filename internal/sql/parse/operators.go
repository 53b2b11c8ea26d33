package parse

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/syntax"
)

func (p *parser) expr() syntax.Expr {
	defer p.leave(p.enter())
	e := p.junction("OR", "or", func() syntax.Expr { return p.junction("AND", "and", p.negation) })
	p.grow()
	return e
}

func (p *parser) exprs() []syntax.Expr { return list(p, p.expr) }

// call returns the call that an operator or a special form stands for.
func (p *parser) call(start int, name string, args ...syntax.Expr) *syntax.Call {
	return at(p, start, &syntax.Call{Name: name, Args: args})
}

// junction reads a chain of AND or of OR as one call.
func (p *parser) junction(key, name string, operand func() syntax.Expr) syntax.Expr {
	start := p.pos
	first := operand()
	if !p.acceptOperator(key) {
		return first
	}
	operands := []syntax.Expr{first, operand()}
	for p.acceptOperator(key) {
		operands = append(operands, operand())
	}
	return p.call(start, name, operands...)
}

func (p *parser) negation() syntax.Expr {
	start := p.pos
	if !p.acceptPrefix("NOT") && !p.accept("!") {
		return p.predicate()
	}
	defer p.leave(p.enter())
	operand := p.negation()
	p.grow()
	return p.call(start, "not", operand)
}

// predicate reads a value, and a test of it such as IN or IS NULL.
func (p *parser) predicate() syntax.Expr {
	start := p.pos
	before := p.weight()
	value := p.value()
	weight := p.weight() - before
	if p.peek(0).kind != word && !p.sees("!") {
		return value
	}
	if p.acceptOperator("IS") {
		return p.is(start, value)
	}
	not := p.acceptNot()
	var test syntax.Expr
	switch {
	case p.acceptOperator("BETWEEN"):
		low := p.value()
		p.expect("AND")
		test = p.call(start, "between", value, low, p.value())
	case p.acceptOperator("IN"):
		test = p.in(start, value)
	case p.acceptOperator("RLIKE"), p.acceptOperator("REGEXP"):
		test = p.call(start, "rlike", value, p.value())
	case p.acceptOperator("LIKE"), p.acceptOperator("ILIKE"):
		return p.like(start, value, weight, not)
	case not:
		p.expected("BETWEEN, IN, LIKE, ILIKE or RLIKE")
	default:
		return value
	}
	return p.negatedIf(not, start, test)
}

func (p *parser) acceptNot() bool {
	if p.sees("!") {
		p.fail(p.pos, "SYNTAX_DISCONTINUED.BANG_EQUALS_NOT", "write NOT here, since ! only goes before a condition")
	}
	return p.acceptOperator("NOT")
}

func (p *parser) negatedIf(not bool, start int, test syntax.Expr) syntax.Expr {
	if not {
		return p.call(start, "not", test)
	}
	return test
}

func (p *parser) is(start int, value syntax.Expr) syntax.Expr {
	not := p.acceptNot()
	switch key := p.expectAny("NULL", "TRUE", "FALSE", "UNKNOWN", "DISTINCT"); key {
	case "TRUE", "FALSE":
		return p.negatedIf(not, start, p.call(start, "<=>", value, p.literal(p.pos-1, columns.Bools(key == "TRUE"))))
	case "DISTINCT":
		p.expect("FROM")
		return p.negatedIf(!not, start, p.call(start, "<=>", value, p.value()))
	}
	if not {
		return p.call(start, "isnotnull", value)
	}
	return p.call(start, "isnull", value)
}

func (p *parser) in(start int, value syntax.Expr) syntax.Expr {
	// To Spark, IN ((SELECT …)) is a list of one scalar subquery.
	doubled := p.peek(1).opensQuery && p.afterParentheses(1).is(")")
	if !p.peek(0).opensQuery || doubled {
		return p.call(start, "in", append([]syntax.Expr{value}, parenthesized(p, p.expr)...)...)
	}
	return at(p, start, &syntax.InQuery{Operands: fieldsOf(value), Query: p.subquery()})
}

// fieldsOf returns the values of a row or a struct without their aliases, or else just e.
func fieldsOf(e syntax.Expr) []syntax.Expr {
	fields := []syntax.Expr{e}
	if row, ok := e.(*syntax.Row); ok {
		fields = row.Items
	} else if call, ok := e.(*syntax.Call); ok && call.Name == "struct" && len(call.Args) > 0 {
		fields = call.Args
	}
	for i, field := range fields {
		if alias, ok := field.(*syntax.Alias); ok {
			fields[i] = alias.Expr
		}
	}
	return fields
}

// binaryOperator returns how tightly an operator binds, which is 0 if it isn't one, and its function.
func binaryOperator(key string) (precedence int, name string) {
	switch key {
	case "=", "!=", "<", "<=", ">", ">=", "<=>":
		return 1, key
	case "==":
		return 1, "="
	case "<>":
		return 1, "!="
	case "!>":
		return 1, "<="
	case "!<":
		return 1, ">="
	case "|":
		return 2, key
	case "^":
		return 3, key
	case "&":
		return 4, key
	case "<<", ">>", ">>>":
		return 5, key
	case "+", "-":
		return 6, key
	case "||":
		return 6, "concat"
	case "*", "/", "%":
		return 7, key
	case "DIV":
		return 7, "div"
	}
	return 0, ""
}

// value reads an expression with no AND, OR, NOT or predicate outside parentheses.
func (p *parser) value() syntax.Expr { return p.binary(1) }

// binary reads a chain of the operators that bind at least so tightly.
func (p *parser) binary(least int) syntax.Expr {
	defer p.merge(p.branch())
	start := p.pos
	left := p.unary()
	for {
		key := p.peek(0).key
		precedence, name := binaryOperator(key)
		if precedence < least || key == "DIV" && !p.startsExpr(1) {
			return left
		}
		p.skip(1)
		left = p.call(start, name, left, p.binary(precedence+1))
		p.grow()
	}
}

var unaryOperators = map[string]string{"-": "negative", "+": "positive", "~": "~"}

func (p *parser) unary() syntax.Expr {
	start := p.pos
	name := unaryOperators[p.peek(0).key]
	if name == "" || p.sees("-") && p.peek(1).kind == number {
		return p.postfix()
	}
	defer p.leave(p.enter())
	p.skip(1)
	operand := p.unary()
	p.grow()
	return p.call(start, name, operand)
}

// postfix reads a primary expression with its subscripts, fields and casts.
func (p *parser) postfix() syntax.Expr {
	start := p.pos
	e := p.primary()
	for {
		switch p.peek(0).key {
		case "[":
			p.skip(1)
			key := p.expr()
			p.expect("]")
			e = p.call(start, "get_item", e, key)
		case ".":
			p.skip(1)
			field := columns.Texts(p.name())
			e = p.call(start, "get_field", e, p.literal(p.pos-1, field))
		case "::":
			p.skip(1)
			e = at(p, start, &syntax.Cast{Expr: e, Type: p.dataType()})
		case ":":
			p.refuse("the : operator, which reads a VARIANT")
		default:
			p.refuseCollation()
			return e
		}
		p.grow()
	}
}
