// Package columnstest makes random columns, with few distinct values and many awkward ones.
package columnstest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"example.com/tandem/internal/data/columns"
)

// Type returns a type that nests at most depth deep.
func Type(r *rand.Rand, depth int) columns.Type {
	if depth > 0 && r.IntN(3) == 0 {
		inner := Type(r, depth-1)
		return pick(r, columns.ListOf(inner, true), columns.Type{Kind: columns.Struct, Fields: columns.Schema{
			{Name: "a", Type: inner, Nullable: true}, {Name: "b", Type: Type(r, depth-1), Nullable: true},
		}})
	}
	t := columns.Type{Kind: pick(r, columns.Bool, columns.Int8, columns.Int16, columns.Int32, columns.Int64,
		columns.Float32, columns.Float64, columns.Decimal, columns.String, columns.String)}
	if t.Kind == columns.Decimal {
		t.Precision = columns.MaxPrecision
	}
	return t
}

// Vector returns n values of such a type. Half of all vectors have nulls, and strings may have a dictionary.
func Vector(r *rand.Rand, t columns.Type, n int) *columns.Vector {
	if t.Kind == columns.String && n > 0 && r.IntN(2) == 0 {
		indexes := make([]int32, n)
		for i := range indexes {
			indexes[i] = r.Int32N(int32(len(texts)))
		}
		v := &columns.Vector{Type: t, Len: n, Data: columns.Cast[byte](indexes), Dictionary: columns.Texts(texts...)}
		rows := columns.Sequence(0, n)
		rows[r.IntN(n)] = pick[int32](r, -1, 0)
		return v.Take(rows)
	}
	b, nulls := columns.NewBuilder(t, n), r.IntN(2) == 0
	for range n {
		add(r, b, nulls)
	}
	return b.Finish()
}

var (
	texts  = []string{"", "a", "a", "a\x00", "a\x00b", "ab", "é", "\xff"}
	floats = []float64{0, math.Copysign(0, -1), math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 1.5, -1.5}
)

func add(r *rand.Rand, b *columns.Builder, nulls bool) {
	if nulls && r.IntN(5) == 0 {
		b.AppendNull()
		return
	}
	n := pick[int64](r, 0, 1, -1, 100, -100)
	switch b.Type.Kind {
	case columns.Bool:
		b.AppendBool(n > 0)
	case columns.Int8:
		columns.Append(b, int8(n))
	case columns.Int16:
		columns.Append(b, int16(n<<8))
	case columns.Int32:
		columns.Append(b, int32(n<<24))
	case columns.Int64:
		columns.Append(b, n<<56)
	case columns.Float32:
		columns.Append(b, float32(pick(r, floats...)))
	case columns.Float64:
		columns.Append(b, pick(r, floats...))
	case columns.Decimal:
		columns.Append(b, columns.Int128{Low: uint64(n), High: pick[int64](r, -1, 0, 1)})
	case columns.String:
		b.AppendText(pick(r, texts...))
	case columns.List:
		for range r.IntN(3) {
			add(r, b.Child(0), nulls)
		}
		b.End()
	default:
		for i := range b.Type.Fields {
			add(r, b.Child(i), nulls)
		}
		b.End()
	}
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// Spell returns a text for each value, which is the same only for the same value.
func Spell(v *columns.Vector) []string {
	spelled := make([]string, v.Len)
	for i := range spelled {
		spelled[i] = fmt.Sprintf("%#v", v.Any(i))
	}
	return spelled
}
