package parse

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tandem/internal/sql/sqlerr"
)

const syntaxError = "PARSE_SYNTAX_ERROR"

// fail ends the parse with an error about what has been read since start.
func (p *parser) fail(start int, class, format string, args ...any) {
	panic(sqlerr.At(p.place(start), sqlerr.New(class, format, args...)))
}

// refuse ends the parse at something which Spark has and tandem doesn't.
func (p *parser) refuse(what string) {
	panic(sqlerr.At(p.place(p.pos), sqlerr.Refuse("%s", what)))
}

// refuseAt refuses something if it is next.
func (p *parser) refuseAt(what string, keys ...string) {
	if p.sees(keys...) {
		p.refuse(what)
	}
}

// expected ends the parse at a token that doesn't belong.
func (p *parser) expected(what string) {
	p.failIfUnclosed()
	p.refuseAt("substitution with ${…}; use a parameter such as :name", "$", "{")
	t := p.peek(0)
	found := "the text ends"
	if t.kind != end {
		found = "found `" + shorten(p.text[t.start:t.end]) + "`"
	}
	if p.lastAlias == p.pos-1 && p.lastAlias >= 0 {
		// A mistyped keyword reads as an alias, so the error shows only at the token after it.
		alias := p.tokens[p.lastAlias]
		if hint := nearest(&alias, clauseKeywords); hint != "" {
			p.fail(p.lastAlias, syntaxError, "expected %s after the alias `%s`, but %s%s", what, p.text[alias.start:alias.end], found, hint)
		}
	}
	p.fail(p.pos, syntaxError, "expected %s, but %s%s", what, found, nearest(t, p.tried))
}

var clauseKeywords = strings.Fields(`FROM WHERE GROUP HAVING ORDER LIMIT OFFSET JOIN LEFT RIGHT INNER FULL CROSS ON USING
	UNION INTERSECT EXCEPT WINDOW LATERAL PIVOT AS AND OR LIKE BETWEEN OVER`)

func nearest(t *token, keys []string) string {
	if t.kind != word || slices.Contains(keys, t.key) {
		return ""
	}
	return sqlerr.Nearest(t.key, keys)
}

func (p *parser) failIfUnclosed() {
	t := p.peek(0)
	if t.kind != unclosed {
		return
	}
	switch p.text[t.start] {
	case '/':
		p.fail(p.pos, "UNCLOSED_BRACKETED_COMMENT", "this comment has no closing */; each /* within it needs one too")
	case '`':
		p.fail(p.pos, syntaxError, "this name has no closing backquote")
	}
	p.fail(p.pos, syntaxError, "this string has no closing quote")
}

// alternatives spells keywords and symbols as a choice.
func alternatives(keys []string) string {
	spelled := slices.Clone(keys)
	for i, key := range keys {
		if wordLength(key) == 0 {
			spelled[i] = "`" + key + "`"
		}
	}
	last := len(keys) - 1
	if last == 0 {
		return spelled[0]
	}
	return strings.Join(spelled[:last], ", ") + " or " + spelled[last]
}

func shorten(text string) string {
	if short := fmt.Sprintf("%.50s", text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
