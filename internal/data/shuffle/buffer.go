package shuffle

import "encoding/binary"

// maxBuffer keeps every place within 32 bits, even if chunks are half empty.
const maxBuffer = 1 << 30

// A buffer holds encoded records in the order of adding, each after its partition.
type buffer struct {
	chunks [][]byte
	counts []int // records by partition
	size   int64 // of the records, and of the refs that sorting them takes

	spare []ref // room to sort in
}

// A ref stands for a buffered record while it is sorted.
type ref struct {
	prefix uint64 // of what is left of its key, past the bytes known to be equal
	left   uint32 // how much that is, up to beyondPrefix
	place  uint32 // its chunk, and its offset there
}

const refSize = 16

func (b *buffer) add(partition int, key, value []byte) {
	need := binary.MaxVarintLen32 + recordOverhead + len(key) + len(value)
	last := len(b.chunks) - 1
	if last < 0 || need > cap(b.chunks[last])-len(b.chunks[last]) {
		if last >= 0 {
			b.size += int64(cap(b.chunks[last]) - len(b.chunks[last]))
		}
		last++
		if need > chunkSize {
			b.chunks = append(b.chunks, make([]byte, 0, need))
		} else {
			b.chunks = append(b.chunks, newChunk())
		}
	}
	chunk := appendRecord(binary.AppendUvarint(b.chunks[last], uint64(partition)), key, value)
	b.size += int64(len(chunk)-len(b.chunks[last])) + 2*refSize
	b.chunks[last] = chunk
	b.counts[partition]++
}

// from returns a record's chunk, from the record on.
func (b *buffer) from(place uint32) []byte { return b.chunks[place>>chunkBits][place&(chunkSize-1):] }

// arrange returns the records' refs by partition, each in the order of adding.
func (b *buffer) arrange() [][]ref {
	count := 0
	for _, n := range b.counts {
		count += n
	}
	partitions, free := make([][]ref, len(b.counts)), make([]ref, count)
	for p, n := range b.counts {
		partitions[p], free = free[:0:n], free[n:]
	}
	var r record
	for i, chunk := range b.chunks {
		for at := 0; at < len(chunk); {
			p, size := binary.Uvarint(chunk[at:])
			place := uint32(i<<chunkBits | (at + size))
			at += size + r.cut(chunk[at+size:])
			partitions[p] = append(partitions[p], newRef(r.key, place))
		}
	}
	return partitions
}

// release empties the buffer, which may be filled again.
func (b *buffer) release() {
	for _, chunk := range b.chunks {
		freeChunk(chunk)
	}
	clear(b.counts)
	*b = buffer{counts: b.counts}
}

// A buffered is a source of the records that refs stand for.
type buffered struct {
	buffer  *buffer
	refs    []ref
	warm    int  // how many of them have been brought into the processor's cache
	touched byte // keeps the compiler from dropping the loads that do so
	record  record
}

func (s *buffered) next() *record {
	if len(s.refs) == 0 {
		return nil
	}
	if s.warm == 0 {
		// Sorted records lie all over the buffer. Touching several in a tight loop
		// has their cache misses overlap.
		s.warm = min(len(s.refs), 32)
		for _, r := range s.refs[:s.warm] {
			data := s.buffer.from(r.place)
			s.touched += data[0] + data[min(64, len(data)-1)]
		}
	}
	s.record.cut(s.buffer.from(s.refs[0].place))
	s.refs, s.warm = s.refs[1:], s.warm-1
	return &s.record
}
