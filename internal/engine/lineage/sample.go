package lineage

import (
	"bytes"
	"math/rand/v2"
	"slices"
)

// A keySample is keys picked evenly at random from some number of records.
type keySample struct {
	Keys    [][]byte
	Records int64
}

const (
	keysPerPartition = 400     // that put its share of the records within about a twentieth
	maxSampledKeys   = 1 << 20 // of all tasks together
	sampledPrefix    = 256     // of a key, which is enough to cut by
)

// sampleKeys keeps a reservoir of the keys in one partition of a parent.
func sampleKeys(dependency Dependency, parent Partition, ranges int) (sample keySample) {
	// It keeps three times an even share, since the parent's partitions differ in size.
	size := int64(3*min(keysPerPartition*ranges, maxSampledKeys)/parent.node.Partitions + 1)
	random := rand.New(rand.NewPCG(0, uint64(parent.Index)))
	dependency.EachKey(parent, func(key []byte) {
		slot := sample.Records
		sample.Records++
		if slot < size {
			sample.Keys = append(sample.Keys, nil)
		} else {
			slot = random.Int64N(sample.Records)
		}
		if slot < size {
			sample.Keys[slot] = bytes.Clone(key[:min(len(key), sampledPrefix)])
		}
	})
	return sample
}

// cutsFrom lets each sample count by the records that it stands for.
func cutsFrom(samples []keySample, partitions int) [][]byte {
	type weighted struct {
		key    []byte
		weight float64
	}
	var keys []weighted
	var total, passed float64
	for _, sample := range samples {
		total += float64(sample.Records)
		for _, key := range sample.Keys {
			keys = append(keys, weighted{key, float64(sample.Records) / float64(len(sample.Keys))})
		}
	}
	slices.SortStableFunc(keys, func(a, b weighted) int { return bytes.Compare(a.key, b.key) })
	var cuts [][]byte
	for i, k := range keys {
		due := passed >= total*float64(len(cuts)+1)/float64(partitions)
		if due && len(cuts) < partitions-1 && i > 0 && !bytes.Equal(k.key, keys[i-1].key) {
			cuts = append(cuts, k.key)
		}
		passed += k.weight
	}
	return cuts
}
