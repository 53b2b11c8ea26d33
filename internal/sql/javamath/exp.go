package javamath

import "math"

// The logarithm of 2, in two parts.
const (
	ln2High = 6.93147180369123816490e-01
	ln2Low  = 1.90821492927058770002e-10
)

// expTerm returns c, for which e to the r is 1 + r + r*c/(2-c).
func expTerm(r float64) float64 {
	return r - r*r*polynomial(r*r, 1.66666666666666019037e-01, -2.77777777770155933842e-03, 6.61375632143793436117e-05,
		-1.65339022054652515390e-06, 4.13813679705723846039e-08)
}

// Exp raises e to a power.
func Exp(x float64) float64 {
	switch {
	case !(math.Abs(x) < 750):
		return math.Exp(x)
	case top(x) < 0x3e300000:
		return 1 + x
	case top(x) <= 0x3fd62e42:
		c := expTerm(x)
		return 1 - (x*c/(c-2) - x)
	}
	twos := math.Copysign(1, x)
	if top(x) >= 0x3ff0a2b2 {
		twos = math.Trunc(math.Log2E*x + twos/2)
	}
	high, low := x-twos*ln2High, twos*ln2Low
	c := expTerm(high - low)
	return math.Ldexp(1-((low-(high-low)*c/(2-c))-high), int(twos))
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if x <= 0 || !finite(x) {
		return math.Log(x)
	}
	m, exponent := math.Frexp(x)
	fraction := top(m) & 0xfffff
	if fraction < 0x6a09c { // It is brought between the square roots of a half and of 2.
		m, exponent = 2*m, exponent-1
	}
	f, twos := m-1, float64(exponent)
	if (fraction+2)&0xfffff < 3 {
		return twos*ln2High - ((f*f*(0.5-0.33333333333333333*f) - twos*ln2Low) - f)
	}
	s := f / (2 + f)
	z := s * s
	r := z*polynomial(z*z, 6.666666666666735130e-01, 2.857142874366239149e-01, 1.818357216161805012e-01, 1.479819860511658591e-01) +
		z*z*polynomial(z*z, 3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01)
	if half := 0.5 * f * f; 0x6147a <= fraction && fraction <= 0x6b851 {
		return twos*ln2High - ((half - (s*(half+r) + twos*ln2Low)) - f)
	}
	return twos*ln2High - ((s*(f-r) - twos*ln2Low) - f)
}

// Log10 returns the logarithm to base 10.
func Log10(x float64) float64 {
	const log2High, log2Low = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	m, exponent := math.Frexp(x)
	if exponent > 0 {
		m, exponent = 2*m, exponent-1
	}
	return float64(exponent)*log2Low + math.Log10E*Log(m) + float64(exponent)*log2High
}

// halfExp returns half of e to a large power, which may be finite when the whole isn't.
func halfExp(x float64) float64 {
	if top(x) < 0x40862e42 {
		return 0.5 * Exp(x)
	}
	return 0.5 * Exp(x/2) * Exp(x/2)
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < 0x1p-28:
		return x
	case a < 1:
		t := math.Expm1(a)
		return math.Copysign(0.5*(2*t-t*t/(t+1)), x)
	case a < 22:
		t := math.Expm1(a)
		return math.Copysign(0.5*(t+t/(t+1)), x)
	default:
		return math.Copysign(halfExp(a), x)
	}
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	switch a := math.Abs(x); {
	case top(a) < 0x3fd62e43:
		t := math.Expm1(a)
		return 1 + t*t/(2*(1+t))
	case a < 22:
		t := Exp(a)
		return 0.5*t + 0.5/t
	default:
		return halfExp(a)
	}
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < 0x1p-55:
		return x
	case a < 1:
		t := math.Expm1(-2 * a)
		return math.Copysign(-t/(t+2), x)
	default:
		return math.Copysign(1-2/(math.Expm1(2*a)+2), x)
	}
}
