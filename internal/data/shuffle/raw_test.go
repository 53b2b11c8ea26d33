package shuffle

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/testkit/property"
)

// A columnType is all that a query knows of a column's type.
type columnType struct {
	draw      func(*rand.Rand) any
	compare   func(a, b any) int
	appendKey func(dst []byte, value any) []byte
	encode    func(dst []byte, value any) []byte
	decode    func(src []byte) (value any, rest []byte)
}

func columnOf[T cmp.Ordered](draw func(*rand.Rand) T) columnType {
	keys, values := must(codec.KeyPartFor[T]()), must(codec.For[T]())
	return columnType{
		draw:      func(random *rand.Rand) any { return draw(random) },
		compare:   func(a, b any) int { return cmp.Compare(a.(T), b.(T)) },
		appendKey: func(dst []byte, value any) []byte { return keys.Append(dst, new(value.(T))) },
		encode:    func(dst []byte, value any) []byte { return values.Append(dst, new(value.(T))) },
		decode: func(src []byte) (any, []byte) {
			var value T
			rest := must(values.Decode(src, &value))
			return value, rest
		},
	}
}

var columnTypes = map[string]columnType{
	"bigint": columnOf(func(random *rand.Rand) int64 { return (random.Int64N(9) - 4) << (20 * random.IntN(3)) }),
	"double": columnOf(func(random *rand.Rand) float64 { return float64(random.IntN(9)-4) / 3 }),
	"string": columnOf(awkwardKey),
}

type sortColumn struct {
	index      int
	descending bool
}

// A query sorts rows of the named types.
type query struct {
	types   []string
	orderBy []sortColumn
}

func (q query) key(row []any) (key []byte) {
	for _, column := range q.orderBy {
		start := len(key)
		key = columnTypes[q.types[column.index]].appendKey(key, row[column.index])
		for i := start; column.descending && i < len(key); i++ {
			key[i] = ^key[i]
		}
	}
	return key
}

func (q query) compare(a, b []any) int {
	for _, column := range q.orderBy {
		order := columnTypes[q.types[column.index]].compare(a[column.index], b[column.index])
		if column.descending {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

func TestRowsOfARunTimeSchemaComeOutSortedAndGrouped(t *testing.T) {
	r := newRig(t, 2)
	property.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		q := query{types: rapid.SliceOfN(rapid.SampledFrom([]string{"bigint", "double", "string"}), 1, 5).Draw(t, "schema")}
		for _, index := range random.Perm(len(q.types))[:1+random.IntN(len(q.types))] {
			q.orderBy = append(q.orderBy, sortColumn{index, random.IntN(2) == 0})
		}
		spec := RawSpec{Partitions: 1 + random.IntN(3), Sorted: true, Compress: random.IntN(2) == 0}
		const rowsPerMap = 500
		want, wantBytes := make([][][]any, spec.Partitions), make([]int64, spec.Partitions)
		var loads []Load
		r.outputs = nil
		for tracker := range 2 {
			mapper := r.mapper(tracker)
			mapper.Memory = 8 << 10
			w := must(NewRawWriter(mapper, spec))
			for range rowsPerMap {
				var row []any
				var value []byte
				for i, name := range q.types {
					row = append(row, columnTypes[name].draw(random))
					value = columnTypes[name].encode(value, row[i])
				}
				key := q.key(row)
				partition := ByHash(key, spec.Partitions)
				w.Add(partition, key, value)
				want[partition] = append(want[partition], row)
				wantBytes[partition] += int64(len(key) + len(value))
			}
			must(w, w.Close())
			loads = append(loads, w.Load(nil))
			if mapper.Meter.Stop().Counters[SpilledRecords] <= rowsPerMap {
				t.Fatal("nothing was spilled")
			}
		}
		load := SumLoads(loads)
		for partition, rows := range want {
			if load.Records[partition] != int64(len(rows)) || load.Bytes[partition] != wantBytes[partition] {
				t.Fatalf("partition %d has %d rows in %d bytes, and the load is %+v", partition, len(rows), wantBytes[partition], load)
			}
			slices.SortStableFunc(rows, q.compare)
			in := must(OpenRaw(r.reducer(), mapStage, partition, spec))
			for len(rows) > 0 {
				size := 1
				for size < len(rows) && q.compare(rows[0], rows[size]) == 0 {
					size++
				}
				if !in.NextGroup() || !bytes.Equal(in.Key(), q.key(rows[0])) {
					t.Fatalf("the group of %#v has the key %q", rows[0], in.Key())
				}
				// Some groups are read in part.
				wanted := min(size, 1+random.IntN(2*size))
				var got [][]any
				for value := range in.Values() {
					row := make([]any, len(q.types))
					for i, name := range q.types {
						row[i], value = columnTypes[name].decode(value)
					}
					got = append(got, row)
					if len(got) == wanted && wanted < size {
						break
					}
				}
				if !reflect.DeepEqual(got, rows[:wanted]) {
					t.Fatalf("got  %#v\nwant %#v", got, rows[:wanted])
				}
				rows = rows[size:]
			}
			if in.NextGroup() || in.Close() != nil {
				t.Fatalf("after the last group: key %q, error %v", in.Key(), in.Err())
			}
		}
	})
}

func TestBlocksComeOutWholeAndInOrder(t *testing.T) {
	r, spec := newRig(t, 2), RawSpec{Partitions: 2, Compress: true}
	want := make([][]string, spec.Partitions)
	for tracker := range 2 {
		mapper := r.mapper(tracker)
		mapper.Memory = 100 << 10
		w := must(NewRawWriter(mapper, spec))
		for i, size := range []int{1, 0, usualBlock, 3, chunkSize, 100, 0, 2} {
			block := strings.Repeat(fmt.Sprint(tracker, i), size)
			w.AddBlock(i%3%2, []byte(block))
			want[i%3%2] = append(want[i%3%2], block)
		}
		must(w, w.Close())
	}
	for partition, want := range want {
		in := must(OpenRaw(r.reducer(), mapStage, partition, spec))
		var got []string
		for _, block := range in.Records() {
			got = append(got, string(block))
		}
		if err := in.Close(); err != nil || !slices.Equal(got, want) {
			t.Errorf("partition %d has %d blocks, which are not the %d written: %v", partition, len(got), len(want), err)
		}
	}
}

func TestABlockForNoPartitionFailsTheJob(t *testing.T) {
	mapper := newRig(t, 1).mapper(0)
	w := must(NewRawWriter(mapper, RawSpec{Partitions: 2}))
	w.AddBlock(2, nil)
	err := w.Close()
	if failure := outcome(mapper); err == nil || failure.Kind != wire.Permanent || !strings.Contains(failure.Message, "partitions are 0 to 1") {
		t.Errorf("Close gave %v, and the attempt %+v", err, failure)
	}
}
