package cachedengine

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/tandem/internal/data/batch"
	"example.com/tandem/internal/engine/lineage"
)

// transform is a step that makes any number of records from each batch of its input.
func transform[T, U any](name string, in Data[T], begin func(p lineage.Partition, out *batcher[U]) func(batch []T)) step[U] {
	return newStep(name, func(p lineage.Partition, yield func([]U) bool) {
		out := newBatcher(yield)
		process := begin(p, out)
		for records := range lineage.Batches[T](p.Parent(0)) {
			for piece := range slices.Chunk(records, batch.MaxLen) {
				process(piece)
				if out.Stopped() {
					return
				}
			}
			// Now, while a failure further on can still name its place in the file.
			if !out.Flush() {
				return
			}
		}
	}, in.last().Operator)
}

// Map is f of each record.
func Map[T, U any](in Data[T], f func(T) U) Data[U] { return mapAs("Map", in, f) }

func mapAs[T, U any](name string, in Data[T], f func(T) U) step[U] {
	return transform(name, in, func(_ lineage.Partition, out *batcher[U]) func([]T) {
		return func(batch []T) {
			for _, record := range batch {
				if out.Put(f(record)) {
					out.Flush()
				}
			}
		}
	})
}

// FlatMap is all that f emits for each record.
func FlatMap[T, U any](in Data[T], f func(record T, emit func(U))) Data[U] {
	return transform("FlatMap", in, func(p lineage.Partition, out *batcher[U]) func([]T) {
		emit, guard := emitter(p, out)
		guard.Close()
		return func(batch []T) {
			guard.Leave()
			for _, record := range batch {
				f(record, emit)
			}
			if !guard.Close() {
				out.Stop()
			}
		}
	})
}

// MapValues is Map that leaves each key where it is, so no later step shuffles for it.
func MapValues[K, V, U any](in Data[Pair[K, V]], f func(V) U) Data[Pair[K, U]] {
	s := mapAs("MapValues", in, func(p Pair[K, V]) Pair[K, U] { return Pair[K, U]{Key: p.Key, Value: f(p.Value)} })
	s.Divide = lineage.KeepPartitioning
	return s
}

// KeyBy pairs each record with its key.
func KeyBy[T, K any](in Data[T], key func(T) K) Data[Pair[K, T]] {
	return mapAs("KeyBy", in, func(record T) Pair[K, T] { return Pair[K, T]{Key: key(record), Value: record} })
}

// Keys is the key of each pair.
func Keys[K, V any](in Data[Pair[K, V]]) Data[K] {
	return mapAs("Keys", in, func(p Pair[K, V]) K { return p.Key })
}

// Values is the value of each pair.
func Values[K, V any](in Data[Pair[K, V]]) Data[V] {
	return mapAs("Values", in, func(p Pair[K, V]) V { return p.Value })
}

// Filter is the records for which keep is true.
func Filter[T any](in Data[T], keep func(T) bool) Data[T] {
	return choose("Filter", in, func(int) func(T) bool { return keep })
}

// Sample keeps each record with the given probability. The same seed picks the
// same records, even when a partition is computed again.
func Sample[T any](in Data[T], fraction float64, seed uint64) Data[T] {
	s := choose("Sample", in, func(partition int) func(T) bool {
		random := rand.New(rand.NewPCG(seed, uint64(partition)))
		return func(T) bool { return random.Float64() < fraction }
	})
	s.Detail = fmt.Sprintf("%v, seed %d", fraction, seed)
	if !(fraction >= 0 && fraction <= 1) {
		s.Refuse(fmt.Errorf("the fraction must be from 0 to 1, not %v", fraction))
	}
	return s
}

func choose[T any](name string, in Data[T], test func(partition int) func(T) bool) step[T] {
	s := newStep(name, func(p lineage.Partition, yield func([]T) bool) {
		keep := test(p.Index)
		var kept []T
		for records := range lineage.Batches[T](p.Parent(0)) {
			for piece := range slices.Chunk(records, batch.Len[T]()) {
				kept = kept[:0]
				for _, record := range piece {
					if keep(record) {
						kept = append(kept, record)
					}
				}
				if len(kept) > 0 && !yield(kept) {
					return
				}
			}
		}
	}, in.last().Operator)
	s.Divide = lineage.KeepPartitioning
	return s
}

// MapBatches is FlatMap with no call for each record: f appends to out what it makes
// of a batch, and returns it. f must neither change nor keep either slice.
func MapBatches[T, U any](in Data[T], f func(out []U, batch []T) []U) Data[U] {
	return newStep("MapBatches", func(p lineage.Partition, yield func([]U) bool) {
		var out []U
		for records := range lineage.Batches[T](p.Parent(0)) {
			for piece := range slices.Chunk(records, batch.MaxLen) {
				out = f(out[:0], piece)
				if len(out) > 0 && !yield(out) {
					return
				}
			}
		}
	}, in.last().Operator)
}
