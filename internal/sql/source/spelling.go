package source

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

// numberType returns the first of int, bigint, a decimal with no fraction, and double that text spells.
func numberType(text string) (columns.Type, bool) {
	if text == "" || strings.IndexByte("0123456789+-. \tNI", text[0]) < 0 {
		return columns.Type{}, false
	}
	if digits := unsigned(text); allDigits(digits) {
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil && whole == int64(int32(whole)) {
			return types.Int, true
		} else if err == nil {
			return types.Bigint, true
		} else if n := len(strings.TrimLeft(digits, "0")); n <= columns.MaxPrecision {
			return types.Decimal(n, 0), true
		}
	}
	_, ok := parseDouble(text, 64)
	return types.Double, ok
}

func unsigned(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

func allDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return text != ""
}

// parseDouble takes what a cast does, but for the other spellings of NaN and Infinity.
func parseDouble(text string, bits int) (float64, bool) {
	value, ok := cast.ParseFloat(text, bits)
	if magnitude := unsigned(trimControls(text, true, true)); ok && magnitude[0] > '9' {
		ok = magnitude == "NaN" || magnitude == "Infinity"
	}
	return value, ok
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// isoDate reads a date that has the shape of 2026-03-05.
func isoDate(text string) (days int32, ok bool) {
	if len(text) != len("2026-03-05") || text[4] != '-' || text[7] != '-' || !allDigits(text[:4]) || !allDigits(text[5:7]) || !allDigits(text[8:]) {
		return 0, false
	}
	pair := func(at int) int { return 10*int(text[at]-'0') + int(text[at+1]-'0') }
	return calendar.Date(100*pair(0)+pair(2), pair(5), pair(8))
}

// trimControls takes spaces and control characters off either end of text.
func trimControls(text string, leading, trailing bool) string {
	for leading && text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	for trailing && text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func isTimestamp(text string) bool {
	_, ok := calendar.ParseTimestamp(text, calendar.UTC)
	return ok
}
