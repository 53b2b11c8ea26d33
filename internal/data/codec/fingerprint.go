package codec

import (
	"encoding/binary"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Fingerprint hashes all that the batch holds, to show whether it has changed.
// It may panic with an Error.
func (c *Codec[T]) Fingerprint(batch []T) uint64 {
	var f fingerprint
	f.each(c.root, unsafe.Pointer(unsafe.SliceData(batch)), len(batch), 0)
	f.flush()
	return f.sum
}

// AddTo hashes a batch's values into h, alike however values are divided into batches.
// It returns scratch, grown if need be. It may panic with an Error.
func (c *Codec[T]) AddTo(h *xxh3.Hasher, batch []T, scratch []byte) []byte {
	first := unsafe.Pointer(unsafe.SliceData(batch))
	if c.root.kind == flat {
		_, _ = h.Write(view(first, len(batch)*c.root.size))
		return scratch
	}
	scratch = c.root.appendEach(scratch[:0], first, len(batch), 0)
	_, _ = h.Write(scratch)
	return scratch
}

// A fingerprint hashes long runs of numbers where they lie, and the rest as it is encoded.
type fingerprint struct {
	sum     uint64
	pending []byte
}

const fingerprintRun = 2 << 10

func (f *fingerprint) flush() { f.sum, f.pending = xxh3.HashSeed(f.pending, f.sum), f.pending[:0] }

func (f *fingerprint) each(n *node, p unsafe.Pointer, count, depth int) {
	switch {
	case n.kind == slice && n.elem.kind == flat:
		f.rows(unsafe.Slice((*sliceHeader)(p), count), n.elem.size)
	case n.kind != flat:
		for i := range count {
			if f.value(n, unsafe.Add(p, i*n.size), depth); len(f.pending) >= fingerprintRun {
				f.flush()
			}
		}
	default:
		f.run(view(p, count*n.size))
	}
}

func (f *fingerprint) run(numbers []byte) {
	if len(numbers) < fingerprintRun {
		f.pending = append(f.pending, numbers...)
		return
	}
	f.flush()
	f.sum = xxh3.HashSeed(numbers, f.sum)
}

// rows is each for the rows of a numeric table, of which a round may check millions.
func (f *fingerprint) rows(rows []sliceHeader, cellSize int) {
	const odd = 0x9e3779b97f4a7c15 // multiplying by it loses nothing, and makes the order count
	var sum uint64
	for _, row := range rows {
		sum = sum*odd + xxh3.Hash(view(row.data, row.len*cellSize))
	}
	f.pending = binary.LittleEndian.AppendUint64(f.pending, sum)
}

func (f *fingerprint) value(n *node, p unsafe.Pointer, depth int) {
	switch {
	case n.kind == structure:
		for i := range n.steps {
			f.value(n.steps[i].node, unsafe.Add(p, n.steps[i].offset), depth)
		}
	case n.kind == slice && *(*unsafe.Pointer)(p) != nil:
		count := (*sliceHeader)(p).len
		f.pending = binary.AppendUvarint(f.pending, uint64(count)+1)
		f.each(n.elem, *(*unsafe.Pointer)(p), count, n.descend(depth))
	default:
		f.pending = n.append(f.pending, p, depth)
	}
}
