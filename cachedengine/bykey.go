package cachedengine

import (
	"fmt"
	"iter"

	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/engine/lineage"
)

// ReduceByKey joins each key's values into one, before the shuffle as well as
// after. combine must be associative. It gets the earlier value first, and may
// change and return either. Each partition comes out in key order.
func ReduceByKey[K, V any](in Data[Pair[K, V]], combine func(a, b V) V, options ...Option) Data[Pair[K, V]] {
	return reduceAs("ReduceByKey", in, combine, options)
}

func reduceAs[K, V any](name string, in Data[Pair[K, V]], combine func(a, b V) V, options []Option) step[Pair[K, V]] {
	x := exchange[K, V]{combine: combine}
	s := newStep(name, x.pairs, in.last().Operator)
	divideByKey(s.Operator, options)
	x.bring(s.Operator, 0, lineage.ByPartitioner)
	return s
}

// Distinct is each record once. Records are compared as keys are.
func Distinct[T any](in Data[T], options ...Option) Data[T] {
	keyed := mapAs("Distinct", in, func(record T) Pair[T, struct{}] { return Pair[T, struct{}]{Key: record} })
	return Keys[T, struct{}](reduceAs[T]("Distinct", keyed, func(a, _ struct{}) struct{} { return a }, options))
}

// AggregateByKey is CombineByKey with each total starting from zero().
func AggregateByKey[K, V, C any](in Data[Pair[K, V]], zero func() C, add func(C, V) C, merge func(a, b C) C, options ...Option) Data[Pair[K, C]] {
	return combineAs("AggregateByKey", in, func(value V) C { return add(zero(), value) }, add, merge, options)
}

// CombineByKey is ReduceByKey for a total of another type than the values. start
// makes a total of one value, add adds a value to a total, and merge joins two
// totals, the earlier first. Each may change and return its arguments.
func CombineByKey[K, V, C any](in Data[Pair[K, V]], start func(V) C, add func(C, V) C, merge func(a, b C) C, options ...Option) Data[Pair[K, C]] {
	return combineAs("CombineByKey", in, start, add, merge, options)
}

func combineAs[K, V, C any](name string, in Data[Pair[K, V]], start func(V) C, add func(C, V) C, merge func(a, b C) C, options []Option) Data[Pair[K, C]] {
	partial := newStep(name, func(p lineage.Partition, yield func([]Pair[K, C]) bool) {
		out := newBatcher(yield)
		totals, err := shuffle.NewCombiner(p.Attempt(), start, add, func(key K, total C) { out.Add(Pair[K, C]{Key: key, Value: total}) })
		if p.Failed(err) {
			return
		}
		defer totals.Close()
		for batch := range lineage.Batches[Pair[K, V]](p.Parent(0)) {
			for i := range batch {
				totals.Add(batch[i].Key, batch[i].Value)
			}
		}
		totals.Flush()
		out.Flush()
	}, in.last().Operator)
	partial.Divide = lineage.KeepPartitioning
	partial.Refuse(exchange[K, V]{}.check())
	partial.Refuse(encodable[C]())
	return reduceAs[K, C](name, partial, merge, options)
}

// GroupByKey is f of each key's values, which come in the order of the input. They
// are read from disk as f ranges over them, once, so a key may have more than fit in
// memory. Ranging over them again, or after f has returned, fails the action.
// Every record is shuffled: where ReduceByKey will do, it is far cheaper.
func GroupByKey[K, V, U any](in Data[Pair[K, V]], f func(key K, values iter.Seq[V]) U, options ...Option) Data[Pair[K, U]] {
	x := exchange[K, V]{sorted: true}
	s := newStep("GroupByKey", func(p lineage.Partition, yield func([]Pair[K, U]) bool) {
		groups := x.open(p, 0)
		if groups == nil {
			return
		}
		defer groups.Close()
		out, values, done := newBatcher(yield), groups.Values(), 0
		for !out.Stopped() && groups.NextGroup() {
			key := groups.Key()
			value := f(key, once(p, values, &done))
			done++
			out.Add(Pair[K, U]{Key: key, Value: value})
		}
		out.Flush()
	}, in.last().Operator)
	divideByKey(s.Operator, options)
	x.bring(s.Operator, 0, lineage.ByPartitioner)
	return s
}

// once lets values be ranged over one time, and only until *done changes. A second
// pass would find none of them, and a late one those of another key.
func once[V any](p lineage.Partition, values iter.Seq[V], done *int) iter.Seq[V] {
	own := *done
	return func(yield func(V) bool) {
		if own != *done {
			err := task.Permanent(fmt.Errorf("%v: a key's values can be ranged over only once, and only until"+
				" the function returns: keep them with slices.Collect to use them again", p.Operator()))
			p.Failed(err)
			panic(err) // The user's function can't go on without them.
		}
		own = -1
		values(yield)
	}
}
