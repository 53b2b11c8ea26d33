package shuffle

import (
	"iter"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"example.com/tandem/internal/data/codec"
)

// A table maps encoded keys to values, by open addressing. Its entries are kept
// in the order of adding, so its random seeds show in no result.
type table[V any] struct {
	// A slot is 0, or an entry's index plus one in the bits that index slots, and
	// part of its hash in the others. At most half of them are in use.
	slots   []uint32
	entries []entry[V]
	seeds   seeds

	long      []string // the keys that don't fit in an entry
	longBytes int64
	arena     codec.Arena

	hashes []uint64 // of the batch
	packed []packedKey
}

type entry[V any] struct {
	value V // first, because Go pads a last field of no size
	packedKey
}

func newTable[V any]() *table[V] { return &table[V]{seeds: seeds{rand.Uint64(), rand.Uint64()}} }

// size returns the table's memory, without what its values refer to.
func (t *table[V]) size() int64 { return t.sizeWith(len(t.slots)) }

func (t *table[V]) sizeWith(slots int) int64 {
	return int64(slots)*(4+int64(unsafe.Sizeof(entry[V]{}))/2) + t.longBytes
}

// reserve makes room for more keys. It reports false, and does nothing, if there
// are entries and growing would take more than memory.
func (t *table[V]) reserve(more int, memory int64) bool {
	need := len(t.entries) + more
	if need <= cap(t.entries) {
		return true
	}
	slots := 2 << bits.Len(uint(need-1))
	if len(t.entries) > 0 && (t.sizeWith(slots+len(t.slots)) > memory || slots > 1<<30) {
		return false
	}
	t.slots, t.entries = make([]uint32, slots), append(make([]entry[V], 0, slots/2), t.entries...)
	mask := uint32(slots - 1)
	for i := range t.entries {
		hash := t.seeds.hash(t.entries[i].packedKey)
		at := uint32(hash) & mask
		for t.slots[at] != 0 {
			at = (at + 1) & mask
		}
		t.slots[at] = uint32(hash>>32)&^mask | uint32(i+1)
	}
	return true
}

// find sets found[i] to the index of the entry of keys[i], appending those that
// are new. Room must have been reserved. It makes several short passes, because
// cache misses overlap in a loop that doesn't branch on what it loads.
func (t *table[V]) find(keys []string, found []uint32) {
	if len(keys) > len(t.hashes) {
		t.hashes, t.packed = make([]uint64, len(keys)), make([]packedKey, len(keys))
	}
	hashes, packed := t.hashes[:len(keys)], t.packed[:len(keys)]
	t.seeds.pack(keys, packed, hashes)
	t.findPacked(keys, packed, hashes, found[:len(keys)])
}

func (t *table[V]) findPacked(keys []string, packed []packedKey, hashes []uint64, found []uint32) {
	guess(t.slots, hashes, found)
	entries := t.entries[:cap(t.entries)]
	warm(entries, found)
	for i := 0; ; i++ {
		i += countHits(t.entries, packed[i:], found[i:])
		if i == len(found) {
			return
		}
		found[i] = t.probe(keys[i], packed[i], hashes[i])
	}
}

// These loops have functions of their own to keep their variables in registers:
// the shorter a loop, the more of its loads are under way at once.

// guess takes a key's own slot if the tag there matches, and otherwise the next.
//
//go:noinline
func guess(slots []uint32, hashes []uint64, found []uint32) {
	mask, found := uint32(len(slots)-1), found[:len(hashes)]
	for i, hash := range hashes {
		found[i] = slots[uint32(hash)&mask]
	}
	for i, hash := range hashes {
		slot, next := found[i], slots[uint32(hash+1)&mask]
		other := uint32(-int64((slot^uint32(hash>>32))&^mask) >> 63) // all ones, or none
		found[i] = ((slot ^ (slot^next)&other) - 1) & (mask >> 1)
	}
}

// warm brings entries into the processor's cache. Its result only keeps the loads.
//
//go:noinline
func warm[V any](entries []entry[V], found []uint32) (touched byte) {
	for _, index := range found {
		e := &entries[index]
		touched += *(*byte)(unsafe.Pointer(e)) + byte(e.high) // it may span two cache lines
	}
	return touched
}

// countHits returns how many guesses in a row are right.
//
//go:noinline
func countHits[V any](entries []entry[V], packed []packedKey, found []uint32) int {
	packed = packed[:len(found)]
	for i, index := range found {
		if int(index) >= len(entries) || entries[index].packedKey != packed[i] || packed[i].high == longKey {
			return i
		}
	}
	return len(found)
}

func (t *table[V]) probe(key string, packed packedKey, hash uint64) uint32 {
	mask := uint32(len(t.slots) - 1)
	at, tag := uint32(hash)&mask, uint32(hash>>32)&^mask
	for ; t.slots[at] != 0; at = (at + 1) & mask {
		if t.slots[at]&^mask != tag {
			continue
		}
		index := t.slots[at]&mask - 1
		other := t.entries[index].packedKey
		if packed.high < longKey && other == packed || other.high >= longKey && t.long[other.high-longKey] == key {
			return index
		}
	}
	if packed.high == longKey {
		packed.high += uint64(len(t.long))
		t.long = append(t.long, t.arena.String(bytesOf(key)))
		t.longBytes += int64(len(key)) + 2*int64(unsafe.Sizeof(key))
	}
	t.entries = append(t.entries, entry[V]{packedKey: packed})
	t.slots[at] = tag | uint32(len(t.entries))
	return uint32(len(t.entries) - 1)
}

// all yields the entries in the order of adding. A key is valid until the next.
func (t *table[V]) all() iter.Seq2[[]byte, *V] {
	return func(yield func([]byte, *V) bool) {
		var short [packedSize]byte
		for i := range t.entries {
			e := &t.entries[i]
			var key []byte
			if e.high >= longKey {
				key = bytesOf(t.long[e.high-longKey])
			} else {
				key = e.unpack(&short)
			}
			if !yield(key, &e.value) {
				return
			}
		}
	}
}

func (t *table[V]) reset() {
	clear(t.slots)
	clear(t.entries)
	t.entries, t.long, t.longBytes = t.entries[:0], nil, 0
}

// bytesOf returns a string's bytes, which must not be changed.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// stringOf returns a string that is valid until b changes.
func stringOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
