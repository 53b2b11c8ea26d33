package calendar

import "math/bits"

// Narrow returns n in 32 bits, and whether it fits.
func Narrow(n int64) (int32, bool) { return int32(n), int64(int32(n)) == n }

// MulAdd returns count*unit + rest, and whether that fits in 64 bits. The product alone needn't.
func MulAdd(count, unit, rest int64) (int64, bool) {
	high, low := bits.Mul64(uint64(count), uint64(unit))
	high -= uint64(count>>63&unit) + uint64(unit>>63&count)
	low, carry := bits.Add64(low, uint64(rest), 0)
	high += uint64(rest>>63) + carry
	return int64(low), int64(high) == int64(low)>>63
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}
