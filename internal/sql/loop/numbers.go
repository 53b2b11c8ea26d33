package loop

import (
	"math"

	"example.com/tandem/internal/data/columns"
)

// These let one loop serve numbers of every width.

type number interface {
	int8 | int16 | int32 | int64 | float32 | float64
}

// Convert returns numbers as another type, as Go converts them.
func Convert[To, From number](from []From) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = To(x)
	}
	return to
}

// Wholes returns the values of a Bool, or of any type that is held in an integer. The caller must not change them.
func Wholes(v *columns.Vector) []int64 {
	switch v.Type.Width() {
	case 0:
		return Convert[int64](columns.Cast[int8](readBools(v)))
	case 1:
		return Convert[int64](Read[int8](v))
	case 2:
		return Convert[int64](Read[int16](v))
	case 4:
		return Convert[int64](Read[int32](v))
	}
	return Read[int64](v)
}

// WriteWholes is the reverse of Wholes, but not for a Bool. It keeps the low bits of a value that doesn't fit.
func WriteWholes(t columns.Type, values []int64, valid columns.Bitmap) *columns.Vector {
	switch t.Width() {
	case 1:
		return Write(t, Convert[int8](values), valid)
	case 2:
		return Write(t, Convert[int16](values), valid)
	case 4:
		return Write(t, Convert[int32](values), valid)
	}
	return Write(t, values, valid)
}

// WholeValues is Values for any type that is held in an integer.
func WholeValues(t columns.Type, n int, valid columns.Bitmap, f func(row int) (int64, error)) (*columns.Vector, error) {
	v, err := Values(t, n, valid, f)
	if err != nil {
		return nil, err
	}
	return WriteWholes(t, columns.Values[int64](v), v.Valid), nil
}

// FitsWidth reports whether an integer of so many bytes holds x.
func FitsWidth(x int64, width int) bool {
	spare := 64 - 8*width
	return x<<spare>>spare == x
}

// Floats returns the values of either kind of float. The caller must not change them.
func Floats(v *columns.Vector) []float64 {
	if v.Type.Kind == columns.Float32 {
		return Convert[float64](Read[float32](v))
	}
	return Read[float64](v)
}

// WriteFloats is the reverse of Floats.
func WriteFloats(t columns.Type, values []float64, valid columns.Bitmap) *columns.Vector {
	if t.Kind == columns.Float32 {
		return Write(t, Convert[float32](values), valid)
	}
	return Write(t, values, valid)
}

// Truncate returns a double's whole part as Java does: the nearest that fits, and 0 for NaN.
func Truncate(x float64) int64 {
	switch {
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return math.MinInt64
	case x != x:
		return 0
	}
	return int64(x)
}
