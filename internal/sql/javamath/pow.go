package javamath

import "math"

// Pow raises x to the power of y.
func Pow(x, y float64) float64 {
	a := math.Abs(x)
	switch {
	case y == 0:
		return 1
	case math.IsNaN(y), a == 1 && !finite(y), x < 0 && finite(x) && y != math.Trunc(y):
		return math.NaN()
	case y == 1:
		return x
	case y == 2:
		return x * x
	case y == -1:
		return 1 / x
	case y == 0.5 || a == 0 || a == 1 || !finite(x) || math.Abs(y) > 1<<64:
		return math.Pow(x, y)
	}
	high, low := preciseLog2(a)
	power := preciseExp2(head(y)*high, (y-head(y))*high+y*low)
	if x < 0 && math.Mod(y, 2) != 0 {
		return -power
	}
	return power
}

// preciseLog2 returns a logarithm to base 2 in two parts, of which the first is a head.
func preciseLog2(x float64) (high, low float64) {
	m, exponent := math.Frexp(x)
	// The series is about a centre, 1 or 1.5, whose own logarithm is known.
	centre, centreHigh, centreLow := 1.0, 0.0, 0.0
	fraction := top(m) & 0xfffff
	if fraction < 0xbb67a {
		m, exponent = 2*m, exponent-1
	}
	if 0x3988e < fraction && fraction < 0xbb67a {
		centre, centreHigh, centreLow = 1.5, 5.84962487220764160156e-01, 1.35003920212974897128e-08
	}
	u, v := m-centre, 1/(m+centre)
	s := u * v
	sumHigh := fromTop((top(m)>>1 | 0x20000000) + 0x80000 + int32(2*centre-2)<<18)
	sHigh := head(s)
	sLow := v * ((u - sHigh*sumHigh) - sHigh*(m-(sumHigh-centre)))
	r := s*s*(s*s)*polynomial(s*s, 5.99999999999994648725e-01, 4.28571428578550184252e-01, 3.33333329818377432918e-01,
		2.72728123808534006489e-01, 2.30660745775561754067e-01, 2.06975017800338417784e-01) + sLow*(sHigh+s)
	tHigh := head(3 + sHigh*sHigh + r)
	tLow := r - ((tHigh - 3) - sHigh*sHigh)
	u, v = sHigh*tHigh, sLow*tHigh+tLow*s
	const factor, factorHigh, factorLow = 2 / (3 * math.Ln2), 9.61796700954437255859e-01, -7.02846165095275826516e-09
	pHigh := head(u + v)
	zHigh, zLow := factorHigh*pHigh, factorLow*pHigh+(v-(pHigh-u))*factor+centreLow
	high = head(zHigh + zLow + centreHigh + float64(exponent))
	return high, zLow - (high - float64(exponent) - centreHigh - zHigh)
}

// preciseExp2 raises 2 to a power that is in two parts.
func preciseExp2(high, low float64) float64 {
	const ln2Head, ln2Tail = 6.93147182464599609375e-01, -1.90465429995776804525e-09
	sum, twos := high+low, 0.0
	if math.Abs(sum) > 1100 {
		return math.Exp2(sum)
	}
	if top(sum) > 0x3fe00000 {
		twos = math.Round(sum)
	}
	high -= twos
	t := head(low + high)
	u, v := t*ln2Head, (low-(t-high))*math.Ln2+t*ln2Tail
	z := u + v
	w, c := v-(z-u), expTerm(z)
	return math.Ldexp(1-((z*c/(c-2)-(w+z*w))-z), int(twos))
}
