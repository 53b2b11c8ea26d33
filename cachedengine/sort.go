package cachedengine

import (
	"cmp"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/engine/lineage"
)

// SortByKey orders the pairs by key, within partitions and from each to the next.
// Pairs with equal keys keep their order. To choose where partitions begin, the
// first action samples the input, and so computes it twice unless it is persisted.
func SortByKey[K, V any](in Data[Pair[K, V]], options ...Option) Data[Pair[K, V]] {
	x := exchange[K, V]{sorted: true, byRange: true}
	s := newStep("SortByKey", x.pairs, in.last().Operator)
	asked := partitionsOf(s.Operator, options)
	s.Divide = func(parents []lineage.Partitioning, defaultPartitions func(int) int) (lineage.Partitioning, error) {
		return lineage.Into(cmp.Or(asked, defaultPartitions(parents[0].Parallelism))), nil
	}
	x.bring(s.Operator, 0, lineage.ByRange)
	return s
}

// SortByKeyDescending is SortByKey with the greatest key first.
func SortByKeyDescending[K, V any](in Data[Pair[K, V]], options ...Option) Data[Pair[K, V]] {
	keys, err := codec.KeyPartFor[K]() // Flipping the bits of this form reverses its order.
	flip := func(b []byte) []byte {
		for i := range b {
			b[i] = ^b[i]
		}
		return b
	}
	flipped := mapAs("SortByKeyDescending", in, func(p Pair[K, V]) Pair[string, V] {
		return Pair[string, V]{Key: string(flip(keys.Append(nil, &p.Key))), Value: p.Value}
	})
	flipped.Refuse(err)
	return mapAs("SortByKeyDescending", SortByKey[string, V](flipped, options...), func(p Pair[string, V]) Pair[K, V] {
		var key K
		if err := keys.Decode(flip([]byte(p.Key)), &key); err != nil {
			panic(err)
		}
		return Pair[K, V]{Key: key, Value: p.Value}
	})
}
