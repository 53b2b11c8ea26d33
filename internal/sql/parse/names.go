package parse

import (
	"strings"
	"unicode/utf8"

	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

// plainName reads a word, or a name in backquotes.
func (p *parser) plainName() string {
	start := p.pos
	if !p.peek(0).isName() {
		p.expected("a name")
	}
	name := p.take()
	if name[0] == '`' {
		return strings.ReplaceAll(name[1:len(name)-1], "``", "`")
	}
	if utf8.RuneCountInString(name) != len(name) {
		p.fail(start, "INVALID_IDENTIFIER", "a name with letters outside ASCII needs backquotes: `%s`", shorten(name))
	}
	return name
}

// seesSpelledName reports whether IDENTIFIER has only strings between its parentheses.
func (p *parser) seesSpelledName() bool {
	if !p.sees("IDENTIFIER", "(") {
		return false
	}
	n := 2
	for p.peek(n).kind == str {
		n++
	}
	return n > 2 && p.peek(n).is(")")
}

// nameParts reads a plain name, or IDENTIFIER('a.b').
func (p *parser) nameParts() []string {
	if !p.seesSpelledName() {
		p.refuseAt("IDENTIFIER() of anything but a string here", "IDENTIFIER", "(")
		return []string{p.plainName()}
	}
	start := p.pos
	p.skip(2)
	text := p.string()
	p.expect(")")
	parts, err := Name(text)
	if err != nil {
		p.fail(start, sqlerr.Class(err), "%q isn't a name", shorten(text))
	}
	return parts
}

// name reads a name of one part.
func (p *parser) name() string {
	start := p.pos
	parts := p.nameParts()
	if len(parts) > 1 {
		p.fail(start, "IDENTIFIER_TOO_MANY_NAME_PARTS", "only a name of one part can stand here")
	}
	return parts[0]
}

// newName reads a name that is being given to something.
func (p *parser) newName() string {
	name := p.name()
	p.rejectHyphen()
	return name
}

func (p *parser) rejectHyphen() {
	if p.sees("-") && p.peek(1).isName() {
		p.skip(2)
		p.fail(p.pos-3, "INVALID_IDENTIFIER", "a name with a hyphen needs backquotes")
	}
}

func (p *parser) names() []string { return parenthesized(p, p.newName) }

// qualifiedName reads a.b.c. It stops before the .* of a star.
func (p *parser) qualifiedName() []string {
	parts := p.nameParts()
	for !p.sees(".", "*") && p.accept(".") {
		parts = append(parts, p.nameParts()...)
	}
	return parts
}

func (p *parser) tableName() syntax.Name {
	if !p.seesSpelledName() && p.accept("IDENTIFIER", "(") {
		computed := p.expr()
		p.expect(")")
		return syntax.Name{Computed: computed}
	}
	parts := p.qualifiedName()
	p.rejectHyphen()
	return syntax.Name{Parts: parts}
}

// acceptAlias reports whether an alias is next, and reads its AS if it has one.
func (p *parser) acceptAlias() bool {
	// AS is itself the alias if it ends a select item, or comes just before a table's columns.
	next := p.peek(1)
	isAlias := next.is("(") && !p.inItem || p.inItem && (next.is(",") || next.is(")") || next.is(";") || next.kind == end)
	if !isAlias && p.accept("AS") {
		return true
	}
	if !p.peek(0).isName() || p.startsClause(0) {
		return false
	}
	p.lastAlias = p.pos
	return true
}

// item reads an expression, and its alias if it has one.
func (p *parser) item() syntax.Expr {
	defer func(outer bool) { p.inItem = outer }(p.inItem)
	p.inItem = true
	start := p.pos
	e := p.expr()
	switch {
	case !p.acceptAlias() && !p.sees("("):
		return e
	case p.sees("("):
		return at(p, start, &syntax.Alias{Expr: e, Names: p.names()})
	}
	return at(p, start, &syntax.Alias{Expr: e, Names: []string{p.newName()}})
}

// seesJoinWord reports whether the next word is one that can't be a table's alias.
func (p *parser) seesJoinWord() bool {
	return p.seesAny("JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "NATURAL", "LATERAL", "ON", "USING",
		"UNION", "INTERSECT", "EXCEPT", "MINUS")
}

// aliased gives a relation the alias that follows it, if one does.
func (p *parser) aliased(start int, input syntax.Query) (syntax.Query, bool) {
	if p.seesJoinWord() || !p.acceptAlias() {
		return input, false
	}
	if p.seesJoinWord() {
		p.expected("an alias")
	}
	alias := &syntax.Aliased{Input: input, Name: p.newName()}
	if p.sees("(") {
		alias.Columns = p.names()
	}
	return at(p, start, alias), true
}
