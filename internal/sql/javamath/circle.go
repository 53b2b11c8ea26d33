package javamath

import "math"

// Java's sine, cosine and tangent depend on the processor, and are nearly always the nearest
// double. These find that by computing with twice the digits.

// A pair is the sum of two doubles, of which the second is less than the first's last digit.
type pair struct{ high, low float64 }

func sum(a, b float64) pair {
	s := a + b
	part := s - a
	return pair{s, (a - (s - part)) + (b - part)}
}

func (p pair) plus(q pair) pair {
	s := sum(p.high, q.high)
	return sum(s.high, s.low+p.low+q.low)
}

func (p pair) times(q pair) pair {
	high := float64(p.high * q.high)
	return sum(high, math.FMA(p.high, q.high, -high)+p.high*q.low+p.low*q.high)
}

func (p pair) over(q pair) pair {
	first := p.high / q.high
	return sum(first, p.plus(q.times(pair{high: -first})).high/q.high)
}

// largestAngle is as far as three doubles give enough digits of a right angle.
const largestAngle = 1 << 45

// reduce takes a whole number of right angles from x, leaving at most about half of one.
func reduce(x float64) (rest pair, quarter int) {
	turns := math.Round(x * (2 / math.Pi))
	rest = pair{high: x}
	for _, part := range [...]float64{math.Pi / 2, rightAngleLow, -1.4973849048591698e-33} {
		rest = rest.plus(pair{high: -turns}.times(pair{high: part}))
	}
	return rest, int(int64(turns) & 3)
}

// terms has the coefficients of the sine's series at odd places, and the cosine's at even ones.
var terms = func() (t [22]pair) {
	t[0], t[1] = pair{high: 1}, pair{high: 1}
	for n := 2; n < len(t); n++ {
		t[n] = t[n-2].over(pair{high: float64(-n * (n - 1))})
	}
	return t
}()

// sine returns the sine of a small angle plus some right angles.
func sine(x pair, quarter int) pair {
	const largeTerms = 8 // The rest are too small to need pairs.
	square, n := x.times(x), len(terms)-1-quarter&1
	var total pair
	for ; n >= largeTerms; n -= 2 {
		total.high = terms[n].high + square.high*total.high
	}
	for ; n >= 0; n -= 2 {
		total = terms[n].plus(square.times(total))
	}
	if quarter&1 == 0 {
		total = total.times(x)
	}
	if quarter&2 != 0 {
		return pair{-total.high, -total.low}
	}
	return total
}

// Sin returns the sine.
func Sin(x float64) float64 {
	if x == 0 || !(math.Abs(x) < largestAngle) {
		return math.Sin(x)
	}
	return sine(reduce(x)).high
}

// Cos returns the cosine.
func Cos(x float64) float64 {
	if !(math.Abs(x) < largestAngle) {
		return math.Cos(x)
	}
	rest, quarter := reduce(x)
	return sine(rest, quarter+1).high
}

// Tan returns the tangent.
func Tan(x float64) float64 {
	if x == 0 || !(math.Abs(x) < largestAngle) {
		return math.Tan(x)
	}
	rest, quarter := reduce(x)
	return sine(rest, quarter).over(sine(rest, quarter+1)).high
}
