package operators

import (
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/loop"
	"example.com/tandem/internal/sql/types"
)

// orders is a set of the ways in which two values may compare.
type orders uint8

const (
	less orders = 1 << iota
	equal
	greater
)

// bit is 1 if the set has an order, which is -1, 0 or 1.
func (o orders) bit(order int) byte { return byte(o) >> ((order + 1) & 3) & 1 }

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func comparing(accepted orders) function.Preparer {
	return func(function.Site) (function.Kernel, error) {
		return func(_ int, args []*columns.Vector) (*columns.Vector, error) {
			return compare(args[0], args[1], accepted), nil
		}, nil
	}
}

func compare(a, b *columns.Vector, accepted orders) *columns.Vector {
	out := &columns.Vector{Type: types.Boolean, Len: a.Len, Valid: columns.ValidInAll(a, b), Data: columns.NewBitmap(a.Len)}
	switch kind, width := a.Type.Kind, a.Type.Width(); {
	case kind.Float():
		compareFloats(out.Data, loop.Floats(a), loop.Floats(b), accepted)
	case width == 4:
		compareWholes(out.Data, loop.Read[int32](a), loop.Read[int32](b), accepted)
	case width == 16:
		y := loop.Read[columns.Int128](b)
		for i, x := range loop.Read[columns.Int128](a) {
			out.Data[i>>3] |= accepted.bit(x.Compare(y[i])) << (i & 7)
		}
	case width > 0 || kind == columns.Bool:
		compareWholes(out.Data, loop.Wholes(a), loop.Wholes(b), accepted)
	case kind.Bytes():
		compareTexts(out, a, b, accepted)
	default:
		for i := range a.Len {
			out.Data[i>>3] |= accepted.bit(keys.Compare(a, i, b, i)) << (i & 7)
		}
	}
	return out
}

func compareWholes[T int32 | int64](out columns.Bitmap, a, b []T, accepted orders) {
	b = b[:len(a)]
	for start := 0; start < len(a); start += 8 {
		var bits byte
		for i := min(start+8, len(a)) - 1; i >= start; i-- {
			bits = bits<<1 | accepted.bit(one(a[i] > b[i])-one(a[i] < b[i]))
		}
		out[start>>3] = bits
	}
}

// compareFloats puts NaN above every number.
func compareFloats(out columns.Bitmap, a, b []float64, accepted orders) {
	for i, x := range a {
		y := b[i]
		out[i>>3] |= accepted.bit(one(x > y)-one(x < y)+one(x != x)-one(y != y)) << (i & 7)
	}
}

func compareTexts(out, a, b *columns.Vector, accepted orders) {
	for i := range out.Len {
		switch {
		case out.IsNull(i):
		case accepted == equal:
			out.Data[i>>3] |= byte(one(a.Text(i) == b.Text(i))) << (i & 7)
		default:
			out.Data[i>>3] |= accepted.bit(strings.Compare(a.Text(i), b.Text(i))) << (i & 7)
		}
	}
}

func nullSafeEqual(function.Site) (function.Kernel, error) {
	return func(_ int, args []*columns.Vector) (*columns.Vector, error) {
		out := compare(args[0], args[1], equal)
		if out.Valid != nil {
			a, b := present(args[0]), present(args[1])
			for i := range out.Data {
				out.Data[i] = out.Data[i]&a[i]&b[i] | ^(a[i] | b[i])
			}
			out.Valid = nil
		}
		return out, nil
	}, nil
}

// present marks a vector's values that aren't null.
func present(v *columns.Vector) columns.Bitmap {
	if v.Valid == nil {
		return columns.AllSet(v.Len)
	}
	return v.Valid
}
