package shuffle

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// A packedKey is a key of up to 15 bytes, with its length in the top byte. For a
// longer key, it is the key's hash, then longKey plus its index in table.long.
type packedKey struct{ low, high uint64 }

const (
	longKey    = 0xff << 56
	packedSize = 16
)

// keyBytes has, for each length, ones where a packedKey holds the key's bytes.
var keyBytes = func() (masks [packedSize]packedKey) {
	for n := range masks {
		masks[n] = packedKey{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// seeds keep an input from choosing keys that collide.
type seeds [2]uint64

func (s *seeds) hash(key packedKey) uint64 {
	high, low := bits.Mul64(key.low^s[0], min(key.high, longKey)^s[1])
	high, low = bits.Mul64(high^low, 0x9e3779b97f4a7c15)
	return high ^ low
}

// pack packs and hashes keys. A branch on a word's length can't be predicted, so
// it reads past a short key's end, where that is in the same page, and masks.
//
//go:nocheckptr
//go:norace
func (s *seeds) pack(keys []string, packed []packedKey, hashes []uint64) {
	const smallestPage = 4096
	packed, hashes = packed[:len(keys)], hashes[:len(keys)]
	for i, key := range keys {
		var p packedKey
		if start, n := unsafe.Pointer(unsafe.StringData(key)), uint(len(key)); n-1 < packedSize-1 && uintptr(start)%smallestPage <= smallestPage-packedSize {
			b, mask := (*[packedSize]byte)(start), &keyBytes[n%packedSize]
			p = packedKey{binary.LittleEndian.Uint64(b[:8]) & mask.low, binary.LittleEndian.Uint64(b[8:])&mask.high | uint64(n)<<56}
		} else {
			p = s.packCarefully(key)
		}
		packed[i], hashes[i] = p, s.hash(p)
	}
}

func (s *seeds) packCarefully(key string) packedKey {
	if len(key) >= packedSize {
		return packedKey{xxh3.HashStringSeed(key, s[0]), longKey}
	}
	var b [packedSize]byte
	b[packedSize-1] = byte(copy(b[:], key))
	return packedKey{binary.LittleEndian.Uint64(b[:8]), binary.LittleEndian.Uint64(b[8:])}
}
