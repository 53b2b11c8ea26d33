package parse

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	end      kind = iota // the end of the text
	word                 // a keyword, or a name with no quotes
	symbol               // an operator, or any other character
	quoted               // a name in backquotes
	number               // with its suffix, and with no sign
	str                  // a string, with its quotes
	unclosed             // a string, name or comment that runs to the end of the text
)

type token struct {
	kind       kind
	opensQuery bool   // It is a parenthesis around a query.
	partner    int    // For an opening parenthesis, the index of the one that closes it, or of the end.
	key        string // a word in upper case, or a symbol; otherwise ""
	start, end int
}

func (t *token) is(key string) bool { return t.key == key }
func (t *token) isName() bool       { return t.kind == word || t.kind == quoted }

// lex cuts text into tokens, of which the last is the end. It never fails: what is wrong
// becomes a token that no rule takes.
func lex(text string) []token {
	tokens := make([]token, 0, min(len(text)/4, 1<<20)+1)
	inHint := false
	for i := skipSpace(text, 0); i < len(text); i = skipSpace(text, i) {
		kind, length := scan(text[i:], inHint)
		t := token{kind: kind, start: i, end: i + length}
		if kind == word || kind == symbol {
			t.key = strings.ToUpper(text[i:t.end])
		}
		inHint = t.is("/*+") || inHint && !t.is("*/") && !t.is(";")
		tokens, i = append(tokens, t), t.end
	}
	return append(tokens, token{kind: end, start: len(text), end: len(text)})
}

// The symbols of several characters, with each before any that it starts with.
var longSymbols = []string{"<=>", ">>>", "/*+", "<=", ">=", "<>", "!=", "==", "!<", "!>", "<<", ">>", "||", "|>", "::", "->", "=>"}

// scan returns the kind and the length of the token that s starts with.
func scan(s string, inHint bool) (kind, int) {
	switch c := s[0]; {
	case c == ',' || c == '(' || c == ')':
		return symbol, 1
	case c == '`':
		return scanQuoted(s, quoted)
	case c == '\'' || c == '"':
		return scanQuoted(s, str)
	case (c == 'r' || c == 'R') && len(s) > 1 && (s[1] == '\'' || s[1] == '"'):
		if length := strings.IndexByte(s[2:], s[1]); length >= 0 {
			return str, length + 3
		}
		return unclosed, len(s)
	case inHint && strings.HasPrefix(s, "*/"):
		return symbol, 2
	case strings.HasPrefix(s, "/*") && !strings.HasPrefix(s, "/*+"):
		return unclosed, len(s)
	}
	if length := numberLength(s); length > 0 {
		return number, length
	}
	if length := wordLength(s); length > 0 {
		return word, length
	}
	for _, long := range longSymbols {
		if strings.HasPrefix(s, long) {
			return symbol, len(long)
		}
	}
	_, length := utf8.DecodeRuneInString(s)
	return symbol, length
}

func scanQuoted(s string, kind kind) (kind, int) {
	for i := 1; i < len(s); i++ {
		switch {
		case s[i] == '\\' && kind == str, s[i] == s[0] && i+1 < len(s) && s[i+1] == s[0]:
			i++
		case s[i] == s[0]:
			return kind, i + 1
		}
	}
	return unclosed, len(s)
}

func inWord(r rune) bool { return r == '_' || '0' <= r && r <= '9' || unicode.IsLetter(r) }

func wordLength(s string) int { return len(s) - len(strings.TrimLeftFunc(s, inWord)) }

func skipDigits(s string, i int) int {
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return i
}

// numberLength returns 0 unless s starts with a number. A name may start with digits, as 1st does.
func numberLength(s string) int {
	whole := skipDigits(s, 0)
	i, point := whole, strings.HasPrefix(s[whole:], ".")
	if point {
		i = skipDigits(s, i+1)
	}
	if whole == 0 && i <= 1 {
		return 0
	}
	i += exponentLength(s[i:])
	suffix := strings.ToUpper(s[i : i+wordLength(s[i:])])
	switch {
	case suffix == "" || suffix == "D" || suffix == "F" || suffix == "BD",
		i == whole && (suffix == "L" || suffix == "S" || suffix == "Y") && s[i] < utf8.RuneSelf:
		return i + len(suffix)
	case point:
		return whole
	}
	return 0
}

func exponentLength(s string) int {
	if len(s) < 2 || s[0] != 'e' && s[0] != 'E' {
		return 0
	}
	digits := 1
	if s[1] == '+' || s[1] == '-' {
		digits++
	}
	if length := skipDigits(s, digits); length > digits {
		return length
	}
	return 0
}

// skipSpace passes over spaces and comments. It stops at a hint, and at a comment that isn't closed.
func skipSpace(text string, i int) int {
	const byteOrderMark = '\ufeff'
	for i < len(text) {
		r, length := utf8.DecodeRuneInString(text[i:])
		switch rest := text[i:]; {
		case unicode.IsSpace(r) || r == byteOrderMark:
		case strings.HasPrefix(rest, "--"):
			length = lineCommentLength(rest)
		case strings.HasPrefix(rest, "/*") && !strings.HasPrefix(rest, "/*+"):
			length = blockCommentLength(rest)
		default:
			length = 0
		}
		if length == 0 {
			break
		}
		i += length
	}
	return i
}

// A backslash at the end of a line carries its comment on to the next.
func lineCommentLength(s string) int {
	for i := range len(s) {
		if s[i] == '\r' || s[i] == '\n' && s[i-1] != '\\' {
			return i
		}
	}
	return len(s)
}

// blockCommentLength returns 0 for a comment that isn't closed. Comments nest, but hints within them don't.
func blockCommentLength(s string) int {
	for i, depth := 0, 0; i < len(s); i++ {
		switch {
		case strings.HasPrefix(s[i:], "/*") && !strings.HasPrefix(s[i:], "/*+"):
			i, depth = i+1, depth+1
		case strings.HasPrefix(s[i:], "*/"):
			i, depth = i+1, depth-1
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}
