package columns_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/testkit/columnstest"
)

func TestEveryWayOfMovingValuesKeepsThem(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		v := columnstest.Vector(r, columnstest.Type(r, 2), 1+r.IntN(40))
		values := columnstest.Spell(v)
		check := func(how string, got *columns.Vector, want []string) {
			t.Helper()
			if !slices.Equal(columnstest.Spell(got), want) || !got.Type.Equal(v.Type) {
				t.Fatalf("seed %d, %s of %v:\ngot  %v\nwant %v", seed, how, v.Type, columnstest.Spell(got), want)
			}
		}
		batch := func(v *columns.Vector) columns.Batch { return columns.Batch{Len: v.Len, Columns: []*columns.Vector{v}} }

		var rows []int32
		var taken []string
		for range r.IntN(30) {
			row := r.IntN(v.Len+1) - 1
			rows, taken = append(rows, int32(row)), append(taken, append([]string{"<nil>"}, values...)[row+1])
		}
		check("Take", v.Take(rows), taken)
		b := columns.NewBuilder(v.Type, 0)
		b.AppendRows(v, rows)
		check("AppendRows", b.Finish(), taken)

		cut := r.IntN(v.Len)
		tail := v.Slice(cut, v.Len)
		check("Slice", tail, values[cut:])
		check("Repeat", v.Repeat(cut, 3), slices.Repeat(values[cut:cut+1], 3))
		check("Plain", v.Plain(), values)
		check("Concat", columns.Concat([]columns.Batch{batch(tail), batch(v.Take(rows)), batch(v)}).Columns[0], slices.Concat(values[cut:], taken, values))

		encoded := columns.AppendBatch(nil, batch(tail))
		if _, err := columns.DecodeBatch(encoded[:r.IntN(len(encoded))]); err == nil {
			t.Fatalf("seed %d: a batch that was cut short was decoded", seed)
		}
		decoded, err := columns.DecodeBatch(encoded)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		three := columns.AppendBatch(nil, batch(v).Pick([]int{0, 0, 0}))
		middle, err := columns.DecodeColumns(three, func(place int) bool { return place == 1 })
		if err != nil || middle.Columns[0] != nil || middle.Columns[2] != nil {
			t.Fatalf("seed %d: one of three columns gave %v and the error %v", seed, middle.Columns, err)
		}
		check("DecodeColumns", middle.Columns[1], values)
		clear(encoded)
		check("DecodeBatch", decoded.Columns[0], values[cut:])
	}
}

func TestCoalesceFillsBatchesAndKeepsTheOrder(t *testing.T) {
	all := columns.Of(columns.Type{Kind: columns.Int32}, columns.Sequence(0, 10_000)...)
	var small []columns.Batch
	for start := 0; start < all.Len; start += 10 {
		small = append(small, columns.Batch{Len: 10, Columns: []*columns.Vector{all.Slice(start, start+10)}})
	}
	var got []int32
	batches := 0
	err := columns.Coalesce(columns.StreamOf(small...))(func(b columns.Batch) error {
		got, batches = append(got, columns.Values[int32](b.Columns[0])...), batches+1
		return nil
	})
	if err != nil || batches > 5 || !slices.Equal(got, columns.Values[int32](all)) {
		t.Errorf("%d rows in %d batches: %v", len(got), batches, err)
	}
}
