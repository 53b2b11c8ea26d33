package store

import (
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

// A columnBatch has columns whose types only its form knows. The codec has no encoding for it.
type columnBatch struct{ columns []any }

// A columnForm is the form of batches of one schema. It counts the batches that it handles.
type columnForm struct {
	schema          []reflect.Type // of each column's values
	hashed, encoded int
}

const batchRows = 1 << 14

func (f *columnForm) newBatch(fill func(column reflect.Value)) *columnBatch {
	batch := new(columnBatch)
	for _, typ := range f.schema {
		column := reflect.MakeSlice(reflect.SliceOf(typ), batchRows, batchRows)
		fill(column)
		batch.columns = append(batch.columns, column.Interface())
	}
	return batch
}

func (f *columnForm) Size(batches []*columnBatch) (size int64) {
	for _, typ := range f.schema {
		size += int64(len(batches) * batchRows * int(typ.Size()))
	}
	return size
}

func (f *columnForm) AddTo(h *xxh3.Hasher, batches []*columnBatch, scratch []byte) []byte {
	f.hashed += len(batches)
	scratch = appendColumns(scratch[:0], batches)
	_, _ = h.Write(scratch)
	return scratch
}

func (f *columnForm) AppendBatch(dst []byte, batches []*columnBatch) []byte {
	f.encoded += len(batches)
	return appendColumns(dst, batches)
}

func appendColumns(dst []byte, batches []*columnBatch) []byte {
	for _, batch := range batches {
		for _, column := range batch.columns {
			dst, _ = binary.Append(dst, binary.LittleEndian, column)
		}
	}
	return dst
}

func (f *columnForm) DecodeBatch(src []byte, into []*columnBatch) (_ []*columnBatch, err error) {
	for len(src) > 0 && err == nil {
		into = append(into, f.newBatch(func(column reflect.Value) {
			var size int
			size, err = binary.Decode(src, binary.LittleEndian, column.Interface())
			src = src[size:]
		}))
	}
	return into, err
}

// columnPartition returns a form, and batches that take a quarter of a MiB each.
func columnPartition(count int) (form *columnForm, batches []*columnBatch) {
	form = &columnForm{schema: []reflect.Type{reflect.TypeFor[int32](), reflect.TypeFor[float64](), reflect.TypeFor[float32]()}}
	for i := range count {
		batches = append(batches, form.newBatch(func(column reflect.Value) {
			column.Index(i).Set(reflect.ValueOf(i + 1).Convert(column.Type().Elem()))
		}))
	}
	return form, batches
}

func putColumns(t *testing.T, a *task.Context, form *columnForm, id wire.Partition, policy Policy, batches []*columnBatch) (checksum uint64) {
	w := Create(a, form, id, policy)
	var reused []*columnBatch
	for some := range slices.Chunk(batches, 3) {
		reused = append(reused[:0], some...)
		w.Add(reused)
	}
	checksum = w.Checksum()
	if _, _, err := w.Commit(nil); err != nil {
		t.Fatal(err)
	}
	return checksum
}

func readColumns(t *testing.T, a *task.Context, form *columnForm, id wire.Partition, want Place) (batches []*columnBatch, size int64) {
	t.Helper()
	lease, place := Of(a.Host).Open(id)
	if place != want {
		t.Fatalf("%v is in place %d, want %d", id, place, want)
	}
	defer lease.Close()
	err := Read(lease, a.Meter, form, func(some []*columnBatch) bool { batches = append(batches, some...); return true })
	if err != nil || !lease.Intact() {
		t.Fatalf("%v is not intact: %v", id, err)
	}
	return batches, lease.Size
}

func TestImmutableBatchesAreHeldAsTheyAreUntilTheyAreEvicted(t *testing.T) {
	a := attempt(t)
	form, want := columnPartition(8)
	putColumns(t, a, form, part(1, 0), memoryAndDisk, want)
	for range 2 {
		if got, size := readColumns(t, a, form, part(1, 0), InMemory); !slices.Equal(got, want) || size != 2<<20 {
			t.Errorf("the store has %d bytes of the batches at %v, and was given those at %v", size, got, want)
		}
	}
	if form.hashed != len(want) || form.encoded != 0 {
		t.Errorf("of %d resident batches, %d were hashed and %d encoded", len(want), form.hashed, form.encoded)
	}

	put(t, a, part(2, 0), memoryAndDisk, slices.Repeat(oneMiB, 2))
	if got, _ := readColumns(t, a, form, part(1, 0), OnDisk); !reflect.DeepEqual(got, want) {
		t.Error("the batches on disk differ")
	}
	if form.hashed != len(want) || form.encoded != len(want) {
		t.Errorf("of %d evicted batches, %d were hashed and %d encoded", len(want), form.hashed, form.encoded)
	}
}

func TestImmutableBatchesHaveOneChecksumWhereverTheyGo(t *testing.T) {
	form, want := columnPartition(20) // more than fits
	checksum := putColumns(t, attempt(t), form, part(1, 0), Policy{}, want)
	for _, policy := range []Policy{memoryAndDisk, {Disk: true}, {Memory: true, Encoded: true, Disk: true}} {
		a := attempt(t)
		if putColumns(t, a, form, part(1, 0), policy, want) != checksum {
			t.Errorf("with %+v the checksum differs", policy)
		}
		if got, _ := readColumns(t, a, form, part(1, 0), OnDisk); !reflect.DeepEqual(got, want) {
			t.Errorf("with %+v the batches differ", policy)
		}
	}
	slices.Reverse(want)
	if putColumns(t, attempt(t), form, part(1, 0), Policy{}, want) == checksum {
		t.Error("batches in another order have the same checksum")
	}
}
