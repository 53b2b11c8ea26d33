package lineage

import "example.com/tandem/internal/data/shuffle"

const (
	keysPerPartition = 400     // that put its share of the records within about a twentieth
	maxSampledKeys   = 1 << 20 // of all tasks together
)

// sampleKeys samples the keys in one partition of a parent.
func sampleKeys(dependency Dependency, parent Partition, ranges int) shuffle.Sample {
	// It keeps three times an even share, since the parent's partitions differ in size.
	sampler := shuffle.NewSampler(3*min(keysPerPartition*ranges, maxSampledKeys)/parent.node.Partitions+1, parent.Index)
	dependency.EachKey(parent, sampler.Add)
	return sampler.Sample
}
