package cachedengine

import (
	"unsafe"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/engine/lineage"
)

// A batch is small enough to stay in the processor's cache on its way through a stage.
const (
	batchRecords = 1024
	batchBytes   = 64 << 10
)

// A batcher gathers the records that a user's function makes.
//
// A record that holds a slice, map or pointer may be in a buffer that the function
// is about to reuse. It goes on alone and at once, and whatever keeps it copies it.
type batcher[T any] struct {
	batch   []T
	limit   int
	codec   *codec.Codec[T] // nil if records go on alone
	yield   func([]T) bool
	stopped bool
}

func newBatcher[T any](yield func([]T) bool) *batcher[T] {
	b := &batcher[T]{limit: 1, yield: yield}
	if c, err := codec.For[T](); err == nil && !c.Shares() {
		b.codec = c
	}
	return b
}

func (b *batcher[T]) add(record T) {
	if b.batch = append(b.batch, record); len(b.batch) >= b.limit {
		b.flush()
	}
}

// emitter returns add for a user's function, which might call it from several goroutines.
// Close the guard when that function is done.
func (b *batcher[T]) emitter(p lineage.Partition) (emit func(T), guard *task.CallGuard) {
	guard = new(p.Attempt().Guard("emit"))
	return func(record T) {
		if guard.Enter() {
			b.add(record)
			guard.Leave()
		}
	}, guard
}

// flush reports whether more records are wanted.
func (b *batcher[T]) flush() bool {
	if len(b.batch) > 0 && !b.stopped {
		if b.codec != nil {
			// The next records are taken to be like the last.
			b.limit = perBatch(int(b.codec.Size(b.batch[len(b.batch)-1:])))
		}
		b.stopped = !b.yield(b.batch)
	}
	b.batch = b.batch[:0]
	return !b.stopped
}

func perBatch(recordSize int) int { return min(max(batchBytes/max(recordSize, 1), 1), batchRecords) }

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// keeper returns a function that makes a record safe to keep and to change.
func keeper[T any]() func(T) T {
	c, err := codec.For[T]()
	if err != nil || !c.Shares() {
		return func(record T) T { return record }
	}
	return func(record T) T { return c.Clone([]T{record})[0] }
}
