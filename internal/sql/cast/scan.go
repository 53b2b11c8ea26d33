package cast

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/decimal"
)

// trim takes spaces and control characters from both ends, as Java does.
func trim(text string) string { return trimUpTo(text, ' ') }

// trimAll takes DEL too, as Spark does for integers and booleans.
func trimAll(text string) string { return trimUpTo(text, 0x7f) }

func trimUpTo(text string, also byte) string {
	for text != "" && (text[0] <= ' ' || text[0] == also) {
		text = text[1:]
	}
	for last := len(text) - 1; last >= 0 && (text[last] <= ' ' || text[last] == also); last-- {
		text = text[:last]
	}
	return text
}

func among(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(text) == len(word) && strings.EqualFold(text, word) })
}

func parseBoolean(out *columns.Builder, text string) bool {
	text = trimAll(text)
	value := among(text, "true", "t", "yes", "y", "1")
	if !value && !among(text, "false", "f", "no", "n", "0") {
		return false
	}
	out.AppendBool(value)
	return true
}

// ParseInteger reads a bigint as a cast does.
func ParseInteger(text string) (int64, bool) {
	digits, negative := decimal.CutSign(trimAll(text))
	var n uint64
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 || n > math.MaxInt64/10 {
			return 0, false
		}
		n = 10*n + uint64(digit)
	}
	if negative {
		return -int64(n), digits != "" && n <= -math.MinInt64
	}
	return int64(n), digits != "" && n <= math.MaxInt64
}

// ParseFloat reads a float of a size in bits as a cast does. That takes what Java does, such as 1.5e3f and 0x1p3, and inf.
func ParseFloat(text string, size int) (float64, bool) {
	text = trim(text)
	unsigned, negative := decimal.CutSign(text)
	switch {
	case unsigned == "":
		return 0, false
	case unsigned[0] == '.' || unsigned[0]-'0' <= 9:
		if last := text[len(text)-1] | ('a' - 'A'); last == 'd' || last == 'f' {
			text, unsigned = text[:len(text)-1], unsigned[:len(unsigned)-1]
		}
		if !digitsAndExponent(unsigned) && !hexadecimal(unsigned) {
			return 0, false // strconv would allocate its error.
		}
		x, err := strconv.ParseFloat(text, size)
		return x, err == nil || errors.Is(err, strconv.ErrRange)
	case negative && among(unsigned, "inf", "infinity"):
		return math.Inf(-1), true
	case among(unsigned, "inf", "infinity"):
		return math.Inf(1), true
	}
	return math.NaN(), unsigned == "NaN" || among(text, "nan")
}

func hexadecimal(text string) bool {
	return len(text) > 2 && among(text[:2], "0x") && !strings.Contains(text, "_")
}

// digitsAndExponent reports whether text is digits with at most one point, and perhaps an exponent.
func digitsAndExponent(text string) bool {
	rest, digits := skipDigits(text)
	if fraction, found := strings.CutPrefix(rest, "."); found {
		var more bool
		rest, more = skipDigits(fraction)
		digits = digits || more
	}
	if digits && rest != "" && (rest[0] == 'e' || rest[0] == 'E') {
		rest, _ = decimal.CutSign(rest[1:])
		rest, digits = skipDigits(rest)
	}
	return digits && rest == ""
}

func skipDigits(text string) (rest string, found bool) {
	i := 0
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return text[i:], i > 0
}
