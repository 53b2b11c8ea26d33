package text

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/sqlerr"
)

// A template is a format of to_number and to_char, such as S$9,999.99.
type template struct {
	// before and after are the signs around the digits: S, M for MI, and < and > for PR.
	before, after string
	dollar, point bool
	groups        []string // of the digits before the point; one that starts with 0 needs all of its digits
	width, scale  int      // how many digits come before and after the point
}

var (
	templateSpellings = strings.NewReplacer("MI", "M", "PR", "P", "D", ".", "G", ",", "M", "?", "P", "?")
	templateParts     = regexp.MustCompile(`^(S?M?)(\$?)([09,]*)(\.?)([09]*)(M?S?P?)$`)

	// templateFaults are in the order in which Spark looks for them.
	templateFaults = []struct {
		class   string
		found   *regexp.Regexp
		problem string
	}{
		{"EMPTY", regexp.MustCompile(`^$`), "is empty"},
		{"UNEXPECTED_TOKEN", regexp.MustCompile(`[^09,.$SMP]`), "may have only 0, 9, a comma or G, a point or D, $, S, MI and PR"},
		{"WRONG_NUM_DIGIT", regexp.MustCompile(`^[^09,]*$`), "has no digit"},
		{"CUR_MUST_BEFORE_DEC", regexp.MustCompile(`\..*\$`), "has $ after its point"},
		{"CUR_MUST_BEFORE_DIGIT", regexp.MustCompile(`[09,].*\$`), "has $ after a digit"},
		{"CONT_THOUSANDS_SEPS", regexp.MustCompile(`^([^.]*[^09.])?,|^[^.]*,([^09]|$)`), "has a comma that isn't between digits"},
		{"THOUSANDS_SEPS_MUST_BEFORE_DEC", regexp.MustCompile(`\..*,`), "has a comma after its point"},
		{"WRONG_NUM_TOKEN", regexp.MustCompile(`\..*\.|S.*S|M.*M|P.*P|\$.*\$`), "has a point, a sign or $ twice"},
	}
)

func compileTemplate(format string) (*template, error) {
	tokens := templateSpellings.Replace(strings.ToUpper(format))
	for _, fault := range templateFaults {
		if fault.found.MatchString(tokens) {
			return nil, sqlerr.New("INVALID_FORMAT."+fault.class, "the format %.60q %s", format, fault.problem)
		}
	}
	parts := templateParts.FindStringSubmatch(tokens)
	if parts == nil {
		return nil, sqlerr.New("INVALID_FORMAT.UNEXPECTED_TOKEN", "the format %.60q has a sign out of its place", format)
	}
	t := &template{
		before: parts[1], dollar: parts[2] != "", groups: strings.Split(parts[3], ","), point: parts[4] != "", after: strings.Replace(parts[6], "P", ">", 1),
		width: len(parts[3]) - strings.Count(parts[3], ","), scale: len(parts[5]),
	}
	if strings.HasSuffix(t.after, ">") {
		t.before = "<" + t.before
	}
	return t, nil
}

// parse returns the number that a text spells. room is its scratch memory.
func (t *template) parse(s string, room *[]byte) (x columns.Int128, ok bool) {
	var signs signCount
	s = signs.read(s, t.before)
	if s, ok = strings.CutPrefix(s, "$"); ok != t.dollar {
		return x, false
	}
	digits := (*room)[:0]
	if t.width > 0 {
		whole := s[:len(s)-len(strings.TrimLeft(s, "0123456789,"+blanks))]
		if !t.fits(whole) {
			return x, false
		}
		digits, s = appendDigits(digits, whole), s[len(whole):]
	}
	point := len(digits)
	if t.point {
		s = strings.TrimPrefix(s, ".")
	}
	if t.scale > 0 {
		rest := strings.TrimLeft(s, "0123456789"+blanks)
		digits, s = appendDigits(digits, s[:len(s)-len(rest)]), rest
	}
	if signs.read(s, t.after) != "" || signs.open != 0 || len(digits) == 0 || len(digits)-point > t.scale {
		return x, false
	}
	*room = appendCycled(digits, "0", point+t.scale-len(digits))
	x, err := decimal.Parse(view(*room), columns.MaxPrecision, 0)
	if signs.negative {
		x = decimal.Neg(x)
	}
	return x, err == nil
}

const blanks = " \t\n\v\f\r"

func appendDigits(dst []byte, s string) []byte {
	for _, b := range bytesOf(s) {
		if isDigit(b) {
			dst = append(dst, b)
		}
	}
	return dst
}

// fits matches the groups of the digits before a point, from the right.
func (t *template) fits(whole string) bool {
	if strings.Count(whole, ",") >= len(t.groups) {
		return false
	}
	for _, group := range slices.Backward(t.groups) {
		comma, n := strings.LastIndexByte(whole, ','), 0
		for _, b := range bytesOf(whole[comma+1:]) {
			if isDigit(b) {
				n++
			}
		}
		if n > len(group) || n < len(group) && group[0] == '0' {
			return false
		}
		whole = whole[:max(comma, 0)]
	}
	return true
}

// A signCount is what the signs around a number have said.
type signCount struct {
	negative bool
	open     int // angle brackets
}

// read passes those of a template's signs that s starts with.
func (c *signCount) read(s, signs string) string {
	for _, sign := range bytesOf(signs) {
		switch {
		case s == "":
			return s
		case s[0] == '+' && sign == 'S':
		case s[0] == '-' && (sign == 'S' || sign == 'M'):
			c.negative = !c.negative
		case s[0] == '<' && sign == '<':
			c.open++
		case s[0] == '>' && sign == '>':
			c.open, c.negative = c.open-1, !c.negative
		default:
			continue
		}
		s = s[1:]
	}
	return s
}

// format spells a number in out's memory. If the template lacks room for it, each digit is #.
func (t *template) format(out []byte, whole, fraction string, negative bool) []byte {
	overflows := len(whole) > t.width || len(fraction) > t.scale
	if out = appendSigns(out[:0], t.before, negative); t.dollar {
		out = append(out, '$')
	}
	left := t.width
	for i, group := range t.groups {
		if i > 0 && isDigit(out[len(out)-1]) {
			out = append(out, ',')
		} else if i > 0 {
			out = appendBlank(out)
		}
		for range group {
			switch {
			case overflows:
				out = append(out, '#')
			case left <= len(whole):
				out = append(out, whole[len(whole)-left])
			case group[0] == '0':
				out = append(out, '0')
			default:
				out = appendBlank(out)
			}
			left--
		}
	}
	if t.point {
		out = t.appendPoint(out, fraction, overflows)
	}
	if out = appendSigns(out, t.after, negative); view(out) == "+" || view(out) == "-" {
		return append(out[:0], '0')
	}
	return out
}

func (t *template) appendPoint(out []byte, fraction string, overflows bool) []byte {
	if bytes.HasSuffix(out, []byte(" ")) {
		out[len(out)-1] = '0'
	}
	switch {
	case t.scale == 0:
		return append(out, ' ')
	case overflows:
		return appendCycled(append(out, '.'), "#", t.scale)
	}
	return appendFraction(out, fraction, t.scale)
}

// appendBlank puts a space in place of a digit, before any signs, so that they stay beside the number.
func appendBlank(out []byte) []byte { return slices.Insert(out, len(bytes.TrimRight(out, "+-<")), ' ') }

func appendSigns(out []byte, signs string, negative bool) []byte {
	for _, sign := range bytesOf(signs) {
		switch end := len(bytes.TrimRight(out, " ")); {
		case negative && (sign == '<' || sign == '>'):
			out = slices.Insert(out, end, sign)
		case negative:
			out = slices.Insert(out, end, '-')
		case sign == 'S':
			out = slices.Insert(out, end, '+')
		case sign == 'M':
			out = append(out, ' ')
		case sign == '>':
			out = append(out, "  "...)
		}
	}
	return out
}
