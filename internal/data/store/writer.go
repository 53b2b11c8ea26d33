package store

import (
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

// A Writer stores a partition as its records go by. It takes memory a
// frame at a time, and when there is no more it moves to disk or gives up, so a
// partition of any size stays within the budget.
type Writer[T any] struct {
	attempt context.Context
	store   *Store
	meter   *meter.Meter
	form    Form[T]
	id      wire.Partition
	policy  Policy

	// With neither memory nor file, the writer has given up.
	memory   container[T]
	reserved int64
	file     *fileWriter

	content *xxh3.Hasher // of all the records, even if they aren't kept
	pending framer
	scratch []byte
	err     error
}

// Create begins a partition. End it with Commit or Abort.
func Create[T any](t *task.Context, form Form[T], id wire.Partition, policy Policy) *Writer[T] {
	w := &Writer[T]{attempt: t, content: xxh3.New(), store: Of(t.Host), meter: t.Meter, form: form, id: id, policy: policy}
	if policy.Memory {
		w.memory = newContainer(t.Host, form, policy)
	} else {
		w.leaveMemory()
	}
	return w
}

// Keeping reports whether the partition may still be kept.
func (w *Writer[T]) Keeping() bool { return w.memory != nil || w.file != nil }

// phase is Spill only while the records are going to disk.
func (w *Writer[T]) phase() meter.Phase {
	if w.file != nil {
		return meter.Spill
	}
	return meter.Compute
}

// Add takes a batch, which the caller may then reuse. Errors wait for Commit.
func (w *Writer[T]) Add(batch []T) {
	defer w.meter.Enter(w.meter.Enter(w.phase()))
	switch c := mutable(w.form); {
	case c == nil:
		w.addInChunksOf(1, batch)
	case c.PointerFree():
		w.addInChunksOf(perFrame[T](), batch)
	default:
		// Going through the encoding cuts every tie to the caller's buffers.
		for i := range batch {
			if addToFrame(&w.pending, c, &batch[i]) {
				w.addPending()
			}
		}
	}
}

func (w *Writer[T]) addInChunksOf(count int, batch []T) {
	for records := range slices.Chunk(batch, count) {
		w.scratch = w.form.AddTo(w.content, records, w.scratch)
		w.keep(chunk[T]{records: records})
	}
}

func (w *Writer[T]) addPending() {
	if w.pending.count > 0 {
		frame := w.pending.take()
		_, _ = w.content.Write(frame)
		w.keep(chunk[T]{frame: frame})
	}
}

// Checksum identifies the records and their order. Nothing may be added after it.
func (w *Writer[T]) Checksum() uint64 {
	defer w.meter.Enter(w.meter.Enter(w.phase()))
	w.addPending()
	return w.content.Sum64()
}

func (w *Writer[T]) keep(c chunk[T]) {
	if w.file != nil {
		w.file.write(c.encoded(w.form, &w.scratch))
	} else if w.memory != nil {
		size, err := w.memory.add(c)
		w.check(err)
		w.reserve(size)
	}
}

// reserve takes more memory, or leaves memory altogether.
func (w *Writer[T]) reserve(size int64) {
	// A partition that can never fit isn't worth more evictions.
	if w.reserved+size > w.store.host.CacheMemory() || !w.store.reserve(w.meter, size, w.id.Dataset) {
		w.leaveMemory()
		return
	}
	w.reserved += size
}

func (w *Writer[T]) leaveMemory() {
	if w.policy.Disk {
		w.file = w.store.createFile(w.meter)
		if w.memory != nil {
			w.meter.Enter(meter.Spill) // The caller restores its own phase.
			w.memory.encode(w.file.write)
		}
	}
	w.freeMemory()
}

func (w *Writer[T]) freeMemory() {
	if w.memory != nil {
		w.memory.free()
		w.store.host.Cached.Add(-w.reserved)
		w.memory, w.reserved = nil, 0
	}
}

func (w *Writer[T]) check(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Commit makes the partition available, with a note for its readers, and says
// where it went and its size there.
func (w *Writer[T]) Commit(note any) (Place, int64, error) {
	defer w.meter.Enter(w.meter.Enter(w.phase()))
	w.addPending()
	e := &entry{Partition: w.id, policy: w.policy, note: note, place: DidNotFit}
	if w.memory != nil {
		w.check(w.memory.seal())
		e.place, e.size, e.memory = InMemory, w.reserved, &resident{w.memory, w.reserved, 1}
	} else if w.file != nil {
		w.check(w.file.close())
		e.place, e.size, e.file = OnDisk, w.file.size, w.file.name
	}
	if w.err != nil {
		return Unknown, 0, w.err
	}
	w.memory, w.file = nil, nil
	place, size := e.place, e.size
	w.store.add(w.attempt, e)
	return place, size, nil
}

// Abort frees what hasn't been committed.
func (w *Writer[T]) Abort() {
	w.freeMemory()
	w.file.remove()
	w.file = nil
}
