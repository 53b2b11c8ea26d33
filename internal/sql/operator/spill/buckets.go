package spill

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/keys"
)

// Fanout is how many buckets rows are divided into at once.
const Fanout = 16

// Buckets divides rows among files by their keys' hash, so that each file can be worked on alone.
type Buckets struct {
	Files [Fanout]*File

	keys    []int
	depth   int
	buffers [Fanout]columns.Coalescer
	rows    [Fanout][]int32
}

// NewBuckets returns empty buckets for batches whose keys are at the given places. To divide a
// bucket again, use the next depth.
func NewBuckets(t *task.Context, keys []int, depth int) *Buckets {
	b := &Buckets{keys: keys, depth: depth}
	for i := range b.Files {
		b.Files[i] = New(t)
		b.buffers[i] = columns.Coalescer{Bytes: min(t.Memory/(8*Fanout), 256<<10), Yield: b.Files[i].Add}
	}
	return b
}

// Add divides a batch that has no Selection. Rows keep their order within a bucket.
func (b *Buckets) Add(batch columns.Batch) error {
	for row, hash := range keys.Hash(batch.Pick(b.keys).Columns, batch.Len) {
		bucket := keys.Bucket(hash, b.depth, Fanout)
		b.rows[bucket] = append(b.rows[bucket], int32(row))
	}
	for i, rows := range b.rows {
		if len(rows) == 0 {
			continue
		}
		b.rows[i] = rows[:0]
		if err := b.buffers[i].Add(batch.Take(rows)); err != nil {
			return err
		}
	}
	return nil
}

// Flush writes what is buffered. Call it before reading the files.
func (b *Buckets) Flush() error {
	for i := range b.buffers {
		if err := b.buffers[i].Flush(); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the files.
func (b *Buckets) Close() {
	for _, file := range b.Files {
		file.Close()
	}
}
