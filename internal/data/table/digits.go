package table

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// These read digits a word of eight bytes at a time.

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// These are longer than they need be, so that a masked index needs no bounds check.
var (
	tens      = [16]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}
	floatTens = [32]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}
)

func byteAt(p unsafe.Pointer, i int) byte { return *(*byte)(unsafe.Add(p, i)) }

func wordAt(p unsafe.Pointer) uint64 { return binary.LittleEndian.Uint64((*[8]byte)(p)[:]) }

// leadingDigits returns the value and count of up to seven digits that start a
// word. It has no branch, since the lengths of numbers can't be predicted.
func leadingDigits(word uint64) (uint64, int) {
	word ^= '0' * ones
	end := bits.TrailingZeros64((word+0x76*ones|word)&highs | 1<<63)
	return digitsValue(word << 8 << uint(end^63)), end >> 3
}

// digitsValue joins eight digits, the first in the lowest byte: in twos, fours, and whole.
func digitsValue(word uint64) uint64 {
	return (word * 2561 >> 8 & 0x00ff00ff00ff00ff) * 6553601 >> 16 & 0x0000ffff0000ffff * 42949672960001 >> 32
}

// alignDigits moves the values of 1 to 8 digits to the top of a word, behind zeros.
func alignDigits(p unsafe.Pointer, length int) uint64 {
	return (wordAt(p) ^ '0'*ones) << (uint(64-8*length) & 63)
}

// allDigits reports whether each byte of a word is at most 9.
func allDigits(word uint64) bool { return (word+0x76*ones|word)&highs == 0 }

// divide returns the correctly rounded quotient of numbers too large to be floats.
// The whole quotient has at least 63 bits, and its lowest records whether there was
// a remainder, so converting it rounds as the exact value would.
func divide(a, b uint64) float64 {
	up, down := bits.LeadingZeros64(a), bits.LeadingZeros64(b)
	quotient, remainder := bits.Div64(a<<up>>1, a<<up<<63, b<<down)
	return float64(quotient|min(remainder, 1)) * math.Float64frombits(uint64(1023-63+down-up)<<52)
}
