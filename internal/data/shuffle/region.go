package shuffle

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"github.com/klauspost/compress/s2"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

// A region is one partition of a map's output or of a spill, in a file or in memory.
type region struct {
	extent
	partition int
	path      string
	data      []byte       // if there is no path
	from      *wire.Output // the map to run again if it is unreadable; nil for a spill
	wholeFile bool         // nothing else is in its file
}

// locate finds a region in a file.
func (w *worker) locate(path string, partition int, from *wire.Output) region {
	r := region{partition: partition, path: path, from: from}
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		r.extent, err = readExtent(file, partition)
	}
	if err != nil {
		w.fail(r.unreadable(err))
	}
	return r
}

func (r *region) unreadable(err error) error {
	if errors.Is(err, io.EOF) {
		err = errors.New("it ends early")
	}
	if r.from == nil {
		return fmt.Errorf("read the spill %s: %w", r.path, err)
	}
	err = fmt.Errorf("read the output of %v from task tracker %s: %w", r.from.Attempt, r.from.Tracker, err)
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		return err // no fault of the map's
	}
	return task.Lost(*r.from, err)
}

// A cursor is a source of the records of regions, one region after another.
//
// It opens a file for each block and closes it again. That costs little beside
// the reading, and lets a merge of any width work with one open file.
type cursor struct {
	*worker
	regions  []region
	position int64            // of the next block, in regions[0]
	header   [headerSize]byte // that block's, read with the one before

	stored, unpacked []byte // buffers
	rest             []byte // of the current block
	record           record
}

func (c *cursor) next() *record {
	if len(c.rest) == 0 && !c.nextBlock() {
		return nil
	}
	size := c.record.cut(c.rest)
	if size == 0 {
		c.fail(c.regions[0].unreadable(errors.New("a record is malformed")))
		return nil
	}
	c.rest = c.rest[size:]
	return &c.record
}

func (c *cursor) nextBlock() bool {
	for len(c.regions) > 0 && c.position == c.regions[0].length {
		c.regions, c.position = c.regions[1:], 0
	}
	if len(c.regions) == 0 || !c.alive() {
		return false
	}
	r := &c.regions[0]
	block, err := c.readBlock(r)
	if err == nil {
		c.rest, err = c.unpack(r, block)
	}
	if err != nil {
		c.fail(r.unreadable(err))
		return false
	}
	c.position += int64(len(block))
	return true
}

// readBlock returns the next block, header and all, unverified.
func (c *cursor) readBlock(r *region) ([]byte, error) {
	left := r.length - c.position
	if left < headerSize {
		return nil, errCorrupt
	}
	if r.path == "" {
		size, err := r.blockSize(r.data[c.position:], left)
		return r.data[c.position:][:size], err
	}
	file, err := os.Open(r.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if c.position == 0 {
		if _, err := file.ReadAt(c.header[:], r.offset); err != nil {
			return nil, err
		}
	}
	size, err := r.blockSize(c.header[:], left)
	if err != nil {
		return nil, err
	}
	withNext := int(min(size+headerSize, left))
	c.stored = slices.Grow(c.stored[:0], withNext)[:withNext]
	if _, err := file.ReadAt(c.stored, r.offset+c.position); err != nil {
		return nil, err
	}
	copy(c.header[:], c.stored[size:])
	if r.from == nil {
		c.t.Meter.Add(meter.LocalBytesRead, size)
	}
	return c.stored[:size], nil
}

// blockSize checks a header against the index, before its sizes are relied on.
func (r *region) blockSize(header []byte, left int64) (int64, error) {
	size := headerSize + int64(binary.LittleEndian.Uint32(header[8:]))
	if size > left || size+int64(binary.LittleEndian.Uint32(header[12:])) > r.widest {
		return 0, errCorrupt
	}
	return size, nil
}

// unpack verifies a block and returns its records.
func (c *cursor) unpack(r *region, block []byte) ([]byte, error) {
	if binary.LittleEndian.Uint64(block) != checksum(block[8:], r.partition, c.position) {
		return nil, errCorrupt
	}
	stored, unpacked := block[headerSize:], int(binary.LittleEndian.Uint32(block[12:]))
	if unpacked == 0 {
		return stored, nil
	}
	if size, err := s2.DecodedLen(stored); err != nil || size != unpacked {
		return nil, s2.ErrCorrupt
	}
	c.unpacked = slices.Grow(c.unpacked[:0], unpacked)
	return s2.Decode(c.unpacked[:unpacked], stored)
}
