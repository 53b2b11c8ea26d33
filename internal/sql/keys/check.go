package keys

import (
	"slices"

	"example.com/tandem/internal/data/columns"
)

// check returns the rows that differ from the stored keys of their numbers. A row may be there twice.
func (t *Table) check(vectors []*columns.Vector, numbers []int32) []int32 {
	wrong := t.wrong[:0]
	for i, v := range vectors {
		stored := t.stored[i]
		noNulls, width := v.Valid == nil && stored.Valid == nil, v.Type.Width()
		switch {
		case noNulls && len(vectors) == 1 && 0 < width && width <= 8:
			// The hash of one word tells it from every other.
		case noNulls && width == 8 && !v.Type.Kind.Float():
			wrong = differing(wrong, columns.Values[int64](v), columns.Values[int64](stored), numbers)
		case noNulls && width == 4 && !v.Type.Kind.Float():
			wrong = differing(wrong, columns.Values[int32](v), columns.Values[int32](stored), numbers)
		case noNulls && v.Type.Kind.Bytes():
			for row, number := range numbers {
				if number >= 0 && v.Text(row) != stored.Text(int(number)) {
					wrong = append(wrong, int32(row))
				}
			}
		default:
			for row, number := range numbers {
				if number >= 0 && Compare(v, row, stored, int(number)) != 0 {
					wrong = append(wrong, int32(row))
				}
			}
		}
	}
	t.wrong = wrong
	return wrong
}

func differing[T int32 | int64](wrong []int32, values, stored []T, numbers []int32) []int32 {
	for row, number := range numbers {
		if number >= 0 && values[row] != stored[number] {
			wrong = append(wrong, int32(row))
		}
	}
	return wrong
}

// byDictionaries returns a row for each combination of dictionary indexes that the rows have, and
// each row's place among them. places is nil unless the dictionaries allow only few combinations.
func byDictionaries(vectors []*columns.Vector, n int) (distinct columns.Batch, places []int32) {
	combinations := 1
	for _, v := range vectors {
		if v.Dictionary == nil || v.Valid != nil {
			return distinct, nil
		}
		combinations *= v.Dictionary.Len
		if combinations > n/2 {
			return distinct, nil
		}
	}
	places = make([]int32, n)
	for _, v := range vectors {
		size := int32(v.Dictionary.Len)
		for row, index := range columns.Values[int32](v)[:n] {
			places[row] = places[row]*size + index
		}
	}
	seen, firsts := make([]int32, combinations), make([]int32, 0, combinations)
	for row, combination := range places {
		if seen[combination] == 0 {
			firsts = append(firsts, int32(row))
			seen[combination] = int32(len(firsts))
		}
		places[row] = seen[combination] - 1
	}
	return columns.Batch{Columns: vectors}.Take(firsts), places
}

// spread gives each row the number of the distinct row at its place.
func spread(ofDistinct, places, numbers []int32) []int32 {
	numbers = slices.Grow(numbers[:0], len(places))[:len(places)]
	for row, place := range places {
		numbers[row] = ofDistinct[place]
	}
	return numbers
}
