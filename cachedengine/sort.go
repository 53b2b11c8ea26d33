package cachedengine

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"

	"example.com/tandem/internal/data/codec"
)

// SortByKey orders the pairs by key, within partitions and from each to the next.
// Pairs with equal keys keep their order. To choose where partitions begin, the
// first action samples the input, and so computes it twice unless it is persisted.
func SortByKey[K, V any](in Data[Pair[K, V]], options ...Option) Data[Pair[K, V]] {
	x := exchange[K, V]{sorted: true, byRange: true}
	s := newStep("SortByKey", x.pairs, in.last().step)
	asked := s.partitionsOf(options)
	s.exchange(x)
	s.settle = func(_ context.Context, session *session, s *site) error {
		s.layout = divided(session.width(asked, s.inputs[0].Width))
		s.route(0, s.layout)
		s.outputs[0].sampled = s.Partitions == 1
		return nil
	}
	return s
}

// SortByKeyDescending is SortByKey with the greatest key first.
func SortByKeyDescending[K, V any](in Data[Pair[K, V]], options ...Option) Data[Pair[K, V]] {
	// With a field after it, no key's encoding begins another's, so flipping the
	// bits reverses their order.
	type ended struct {
		Key K
		End bool
	}
	keys, err := codec.KeyFor[ended]()
	flip := func(b []byte) []byte {
		for i := range b {
			b[i] = ^b[i]
		}
		return b
	}
	flipped := mapAs("SortByKeyDescending", in, func(p Pair[K, V]) Pair[string, V] {
		return Pair[string, V]{Key: string(flip(keys.Append(nil, &ended{Key: p.Key}))), Value: p.Value}
	})
	flipped.refuse(err)
	return mapAs("SortByKeyDescending", SortByKey[string, V](flipped, options...), func(p Pair[string, V]) Pair[K, V] {
		var key ended
		if err := keys.Decode(flip([]byte(p.Key)), &key); err != nil {
			panic(err)
		}
		return Pair[K, V]{Key: key.Key, Value: p.Value}
	})
}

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

// sample keeps a reservoir of one partition's keys.
func (x exchange[K, V]) sample(r *run, s *site, partition int) ([]byte, error) {
	keys, err := codec.KeyFor[K]()
	if err != nil {
		return nil, err
	}
	input := s.inputs[0]
	// Three times an even share, since partitions of the input differ in size.
	size := int64(3*min(keysPerPartition*s.Partitions, maxSampledKeys)/input.Partitions + 1)
	random := rand.New(rand.NewPCG(0, uint64(partition)))
	var sample keySample
	var encoded []byte
	for batch := range batches[Pair[K, V]](r, input, partition) {
		for i := range batch {
			slot := sample.Records
			if sample.Records++; slot < size {
				sample.Keys = append(sample.Keys, nil)
			} else if slot = random.Int64N(sample.Records); slot >= size {
				continue
			}
			encoded = keys.Append(encoded[:0], &batch[i].Key)
			sample.Keys[slot] = bytes.Clone(encoded[:min(len(encoded), sampledPrefix)])
		}
	}
	return codec.Marshal(sample)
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
