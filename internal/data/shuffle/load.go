package shuffle

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	sampleSize    = 256
	sampledLength = 1 << 10 // longer keys aren't kept
	heavyKeys     = 8       // that one Load names
)

// A Load says where a shuffle's records went, so that a planner can size the next stage
// and a skewed stage can name the cause. The codec can encode it.
type Load struct {
	Records []int64    // by partition, after combining
	Bytes   []int64    // of those records' keys and values, before compression
	Heavy   []HeavyKey // the commonest keys before combining, commonest first
}

// A HeavyKey is a key as text, and an estimate of its records.
type HeavyKey struct {
	Key     string
	Records int64
}

// Load describes what a closed RawWriter wrote. It names heavy keys with show, and
// leaves them out if that is nil.
func (w *RawWriter) Load(show func(key []byte) string) Load {
	if show == nil {
		return w.load
	}
	hits := map[string]int64{}
	for _, key := range w.keys.sample {
		hits[key]++
	}
	estimates := map[string]int64{}
	for key, n := range hits {
		// One or two hits may well be chance, unless every record was sampled.
		if n > 2 || w.keys.halvings == 0 {
			estimates[show(bytesOf(key))] += n << w.keys.halvings
		}
	}
	return Load{w.load.Records, w.load.Bytes, heaviest(estimates)}
}

// SumLoads returns the load of a stage, given those of its writers.
func SumLoads(loads []Load) (sum Load) {
	estimates := map[string]int64{}
	for _, load := range loads {
		sum.Records, sum.Bytes = addEach(sum.Records, load.Records), addEach(sum.Bytes, load.Bytes)
		for _, heavy := range load.Heavy {
			estimates[heavy.Key] += heavy.Records
		}
	}
	sum.Heavy = heaviest(estimates)
	return sum
}

func addEach(sums, terms []int64) []int64 {
	sums = append(sums, make([]int64, max(len(terms)-len(sums), 0))...)
	for i, term := range terms {
		sums[i] += term
	}
	return sums
}

func heaviest(estimates map[string]int64) (heavy []HeavyKey) {
	keys := slices.SortedFunc(maps.Keys(estimates), func(a, b string) int {
		return cmp.Or(cmp.Compare(estimates[b], estimates[a]), cmp.Compare(a, b))
	})
	for _, key := range keys[:min(len(keys), heavyKeys)] {
		heavy = append(heavy, HeavyKey{key, estimates[key]})
	}
	return heavy
}

func showKey(key any) string { return fmt.Sprintf("%.100s", fmt.Sprint(key)) }

// A keyCounter counts keys, and keeps about one in 2^halvings to find the commonest.
// It halves that sample when it is full. The gaps between the keys that it keeps are
// random, so that keys which take turns can't hide between them.
type keyCounter struct {
	sample   []string
	seen     int64
	skip     int // records, before the next to keep
	halvings uint
	random   rand.PCG // unseeded, so that a rerun reports the same
}

func (s *keyCounter) observe(keys []string) {
	s.seen += int64(len(keys))
	for s.skip < len(keys) {
		if key := keys[s.skip]; len(key) <= sampledLength {
			s.sample = append(s.sample, strings.Clone(key))
		}
		if len(s.sample) == sampleSize {
			s.sample = slices.DeleteFunc(s.sample, func(string) bool { return s.random.Uint64()&1 == 0 })
			s.halvings++
		}
		s.skip += 1 + int(s.random.Uint64()%(2<<s.halvings-1))
	}
	s.skip -= len(keys)
}
