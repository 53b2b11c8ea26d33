package parquetfile

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/parquet-go/bitpack"

	"example.com/tandem/internal/data/columns"
)

var errShortPage = errors.New("a page holds fewer values than it claims")

// A runDecoder reads the hybrid of run-length encoding and bit packing, which holds levels,
// indexes into a dictionary, and booleans. It expands only as many values as are asked for.
type runDecoder struct {
	data  []byte
	width int // of a value, in bits

	repeats int // of value, that are left in the current run
	value   int32
	groups  int      // of eight packed values, that are left at the start of data
	spare   []int32  // the rest of a group that was only partly asked for
	group   [8]int32 // holds spare
}

// read fills values, and returns the greatest of them.
func (d *runDecoder) read(values []int32) (greatest uint32, err error) {
	for len(values) > 0 && err == nil {
		n := 0
		switch {
		case d.repeats > 0:
			n = min(d.repeats, len(values))
			fill(values[:n], d.value)
			values, d.repeats, greatest = values[n:], d.repeats-n, max(greatest, uint32(d.value))
			continue
		case len(d.spare) > 0:
			n = copy(values, d.spare)
			d.spare = d.spare[n:]
		case d.groups > 0 && len(values) >= 8:
			n = 8 * min(d.groups, len(values)/8)
			d.unpack(values[:n])
		case d.groups > 0:
			d.spare = d.group[:]
			d.unpack(d.spare)
		default:
			err = d.nextRun()
		}
		values, greatest = values[n:], max(greatest, greatestOf(columns.Cast[uint32](values[:n])))
	}
	return greatest, err
}

// greatestOf keeps four maximums, so that no comparison waits for the one before it.
func greatestOf(values []uint32) uint32 {
	var a, b, c, d uint32
	for ; len(values) >= 4; values = values[4:] {
		a, b, c, d = max(a, values[0]), max(b, values[1]), max(c, values[2]), max(d, values[3])
	}
	for _, value := range values {
		a = max(a, value)
	}
	return max(a, b, c, d)
}

// skipRepeats passes over n values if they all lie in one run of value, as a column's
// definition levels do when it has no nulls.
func (d *runDecoder) skipRepeats(n int, value int32) bool {
	if d.repeats == 0 && d.groups == 0 && len(d.spare) == 0 && d.nextRun() != nil {
		return false // Reading meets the same error.
	}
	if d.repeats < n || d.value != value {
		return false
	}
	d.repeats -= n
	return true
}

func (d *runDecoder) nextRun() error {
	header, n := binary.Uvarint(d.data)
	if n <= 0 {
		return errShortPage
	}
	data, count, valueSize := d.data[n:], int(header>>1), (d.width+7)/8
	switch packed := header&1 != 0; {
	case packed && d.width > 0:
		d.groups = min(count, (len(data)+d.width-1)/d.width) // Some writers don't pad the last group.
	case packed:
		d.value, d.repeats = 0, 8*min(count, 1<<32)
	case len(data) < valueSize:
		return errShortPage
	default:
		var value [4]byte
		copy(value[:], data[:valueSize])
		d.value, d.repeats, data = int32(binary.LittleEndian.Uint32(value[:])), count, data[valueSize:]
	}
	d.data = data
	return nil
}

func (d *runDecoder) unpack(values []int32) {
	d.data, d.groups = unpackBits(values, d.data, d.width), d.groups-len(values)/8
}

// unpackBits fills values from the start of data, and returns the rest of that. Bits past its end are zero.
func unpackBits[T int32 | int64](values []T, data []byte, width int) []byte {
	size, padded := (len(values)*width+7)/8, data
	if len(data) < size+bitpack.PaddingInt64 { // The library reads a little too far.
		padded = slices.Concat(data, make([]byte, size+bitpack.PaddingInt64-len(data)))
	}
	if width == 0 {
		clear(values)
	} else {
		bitpack.Unpack(values, padded, uint(width))
	}
	return data[min(size, len(data)):]
}

func fill[T any](values []T, value T) {
	for i := range values {
		values[i] = value
	}
}
