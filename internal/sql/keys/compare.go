// Package keys has Spark's equality and order of values, for grouping, joining and sorting.
//
// NaN equals NaN and is greater than every number, -0.0 equals 0.0, and a null equals a null and
// is less than any value. That holds inside arrays and structs too. Two maps are equal if they
// have the same entries, in any order.
package keys

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
)

// Compare returns -1, 0 or 1 as value i of a is less than value j of b, equal to it, or greater.
// They are of one type.
func Compare(a *columns.Vector, i int, b *columns.Vector, j int) int {
	if x, y := a.IsNull(i), b.IsNull(j); x || y {
		return compareBools(y, x)
	}
	switch kind := a.Type.Kind; {
	case kind.Bytes():
		return strings.Compare(a.Text(i), b.Text(j))
	case kind == columns.Bool:
		return compareBools(a.Bool(i), b.Bool(j))
	case kind.Float():
		return cmp.Compare(floatKey(a.Float(i)), floatKey(b.Float(j)))
	case kind == columns.Calendar:
		x, y := columns.Values[columns.CalendarInterval](a)[i], columns.Values[columns.CalendarInterval](b)[j]
		return cmp.Or(cmp.Compare(x.Months, y.Months), cmp.Compare(x.Days, y.Days), cmp.Compare(x.Microseconds, y.Microseconds))
	case kind == columns.Struct:
		for field := range a.Children {
			if order := Compare(a.Children[field], i, b.Children[field], j); order != 0 {
				return order
			}
		}
		return 0
	case kind == columns.List:
		return compareLists(a, i, b, j)
	case kind == columns.Map:
		return slices.CompareFunc(sortedEntries(a, i), sortedEntries(b, j), func(x, y int32) int {
			return Compare(a.Children[0], int(x), b.Children[0], int(y))
		})
	}
	return a.Whole(i).Compare(b.Whole(j))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func compareLists(a *columns.Vector, i int, b *columns.Vector, j int) int {
	x, y := int(a.Offsets[i]), int(b.Offsets[j])
	m, n := int(a.Offsets[i+1])-x, int(b.Offsets[j+1])-y
	for k := range min(m, n) {
		if order := Compare(a.Children[0], x+k, b.Children[0], y+k); order != 0 {
			return order
		}
	}
	return cmp.Compare(m, n)
}

// sortedEntries returns the rows of map i's entries, in the order of their keys.
func sortedEntries(v *columns.Vector, i int) []int32 {
	entries, keys := columns.Sequence(int(v.Offsets[i]), int(v.Offsets[i+1])), v.Children[0].Children[0]
	slices.SortFunc(entries, func(x, y int32) int { return Compare(keys, int(x), keys, int(y)) })
	return entries
}

// floatKey returns a number that sorts as x does, and is the same for equal floats.
func floatKey(x float64) uint64 {
	const sign = 1 << 63
	switch {
	case x != x:
		return math.MaxUint64
	case x < 0:
		return ^math.Float64bits(x)
	}
	return math.Float64bits(x) | sign
}

// Normalize returns equal values in which every zero is positive, as a group's key shows it.
func Normalize(v *columns.Vector) *columns.Vector {
	out := *v
	switch {
	case v.Type.Kind == columns.Float32:
		out.Data = positiveZeros(columns.Values[float32](v))
	case v.Type.Kind == columns.Float64:
		out.Data = positiveZeros(columns.Values[float64](v))
	case v.Type.Kind.Nested():
		out.Children = make([]*columns.Vector, len(v.Children))
		for i, child := range v.Children {
			out.Children[i] = Normalize(child)
		}
	default:
		return v
	}
	return &out
}

func positiveZeros[T float32 | float64](values []T) []byte {
	out := make([]T, len(values))
	for i, x := range values {
		if x != 0 {
			out[i] = x
		}
	}
	return columns.Cast[byte](out)
}
