package decimal

import (
	"math/bits"

	"example.com/tandem/internal/data/columns"
)

// A wide is a number of 256 bits with no sign, low word first. It holds the product of any two decimals.
type wide [4]uint64

// maxDigits is the most digits of which a wide holds every number.
const maxDigits = 77

// wordDigits is that for a uint64.
const wordDigits = 19

var powers = func() (p [maxDigits + 1]wide) {
	p[0][0] = 1
	for i := 1; i < len(p); i++ {
		p[i], _ = p[i-1].times(10)
	}
	return p
}()

func magnitude(x columns.Int128) (w wide, negative bool) {
	if negative = x.High < 0; negative {
		x = Neg(x)
	}
	return wide{x.Low, uint64(x.High)}, negative
}

// signed returns the number with a sign, if it has at most 38 digits.
func (w wide) signed(negative bool) (columns.Int128, bool) {
	x := columns.Int128{Low: w[0], High: int64(w[1])}
	if negative {
		x = Neg(x)
	}
	return x, w.less(powers[columns.MaxPrecision])
}

func (w wide) minus(v wide) (difference wide, borrow uint64) {
	for i := range w {
		w[i], borrow = bits.Sub64(w[i], v[i], borrow)
	}
	return w, borrow
}

func (w wide) less(v wide) bool {
	_, borrow := w.minus(v)
	return borrow != 0
}

func (w wide) plus(v wide) wide {
	var carry uint64
	for i := range w {
		w[i], carry = bits.Add64(w[i], v[i], carry)
	}
	return w
}

func (w wide) times(factor uint64) (product wide, overflow uint64) {
	for i := range w {
		high, low := bits.Mul64(w[i], factor)
		var carry uint64
		w[i], carry = bits.Add64(low, overflow, 0)
		overflow = high + carry
	}
	return w, overflow
}

// timesWide multiplies two numbers of at most 128 bits.
func (w wide) timesWide(v wide) wide {
	low, _ := w.times(v[0])
	high, _ := w.times(v[1])
	return low.plus(wide{0, high[0], high[1], high[2]})
}

// shifted returns w with more zeros after its digits, if that fits.
func (w wide) shifted(zeros int) (wide, bool) {
	for ; zeros > 0 && w != (wide{}); zeros -= wordDigits {
		var overflow uint64
		if w, overflow = w.times(powers[min(zeros, wordDigits)][0]); overflow != 0 {
			return w, false
		}
	}
	return w, true
}

// divide returns the quotient and the remainder. It is Knuth's long division, in words.
func (w wide) divide(divisor wide) (quotient, remainder wide) {
	n := len(divisor)
	for divisor[n-1] == 0 {
		n--
	}
	if n == 1 {
		quotient, remainder[0] = w.divideByWord(divisor[0])
		return quotient, remainder
	}
	// With the divisor's top bit set, the guess at each word of the quotient is at most two too large.
	scale := uint64(1) << bits.LeadingZeros64(divisor[n-1])
	divisor, _ = divisor.times(scale)
	var rest [len(w) + 1]uint64
	w, rest[len(w)] = w.times(scale)
	copy(rest[:], w[:])
	for j := len(w) - n; j >= 0; j-- {
		quotient[j] = reduce(rest[j:j+n+1], divisor[:n])
	}
	remainder, _ = wide(rest[:len(w)]).divideByWord(scale)
	return quotient, remainder
}

// reduce takes from part the largest multiple of the divisor that it can, and returns the multiplier.
func reduce(part, divisor []uint64) uint64 {
	n, guess := len(divisor), ^uint64(0)
	if part[n] < divisor[n-1] {
		guess, _ = bits.Div64(part[n], part[n-1], divisor[n-1])
	}
	var owed, borrow uint64
	for i, word := range divisor {
		high, low := bits.Mul64(word, guess)
		low, carry := bits.Add64(low, owed, 0)
		part[i], borrow = bits.Sub64(part[i], low, borrow)
		owed = high + carry
	}
	for part[n], _ = bits.Sub64(part[n], owed, borrow); part[n] != 0; guess-- {
		var carry uint64
		for i, word := range divisor {
			part[i], carry = bits.Add64(part[i], word, carry)
		}
		part[n] += carry
	}
	return guess
}

func (w wide) divideByWord(divisor uint64) (quotient wide, remainder uint64) {
	for i := len(w) - 1; i >= 0; i-- {
		if remainder != 0 || w[i] != 0 {
			quotient[i], remainder = bits.Div64(remainder, w[i], divisor)
		}
	}
	return quotient, remainder
}

// over returns the rounded quotient, of which negative gives the sign.
func (w wide) over(divisor wide, negative bool, mode Rounding) wide {
	quotient, remainder := w.divide(divisor)
	toNext, _ := divisor.minus(remainder)
	var away bool
	switch mode {
	case HalfUp:
		away = !remainder.less(toNext)
	case HalfEven:
		away = toNext.less(remainder) || toNext == remainder && quotient[0]&1 == 1
	case Floor, Ceiling:
		away = remainder != wide{} && negative == (mode == Floor)
	}
	if away {
		return quotient.plus(wide{1})
	}
	return quotient
}

// dropped returns w without its last digits, rounded.
func (w wide) dropped(digits int, negative bool, mode Rounding) wide {
	if digits == 0 {
		return w
	}
	return w.over(powers[min(digits, maxDigits)], negative, mode)
}
