package shuffle

import (
	"bytes"
	"math/bits"

	"example.com/tandem/internal/data/codec"
)

// ByHash returns the partition of an encoded key when Spec.Partition is nil.
func ByHash(encoded []byte, partitions int) int {
	partition, _ := bits.Mul64(codec.Hash(encoded), uint64(partitions))
	return int(partition)
}

// ByRange returns a Spec.Partition under which each partition's keys sort before
// the next one's. A key's partition is the number of cuts that it isn't less than.
func ByRange[K any](cuts [][]byte) func(K, []byte) int {
	prefixes := make([]uint64, len(cuts))
	for i, cut := range cuts {
		prefixes[i] = prefix(cut)
	}
	return func(_ K, encoded []byte) int {
		start, low, high := prefix(encoded), 0, len(cuts)
		for low < high {
			middle := (low + high) / 2
			if start > prefixes[middle] || start == prefixes[middle] && bytes.Compare(encoded, cuts[middle]) >= 0 {
				low = middle + 1
			} else {
				high = middle
			}
		}
		return low
	}
}
