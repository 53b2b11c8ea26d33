// Package spill keeps batches in an attempt's scratch files, for operators that were refused memory.
package spill

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
)

// A File is batches in the order of adding. It has no buffer, so add well-filled ones.
type File struct {
	t    *task.Context
	file *os.File // nil until the first batch
	size int64
	rows int64
}

// Each batch follows its length and its checksum.
const headerSize = 16

// New returns an empty file. Close it when it has been read.
func New(t *task.Context) *File { return &File{t: t} }

// Rows returns how many rows have been added.
func (f *File) Rows() int64 { return f.rows }

// Add writes the rows of a batch that count.
func (f *File) Add(b columns.Batch) error {
	if b.Count() == 0 {
		return nil
	}
	m := f.t.Meter
	defer m.Enter(m.Enter(meter.Spill))
	if err := cmp.Or(context.Cause(f.t), f.create()); err != nil {
		return err
	}
	frame := columns.AppendBatch(make([]byte, headerSize, headerSize+b.PlainSize()+64*int64(len(b.Columns))), b)
	binary.LittleEndian.PutUint64(frame, uint64(len(frame)-headerSize))
	binary.LittleEndian.PutUint64(frame[8:], xxh3.Hash(frame[headerSize:]))
	n, err := m.Writer(f.file, meter.Spill, meter.LocalBytesWritten).Write(frame)
	f.size, f.rows = f.size+int64(n), f.rows+int64(b.Count())
	return err
}

// Keep adds a batch that isn't empty, and returns a function that reads that one back.
func (f *File) Keep(b columns.Batch) (read func() (columns.Batch, error), err error) {
	offset := f.size
	return func() (columns.Batch, error) { return (&Reader{from: f, offset: offset}).Next() }, f.Add(b)
}

func (f *File) create() error {
	if f.file != nil {
		return nil
	}
	dir, err := f.t.Scratch()
	if err == nil {
		f.file, err = os.CreateTemp(dir, "spill-")
	}
	return err
}

// Batches is a columns.Stream of what has been added. It may be read again, and by several readers.
func (f *File) Batches(yield func(columns.Batch) error) error {
	for r := f.Reader(); ; {
		b, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = yield(b)
		}
		if err != nil {
			return err
		}
	}
}

// A Reader gives a file's batches one at a time.
type Reader struct {
	from   *File
	offset int64
	buffer []byte
}

// Reader returns a reader at the first batch.
func (f *File) Reader() *Reader { return &Reader{from: f} }

// Next returns the next batch, or io.EOF.
func (r *Reader) Next() (columns.Batch, error) {
	f := r.from
	if r.offset == f.size {
		return columns.Batch{}, io.EOF
	}
	defer f.t.Meter.Enter(f.t.Meter.Enter(meter.Read))
	f.t.Meter.Tick()
	if err := cmp.Or(context.Cause(f.t), r.read(headerSize)); err != nil {
		return columns.Batch{}, err
	}
	length, checksum := binary.LittleEndian.Uint64(r.buffer), binary.LittleEndian.Uint64(r.buffer[8:])
	if err := r.read(min(length, uint64(f.size-r.offset))); err != nil {
		return columns.Batch{}, err
	}
	if xxh3.Hash(r.buffer) != checksum {
		return columns.Batch{}, fmt.Errorf("the spill file %s fails its checksum", f.file.Name())
	}
	f.t.Meter.Enter(meter.Parse)
	return columns.DecodeBatch(r.buffer)
}

func (r *Reader) read(size uint64) error {
	r.buffer = slices.Grow(r.buffer[:0], int(size))[:size]
	n, err := r.from.file.ReadAt(r.buffer, r.offset)
	r.offset += int64(n)
	r.from.t.Meter.Add(meter.LocalBytesRead, int64(n))
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("the spill file %s is cut short", r.from.file.Name())
	}
	return err
}

// Close removes the file. It may be repeated.
func (f *File) Close() {
	if f.file != nil {
		_, _ = f.file.Close(), os.Remove(f.file.Name()) // The attempt's whole folder is removed at its end.
	}
	*f = File{t: f.t}
}
