package store

import (
	"bytes"
	"slices"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/codec"
)

// frameSize is about how many bytes are encoded, reserved or read at a time.
const frameSize = 64 << 10

// A chunk is some of a partition's records, either as they are or encoded as a frame.
// Both slices are reused.
type chunk[T any] struct {
	records []T
	frame   []byte
}

// encoded returns the chunk as a frame, which it may make in *scratch.
func (c chunk[T]) encoded(form Form[T], scratch *[]byte) []byte {
	if c.records == nil {
		return c.frame
	}
	*scratch = form.AppendBatch((*scratch)[:0], c.records)
	return *scratch
}

// A container holds a partition in memory.
type container[T any] interface {
	// add keeps a chunk, and returns how much more memory the container now takes.
	add(c chunk[T]) (int64, error)
	// seal ends the adding.
	seal() error
	// read passes on the records while yield returns true.
	read(m *meter.Meter, yield func([]T) bool) error
	anyContainer
}

// anyContainer is what the store needs of a container, whatever its type of record.
type anyContainer interface {
	// encode passes on the records as frames, in a reused buffer.
	encode(write func(frame []byte))
	// intact reports whether the records are still as they were stored.
	intact() bool
	free()
}

// objects holds records on the heap.
type objects[T any] struct {
	form    Form[T]
	batches [][]T

	// fingerprint is set if a reader could change a record, through a slice, map or pointer.
	fingerprint  func([]T) uint64
	fingerprints []uint64
}

func (o *objects[T]) add(c chunk[T]) (size int64, err error) {
	batch := slices.Clone(c.records)
	if batch == nil {
		batch, err = o.form.DecodeBatch(c.frame, nil)
	}
	o.batches = append(o.batches, batch)
	if o.fingerprint != nil {
		o.fingerprints = append(o.fingerprints, o.fingerprint(batch))
	}
	return o.form.Size(batch) + int64((cap(batch)-len(batch))*sizeOf[T]()), err
}

func (o *objects[T]) read(_ *meter.Meter, yield func([]T) bool) error {
	var batch []T
	for _, resident := range o.batches {
		batch = append(batch[:0], resident...)
		if !yield(batch) {
			break
		}
	}
	return nil
}

func (o *objects[T]) encode(write func([]byte)) {
	var frame []byte
	for _, batch := range o.batches {
		frame = o.form.AppendBatch(frame[:0], batch)
		write(frame)
	}
}

func (o *objects[T]) intact() bool {
	var err error
	defer codec.Recover(&err) // a change may have left a value with no encoding
	for i, fingerprint := range o.fingerprints {
		if o.fingerprint(o.batches[i]) != fingerprint {
			return false
		}
	}
	return true
}

func (o *objects[T]) seal() error { return nil }
func (o *objects[T]) free()       {}

// frames holds records encoded.
type frames[T any] struct {
	form    Form[T]
	list    [][]byte
	scratch []byte
}

func (f *frames[T]) add(c chunk[T]) (int64, error) {
	frame := bytes.Clone(c.encoded(f.form, &f.scratch))
	f.list = append(f.list, frame)
	return int64(cap(frame)), nil
}

func (f *frames[T]) seal() error {
	f.scratch = nil
	return nil
}

func (f *frames[T]) read(m *meter.Meter, yield func([]T) bool) error {
	return decodeAll(m, f.form, func(decode func([]byte) bool) error {
		slices.Values(f.list)(decode)
		return nil
	}, yield)
}

func (f *frames[T]) encode(write func([]byte)) {
	for _, frame := range f.list {
		write(frame)
	}
}

func (f *frames[T]) intact() bool { return true }
func (f *frames[T]) free()        {}
