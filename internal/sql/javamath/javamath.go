// Package javamath computes the functions of doubles whose last digits differ between Go and Java.
//
// Java's specification fixes most of them to the methods of Sun's fdlibm, so those here take the
// same steps, with the same coefficients. The last digit may still differ where the compiler fuses
// a multiplication with an addition, as it does for ARM.
package javamath

import "math"

// polynomial has its constant term first.
func polynomial(x float64, coefficients ...float64) float64 {
	sum := 0.0
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = coefficients[i] + x*sum
	}
	return sum
}

// top returns the upper half of a number's bits, with no sign. The methods choose their ranges by it.
func top(x float64) int32 { return int32(math.Float64bits(x)>>32) & math.MaxInt32 }

func fromTop(bits int32) float64 { return math.Float64frombits(uint64(bits) << 32) }

// head returns a number's first 21 bits, whose products are exact.
func head(x float64) float64 { return math.Float64frombits(math.Float64bits(x) >> 32 << 32) }

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Hypot returns the length of a diagonal.
func Hypot(x, y float64) float64 {
	if !finite(x) || !finite(y) || x == 0 || y == 0 {
		return math.Hypot(x, y)
	}
	a, b := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	if top(a)-top(b) > 60<<20 {
		return a + b
	}
	_, exponent := math.Frexp(a)
	a, b = math.Ldexp(a, -exponent), math.Ldexp(b, -exponent)
	if difference := a - b; difference <= b {
		return math.Ldexp(math.Sqrt(head(2*a)*head(b)+(difference*difference+(head(2*a)*(b-head(b))+(2*a-head(2*a))*b))), exponent)
	}
	return math.Ldexp(math.Sqrt(head(a)*head(a)+(b*b+(a-head(a))*(a+head(a)))), exponent)
}

// Cbrt returns the cube root. It guesses from the exponent, improves that, and takes one of Newton's steps.
func Cbrt(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a == 0 || !finite(a):
		return x
	case a < 0x1p-1022:
		return Cbrt(x*0x1p54) / 0x1p18
	}
	t := fromTop(top(a)/3 + 715094163)
	s := 19.0/35 + t*t/a*t
	t *= 5.0/14 + 45.0/28/(s+99.0/70-864.0/1225/s)
	t = fromTop(top(t) + 1)
	r := a / (t * t)
	return math.Copysign(t+t*((r-t)/(t+t+r)), x)
}
