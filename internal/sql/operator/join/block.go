package join

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/keys"
)

// A block is rows of the build side that are held in memory.
type block struct {
	join    *joiner
	memory  *task.Reservation
	batches []columns.Batch
	rows    int
	size    int64 // of the rows, and of the table that they will become
}

func (j *joiner) newBlock() *block {
	// The order of a join's rows depends on whether it spills, and a rerun must repeat that order.
	return &block{join: j, memory: j.t.Reserve(task.Combining)}
}

// A block's columns must stay within what a vector's offsets can reach.
const largestBlock = 1 << 30

// add holds a batch if there is room. There always is for the first.
func (b *block) add(batch columns.Batch) bool {
	const perRow = keys.RowOverhead + 8 // A table also has each row's place, and each key's first.
	size := b.size + batch.PlainSize() + batch.Pick(b.join.build.keys).PlainSize() + perRow*int64(batch.Len)
	fits := size <= largestBlock && b.join.budget.allows(b.join.t.Memory, b.size, size) && b.memory.Grow(size)
	if !fits && b.rows > 0 {
		return false
	}
	b.join.budget.held += size - b.size
	b.batches, b.rows, b.size = append(b.batches, batch), b.rows+batch.Len, size
	return true
}

// drain passes the rows on, and lets them go.
func (b *block) drain(to func(columns.Batch) error) error {
	defer b.release()
	return columns.StreamOf(b.batches...)(to)
}

func (b *block) release() {
	b.join.budget.held -= b.size
	b.batches, b.rows, b.size = nil, 0, 0
	b.memory.Release()
}

// A table is a block whose rows can be found by key.
type table struct {
	keys    *keys.Table
	rows    columns.Batch // A column that nothing reads is nil.
	widest  int64         // the size of the largest row
	starts  []int32       // The rows of key k are byKey[starts[k]:starts[k+1]].
	byKey   []int32
	matched columns.Bitmap
}

// index makes the block into a table, and lets its batches go.
func (j *joiner) index(b *block) *table {
	t := &table{rows: columns.Batch{Len: b.rows}, matched: columns.NewBitmap(b.rows)}
	t.keys = keys.NewTable(j.keyTypes, b.rows*min(len(j.keyTypes), 1))
	keyOf := make([]int32, 0, b.rows)
	var numbers []int32
	for _, batch := range b.batches {
		j.t.Meter.Tick()
		numbers = t.keys.Insert(batch.Pick(j.build.keys).Columns, batch.Len, numbers)
		keyOf = append(keyOf, numbers...)
	}
	t.groupByKey(keyOf)
	if b.rows > 0 {
		t.rows.Columns = j.joinColumns(b.batches)
		t.widest = t.rows.Widest()
	}
	b.batches = nil
	return t
}

// groupByKey is a counting sort.
func (t *table) groupByKey(keyOf []int32) {
	next := make([]int32, t.keys.Len()+2)
	for _, key := range keyOf {
		next[key+2]++
	}
	for key := 2; key < len(next); key++ {
		next[key] += next[key-1]
	}
	t.byKey = make([]int32, len(keyOf))
	for row, key := range keyOf {
		t.byKey[next[key+1]] = int32(row)
		next[key+1]++
	}
	t.starts = next
}

// unmatched drops the rows that have a match from a key's list, and returns the others. A -1 then ends the list.
func (t *table) unmatched(rows []int32) []int32 {
	kept := 0
	for _, row := range rows {
		if row < 0 {
			break
		}
		if !t.matched.Get(int(row)) {
			rows[kept] = row
			kept++
		}
	}
	if kept < len(rows) {
		rows[kept] = -1
	}
	return rows[:kept]
}

// joinColumns makes one vector of each column that is read.
func (j *joiner) joinColumns(batches []columns.Batch) []*columns.Vector {
	joined, parts := make([]*columns.Vector, len(batches[0].Columns)), make([]columns.Batch, len(batches))
	for _, origins := range [][]origin{j.filtered, j.output} {
		for _, o := range origins {
			if o.from != fromBuild || joined[o.place] != nil {
				continue
			}
			for i, batch := range batches {
				parts[i] = columns.Batch{Len: batch.Len, Columns: batch.Columns[o.place : o.place+1]}
			}
			joined[o.place] = columns.Concat(parts).Columns[0]
		}
	}
	return joined
}
