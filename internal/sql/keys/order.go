package keys

import (
	"encoding/binary"
	"strings"

	"example.com/tandem/internal/data/columns"
)

// An Order has a Direction for each key of a sort.
type Order []Direction

// A Direction is the way that one key sorts.
type Direction struct{ Descending, NullsFirst bool }

// The byte that begins each value. A collection ends with one that is less than any element's.
const (
	endMark = iota
	firstNullMark
	valueMark
	lastNullMark
)

// Append appends a row's sort key: bytes that compare as the rows do, and are equal only for
// equal rows. No key is the beginning of another.
func (o Order) Append(dst []byte, vectors []*columns.Vector, row int) []byte {
	for i, direction := range o {
		switch v := vectors[i]; {
		case !v.IsNull(row):
			start := len(dst) + 1
			dst = appendValue(append(dst, valueMark), v, row)
			if direction.Descending {
				invert(dst[start:])
			}
		case direction.NullsFirst:
			dst = append(dst, firstNullMark)
		default:
			dst = append(dst, lastNullMark)
		}
	}
	return dst
}

func invert(bytes []byte) {
	for i := range bytes {
		bytes[i] = ^bytes[i]
	}
}

func appendPart(dst []byte, v *columns.Vector, i int) []byte {
	if v.IsNull(i) {
		return append(dst, firstNullMark)
	}
	return appendValue(append(dst, valueMark), v, i)
}

func appendValue(dst []byte, v *columns.Vector, i int) []byte {
	switch kind, width := v.Type.Kind, v.Type.Width(); {
	case kind.Bytes():
		return appendText(dst, v.Text(i))
	case kind.Float():
		return binary.BigEndian.AppendUint64(dst, floatKey(v.Float(i)))
	case kind == columns.Bool:
		return append(dst, v.Data[i>>3]>>(i&7)&1)
	case kind == columns.Calendar:
		x := columns.Values[columns.CalendarInterval](v)[i]
		return appendInt64(appendInt32(appendInt32(dst, x.Months), x.Days), x.Microseconds)
	case kind.Nested():
		return appendNested(dst, v, i)
	case width == 8:
		return appendInt64(dst, columns.Values[int64](v)[i])
	case width == 16:
		x := columns.Values[columns.Int128](v)[i]
		return binary.BigEndian.AppendUint64(appendInt64(dst, x.High), x.Low)
	}
	return appendInt32(dst, int32(v.Whole(i).Low))
}

func appendInt32(dst []byte, x int32) []byte {
	return binary.BigEndian.AppendUint32(dst, uint32(x)^1<<31)
}
func appendInt64(dst []byte, x int64) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(x)^1<<63)
}

// appendText ends the text with two zeros, and so follows each zero within it by 255.
func appendText(dst []byte, text string) []byte {
	for {
		before, after, found := strings.Cut(text, "\x00")
		dst = append(dst, before...)
		if !found {
			return append(dst, 0, 0)
		}
		dst, text = append(dst, 0, 255), after
	}
}

func appendNested(dst []byte, v *columns.Vector, i int) []byte {
	switch v.Type.Kind {
	case columns.Struct:
		for _, child := range v.Children {
			dst = appendPart(dst, child, i)
		}
		return dst
	case columns.Map:
		for _, entry := range sortedEntries(v, i) {
			dst = appendPart(dst, v.Children[0], int(entry))
		}
	default:
		for element := v.Offsets[i]; element < v.Offsets[i+1]; element++ {
			dst = appendPart(dst, v.Children[0], int(element))
		}
	}
	return append(dst, endMark)
}
