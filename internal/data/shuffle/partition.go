package shuffle

import (
	"bytes"
	"math/bits"
	"slices"

	"example.com/tandem/internal/data/codec"
)

// ByHash returns the partition of an encoded key when Spec.Partition is nil.
func ByHash(encoded []byte, partitions int) int {
	partition, _ := bits.Mul64(codec.Hash(encoded), uint64(partitions))
	return int(partition)
}

// Cuts sorts a sample of encoded keys, and returns up to partitions-1 distinct
// ones that divide it evenly.
func Cuts(sample [][]byte, partitions int) [][]byte {
	slices.SortFunc(sample, bytes.Compare)
	var cuts [][]byte
	for p := 1; p < partitions && len(sample) > 0; p++ {
		cuts = append(cuts, sample[p*len(sample)/partitions])
	}
	return slices.CompactFunc(cuts, bytes.Equal)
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
