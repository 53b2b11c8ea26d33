package numbers

import (
	"encoding/hex"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unsafe"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var radixFunctions = []function.Function{
	{Name: "bin", Usage: "bin(n)", Doc: "Spells a bigint's bits.", Total: true,
		Resolve: function.Takes(types.String, function.Bigint), Kernel: spellingIn(2)},
	{Name: "hex", Usage: "hex(x)", Doc: "Spells a bigint, a string or bytes in hexadecimal.", Total: true,
		Resolve: function.Takes(types.String, function.OneOf(function.Bigint, function.Binary, function.String)), Kernel: hexKernel},
	{Name: "unhex", Usage: "unhex(text)", Doc: "Reads hexadecimal as bytes, or gives null.", Total: true,
		Resolve: function.TakesOrNull(types.Binary, function.String), Kernel: function.Text1(unhex)},
	{Name: "conv", Usage: "conv(text, from, to)", Doc: "Spells a number of 64 bits in another base, from 2 to 36. If `to` is negative the number has a sign.",
		Resolve: function.TakesOrNull(types.String, function.String, function.Int, function.Int), Kernel: function.Text3(conv)},
}

func spellingIn(base int) function.Preparer {
	return function.Text1(func(dst []byte, n int64) ([]byte, error) {
		return capitalize(strconv.AppendUint(dst, uint64(n), base), len(dst)), nil
	})
}

// capitalize changes the digits from start on.
func capitalize(text []byte, start int) []byte {
	for i := start; i < len(text); i++ {
		if text[i] >= 'a' {
			text[i] -= 'a' - 'A'
		}
	}
	return text
}

func hexKernel(site function.Site) (function.Kernel, error) {
	if site.Args[0].Type.Kind == columns.Int64 {
		return spellingIn(16)(site)
	}
	return function.Text1(func(dst []byte, text string) ([]byte, error) {
		return capitalize(hex.AppendEncode(dst, bytesOf(text)), len(dst)), nil
	})(site)
}

// bytesOf returns a string's own memory, which must not be changed.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// digitValue returns what a digit or a letter is worth, and for anything else more than any base.
func digitValue(c byte) uint64 {
	if c-'0' <= 9 {
		return uint64(c - '0')
	}
	if letter := (c | ('a' - 'A')) - 'a'; letter < 26 {
		return 10 + uint64(letter)
	}
	return math.MaxUint64
}

// unhex reads an odd number of digits as if a zero came first.
func unhex(dst []byte, text string) ([]byte, error) {
	var value byte
	for i := range len(text) {
		digit := digitValue(text[i])
		if digit >= 16 {
			return nil, function.ErrNull
		}
		if value = value<<4 | byte(digit); (len(text)-i)%2 == 1 {
			dst = append(dst, value)
		}
	}
	return dst, nil
}

func conv(dst []byte, text string, from, to int32) ([]byte, error) {
	base := max(int(to), -int(to))
	if text = strings.Trim(text, " "); text == "" || from < 2 || from > 36 || base < 2 || base > 36 {
		return nil, function.ErrNull
	}
	digits, negative := strings.CutPrefix(text, "-")
	n, fits := leadingNumber(digits, uint64(from))
	switch large := n > math.MaxInt64; {
	case !fits:
		return nil, sqlerr.New("ARITHMETIC_OVERFLOW", "conv can't hold %.200q, in base %d, in 64 bits", text, from)
	case to < 0 && large:
		dst, n = append(dst, '-'), -n
	case to < 0 && negative:
		dst = append(dst, '-')
	case negative && large:
		n = math.MaxUint64
	case negative:
		n = -n
	}
	return capitalize(strconv.AppendUint(dst, n, base), len(dst)), nil
}

// leadingNumber reads digits up to the first character that isn't one.
func leadingNumber(text string, base uint64) (n uint64, fits bool) {
	for i := 0; i < len(text) && digitValue(text[i]) < base; i++ {
		high, low := bits.Mul64(n, base)
		var carry uint64
		if n, carry = bits.Add64(low, digitValue(text[i]), 0); high|carry != 0 {
			return 0, false
		}
	}
	return n, true
}
