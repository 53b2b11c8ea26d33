package javaregex

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A class is ranges of characters, which may overlap.
type class [][2]rune

func classOf(chars string) (c class) {
	for _, r := range chars {
		c = append(c, [2]rune{r, r})
	}
	return c
}

func (c class) negated() (gaps class) {
	next := rune(0)
	for _, r := range slices.SortedFunc(slices.Values(c), func(a, b [2]rune) int { return cmp.Compare(a[0], b[0]) }) {
		if r[0] > next {
			gaps = append(gaps, [2]rune{next, r[0] - 1})
		}
		next = max(next, r[1]+1)
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, [2]rune{next, unicode.MaxRune})
	}
	return gaps
}

func (c class) intersect(other class) class { return append(c.negated(), other.negated()...).negated() }

func (t *translator) write(c class) {
	if len(c) == 0 {
		t.out.WriteString(`[^\x00-\x{10ffff}]`)
		return
	}
	t.out.WriteByte('[')
	for _, r := range c {
		if fmt.Fprintf(&t.out, `\x{%x}`, r[0]); r[1] > r[0] {
			fmt.Fprintf(&t.out, `-\x{%x}`, r[1])
		}
	}
	t.out.WriteByte(']')
}

// class reads what follows a [. It may hold other classes, and && between those that it intersects.
func (t *translator) class(depth int) class {
	var members class
	allowed, negate := class{}.negated(), t.accept("^")
	for first := true; t.err == nil && (first || !t.accept("]")); first = false {
		switch {
		case depth > maxNesting || len(members) > maxProgram:
			t.stop(tooLarge(t.pattern))
		case t.accept("&&"):
			if members == nil || strings.HasPrefix(t.rest, "]") || strings.HasPrefix(t.rest, "&") {
				t.refuse("&& with nothing on one side")
			}
			allowed, members = allowed.intersect(members), nil
		case t.accept("["):
			members = append(members, t.class(depth+1)...)
		default:
			members = append(members, t.member()...)
		}
	}
	if members = members.intersect(allowed); negate {
		return members.negated()
	}
	return members
}

// member reads a character, a range or a named class.
func (t *translator) member() class {
	low := t.next()
	if low == end {
		t.fail("a [ that isn't closed")
	}
	if low == '\\' {
		low = t.take()
		if c, is := t.namedClass(low); is {
			return c
		}
		low = t.escapedChar(low)
	}
	t.skipComments()
	if strings.HasPrefix(t.rest, "-]") || strings.HasPrefix(t.rest, "-[") || !t.accept("-") {
		return t.folded(low, low)
	}
	high := t.next()
	if high == '\\' {
		high = t.escapedChar(t.take())
	}
	if high < low {
		t.fail("a range that is in the wrong order")
	}
	return t.folded(low, high)
}

// folded returns a range, with the other cases of its letters if the flags ask for them.
func (t *translator) folded(low, high rune) class {
	c := class{{low, high}}
	switch {
	case !t.has(ignoreCase):
	case !t.has(unicodeCase):
		for r := low; r <= min(high, 'z'); r++ {
			if isLetter(r) {
				c = append(c, [2]rune{r ^ ' ', r ^ ' '})
			}
		}
	case low == high:
		c = append(c, caseVariants()[foldCase(low)]...)
	default:
		for _, variants := range caseVariants() {
			if slices.ContainsFunc(variants, func(r [2]rune) bool { return low <= r[0] && r[0] <= high }) {
				c = append(c, variants...)
			}
		}
	}
	return c
}

func foldCase(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// caseVariants has the letters that foldCase takes to each one.
var caseVariants = sync.OnceValue(func() map[rune]class {
	variants := map[rune]class{}
	for _, letters := range unicode.CaseRanges {
		for r := rune(letters.Lo); r <= rune(letters.Hi); r++ {
			variants[foldCase(r)] = append(variants[foldCase(r)], [2]rune{r, r})
		}
	}
	return variants
})

func isDigit(r rune) bool  { return '0' <= r && r <= '9' }
func isLetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }

var (
	octalCode   = regexp.MustCompile(`^([0-3][0-7]{2}|[0-7]{1,2})`)
	hexCode     = regexp.MustCompile(`^([[:xdigit:]]{2}|\{[[:xdigit:]]+\})`)
	unitCode    = regexp.MustCompile(`^([[:xdigit:]]{4})`)
	lowHalfCode = regexp.MustCompile(`^\\u([dD][c-fC-F][[:xdigit:]]{2})`)
)

// escapedChar reads the escape that begins with a backslash and r.
func (t *translator) escapedChar(r rune) rune {
	if i := strings.IndexRune("tnrfae", r); i >= 0 {
		return rune("\t\n\r\f\a\x1b"[i])
	}
	switch {
	case r == '0':
		return t.code(octalCode, 8)
	case r == 'x':
		return t.code(hexCode, 16)
	case r == 'u':
		if r = t.code(unitCode, 16); utf16.IsSurrogate(r) && lowHalfCode.MatchString(t.rest) {
			return utf16.DecodeRune(r, t.code(lowHalfCode, 16))
		}
	case r == 'c' && t.rest != "":
		return t.take() ^ '@'
	case r == 'N':
		t.refuse("a character's name")
	case r == end || isLetter(r) || isDigit(r):
		t.fail("an escape that Java doesn't have")
	}
	return r
}

func (t *translator) code(form *regexp.Regexp, base int) rune {
	if digits := t.match(form); digits != nil {
		if code, err := strconv.ParseInt(strings.Trim(digits[1], "{}"), base, 32); err == nil && code <= unicode.MaxRune {
			return rune(code)
		}
	}
	t.fail("a malformed code for a character")
	return 0
}
