package aggregates

import (
	"unsafe"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/types"
)

// A fold keeps an S for each group. An S is some words of 8 bytes with no pointer, and its zero
// value is an empty group. Each word is one column of the state. Rows with a null don't count.
type fold[S any] struct {
	update func(states []S, groups, rows []int32, args []*columns.Vector)
	merge  func(into, from *S)
	result func(out *columns.Builder, s *S) error

	states, merged []S
	nulls          nullFilter
}

func (f *fold[S]) words() int { return int(unsafe.Sizeof(*new(S)) / 8) }

func (f *fold[S]) Grow(n int)           { f.states = grown(f.states, n) }
func (f *fold[S]) Clear(group int)      { clear(f.states[group : group+1]) }
func (f *fold[S]) Combine(to, from int) { f.merge(&f.states[to], &f.states[from]) }
func (f *fold[S]) Size() int64          { return int64(8 * f.words() * cap(f.states)) }

func (f *fold[S]) Update(groups, rows []int32, args []*columns.Vector) error {
	groups, rows = f.nulls.apply(groups, rows, args)
	if len(rows) > 0 {
		f.update(f.states, groups, rows, args)
	}
	return nil
}

func (f *fold[S]) State(start, end int) []*columns.Vector {
	return toColumns(columns.Cast[int64](f.states[start:end]), f.words())
}

func (f *fold[S]) Merge(groups []int32, state []*columns.Vector) {
	f.merged = grown(f.merged, len(groups))
	fromColumns(columns.Cast[int64](f.merged), state)
	for i, group := range groups {
		f.merge(&f.states[group], &f.merged[i])
	}
}

func (f *fold[S]) Result(out *columns.Builder, start, end int) error {
	for group := start; group < end; group++ {
		if err := f.result(out, &f.states[group]); err != nil {
			return err
		}
	}
	return nil
}

func toColumns(words []int64, width int) []*columns.Vector {
	state := make([]*columns.Vector, width)
	for j := range state {
		column := make([]int64, len(words)/width)
		for i := range column {
			column[i] = words[i*width+j]
		}
		state[j] = columns.Of(types.Bigint, column...)
	}
	return state
}

func fromColumns(words []int64, state []*columns.Vector) {
	for j, v := range state {
		for i, word := range columns.Values[int64](v)[:v.Len] {
			words[i*len(state)+j] = word
		}
	}
}

// wholes reads Bools, and whole numbers of up to 8 bytes, so that one loop serves them all.
type wholes []int64

// read returns the values at some ascending rows. They are valid until the next call.
func (w *wholes) read(v *columns.Vector, rows []int32) []int64 {
	n, width := len(rows), v.Type.Width()
	if width == 8 && int(rows[n-1]-rows[0]) == n-1 {
		return columns.Values[int64](v)[rows[0]:][:n]
	}
	*w = grown(*w, n)
	out := (*w)[:n]
	switch width {
	case 8:
		widen(out, columns.Values[int64](v), rows)
	case 4:
		widen(out, columns.Values[int32](v), rows)
	case 2:
		widen(out, columns.Values[int16](v), rows)
	case 1:
		widen(out, columns.Values[int8](v), rows)
	default:
		for i, row := range rows {
			out[i] = int64(v.Data[row>>3] >> (row & 7) & 1)
		}
	}
	return out
}

func widen[T int8 | int16 | int32 | int64](out []int64, values []T, rows []int32) {
	for i, row := range rows {
		out[i] = int64(values[row])
	}
}

// appendWhole adds a value of a type that wholes reads.
func appendWhole(out *columns.Builder, x int64) {
	switch out.Type.Width() {
	case 8:
		columns.Append(out, x)
	case 4:
		columns.Append(out, int32(x))
	case 2:
		columns.Append(out, int16(x))
	case 1:
		columns.Append(out, int8(x))
	default:
		out.AppendBool(x != 0)
	}
}

// appendFloat adds a float or a double, or a null if there is none.
func appendFloat(out *columns.Builder, x float64, there bool) {
	switch {
	case !there:
		out.AppendNull()
	case out.Type.Kind == columns.Float32:
		columns.Append(out, float32(x))
	default:
		columns.Append(out, x)
	}
}
