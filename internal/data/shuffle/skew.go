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

// A Load says where a shuffle's records went, so that a skewed stage can name the
// cause. It is small, and the codec can encode it.
type Load struct {
	Records []int64    // by partition, after combining
	Heavy   []HeavyKey // the commonest keys before combining, commonest first
}

// A HeavyKey is a key as text, and an estimate of its records.
type HeavyKey struct {
	Key     string
	Records int64
}

// Load describes what a closed Writer wrote.
func (w *Writer[K, V]) Load() Load {
	hits := map[string]int64{}
	for _, key := range w.collector.sample.keys {
		hits[key]++
	}
	estimates := map[string]int64{}
	for encoded, n := range hits {
		var key K
		// One or two hits may well be chance, unless every record was sampled.
		if (n > 2 || w.collector.sample.halvings == 0) && w.collector.keyCodec.Decode(bytesOf(encoded), &key) == nil {
			estimates[showKey(key)] += n << w.collector.sample.halvings
		}
	}
	return Load{w.records, heaviest(estimates)}
}

// SumLoads returns the load of a stage, given those of its writers.
func SumLoads(loads []Load) Load {
	var records []int64
	estimates := map[string]int64{}
	for _, load := range loads {
		records = append(records, make([]int64, max(len(load.Records)-len(records), 0))...)
		for partition, n := range load.Records {
			records[partition] += n
		}
		for _, heavy := range load.Heavy {
			estimates[heavy.Key] += heavy.Records
		}
	}
	return Load{records, heaviest(estimates)}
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

// A sample holds about one key in 2^halvings, and halves itself when it is full.
// Its gaps are random, so that keys which take turns can't hide between them.
type sample struct {
	keys     []string
	seen     int64
	skip     int // records, before the next to keep
	halvings uint
	random   rand.PCG // unseeded, so that a rerun reports the same
}

func (s *sample) observe(keys []string) {
	s.seen += int64(len(keys))
	for s.skip < len(keys) {
		if key := keys[s.skip]; len(key) <= sampledLength {
			s.keys = append(s.keys, strings.Clone(key))
		}
		if len(s.keys) == sampleSize {
			s.keys = slices.DeleteFunc(s.keys, func(string) bool { return s.random.Uint64()&1 == 0 })
			s.halvings++
		}
		s.skip += 1 + int(s.random.Uint64()%(2<<s.halvings-1))
	}
	s.skip -= len(keys)
}
