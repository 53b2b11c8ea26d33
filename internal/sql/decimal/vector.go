package decimal

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/loop"
)

// narrow reports whether an int64 holds a type's values.
func narrow(t columns.Type) bool { return t.Width() == 8 }

// Read returns the digits of a vector of decimals. The caller must not change them.
func Read(v *columns.Vector) []columns.Int128 {
	if !narrow(v.Type) {
		return columns.Values[columns.Int128](v)[:v.Len]
	}
	values := make([]columns.Int128, v.Len)
	for i, x := range columns.Values[int64](v)[:v.Len] {
		values[i] = columns.Widen(x)
	}
	return values
}

// Compute returns the vector of what f gives for each row, as loop.Values does. That must fit the type.
func Compute(t columns.Type, n int, valid columns.Bitmap, f func(row int) (columns.Int128, error)) (*columns.Vector, error) {
	v, err := loop.Values(t, n, valid, f)
	if err != nil || !narrow(t) {
		return v, err
	}
	low := make([]int64, n)
	for i, x := range columns.Values[columns.Int128](v) {
		low[i] = int64(x.Low)
	}
	return loop.Write(t, low, v.Valid), nil
}

// Push adds a value to a builder of decimals.
func Push(b *columns.Builder, x columns.Int128) {
	if narrow(b.Type) {
		columns.Append(b, int64(x.Low))
	} else {
		columns.Append(b, x)
	}
}

// The functions below do a whole vector's arithmetic in single words, with no check for each row.
// They return nil if some value is too large for that, or if the result's type rounds.

// words are the digits of a vector in which each value fits an int64. Value i is at i<<shift.
type words struct {
	at    []int64
	shift uint
}

func wordsOf(v *columns.Vector) (words, bool) {
	if narrow(v.Type) {
		return words{columns.Values[int64](v), 0}, true
	}
	var excess int64
	for _, x := range columns.Values[columns.Int128](v)[:v.Len] {
		excess |= x.High ^ int64(x.Low)>>63
	}
	return words{columns.Values[int64](v), 1}, excess == 0
}

// QuickSum returns a plus b times sign, which is 1 or -1, as a type that has room for any such sum or 38 digits.
func QuickSum(t columns.Type, a, b *columns.Vector, sign int64) *columns.Vector {
	aZeros, bZeros := t.Scale-a.Type.Scale, t.Scale-b.Type.Scale
	x, xFits := wordsOf(a)
	y, yFits := wordsOf(b)
	if !xFits || !yFits || min(aZeros, bZeros) < 0 || max(aZeros, bZeros) >= wordDigits {
		return nil
	}
	f, g := int64(powers[aZeros][0]), sign*int64(powers[bZeros][0])
	if narrow(t) {
		out := make([]int64, a.Len)
		left, right := x.at[:len(out)], y.at[:len(out)]
		for i := range out {
			out[i] = left[i]*f + right[i]*g
		}
		return loop.Write(t, out, columns.ValidInAll(a, b))
	}
	out := make([]columns.Int128, a.Len)
	for i := range out {
		out[i] = wrappingAdd(multiply(x.at[i<<(x.shift&1)], f), multiply(y.at[i<<(y.shift&1)], g))
	}
	return loop.Write(t, out, columns.ValidInAll(a, b))
}

// QuickProduct returns a times b, as a type that has room for any such product or 38 digits.
func QuickProduct(t columns.Type, a, b *columns.Vector) *columns.Vector {
	x, xFits := wordsOf(a)
	y, yFits := wordsOf(b)
	if !xFits || !yFits || t.Scale != a.Type.Scale+b.Type.Scale {
		return nil
	}
	if narrow(t) {
		out := make([]int64, a.Len)
		left, right := x.at[:len(out)], y.at[:len(out)]
		for i := range out {
			out[i] = left[i] * right[i]
		}
		return loop.Write(t, out, columns.ValidInAll(a, b))
	}
	out := make([]columns.Int128, a.Len)
	for i := range out {
		out[i] = multiply(x.at[i<<(x.shift&1)], y.at[i<<(y.shift&1)])
	}
	return loop.Write(t, out, columns.ValidInAll(a, b))
}

// QuickCast returns a vector as a type that has room for all its values.
func QuickCast(t columns.Type, v *columns.Vector) *columns.Vector {
	zeros := t.Scale - v.Type.Scale
	if zeros == 0 && narrow(t) == narrow(v.Type) {
		return &columns.Vector{Type: t, Len: v.Len, Valid: v.Valid, Data: v.Data}
	}
	x, fits := wordsOf(v)
	if !fits || zeros < 0 || zeros >= wordDigits {
		return nil
	}
	factor := int64(powers[zeros][0])
	if narrow(t) {
		out := make([]int64, v.Len)
		for i := range out {
			out[i] = x.at[i<<(x.shift&1)] * factor
		}
		return loop.Write(t, out, v.Valid)
	}
	out := make([]columns.Int128, v.Len)
	for i := range out {
		out[i] = multiply(x.at[i<<(x.shift&1)], factor)
	}
	return loop.Write(t, out, v.Valid)
}
