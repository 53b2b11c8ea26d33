package scalartext

import (
	"strconv"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/types"
)

// Spark reads the numbers in CSV and in the names of folders with Java's own parsers, which
// differ from a cast in small ways.

// NumberType returns the first of int, bigint, a decimal with no fraction, and double that text spells.
func NumberType(text string) (columns.Type, bool) {
	if text == "" || strings.IndexByte("0123456789+-. \tNI", text[0]) < 0 {
		return columns.Type{}, false
	}
	if digits := Unsigned(text); AllDigits(digits) {
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil && whole == int64(int32(whole)) {
			return types.Int, true
		} else if err == nil {
			return types.Bigint, true
		} else if n := len(strings.TrimLeft(digits, "0")); n <= columns.MaxPrecision {
			return types.Decimal(n, 0), true
		}
	}
	_, ok := ParseDouble(text, 64)
	return types.Double, ok
}

// Unsigned returns text without the sign that it may start with.
func Unsigned(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

// AllDigits reports whether text is one or more ASCII digits.
func AllDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return text != ""
}

// ParseDouble takes what a cast does, but for the other spellings of NaN and Infinity.
func ParseDouble(text string, bits int) (float64, bool) {
	value, ok := cast.ParseFloat(text, bits)
	if magnitude := Unsigned(TrimControls(text, true, true)); ok && magnitude[0] > '9' {
		ok = magnitude == "NaN" || magnitude == "Infinity"
	}
	return value, ok
}

// IsBoolean reports whether text is true or false, in any case.
func IsBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// ISODate reads a date that has the shape of 2026-03-05.
func ISODate(text string) (days int32, ok bool) {
	if len(text) != len("2026-03-05") || text[4] != '-' || text[7] != '-' || !AllDigits(text[:4]) || !AllDigits(text[5:7]) || !AllDigits(text[8:]) {
		return 0, false
	}
	pair := func(at int) int { return 10*int(text[at]-'0') + int(text[at+1]-'0') }
	return calendar.Date(100*pair(0)+pair(2), pair(5), pair(8))
}

// TrimControls takes spaces and control characters off either end of text.
func TrimControls(text string, leading, trailing bool) string {
	for leading && text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	for trailing && text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}
