package cachedengine

import (
	"fmt"
	"iter"
	"unsafe"

	"example.com/tandem/internal/data/codec"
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
		totals := newTotals[K](start, add, p.Memory())
		for batch := range lineage.Batches[Pair[K, V]](p.Parent(0)) {
			for i := range batch {
				if full := totals.add(&batch[i]); full && !totals.flush(yield) {
					return
				}
			}
		}
		totals.flush(yield)
	}, in.last().Operator)
	partial.Divide, partial.Buffers = lineage.KeepPartitioning, 1
	partial.Refuse(exchange[K, V]{}.check())
	partial.Refuse(encodable[C]())
	return reduceAs[K, C](name, partial, merge, options)
}

// totals is a table of partial totals, which is passed on and emptied when it is full.
type totals[K, V, C any] struct {
	start func(V) C
	plus  func(C, V) C

	keys       *codec.Key[K]
	values     *codec.Codec[V]
	totals     *codec.Codec[C]
	index      map[string]int
	pairs      []Pair[K, C]
	encoded    []byte
	arena      codec.Arena
	held, room int64
}

func newTotals[K, V, C any](start func(V) C, add func(C, V) C, room int64) *totals[K, V, C] {
	t := &totals[K, V, C]{start: start, plus: add, index: map[string]int{}, room: room}
	// The step has checked these.
	t.keys, _ = codec.KeyFor[K]()
	t.values, _ = codec.For[V]()
	t.totals, _ = codec.For[C]()
	return t
}

func (t *totals[K, V, C]) add(pair *Pair[K, V]) (full bool) {
	const perEntry = 48 // of the index
	value := pair.Value
	if !t.totals.PointerFree() {
		// The total may keep the value. Measuring it each time would take too long,
		// so it is taken to grow as a slice of the values would.
		one := unsafe.Slice(&pair.Value, 1)
		t.held += 2 * t.values.Size(one)
		if !t.values.PointerFree() {
			value = t.values.Clone(one)[0]
		}
	} else if t.values.Shares() {
		value = t.values.Clone(unsafe.Slice(&pair.Value, 1))[0]
	}
	t.encoded = t.keys.Append(t.encoded[:0], &pair.Key)
	if i, ok := t.index[string(t.encoded)]; ok {
		t.pairs[i].Value = t.plus(t.pairs[i].Value, value)
		return t.held > t.room
	}
	t.index[t.arena.String(t.encoded)] = len(t.pairs)
	t.pairs = append(t.pairs, Pair[K, C]{Value: t.start(value)})
	added := &t.pairs[len(t.pairs)-1]
	if err := t.keys.DecodeIn(&t.arena, t.encoded, &added.Key); err != nil {
		panic(err)
	}
	t.held += int64(perEntry+2*(len(t.encoded)+sizeOf[Pair[K, C]]())) + t.totals.Size(unsafe.Slice(&added.Value, 1))
	return t.held > t.room
}

func (t *totals[K, V, C]) flush(yield func([]Pair[K, C]) bool) bool {
	wanted := len(t.pairs) == 0 || yield(t.pairs)
	clear(t.index)
	clear(t.pairs)
	t.pairs, t.held = t.pairs[:0], 0
	return wanted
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
		for !out.stopped && groups.NextGroup() {
			key := groups.Key()
			value := f(key, once(p, values, &done))
			done++
			out.add(Pair[K, U]{Key: key, Value: value})
		}
		out.flush()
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
