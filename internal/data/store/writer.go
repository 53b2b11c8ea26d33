package store

import (
	"bytes"
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// A Writer stores a copy of a partition as its records go by. It takes memory a
// frame at a time, and when there is no more it moves to disk or gives up, so a
// partition of any size stays within the budget.
type Writer[T any] struct {
	attempt context.Context
	store   *Store
	meter   *meter.Meter
	codec   *codec.Codec[T]
	id      wire.Partition
	policy  Policy

	// With neither memory nor file, the writer has given up.
	memory   form
	reserved int64
	file     *fileWriter

	content *xxh3.Hasher // of all the records, even if they aren't kept
	pending framer
	frame   []byte
	err     error
}

// Create begins a partition. End it with Commit or Abort.
func Create[T any](t *task.Context, c *codec.Codec[T], id wire.Partition, policy Policy) *Writer[T] {
	w := &Writer[T]{attempt: t, content: xxh3.New(), store: Of(t.Host), meter: t.Meter, codec: c, id: id, policy: policy}
	switch {
	case !policy.Memory:
		w.leaveMemory()
	case policy.Encoded:
		w.memory = new(frames)
	case c.PointerFree():
		w.memory = &pages[T]{codec: c, offHeap: t.Host.OffHeap}
	default:
		w.memory = &objects[T]{codec: c}
	}
	return w
}

// Keeping reports whether the partition may still be kept.
func (w *Writer[T]) Keeping() bool { return w.memory != nil || w.file != nil }

// Add copies a batch. Errors wait for Commit.
func (w *Writer[T]) Add(batch []T) {
	defer w.meter.Enter(w.meter.Enter(meter.Spill))
	if w.codec.PointerFree() {
		for piece := range slices.Chunk(batch, perFrame[T]()) {
			w.addFlat(piece)
		}
		return
	}
	// Going through the encoding cuts every tie to the caller's buffers.
	for i := range batch {
		if add(&w.pending, w.codec, &batch[i]) {
			w.addPending()
		}
	}
}

func (w *Writer[T]) addPending() {
	if w.pending.count > 0 {
		frame := w.pending.take()
		_, _ = w.content.Write(frame)
		w.addFrame(frame)
	}
}

// Checksum identifies the records and their order. Nothing may be added after it.
func (w *Writer[T]) Checksum() uint64 {
	defer w.meter.Enter(w.meter.Enter(meter.Spill))
	w.addPending()
	return w.content.Sum64()
}

func (w *Writer[T]) addFlat(piece []T) {
	w.frame = w.codec.AddTo(w.content, piece, w.frame)
	if p, ok := w.memory.(*pages[T]); ok && w.reserve(int64(len(piece)*sizeOf[T]())) {
		w.check(p.append(piece))
	} else if w.Keeping() {
		w.frame = w.codec.AppendBatch(w.frame[:0], piece)
		w.addFrame(w.frame)
	}
}

func (w *Writer[T]) addFrame(frame []byte) {
	switch memory := w.memory.(type) {
	case *frames:
		if kept := bytes.Clone(frame); w.reserve(int64(cap(kept))) {
			*memory = append(*memory, kept)
		}
	case *objects[T]:
		batch, err := w.codec.DecodeBatch(frame, nil)
		w.check(err)
		if w.reserve(w.codec.Size(batch) + int64((cap(batch)-len(batch))*sizeOf[T]())) {
			memory.append(batch)
		}
	}
	if w.file != nil {
		w.file.write(frame)
	}
}

// reserve takes more memory, or leaves memory altogether.
func (w *Writer[T]) reserve(size int64) bool {
	// A partition that can never fit isn't worth more evictions.
	if w.reserved+size > w.store.host.CacheMemory() || !w.store.reserve(w.meter, size, w.id.Dataset) {
		w.leaveMemory()
		return false
	}
	w.reserved += size
	return true
}

func (w *Writer[T]) leaveMemory() {
	if w.policy.Disk {
		w.file = w.store.createFile(w.meter)
		if w.memory != nil {
			w.memory.encode(w.file.write)
		}
	}
	w.freeMemory()
}

func (w *Writer[T]) freeMemory() {
	if w.memory != nil {
		w.memory.free()
		w.store.giveBack(w.reserved)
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
	defer w.meter.Enter(w.meter.Enter(meter.Spill))
	w.addPending()
	if p, ok := w.memory.(*pages[T]); ok && w.reserve(p.size()-w.reserved) {
		w.check(p.seal())
	}
	e := &entry{Partition: w.id, policy: w.policy, note: note, place: DidNotFit}
	if w.memory != nil {
		e.place, e.size, e.memory = InMemory, w.reserved, &holding{w.memory, w.reserved, 1}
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
