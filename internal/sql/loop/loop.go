// Package loop has the loops over a batch's rows that casts and functions share. They see to
// nulls, and allocate for each batch, never for each row.
package loop

import (
	"errors"
	"math"

	"example.com/tandem/internal/data/columns"
)

// ErrNull is what a function of one row returns when its result is null.
var ErrNull = errors.New("the result is null")

// Read returns a vector's values as strings, bools, or the Go type that holds a fixed width.
// What is in a null's place means nothing. The caller must not change them.
func Read[T any](v *columns.Vector) []T {
	var values []T
	switch to := any(&values).(type) {
	case *[]string:
		*to = readTexts(v)
	case *[]bool:
		*to = readBools(v)
	default:
		return columns.Values[T](v)[:v.Len]
	}
	return values
}

func readTexts(v *columns.Vector) []string {
	texts := make([]string, v.Len)
	for i := range texts {
		if !v.IsNull(i) {
			texts[i] = v.Text(i)
		}
	}
	return texts
}

func readBools(v *columns.Vector) []bool {
	bools := make([]bool, v.Len)
	for i := range bools {
		bools[i] = v.Bool(i)
	}
	return bools
}

// Write is the reverse of Read. valid marks the values that aren't null, and may be nil if none is.
func Write[T any](t columns.Type, values []T, valid columns.Bitmap) *columns.Vector {
	v := &columns.Vector{Type: t, Len: len(values), Valid: valid}
	switch values := any(values).(type) {
	case []string:
		v.Data, v.Offsets = joinTexts(values)
	case []bool:
		v.Data = packBools(values)
	case []T:
		v.Data = columns.Cast[byte](values)
	}
	return v
}

func joinTexts(texts []string) (data []byte, offsets []int32) {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	if size > math.MaxInt32 {
		panic(columns.ErrTooLarge)
	}
	data, offsets = make([]byte, 0, size), make([]int32, len(texts)+1)
	for i, text := range texts {
		data = append(data, text...)
		offsets[i+1] = int32(len(data))
	}
	return data, offsets
}

func packBools(bools []bool) columns.Bitmap {
	bits := columns.NewBitmap(len(bools))
	for i, set := range columns.Cast[byte](bools) {
		bits[i>>3] |= set << (i & 7)
	}
	return bits
}

// Values returns the vector of what f gives for each of n rows. It is null where valid says so, and where f returns ErrNull.
func Values[R any](t columns.Type, n int, valid columns.Bitmap, f func(row int) (R, error)) (*columns.Vector, error) {
	out, nulls := make([]R, n), Nulls{Valid: valid, Len: n}
	for i := range out {
		if valid != nil && !valid.Get(i) {
			continue
		}
		if value, err := f(i); err == nil {
			out[i] = value
		} else if errors.Is(err, ErrNull) {
			nulls.Add(i)
		} else {
			return nil, err
		}
	}
	return Write(t, out, nulls.Valid), nil
}

// Texts is Values for a function that appends its result to dst.
func Texts(t columns.Type, n int, valid columns.Bitmap, f func(dst []byte, row int) ([]byte, error)) (*columns.Vector, error) {
	const usualLength = 16
	data, offsets, nulls := make([]byte, 0, usualLength*n), make([]int32, n+1), Nulls{Valid: valid, Len: n}
	for i := range n {
		if valid == nil || valid.Get(i) {
			if longer, err := f(data, i); err == nil {
				data = longer
			} else if errors.Is(err, ErrNull) {
				nulls.Add(i)
			} else {
				return nil, err
			}
		}
		if len(data) > math.MaxInt32 {
			return nil, columns.ErrTooLarge
		}
		offsets[i+1] = int32(len(data))
	}
	return &columns.Vector{Type: t, Len: n, Valid: nulls.Valid, Data: data, Offsets: offsets}, nil
}

// Nulls adds nulls to the Valid of a vector of Len values, which it copies first.
type Nulls struct {
	Valid  columns.Bitmap
	Len    int
	copied bool
}

// Add marks a row as null.
func (n *Nulls) Add(row int) {
	if !n.copied {
		own := columns.AllSet(n.Len)
		copy(own, n.Valid)
		n.Valid, n.copied = own, true
	}
	n.Valid.Clear(row)
}
