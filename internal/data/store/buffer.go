package store

import (
	"os"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// A Buffer holds records that one attempt reads many times: the first in memory,
// and any more in a file. A failure dooms the attempt.
type Buffer[T any] struct {
	t       *task.Context
	codec   *codec.Codec[T]
	records []T
	held    int64
	memory  *task.Reservation

	file    *fileWriter
	pending framer
}

// NewBuffer returns a Buffer that reserves its memory from the attempt, until Close.
func NewBuffer[T any](t *task.Context, c *codec.Codec[T]) *Buffer[T] {
	return &Buffer[T]{t: t, codec: c, memory: t.Reserve(task.Buffering)}
}

// Add keeps a record, and returns true so that it can be an iterator's yield.
// It can't follow Each without a Clear.
func (b *Buffer[T]) Add(record T) bool {
	b.records = append(b.records, record)
	last := len(b.records) - 1
	if b.file == nil {
		b.held += b.codec.Size(b.records[last:])
		if b.memory.Grow(2 * b.held) { // A slice grows by doubling.
			return true
		}
		b.file = Of(b.t.Host).createFile(b.t.Meter)
	}
	if addToFrame(&b.pending, b.codec, &b.records[last]) {
		b.file.write(b.pending.take())
	}
	b.records = b.records[:last]
	return true
}

// Each passes on the records in order, while yield returns true.
func (b *Buffer[T]) Each(yield func(T) bool) {
	all := func(batch []T) bool {
		for _, record := range batch {
			if !yield(record) {
				return false
			}
		}
		return true
	}
	if all(b.records) && b.file != nil {
		if err := b.readFile(all); err != nil {
			_ = b.t.Fail(err)
		}
	}
}

func (b *Buffer[T]) readFile(yield func([]T) bool) error {
	if b.pending.count > 0 {
		b.file.write(b.pending.take())
	}
	if err := b.file.close(); err != nil {
		return err
	}
	file, err := os.Open(b.file.name)
	if err != nil {
		return err
	}
	defer file.Close()
	return decodeAll(b.t.Meter, b.codec, func(decode func([]byte) bool) error {
		return readFrames(b.t.Meter, file, b.file.size, decode)
	}, yield)
}

// Clear empties the Buffer, and removes its file.
func (b *Buffer[T]) Clear() {
	b.file.remove()
	b.records, b.held, b.file, b.pending.count = b.records[:0], 0, nil, 0
}

// Close is Clear for a Buffer that won't be used again.
func (b *Buffer[T]) Close() {
	b.Clear()
	b.records = nil
	b.memory.Release()
}
