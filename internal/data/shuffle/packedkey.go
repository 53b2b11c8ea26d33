package shuffle

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// A packedKey holds a key of up to 15 bytes: three words of four bytes, the last three
// bytes, and the length. In a shorter key these pieces overlap. For a longer key it is
// the key's hash, then longKey plus the key's index in table.long.
type packedKey struct{ low, high uint64 }

const (
	longKey    = 0xff << 56
	packedSize = 16
)

// A packing says where the pieces of a key of some length start. Looking that up is
// quicker than a branch on a word's length, which the processor can't predict.
type packing struct {
	secondWord, thirdWord uint8
	thirdLast, secondLast uint8
	noWords               uint8 // This is 1 for a key of under four bytes, whose words are zero.
	_                     [3]uint8
}

var packings = func() (list [packedSize]packing) {
	for n := range list {
		lastWord := uint8(max(n-4, 0))
		list[n] = packing{secondWord: min(4, lastWord), thirdWord: min(8, lastWord), thirdLast: uint8(max(n-3, 0)), secondLast: uint8(max(n-2, 0))}
		if n < 4 {
			list[n].noWords = 1
		}
	}
	return list
}()

// seeds keep an input from choosing keys that collide.
type seeds [2]uint64

func (s *seeds) hash(key packedKey) uint64 {
	high, low := bits.Mul64(key.low^s[0], min(key.high, longKey)^s[1])
	high, low = bits.Mul64(high^low, 0x9e3779b97f4a7c15)
	return high ^ low
}

// pack packs and hashes keys. Every load lies within its key.
func (s *seeds) pack(keys []string, packed []packedKey, hashes []uint64) {
	packed, hashes = packed[:len(keys)], hashes[:len(keys)]
	var zeros uint32
	sources := [2]unsafe.Pointer{1: unsafe.Pointer(&zeros)}
	for i, key := range keys {
		var p packedKey
		if n := uint(len(key)); n-1 < packedSize-1 {
			start, at := unsafe.Pointer(unsafe.StringData(key)), &packings[n%packedSize]
			sources[0] = start
			words := sources[at.noWords&1]
			p.low = wordAt(words, 0) | wordAt(words, at.secondWord)<<32
			p.high = wordAt(words, at.thirdWord) | byteAt(start, at.thirdLast)<<32 | byteAt(start, at.secondLast)<<40 | byteAt(start, uint8(n-1))<<48 | uint64(n)<<56
		} else if n > 0 {
			p = packedKey{xxh3.HashStringSeed(key, s[0]), longKey}
		}
		packed[i], hashes[i] = p, s.hash(p)
	}
}

func wordAt(p unsafe.Pointer, offset uint8) uint64 {
	return uint64(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(p, offset))[:]))
}

func byteAt(p unsafe.Pointer, offset uint8) uint64 { return uint64(*(*byte)(unsafe.Add(p, offset))) }

// unpack returns a key that isn't long, which it writes in room.
func (p packedKey) unpack(room *[packedSize]byte) []byte {
	n := p.high >> 56
	at := &packings[n]
	binary.LittleEndian.PutUint32(room[:], uint32(p.low))
	binary.LittleEndian.PutUint32(room[at.secondWord:], uint32(p.low>>32))
	binary.LittleEndian.PutUint32(room[at.thirdWord:], uint32(p.high))
	room[at.thirdLast], room[at.secondLast], room[max(n, 1)-1] = byte(p.high>>32), byte(p.high>>40), byte(p.high>>48)
	return room[:n]
}
