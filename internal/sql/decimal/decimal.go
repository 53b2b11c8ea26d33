// Package decimal is exact arithmetic on numbers of up to 38 digits. It allocates nothing for a value.
//
// A value is its digits, as a columns.Int128. The caller knows its scale, the number of those
// that follow the point. A function's second result is false if its first has over 38 digits.
package decimal

import (
	"math/bits"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

// A Rounding says which of two neighbours stands for a number between them.
type Rounding uint8

// The roundings.
const (
	HalfUp   Rounding = iota // the nearer, or else the one that is further from zero
	HalfEven                 // the nearer, or else the even one
	Down                     // the one that is nearer to zero
	Floor
	Ceiling
)

// Neg returns -x.
func Neg(x columns.Int128) columns.Int128 {
	low, borrow := bits.Sub64(0, x.Low, 0)
	return columns.Int128{Low: low, High: -x.High - int64(borrow)}
}

// Abs returns x with no sign.
func Abs(x columns.Int128) columns.Int128 {
	if x.High < 0 {
		return Neg(x)
	}
	return x
}

// Fits reports whether x has at most so many digits.
func Fits(x columns.Int128, precision int) bool {
	x, limit := Abs(x), &powers[precision]
	return uint64(x.High) < limit[1] || uint64(x.High) == limit[1] && x.Low < limit[0]
}

func wrappingAdd(a, b columns.Int128) columns.Int128 {
	low, carry := bits.Add64(a.Low, b.Low, 0)
	return columns.Int128{Low: low, High: a.High + b.High + int64(carry)}
}

// multiply returns the whole product of two words.
func multiply(a, b int64) columns.Int128 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return columns.Int128{Low: low, High: int64(high) - (a>>63)&b - (b>>63)&a}
}

// Rescale returns a value at another scale, rounded half up. Either scale may be negative.
func Rescale(x columns.Int128, from, to int) (columns.Int128, bool) {
	return Round(x, from, to, HalfUp)
}

// Round is Rescale with any rounding.
func Round(x columns.Int128, from, to int, mode Rounding) (columns.Int128, bool) {
	if small, fits := x.Int64(); fits && from <= to && to-from < wordDigits {
		return multiply(small, int64(powers[to-from][0])), true
	}
	w, negative := magnitude(x)
	w, fits := w.dropped(max(from-to, 0), negative, mode).shifted(to - from)
	x, short := w.signed(negative)
	return x, fits && short
}

// Product returns a times b without its last few digits, rounded half up.
func Product(a, b columns.Int128, drop int) (columns.Int128, bool) {
	x, xNegative := magnitude(a)
	y, yNegative := magnitude(b)
	return x.timesWide(y).dropped(drop, false, HalfUp).signed(xNegative != yNegative)
}

// Quotient returns a times 10 to the power of shift, over b, rounded half up. b must not be zero.
func Quotient(a, b columns.Int128, shift int) (columns.Int128, bool) {
	x, y := Abs(a), Abs(b)
	if x.High|y.High == 0 && 0 <= shift && shift <= wordDigits { // Most need just two divisions of words.
		high, low := bits.Mul64(x.Low, powers[shift][0])
		whole, rest := bits.Div64(high%y.Low, low, y.Low)
		w := wide{whole, high / y.Low}
		if rest >= y.Low-rest {
			w = w.plus(wide{1})
		}
		return w.signed(a.High^b.High < 0)
	}
	return quotient(a, b, shift, HalfUp)
}

// WholeQuotient is Quotient, rounded towards zero.
func WholeQuotient(a, b columns.Int128, shift int) (columns.Int128, bool) {
	return quotient(a, b, shift, Down)
}

func quotient(a, b columns.Int128, shift int, mode Rounding) (columns.Int128, bool) {
	x, xNegative := magnitude(a)
	y, yNegative := magnitude(b)
	x, xFits := x.shifted(shift)
	y, yFits := y.shifted(-shift)
	if !xFits || !yFits {
		return columns.Int128{}, xFits
	}
	return x.over(y, false, mode).signed(xNegative != yNegative)
}

// An aligned is a value at a scale that may give it up to 76 digits.
type aligned struct {
	digits   wide
	negative bool
}

// align returns two values at the larger of their scales.
func align(a columns.Int128, aScale int, b columns.Int128, bScale int) (x, y aligned) {
	x.digits, x.negative = magnitude(a)
	y.digits, y.negative = magnitude(b)
	x.digits, _ = x.digits.shifted(bScale - aScale)
	y.digits, _ = y.digits.shifted(aScale - bScale)
	return x, y
}

func (x aligned) plus(y aligned) aligned {
	if x.negative == y.negative {
		return aligned{x.digits.plus(y.digits), x.negative}
	}
	if x.digits.less(y.digits) {
		x, y = y, x
	}
	x.digits, _ = x.digits.minus(y.digits)
	return x
}

// AddScaled returns the sum of values of any scales, rounded half up to one that is no larger than both.
func AddScaled(a columns.Int128, aScale int, b columns.Int128, bScale, scale int) (columns.Int128, bool) {
	x, y := align(a, aScale, b, bScale)
	sum := x.plus(y)
	return sum.digits.dropped(max(aScale, bScale)-scale, false, HalfUp).signed(sum.negative)
}

// Remainder returns what is left of a after a whole number of b, at the larger of their scales.
// It has a's sign, unless positive is set and b is. b must not be zero.
func Remainder(a columns.Int128, aScale int, b columns.Int128, bScale int, positive bool) (columns.Int128, bool) {
	x, y := align(a, aScale, b, bScale)
	_, x.digits = x.digits.divide(y.digits)
	if positive && x.negative && !y.negative && x.digits != (wide{}) {
		x = x.plus(y)
	}
	return x.digits.signed(x.negative)
}

// A Sum adds values of one scale. It has room for any number of them, so only the total can be too large.
type Sum struct {
	low   columns.Int128
	wraps int64
}

// Add adds a value.
func (s *Sum) Add(x columns.Int128) {
	low, carry := bits.Add64(s.low.Low, x.Low, 0)
	high, carry := bits.Add64(uint64(s.low.High), uint64(x.High), carry)
	s.low = columns.Int128{Low: low, High: int64(high)}
	s.wraps += x.High>>63 + int64(carry)
}

// Value returns the total.
func (s *Sum) Value() (columns.Int128, bool) {
	return s.low, s.wraps == s.low.High>>63 && Fits(s.low, columns.MaxPrecision)
}

// OutOfRange is the class of the error for a value that has too many digits.
const OutOfRange = "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION"

// TooLarge returns the error for a value, spelled or only described, that a type can't hold.
func TooLarge(value string, t columns.Type) error {
	return sqlerr.New(OutOfRange, "%s has too many digits for %s", value, types.Name(t))
}
