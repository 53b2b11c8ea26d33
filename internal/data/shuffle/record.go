package shuffle

import (
	"encoding/binary"
	"math/bits"
	"sync"
)

// maxRecord limits a key and its value together, as encoded.
const maxRecord = 1 << 30

// A record is an encoded key and value.
type record struct{ key, value []byte }

// A source yields records, each valid until the next is asked for. It returns
// nil at the end, and when its worker has failed.
type source interface{ next() *record }

func appendRecord(dst, key, value []byte) []byte {
	if len(key)|len(value) < 0x80 {
		dst = append(dst, byte(len(key)), byte(len(value)))
	} else {
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(len(key))), uint64(len(value)))
	}
	return append(append(dst, key...), value...)
}

// recordOverhead is the most that appendRecord adds to a key and a value.
const recordOverhead = 2 * binary.MaxVarintLen32

// cut reads the record at the front of src and returns its size, or 0 if there
// isn't a whole one.
func (r *record) cut(src []byte) int {
	var keySize, valueSize uint64
	at := 2
	if len(src) >= 2 && src[0]|src[1] < 0x80 {
		keySize, valueSize = uint64(src[0]), uint64(src[1])
	} else {
		var first, second int
		keySize, first = binary.Uvarint(src)
		if first <= 0 || keySize > maxRecord {
			return 0
		}
		valueSize, second = binary.Uvarint(src[first:])
		if second <= 0 || valueSize > maxRecord {
			return 0
		}
		at = first + second
	}
	middle := at + int(keySize)
	end := middle + int(valueSize)
	if end > len(src) {
		return 0
	}
	r.key, r.value = src[at:middle], src[middle:end]
	return end
}

// prefix returns a key's first eight bytes, padded with zeros. Keys whose
// prefixes differ are ordered as those are.
func prefix(key []byte) uint64 {
	if len(key) >= 8 {
		return binary.BigEndian.Uint64(key)
	}
	return bits.ReverseBytes64(shortWord(key))
}

// shortWord reads up to seven bytes as a little-endian number, with loads that
// overlap instead of a loop.
func shortWord(b []byte) uint64 {
	switch n := uint(len(b)); {
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<((n-4)*8&63)
	case n > 0:
		return uint64(b[0]) | uint64(b[n/2])<<(n/2*8&63) | uint64(b[n-1])<<((n-1)*8&63)
	}
	return 0
}

const (
	chunkBits = 18
	chunkSize = 1 << chunkBits
)

// chunks passes buffers from task to task, which saves clearing and faulting in
// new ones. The collector empties it when they aren't in use.
var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

func newChunk() []byte { return chunks.Get().(*[chunkSize]byte)[:0] }

func freeChunk(chunk []byte) {
	if cap(chunk) == chunkSize {
		chunks.Put((*[chunkSize]byte)(chunk[:chunkSize]))
	}
}
