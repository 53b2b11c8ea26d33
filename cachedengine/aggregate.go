package cachedengine

import (
	"iter"
	"slices"
)

// Aggregate folds each partition into a total that starts as zero(), then merges the
// totals on the driver, in order of partition. So the same partitions give the same
// result to the last bit. add and merge may change and return their first argument.
func Aggregate[T, A any](in Data[T], zero func() A, add func(A, T) A, merge func(a, b A) A) Action[A] {
	return aggregateAs("Aggregate", in, zero, func(total A, batch []T) A {
		for _, record := range batch {
			total = add(total, record)
		}
		return total
	}, merge)
}

// AggregateBatches is Aggregate with no call for each record, which makes it as fast
// as a loop written by hand. A batch of pointer-free records is the resident
// memory itself, and is read-only. add must not keep a batch.
func AggregateBatches[T, A any](in Data[T], zero func() A, add func(A, []T) A, merge func(a, b A) A) Action[A] {
	return aggregateAs("AggregateBatches", in, zero, add, merge)
}

func aggregateAs[T, A any](name string, in Data[T], zero func() A, add func(A, []T) A, merge func(a, b A) A) Action[A] {
	return overAll(name, in, folding(zero, add), func(totals []A) (A, error) { return mergeAll(totals, merge), nil })
}

func folding[T, A any](zero func() A, add func(A, []T) A) func(iter.Seq[[]T]) A {
	return func(input iter.Seq[[]T]) A {
		total := zero()
		for batch := range input {
			total = add(total, batch)
		}
		return total
	}
}

func mergeAll[A any](totals []A, merge func(a, b A) A) A {
	total := totals[0]
	for _, next := range totals[1:] {
		total = merge(total, next)
	}
	return total
}

func zeroOf[T any]() (zero T) { return zero }

// Reduce joins all the records into one, in order, or fails with [ErrEmpty]. combine
// must be associative, and may change and return either argument.
func Reduce[T any](in Data[T], combine func(a, b T) T) Action[T] {
	keep := keeper[T]()
	// A total is a slice of no record or one.
	add := func(total, batch []T) []T {
		if len(total) == 0 {
			total, batch = []T{keep(batch[0])}, batch[1:]
		}
		for _, record := range batch {
			total[0] = combine(total[0], keep(record))
		}
		return total
	}
	return overAll("Reduce", in, folding(zeroOf[[]T], add), func(totals [][]T) (result T, err error) {
		if found := slices.Concat(totals...); len(found) > 0 {
			return mergeAll(found, combine), nil
		}
		return result, ErrEmpty
	})
}

// A Number is what can be summed.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

func plus[N Number](a, b N) N { return a + b }

func sum[N Number](total N, numbers []N) N {
	for _, n := range numbers {
		total += n
	}
	return total
}

// Count returns how many records there are.
func Count[T any](in Data[T]) Action[int64] {
	return aggregateAs("Count", in, zeroOf[int64], func(n int64, batch []T) int64 { return n + int64(len(batch)) }, plus)
}

// Sum adds the numbers, as Go's + does.
func Sum[N Number](in Data[N]) Action[N] { return aggregateAs("Sum", in, zeroOf[N], sum, plus) }

// Mean returns the average of the numbers, or fails with [ErrEmpty].
func Mean[N Number](in Data[N]) Action[float64] {
	type total struct{ Sum, Count float64 }
	add := func(t total, batch []N) total {
		for _, n := range batch {
			t.Sum += float64(n)
		}
		t.Count += float64(len(batch))
		return t
	}
	return overAll("Mean", in, folding(zeroOf[total], add), func(totals []total) (float64, error) {
		t := mergeAll(totals, func(a, b total) total { return total{a.Sum + b.Sum, a.Count + b.Count} })
		if t.Count == 0 {
			return 0, ErrEmpty
		}
		return t.Sum / t.Count, nil
	})
}

// CountByKey returns how many pairs each key has. The keys must fit in the driver.
func CountByKey[K comparable, V any](in Data[Pair[K, V]]) Action[map[K]int64] {
	counts := reduceAs("CountByKey", MapValues(in, func(V) int64 { return 1 }), plus[int64], nil)
	return overAll[Pair[K, int64]]("CountByKey", counts, func(input iter.Seq[[]Pair[K, int64]]) (all []Pair[K, int64]) {
		for batch := range input {
			all = append(all, batch...)
		}
		return all
	}, func(partials [][]Pair[K, int64]) (map[K]int64, error) {
		byKey := map[K]int64{}
		for _, p := range slices.Concat(partials...) {
			byKey[p.Key] = p.Value
		}
		return byKey, nil
	})
}
