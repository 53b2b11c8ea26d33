package keys

import (
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/tandem/internal/data/columns"
)

// Hash returns a hash of each of n rows. It is the same in every process, and for equal rows.
// Tables use its low bits, so divide rows among tasks by the high ones.
func Hash(vectors []*columns.Vector, n int) []uint64 { return hashInto(nil, vectors, n) }

// Bucket divides hashes into buckets, in a way that has nothing in common with other depths',
// nor with a table's or an exchange's.
func Bucket(hash uint64, depth, buckets int) int {
	bucket, _ := bits.Mul64(mix(hash, uint64(depth)+1), uint64(buckets))
	return int(bucket)
}

func hashInto(hashes []uint64, vectors []*columns.Vector, n int) []uint64 {
	hashes = slices.Grow(hashes[:0], n)[:n]
	clear(hashes)
	for _, v := range vectors {
		addColumn(hashes, v)
	}
	return hashes
}

// mix adds a word to a hash. For one hash, no two words give the same result.
func mix(hash, word uint64) uint64 {
	x := (hash + word + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

const nullWord = 0x8f1bbcdc5a827999

func addColumn(hashes []uint64, v *columns.Vector) {
	var before []uint64
	if v.Valid != nil {
		before = slices.Clone(hashes)
	}
	addValues(hashes, v)
	for i, hash := range before {
		if !v.Valid.Get(i) {
			hashes[i] = mix(hash, nullWord)
		}
	}
}

// addValues may do anything to the hash of a null.
func addValues(hashes []uint64, v *columns.Vector) {
	switch kind, width := v.Type.Kind, v.Type.Width(); {
	case kind.Bytes():
		addTexts(hashes, v)
	case kind == columns.Float32:
		addFloats(hashes, columns.Values[float32](v))
	case kind == columns.Float64:
		addFloats(hashes, columns.Values[float64](v))
	case kind == columns.Bool:
		for i := range hashes {
			hashes[i] = mix(hashes[i], uint64(v.Data[i>>3]>>(i&7)&1))
		}
	case kind == columns.Struct:
		for _, child := range v.Children {
			addColumn(hashes, child)
		}
	case kind.Nested():
		addCollections(hashes, v)
	case width == 1:
		addIntegers(hashes, columns.Values[int8](v))
	case width == 2:
		addIntegers(hashes, columns.Values[int16](v))
	case width == 4:
		addIntegers(hashes, columns.Values[int32](v))
	case width == 8:
		addIntegers(hashes, columns.Values[int64](v))
	case width == 16:
		for i, x := range columns.Values[columns.Int128](v)[:len(hashes)] {
			hashes[i] = mix(mix(hashes[i], x.Low), uint64(x.High))
		}
	}
}

func addIntegers[T int8 | int16 | int32 | int64](hashes []uint64, values []T) {
	for i, x := range values[:len(hashes)] {
		hashes[i] = mix(hashes[i], uint64(x))
	}
}

func addFloats[T float32 | float64](hashes []uint64, values []T) {
	for i, x := range values[:len(hashes)] {
		hashes[i] = mix(hashes[i], floatKey(float64(x)))
	}
}

func addTexts(hashes []uint64, v *columns.Vector) {
	if v.Dictionary == nil || v.Dictionary.Len > v.Len {
		for i := range hashes {
			if !v.IsNull(i) {
				hashes[i] = mix(hashes[i], xxh3.HashString(v.Text(i)))
			}
		}
		return
	}
	words := make([]uint64, v.Dictionary.Len)
	for i := range words {
		words[i] = xxh3.HashString(v.Dictionary.Text(i))
	}
	for i, index := range columns.Values[int32](v)[:len(hashes)] {
		if !v.IsNull(i) {
			hashes[i] = mix(hashes[i], words[index])
		}
	}
}

func addCollections(hashes []uint64, v *columns.Vector) {
	elements := Hash(v.Children, v.Children[0].Len)
	for i := range hashes {
		var word uint64
		for _, element := range elements[v.Offsets[i]:v.Offsets[i+1]] {
			if v.Type.Kind == columns.Map {
				word += element // The order of a map's entries doesn't count.
			} else {
				word = mix(word, element)
			}
		}
		hashes[i] = mix(hashes[i], word)
	}
}
