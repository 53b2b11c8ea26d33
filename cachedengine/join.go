package cachedengine

import (
	"bytes"
	"fmt"
	"iter"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/store"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/engine/lineage"
)

// CoGroup is [GroupByKey] over two inputs: f of the values that each has for a key,
// for every key that either has. An input that is partitioned as the result is
// isn't shuffled.
func CoGroup[K, V, W, U any](left Data[Pair[K, V]], right Data[Pair[K, W]],
	f func(key K, left iter.Seq[V], right iter.Seq[W]) U, options ...Option,
) Data[Pair[K, U]] {
	return sideBySide("CoGroup", left, right, options, func(p lineage.Partition, groups iter.Seq[group[K, V, W]], out *batcher[Pair[K, U]]) {
		done := 0
		for g := range groups {
			value := f(g.key, once(p, g.left, &done), once(p, g.right, &done))
			done++
			out.Add(Pair[K, U]{Key: g.key, Value: value})
		}
	})
}

type group[K, V, W any] struct {
	key               K
	left              iter.Seq[V]
	right             iter.Seq[W]
	hasLeft, hasRight bool
}

// sideBySide is a step that merges two inputs in key order. Keys are matched by their
// whole encoding, never by a hash.
func sideBySide[K, V, W, U any](name string, left Data[Pair[K, V]], right Data[Pair[K, W]], options []Option,
	consume func(p lineage.Partition, groups iter.Seq[group[K, V, W]], out *batcher[U]),
) step[U] {
	leftSide, rightSide := exchange[K, V]{sorted: true}, exchange[K, W]{sorted: true}
	s := newStep(name, func(p lineage.Partition, yield func([]U) bool) {
		lefts := leftSide.open(p, 0)
		if lefts == nil {
			return
		}
		defer lefts.Close()
		rights := rightSide.open(p, 1)
		if rights == nil {
			return
		}
		defer rights.Close()
		out, leftValues, rightValues := newBatcher(yield), lefts.Values(), rights.Values()
		consume(p, func(yield func(group[K, V, W]) bool) {
			moreLeft, moreRight := lefts.NextGroup(), rights.NextGroup()
			for (moreLeft || moreRight) && !out.Stopped() {
				g := group[K, V, W]{left: none[V], right: none[W], hasLeft: moreLeft, hasRight: moreRight}
				if moreLeft && moreRight {
					order := bytes.Compare(lefts.EncodedKey(), rights.EncodedKey())
					g.hasLeft, g.hasRight = order <= 0, order >= 0
				}
				if g.hasRight {
					g.key, g.right = rights.Key(), rightValues
				}
				if g.hasLeft {
					g.key, g.left = lefts.Key(), leftValues
				}
				if !yield(g) {
					return
				}
				moreLeft = moreLeft && (!g.hasLeft || lefts.NextGroup())
				moreRight = moreRight && (!g.hasRight || rights.NextGroup())
			}
		}, out)
		out.Flush()
	}, left.last().Operator, right.last().Operator)
	divideByKey(s.Operator, options)
	leftSide.bring(s.Operator, 0, lineage.ByPartitioner)
	rightSide.bring(s.Operator, 1, lineage.ByPartitioner)
	return s
}

func none[T any](func(T) bool) {}

// Joined is a value from each side of a join. In an outer join one may be absent,
// and is then zero.
type Joined[V, W any] struct {
	Left              V
	Right             W
	HasLeft, HasRight bool
}

// Join pairs each left value with each right value of the same key. An input that is
// partitioned as the result is isn't shuffled. Either side of a key may be larger than memory.
func Join[K, V, W any](left Data[Pair[K, V]], right Data[Pair[K, W]], options ...Option) Data[Pair[K, Joined[V, W]]] {
	return join("Join", left, right, options, false, false)
}

// LeftJoin is Join that also keeps the left pairs with no match.
func LeftJoin[K, V, W any](left Data[Pair[K, V]], right Data[Pair[K, W]], options ...Option) Data[Pair[K, Joined[V, W]]] {
	return join("LeftJoin", left, right, options, true, false)
}

// RightJoin is Join that also keeps the right pairs with no match.
func RightJoin[K, V, W any](left Data[Pair[K, V]], right Data[Pair[K, W]], options ...Option) Data[Pair[K, Joined[V, W]]] {
	return join("RightJoin", left, right, options, false, true)
}

// FullJoin is Join that also keeps the pairs of either side with no match.
func FullJoin[K, V, W any](left Data[Pair[K, V]], right Data[Pair[K, W]], options ...Option) Data[Pair[K, Joined[V, W]]] {
	return join("FullJoin", left, right, options, true, true)
}

func join[K, V, W any](name string, left Data[Pair[K, V]], right Data[Pair[K, W]], options []Option, allLeft, allRight bool) Data[Pair[K, Joined[V, W]]] {
	type row = Pair[K, Joined[V, W]]
	s := sideBySide(name, left, right, options, func(p lineage.Partition, groups iter.Seq[group[K, V, W]], out *batcher[row]) {
		c, _ := codec.For[W]() // The step has checked it.
		matches, keep := store.NewBuffer(p.Attempt(), c), keeper[row]()
		defer matches.Close()
		var next row
		// A value goes into several rows, and a later step may change one of them.
		withRight := func(value W) bool {
			next.Value.Right = value
			out.Add(keep(next))
			return !out.Stopped()
		}
		withLeft := func(value V) bool {
			next.Value.Left = value
			if next.Value.HasRight {
				matches.Each(withRight)
			} else {
				out.Add(keep(next))
			}
			return !out.Stopped()
		}
		gather := matches.Add
		for g := range groups {
			next = row{Key: g.key, Value: Joined[V, W]{HasLeft: g.hasLeft, HasRight: g.hasRight}}
			switch {
			case g.hasLeft && (g.hasRight || allLeft):
				matches.Clear()
				g.right(gather)
				g.left(withLeft)
			case g.hasRight && allRight:
				g.right(withRight)
			}
		}
	})
	return s
}

// BroadcastJoin is Join for a right side that fits in memory. Each executor reads
// all of it once, and the left side stays in its partitions and its order.
func BroadcastJoin[K, V, W any](left Data[Pair[K, V]], small Data[Pair[K, W]]) Data[Pair[K, Joined[V, W]]] {
	return broadcastJoin("BroadcastJoin", left, small, false)
}

// BroadcastLeftJoin is BroadcastJoin that also keeps the left pairs with no match.
func BroadcastLeftJoin[K, V, W any](left Data[Pair[K, V]], small Data[Pair[K, W]]) Data[Pair[K, Joined[V, W]]] {
	return broadcastJoin("BroadcastLeftJoin", left, small, true)
}

func broadcastJoin[K, V, W any](name string, left Data[Pair[K, V]], small Data[Pair[K, W]], allLeft bool) Data[Pair[K, Joined[V, W]]] {
	type row = Pair[K, Joined[V, W]]
	smallSide := exchange[K, W]{sorted: true}
	s := newStep(name, func(p lineage.Partition, yield func([]row) bool) {
		stage := p.MapStage(1)
		table, err := store.Shared(p.Attempt(), stage, p.Attempt().Checksums[stage], func() (map[string][]W, int64, error) {
			return loadTable(p, stage, smallSide)
		})
		if p.Failed(err) {
			return
		}
		keys, _ := codec.KeyFor[K]() // The step has checked it.
		out, keep := newBatcher(yield), keeper[W]()
		var encoded []byte
		for batch := range lineage.Batches[Pair[K, V]](p.Parent(0)) {
			for i := range batch {
				pair := &batch[i]
				encoded = keys.Append(encoded[:0], &pair.Key)
				matches := table[string(encoded)]
				for _, match := range matches {
					out.Add(row{Key: pair.Key, Value: Joined[V, W]{pair.Value, keep(match), true, true}})
				}
				if allLeft && len(matches) == 0 {
					out.Add(row{Key: pair.Key, Value: Joined[V, W]{Left: pair.Value, HasLeft: true}})
				}
			}
			if !out.Flush() {
				return
			}
		}
	}, left.last().Operator, small.last().Operator)
	s.Divide = lineage.KeepPartitioning
	smallSide.bring(s.Operator, 1, lineage.ToOne)
	return s
}

// loadTable reads the small side into a table by encoded key.
func loadTable[K, W any](p lineage.Partition, stage wire.StageID, x exchange[K, W]) (table map[string][]W, size int64, err error) {
	const perEntry = 64
	groups, err := shuffle.Open(p.Attempt(), stage, 0, x.spec())
	if err != nil {
		return nil, 0, err
	}
	defer groups.Close()
	c, _ := codec.For[W]() // The step has checked it.
	table, limit := map[string][]W{}, p.Attempt().Host.CacheMemory()
	for groups.NextGroup() {
		key := string(groups.EncodedKey())
		size += int64(perEntry + len(key))
		var values []W
		for value := range groups.Values() {
			values = append(values, value)
			size += c.Size(values[len(values)-1:])
			if size > limit {
				return nil, 0, task.Permanent(fmt.Errorf("%v: the small side takes more than the %d MiB that an executor has for it: use Join", p.Operator(), limit>>20))
			}
		}
		table[key] = values
	}
	return table, size, groups.Close()
}
