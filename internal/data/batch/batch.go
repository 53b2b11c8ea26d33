// Package batch gathers records that come one at a time into batches, each small enough
// to stay in the processor's cache.
package batch

import (
	"unsafe"

	"example.com/tandem/internal/data/codec"
)

// MaxLen is the most records that a batch should have.
const MaxLen = 1024

const (
	maxBytes = 64 << 10
	measured = 8 // The last records of a batch stand for those of the next.
)

// Len returns how many records of type T fill a batch, leaving out what they refer to.
func Len[T any]() int { return lenFor(int(unsafe.Sizeof(*new(T)))) }

func lenFor(recordSize int) int { return min(max(maxBytes/max(recordSize, 1), 1), MaxLen) }

// A Batcher starts with batches of one record, in case records are huge, and lets them
// grow. Where they end depends on nothing but the records and the calls of Flush.
//
// A record that holds a slice, map or pointer may be in a buffer that its maker is about
// to reuse. It is passed on alone and at once, and whatever keeps it must copy it.
type Batcher[T any] struct {
	records []T
	limit   int // of this batch's length
	maxLen  int
	codec   *codec.Codec[T] // It is nil if records are passed on alone.
	yield   func([]T) bool
	stopped bool
}

// New returns a Batcher that passes batches of up to maxLen records to yield, until that
// returns false. A batch is never empty, and is valid only during the call.
func New[T any](maxLen int, yield func([]T) bool) *Batcher[T] {
	b := &Batcher[T]{limit: 1, maxLen: maxLen, yield: yield}
	if c, err := codec.For[T](); err == nil && !c.Shares() {
		b.codec = c
	}
	return b
}

// Add takes a record.
func (b *Batcher[T]) Add(record T) {
	if b.Put(record) {
		b.Flush()
	}
}

// Put is Add for the hottest paths, being small enough to be inlined. If it reports
// that the batch is full, the caller must call Flush.
func (b *Batcher[T]) Put(record T) (full bool) {
	b.records = append(b.records, record)
	return len(b.records) >= b.limit
}

// Flush passes on the records that are waiting, and reports whether more are wanted.
func (b *Batcher[T]) Flush() bool {
	records := b.records
	b.records = records[:0]
	if len(records) == 0 || b.stopped {
		return !b.stopped
	}
	if b.codec != nil {
		last := records[max(len(records)-measured, 0):]
		b.limit = min(2*b.limit, b.maxLen, lenFor(int(b.codec.Size(last))/len(last)))
	}
	b.stopped = !b.yield(records)
	return !b.stopped
}

// Stop drops the records that are waiting, and all later ones.
func (b *Batcher[T]) Stop() { b.stopped = true }

// Stopped reports whether no more records are wanted.
func (b *Batcher[T]) Stopped() bool { return b.stopped }
