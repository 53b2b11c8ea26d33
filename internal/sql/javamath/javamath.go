// Package javamath computes the functions of doubles whose last digits differ between Go and Java.
package javamath

import "math"

// These are Go's.
var (
	Cbrt, Exp, Log, Log10, Sin, Cos, Tan = math.Cbrt, math.Exp, math.Log, math.Log10, math.Sin, math.Cos, math.Tan
	Asin, Acos, Atan, Sinh, Cosh, Tanh   = math.Asin, math.Acos, math.Atan, math.Sinh, math.Cosh, math.Tanh
	Pow, Hypot, Atan2                    = math.Pow, math.Hypot, math.Atan2
)
