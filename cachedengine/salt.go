package cachedengine

import (
	"fmt"
	"math/rand/v2"

	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/engine/lineage"
)

// Salted is one of the several keys into which [Salt] divides a key.
type Salted[K any] struct {
	Key  K
	Salt int32
}

// Salt spreads each key's pairs evenly over some number of keys, so that a heavy
// key's work is shared among partitions. Group by the salted key, [Unsalt], and
// reduce the partial results; or join with the other side under [Replicate].
func Salt[K, V any](in Data[Pair[K, V]], ways int) Data[Pair[Salted[K], V]] {
	s := byPartition("Salt", func(p lineage.Partition, emit func(Pair[Salted[K], V])) error {
		// At random, since keys that take turns would each get one salt from a counter.
		random := rand.New(rand.NewPCG(0, uint64(p.Index)))
		for pair := range lineage.Records[Pair[K, V]](p.Parent(0)) {
			emit(Pair[Salted[K], V]{Key: Salted[K]{pair.Key, random.Int32N(int32(ways))}, Value: pair.Value})
		}
		return nil
	}, in.last().Operator)
	checkWays(s.Operator, ways)
	return s
}

// Replicate repeats each pair under every salt, to be joined with data that [Salt]
// has spread the same number of ways.
func Replicate[K, V any](in Data[Pair[K, V]], ways int) Data[Pair[Salted[K], V]] {
	s := transform("Replicate", in, func(_ lineage.Partition, out *batcher[Pair[Salted[K], V]]) func([]Pair[K, V]) {
		return func(batch []Pair[K, V]) {
			for _, p := range batch {
				for salt := range int32(ways) {
					out.Add(Pair[Salted[K], V]{Key: Salted[K]{p.Key, salt}, Value: p.Value})
				}
			}
		}
	})
	checkWays(s.Operator, ways)
	return s
}

func checkWays(s *lineage.Operator, ways int) {
	s.Detail = fmt.Sprintf("%d ways", ways)
	if ways < 1 || ways > shuffle.MaxPartitions {
		s.Refuse(fmt.Errorf("a key can be spread from 1 to %d ways", shuffle.MaxPartitions))
	}
}

// Unsalt gives each pair its own key back.
func Unsalt[K, V any](in Data[Pair[Salted[K], V]]) Data[Pair[K, V]] {
	return mapAs("Unsalt", in, func(p Pair[Salted[K], V]) Pair[K, V] { return Pair[K, V]{Key: p.Key.Key, Value: p.Value} })
}
