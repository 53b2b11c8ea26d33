package parse

import (
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/syntax"
)

// like reads what follows LIKE or ILIKE.
func (p *parser) like(start int, value syntax.Expr, weight int, not bool) syntax.Expr {
	name := strings.ToLower(p.tokens[p.pos-1].key)
	if !p.seesAny("ANY", "SOME", "ALL") || !p.peek(1).is("(") {
		args := []syntax.Expr{value, p.value()}
		if p.peek(1).kind == str && p.accept("ESCAPE") {
			args = append(args, p.escapeCharacter())
		}
		return p.negatedIf(not, start, p.call(start, name, args...))
	}
	return p.likeList(start, name, value, weight, not)
}

// likeList reads ANY or ALL, and the patterns.
func (p *parser) likeList(start int, name string, value syntax.Expr, weight int, not bool) syntax.Expr {
	connective, list := "or", &syntax.LikeList{Name: "likeany", Value: value}
	if p.expectAny("ANY", "SOME", "ALL") == "ALL" {
		connective, list.Name = "and", "likeall"
	}
	if p.accept("(", ")") {
		p.fail(start, "_LEGACY_ERROR_TEMP_0064", "the list of patterns is empty")
	}
	patterns := parenthesized(p, p.expr)
	tests := make([]syntax.Expr, len(patterns))
	for i, pattern := range patterns {
		p.repeat(weight)
		tests[i] = p.negatedIf(not, start, p.call(start, name, value, pattern))
	}
	if list.Test = tests[0]; len(tests) > 1 {
		list.Test = p.call(start, connective, tests...)
	}
	if !areStrings(patterns) {
		return list.Test
	}
	if not {
		list.Name = "not" + list.Name
	}
	if name == "ilike" {
		list.Value = p.call(start, "lower", value)
	}
	return at(p, start, list)
}

// areStrings reports whether expressions are all string literals, or those joined by ||.
func areStrings(exprs []syntax.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e syntax.Expr) bool {
		if call, is := e.(*syntax.Call); is && call.Name == "concat" {
			return !areStrings(call.Args)
		}
		literal, is := e.(*syntax.Literal)
		return !is || literal.Value.Type.Kind != columns.String
	})
}

func (p *parser) escapeCharacter() syntax.Expr {
	start := p.pos
	escape := p.string()
	if len([]rune(escape)) != 1 {
		p.fail(start, "INVALID_ESC", "ESCAPE takes one character")
	}
	return p.literal(start, columns.Texts(escape))
}
