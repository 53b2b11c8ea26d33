// Package javafloat spells floats as Java does, for text that Hadoop and Spark also write.
package javafloat

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Format is the toString of a float or a double, by its size in bits. Hadoop runs on
// Java 8 to 17, which print some numbers with more digits than the fewest that would do.
// So does this, since a key's text decides its reducer and its place in the order. It doesn't
// follow Java's slips in the last digit, between 1e24 and 1e26 and in the smallest subnormals.
func Format(x float64, size int) string { return string(Append(nil, x, size)) }

// Append adds Format's text to dst. It allocates only for a number from 2 to the 63rd up, and for a tiny power of two.
func Append(dst []byte, x float64, size int) []byte {
	if math.IsNaN(x) {
		return append(dst, "NaN"...)
	}
	if math.Signbit(x) {
		dst, x = append(dst, '-'), -x
	}
	switch {
	case math.IsInf(x, 0):
		return append(dst, "Infinity"...)
	case x == 0:
		return append(dst, "0.0"...)
	}
	var buffer [32]byte
	digits, power := javaDigits(buffer[:0], x, size)
	switch {
	case power < -3 || power >= 7:
		return strconv.AppendInt(append(appendPointed(dst, digits, 1), 'E'), int64(power), 10)
	case power < 0:
		return append(append(dst, "0.00"[:1-power]...), digits...)
	}
	return appendPointed(dst, digits, power+1)
}

// appendPointed puts a point after some of the digits, with zeros if there are too few for both sides.
func appendPointed(dst, digits []byte, point int) []byte {
	for i := range max(len(digits), point+1) {
		if i == point {
			dst = append(dst, '.')
		}
		if i < len(digits) {
			dst = append(dst, digits[i])
		} else {
			dst = append(dst, '0')
		}
	}
	return dst
}

// javaDigits returns the digits of a positive number, in an empty buffer, and the power of ten of the first.
func javaDigits(buffer []byte, x float64, size int) (digits []byte, power int) {
	const shortPower = 0x1p-10 // From here up, a power of two has too few digits for its margins to matter.
	precision, leastGap := 53, -1074
	if size == 32 {
		precision, leastGap = 24, -149
	}
	fraction, exponent := math.Frexp(x)
	gap := max(exponent-precision, leastGap) // The next number is 2 to this power away.
	switch {
	case x < 1<<63 && x == math.Trunc(x):
		return wholeDigits(buffer, uint64(x), gap)
	case x >= 1<<63 || fraction == 0.5 && x < shortPower || gap == leastGap:
		text, power := generateDigits(x, gap)
		return append(buffer, text...), power
	}
	digits, scale, _ := bytes.Cut(strconv.AppendFloat(buffer, x, 'e', -1, size), []byte("e"))
	power, _ = strconv.Atoi(string(scale))
	if len(digits) > 1 {
		digits = slices.Delete(digits, 1, 2)
	}
	return digits, power
}

// wholeDigits rounds away only the digits that are smaller than a quarter of the gap.
func wholeDigits(buffer []byte, n uint64, gap int) (digits []byte, power int) {
	unit := uint64(1)
	for gap > 2 && bits.Len64(10*unit) <= gap-2 {
		unit *= 10
	}
	digits = strconv.AppendUint(buffer, (n+unit/2)/unit*unit, 10)
	return bytes.TrimRight(digits, "0"), len(digits) - 1
}

// generateDigits takes one digit after another, until what is left is within a margin. For
// a power of two Java has the narrower margin on both sides, and it takes at least two
// digits of a number that it prints with an exponent.
func generateDigits(x float64, gap int) (digits string, power int) {
	if fraction, _ := math.Frexp(x); fraction == 0.5 {
		gap--
	}
	rest := new(big.Rat).SetFloat64(x)
	margin, _ := new(big.Float).SetMantExp(big.NewFloat(0.5), gap).Rat(nil)
	_, scale, _ := strings.Cut(strconv.FormatFloat(x, 'e', 30, 64), "e")
	power, _ = strconv.Atoi(scale)
	unit, _ := new(big.Rat).SetString("1e" + scale)
	var taken int64
	for count := 1; ; count++ {
		digit := new(big.Rat).Quo(rest, unit)
		whole := new(big.Int).Quo(digit.Num(), digit.Denom())
		taken = 10*taken + whole.Int64()
		rest.Sub(rest, digit.Mul(digit.SetInt(whole), unit))
		toNext := new(big.Rat).Sub(unit, rest)
		down, up := rest.Cmp(margin) < 0, toNext.Cmp(margin) < 0
		if (down || up) && (count > 1 || -3 <= power && power < 8) {
			if nearer := rest.Cmp(toNext); up && (!down || nearer > 0 || nearer == 0 && taken%2 == 1) {
				taken++
			}
			digits = strconv.FormatInt(taken, 10)
			return strings.TrimRight(digits, "0"), power + len(digits) - count
		}
		unit.Quo(unit, big.NewRat(10, 1))
	}
}
