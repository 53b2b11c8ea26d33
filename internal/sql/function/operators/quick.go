package operators

import (
	"math/bits"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/loop"
)

// The loops here have no branch. They note whether any row overflowed, and the batch is then done again with care.

type operation uint8

const (
	add operation = iota
	subtract
	multiply
)

func quickly(op operation) func(t columns.Type, a, b *columns.Vector) *columns.Vector {
	return func(t columns.Type, a, b *columns.Vector) *columns.Vector {
		switch {
		case t.Kind == columns.Int32:
			return quickIntegers[int32](op, t, a, b)
		case t.Kind == columns.Int64:
			return quickIntegers[int64](op, t, a, b)
		case t.Kind == columns.Float64:
			return loop.Write(t, quickDoubles(op, loop.Read[float64](a), loop.Read[float64](b)), columns.ValidInAll(a, b))
		case t.Kind != columns.Decimal:
			return nil
		case op == add:
			return decimal.QuickSum(t, a, b, 1)
		case op == subtract:
			return decimal.QuickSum(t, a, b, -1)
		}
		return decimal.QuickProduct(t, a, b)
	}
}

func quickIntegers[T int32 | int64](op operation, t columns.Type, left, right *columns.Vector) *columns.Vector {
	a := loop.Read[T](left)
	b, out := loop.Read[T](right)[:len(a)], make([]T, len(a))
	var signs T     // Its sign is set by a sum that has the wrong one.
	var lost uint64 // It has the bits of a product that didn't fit.
	switch op {
	case add:
		for i, x := range a {
			out[i] = x + b[i]
			signs |= (x ^ out[i]) & (b[i] ^ out[i])
		}
	case subtract:
		for i, x := range a {
			out[i] = x - b[i]
			signs |= (x ^ out[i]) & (x ^ b[i])
		}
	case multiply:
		for i := range a {
			x, y := int64(a[i]), int64(b[i])
			high, low := bits.Mul64(uint64(x), uint64(y))
			out[i] = T(low)
			lost |= ((high - uint64(x>>63&y+y>>63&x)) ^ uint64(int64(low)>>63)) | (low ^ uint64(out[i]))
		}
	}
	if signs < 0 || lost != 0 {
		return nil
	}
	return loop.Write(t, out, columns.ValidInAll(left, right))
}

func quickDoubles(op operation, a, b []float64) []float64 {
	b, out := b[:len(a)], make([]float64, len(a))
	switch op {
	case add:
		for i, x := range a {
			out[i] = x + b[i]
		}
	case subtract:
		for i, x := range a {
			out[i] = x - b[i]
		}
	case multiply:
		for i, x := range a {
			out[i] = x * b[i]
		}
	}
	return out
}

func quickQuotient(t columns.Type, left, right *columns.Vector) *columns.Vector {
	if t.Kind != columns.Float64 || slices.Contains(loop.Read[float64](right), 0) {
		return nil
	}
	a, out := loop.Read[float64](left), make([]float64, left.Len)
	for i, divisor := range loop.Read[float64](right) {
		out[i] = a[i] / divisor
	}
	return loop.Write(t, out, columns.ValidInAll(left, right))
}
