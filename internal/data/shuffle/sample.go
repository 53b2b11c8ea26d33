package shuffle

import (
	"bytes"
	"math/rand/v2"
	"slices"
)

// maxCut is how much of a key is sampled. Its first bytes divide the other keys about
// as well as all of it would.
const maxCut = 256

// A Sample is encoded keys picked evenly at random from some number of records. The
// codec can encode it.
type Sample struct {
	Keys    [][]byte
	Records int64
}

// A Sampler keeps a reservoir sample of one task's keys.
type Sampler struct {
	Sample
	size   int64
	random *rand.Rand
}

// NewSampler returns a Sampler of up to size keys. A task picks the same ones on each run.
func NewSampler(size, task int) *Sampler {
	return &Sampler{size: int64(size), random: rand.New(rand.NewPCG(0, uint64(task)))}
}

// Add offers a key, which it copies if it picks it.
func (s *Sampler) Add(key []byte) {
	slot := s.Records
	s.Records++
	if slot < s.size {
		s.Keys = append(s.Keys, nil)
	} else {
		slot = s.random.Int64N(s.Records)
	}
	if slot < s.size {
		s.Keys[slot] = append(s.Keys[slot][:0], key[:min(len(key), maxCut)]...)
	}
}

// Cuts returns up to partitions-1 distinct keys, in order, that divide the sampled records
// evenly. Each sampled key counts for the records that it stands for. See ByRange.
func Cuts(samples []Sample, partitions int) [][]byte {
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
	slices.SortFunc(keys, func(a, b weighted) int { return bytes.Compare(a.key, b.key) })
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
