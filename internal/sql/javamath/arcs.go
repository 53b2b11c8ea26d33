package javamath

import "math"

// A right angle is the nearest double and this.
const rightAngleLow = 6.12323399573676603587e-17

// arcRatio returns r, for which the arcsine of the root of z is that root times 1 + r.
func arcRatio(z float64) float64 {
	return z * polynomial(z, 1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
		-4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05) /
		polynomial(z, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00, -6.88283971605453293030e-01, 7.70381505559019352791e-02)
}

// Asin returns the arcsine.
func Asin(x float64) float64 {
	a := math.Abs(x)
	if a < 0.5 {
		return x + x*arcRatio(x*x)
	}
	z := (1 - a) / 2
	s, r := math.Sqrt(z), arcRatio(z)
	if top(a) >= 0x3fef3333 {
		return math.Copysign(math.Pi/2-(2*(s+s*r)-rightAngleLow), x)
	}
	sLow := (z - head(s)*head(s)) / (s + head(s))
	return math.Copysign(math.Pi/4-((2*s*r-(rightAngleLow-2*sLow))-(math.Pi/4-2*head(s))), x)
}

// Acos returns the arccosine.
func Acos(x float64) float64 {
	switch {
	case x == 1:
		return 0
	case math.Abs(x) < 0.5:
		return math.Pi/2 - (x - (rightAngleLow - x*arcRatio(x*x)))
	}
	z := (1 - math.Abs(x)) / 2
	s, r := math.Sqrt(z), arcRatio(z)
	if x < 0 {
		return math.Pi - 2*(s+(r*s-rightAngleLow))
	}
	return 2 * (head(s) + (r*s + (z-head(s)*head(s))/(s+head(s))))
}

// Atan returns the arctangent. It measures from the nearest of a few angles that it knows, in two parts.
func Atan(x float64) float64 {
	var high, low float64
	a := math.Abs(x)
	switch {
	case a < 7.0/16:
	case a < 11.0/16:
		a, high, low = (2*a-1)/(2+a), 4.63647609000806093515e-01, 2.26987774529616870924e-17
	case a < 19.0/16:
		a, high, low = (a-1)/(a+1), math.Pi/4, rightAngleLow/2
	case a < 39.0/16:
		a, high, low = (a-1.5)/(1+1.5*a), 9.82793723247329054082e-01, 1.39033110312309984516e-17
	default:
		a, high, low = -1/a, math.Pi/2, rightAngleLow
	}
	z := a * a
	odd := z * polynomial(z*z, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
		6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02)
	even := z * z * polynomial(z*z, -1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02,
		-5.83357013379057348645e-02, -3.65315727442169155270e-02)
	return math.Copysign(high-((a*(odd+even)-low)-a), x)
}

// Atan2 returns the angle of a point from the x axis.
func Atan2(y, x float64) float64 {
	if x == 0 || y == 0 || !finite(x) || !finite(y) {
		return math.Atan2(y, x)
	}
	angle := Atan(math.Abs(y / x))
	if x < 0 {
		angle = math.Pi - (angle - 2*rightAngleLow)
	}
	return math.Copysign(angle, y)
}
