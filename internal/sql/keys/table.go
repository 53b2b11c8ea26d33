package keys

import (
	"math/bits"
	"slices"

	"example.com/tandem/internal/data/columns"
)

// A Table numbers distinct rows, from 0. With no columns, every row is row 0.
//
// It works a batch at a time: it finds each row's number by its hash alone, and then checks the
// rows against the stored keys a column at a time. The rare row that differs is probed again.
type Table struct {
	slots  []slot // Their number is a power of two, and at most 5 of 8 are used.
	keys   []*columns.Builder
	stored []*columns.Vector // the builders' vectors
	len    int

	hashes       []uint64
	added, wrong []int32
}

// A slot takes 12 bytes, which a uint64 would round up to 16.
type slot struct {
	low, high uint32
	number    int32 // plus one, so that an empty slot is zero
}

func (s slot) hash() uint64 { return uint64(s.high)<<32 | uint64(s.low) }

// RowOverhead is the most memory that a table takes for a row, beside its keys.
const RowOverhead = 40

// NewTable returns a table for rows of the given types, with room for about that many.
func NewTable(types []columns.Type, rows int) *Table {
	t := &Table{}
	for _, keyType := range types {
		b := columns.NewBuilder(keyType, rows)
		t.keys, t.stored = append(t.keys, b), append(t.stored, &b.Vector)
	}
	t.makeRoom(rows)
	return t
}

// Len returns the number of distinct rows.
func (t *Table) Len() int { return t.len }

// Keys returns the distinct rows, by number. Once they are handed on, nothing may be inserted.
func (t *Table) Keys() []*columns.Vector { return t.stored }

// Size returns the memory that the table takes.
func (t *Table) Size() int64 {
	return 12*int64(len(t.slots)) + columns.Batch{Columns: t.stored}.Size()
}

// Insert returns the number of each of n rows, in numbers' memory. It adds those that are new.
func (t *Table) Insert(vectors []*columns.Vector, n int, numbers []int32) []int32 {
	if distinct, places := byDictionaries(vectors, n); places != nil {
		return spread(t.insert(distinct.Columns, distinct.Len, nil), places, numbers)
	}
	return t.insert(vectors, n, numbers)
}

// Find is Insert, but a row that isn't there gets -1.
func (t *Table) Find(vectors []*columns.Vector, n int, numbers []int32) []int32 {
	if distinct, places := byDictionaries(vectors, n); places != nil {
		return spread(t.find(distinct.Columns, distinct.Len, nil), places, numbers)
	}
	return t.find(vectors, n, numbers)
}

func (t *Table) insert(vectors []*columns.Vector, n int, numbers []int32) []int32 {
	numbers, t.hashes, t.added = slices.Grow(numbers[:0], n)[:n], hashInto(t.hashes, vectors, n), t.added[:0]
	for i, hash := range t.hashes {
		s := t.probe(hash)
		numbers[i] = s.number - 1
		if s.number == 0 {
			numbers[i] = t.claim(s, hash)
			t.added = append(t.added, int32(i))
		}
	}
	t.store(vectors, t.added)
	for _, row := range t.check(vectors, numbers) {
		s := t.probeEqual(vectors, int(row))
		numbers[row] = s.number - 1
		if s.number == 0 {
			numbers[row] = t.claim(s, t.hashes[row])
			t.store(vectors, []int32{row})
		}
	}
	return numbers
}

func (t *Table) find(vectors []*columns.Vector, n int, numbers []int32) []int32 {
	numbers, t.hashes = slices.Grow(numbers[:0], n)[:n], hashInto(t.hashes, vectors, n)
	for i, hash := range t.hashes {
		numbers[i] = t.probe(hash).number - 1
	}
	for _, row := range t.check(vectors, numbers) {
		numbers[row] = t.probeEqual(vectors, int(row)).number - 1
	}
	return numbers
}

// probe returns the first slot that has the hash, or else the empty one where it belongs.
func (t *Table) probe(hash uint64) *slot {
	mask := uint64(len(t.slots) - 1)
	for i := hash; ; i++ {
		if s := &t.slots[i&mask]; s.number == 0 || s.hash() == hash {
			return s
		}
	}
}

// probeEqual returns the slot of a row that is equal to the given one, or else an empty one.
func (t *Table) probeEqual(vectors []*columns.Vector, row int) *slot {
	mask := uint64(len(t.slots) - 1)
	for i := t.hashes[row]; ; i++ {
		s := &t.slots[i&mask]
		equal := func(v, stored *columns.Vector) bool { return Compare(v, row, stored, int(s.number-1)) == 0 }
		if s.number == 0 || s.hash() == t.hashes[row] && slices.EqualFunc(vectors, t.stored, equal) {
			return s
		}
	}
}

// claim gives an empty slot the next number. It may move every slot.
func (t *Table) claim(s *slot, hash uint64) int32 {
	t.len++
	*s = slot{uint32(hash), uint32(hash >> 32), int32(t.len)}
	if 8*t.len > 5*len(t.slots) {
		t.makeRoom(t.len)
	}
	return int32(t.len - 1)
}

func (t *Table) makeRoom(rows int) {
	old := t.slots
	t.slots = make([]slot, 1<<bits.Len(uint(max(rows*8/5, 63))))
	mask := uint64(len(t.slots) - 1)
	for _, s := range old {
		if s.number == 0 {
			continue
		}
		i := s.hash()
		for t.slots[i&mask].number != 0 {
			i++
		}
		t.slots[i&mask] = s
	}
}

func (t *Table) store(vectors []*columns.Vector, rows []int32) {
	if len(rows) == 0 {
		return
	}
	for i, v := range vectors {
		t.keys[i].AppendRows(Normalize(v), rows)
	}
}
