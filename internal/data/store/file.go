package store

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/codec"
)

// A partition's file is frames, each after its length and its hash. It goes with
// the executor that wrote it, so it needs no version.
const headerSize = 16

// A fileWriter keeps its first error for close.
type fileWriter struct {
	name   string
	size   int64
	file   *os.File
	buffer *bufio.Writer
	err    error
}

func (s *Store) createFile(m *meter.Meter) *fileWriter {
	file, err := os.CreateTemp(s.host.Dir, "partition-")
	if err != nil {
		return &fileWriter{err: err}
	}
	buffer := bufio.NewWriterSize(m.Writer(file, meter.Spill, meter.LocalBytesWritten), 4*frameSize)
	return &fileWriter{name: file.Name(), file: file, buffer: buffer}
}

func (w *fileWriter) write(frame []byte) {
	if w.err != nil {
		return
	}
	var header [headerSize]byte
	binary.LittleEndian.PutUint64(header[:], uint64(len(frame)))
	binary.LittleEndian.PutUint64(header[8:], codec.Hash(frame))
	_, _ = w.buffer.Write(header[:]) // a bufio.Writer repeats its error
	_, w.err = w.buffer.Write(frame)
	w.size += headerSize + int64(len(frame))
}

func (w *fileWriter) close() error {
	if w.file != nil {
		w.err = errors.Join(w.buffer.Flush(), w.file.Close())
		w.file = nil
	}
	return w.err
}

func (w *fileWriter) remove() {
	if w != nil && w.name != "" {
		_ = w.close()
		_ = os.Remove(w.name) // what stays goes with the executor's folder
	}
}

var errDamaged = errors.New("its file is damaged")

// readFrames passes on the frames of a file of the given size, in a reused buffer,
// while yield returns true.
func readFrames(m *meter.Meter, file io.ReaderAt, size int64, yield func(frame []byte) bool) error {
	r := bufio.NewReaderSize(m.Reader(io.NewSectionReader(file, 0, size), meter.Read, meter.LocalBytesRead), 4*frameSize)
	var header [headerSize]byte
	var frame []byte
	for left := uint64(size); left > 0; {
		if _, err := io.ReadFull(r, header[:]); err != nil {
			return errors.Join(errDamaged, err)
		}
		length := binary.LittleEndian.Uint64(header[:])
		if length > left-headerSize {
			return errDamaged
		}
		frame = slices.Grow(frame[:0], int(length))[:length]
		if _, err := io.ReadFull(r, frame); err != nil {
			return errors.Join(errDamaged, err)
		}
		if codec.Hash(frame) != binary.LittleEndian.Uint64(header[8:]) {
			return errDamaged
		}
		if !yield(frame) {
			return nil
		}
		left -= headerSize + length
	}
	return nil
}

// A framer gathers records, one at a time, into what codec.AppendBatch would make of them.
type framer struct {
	buffer []byte // room for the count, then the records
	count  int
}

func addToFrame[T any](f *framer, c *codec.Codec[T], record *T) (full bool) {
	if f.count == 0 {
		f.buffer = append(f.buffer[:0], make([]byte, binary.MaxVarintLen64)...)
	}
	f.buffer = c.Append(f.buffer, record)
	f.count++
	// Records may be far larger in memory than encoded.
	return len(f.buffer) >= frameSize || f.count*sizeOf[T]() >= frameSize
}

// take returns the frame, which is good until the next record is added.
func (f *framer) take() []byte {
	var count [binary.MaxVarintLen64]byte
	n := binary.PutUvarint(count[:], uint64(f.count))
	frame := f.buffer[len(count)-n:]
	copy(frame, count[:n])
	f.count = 0
	return frame
}
