package cachedengine

import (
	"bytes"
	"context"
	"fmt"
	"iter"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/store"
	"example.com/tandem/internal/data/task"
)

// CoGroup is [GroupByKey] over two inputs: f of the values that each has for a key,
// for every key that either has. An input that is partitioned as the result is
// isn't shuffled.
func CoGroup[K, V, W, U any](left Data[Pair[K, V]], right Data[Pair[K, W]],
	f func(key K, left iter.Seq[V], right iter.Seq[W]) U, options ...Option,
) Data[Pair[K, U]] {
	return sideBySide("CoGroup", left, right, options, func(r *run, s *site, groups iter.Seq[group[K, V, W]], out *batcher[Pair[K, U]]) {
		done := 0
		for g := range groups {
			value := f(g.key, once(r, s, g.left, &done), once(r, s, g.right, &done))
			done++
			out.add(Pair[K, U]{Key: g.key, Value: value})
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
func sideBySide[K, V, W, U any](op string, left Data[Pair[K, V]], right Data[Pair[K, W]], options []Option,
	consume func(r *run, s *site, groups iter.Seq[group[K, V, W]], out *batcher[U]),
) typed[U] {
	leftSide, rightSide := exchange[K, V]{sorted: true}, exchange[K, W]{sorted: true}
	s := newStep(op, func(r *run, s *site, partition int, yield func([]U) bool) {
		lefts := leftSide.open(r, s, 0, partition)
		if lefts == nil {
			return
		}
		defer lefts.Close()
		rights := rightSide.open(r, s, 1, partition)
		if rights == nil {
			return
		}
		defer rights.Close()
		out, leftValues, rightValues := newBatcher(yield), lefts.Values(), rights.Values()
		consume(r, s, func(yield func(group[K, V, W]) bool) {
			moreLeft, moreRight := lefts.NextGroup(), rights.NextGroup()
			for (moreLeft || moreRight) && !out.stopped {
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
		out.flush()
	}, left.last().step, right.last().step)
	s.byKey(options, leftSide, rightSide)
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

func join[K, V, W any](op string, left Data[Pair[K, V]], right Data[Pair[K, W]], options []Option, allLeft, allRight bool) Data[Pair[K, Joined[V, W]]] {
	type row = Pair[K, Joined[V, W]]
	s := sideBySide(op, left, right, options, func(r *run, _ *site, groups iter.Seq[group[K, V, W]], out *batcher[row]) {
		c, _ := codec.For[W]() // the step has checked it
		matches, keep := store.NewBuffer(r.Context, c, r.memory()), keeper[row]()
		defer matches.Clear()
		var next row
		// A value goes into several rows, and a later step may change one of them.
		withRight := func(value W) bool {
			next.Value.Right = value
			out.add(keep(next))
			return !out.stopped
		}
		withLeft := func(value V) bool {
			if next.Value.Left = value; next.Value.HasRight {
				matches.Each(withRight)
			} else {
				out.add(keep(next))
			}
			return !out.stopped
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
	s.buffers++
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

func broadcastJoin[K, V, W any](op string, left Data[Pair[K, V]], small Data[Pair[K, W]], allLeft bool) Data[Pair[K, Joined[V, W]]] {
	type row = Pair[K, Joined[V, W]]
	smallSide := exchange[K, W]{sorted: true}
	s := newStep(op, func(r *run, s *site, partition int, yield func([]row) bool) {
		table, err := store.Shared(r.Context, s.Edges[1].Stage, r.sawShuffle(s.Edges[1]), func() (map[string][]W, int64, error) { return loadTable(r, s, smallSide) })
		if r.failed(err) {
			return
		}
		keys, _ := codec.KeyFor[K]() // the step has checked it
		out, keep := newBatcher(yield), keeper[W]()
		var encoded []byte
		for batch := range batches[Pair[K, V]](r, s.inputs[0], partition) {
			for i := range batch {
				p := &batch[i]
				encoded = keys.Append(encoded[:0], &p.Key)
				matches := table[string(encoded)]
				for _, match := range matches {
					out.add(row{Key: p.Key, Value: Joined[V, W]{p.Value, keep(match), true, true}})
				}
				if allLeft && len(matches) == 0 {
					out.add(row{Key: p.Key, Value: Joined[V, W]{Left: p.Value, HasLeft: true}})
				}
			}
			if !out.flush() {
				return
			}
		}
	}, left.last().step, small.last().step)
	s.exchange(smallSide)
	s.exchanges = []exchanger{nil, smallSide}
	s.settle = func(_ context.Context, _ *session, s *site) error {
		s.layout = s.inputs[0].layout
		s.route(1, divided(1))
		return nil
	}
	return s
}

// loadTable reads the small side into a table by encoded key.
func loadTable[K, W any](r *run, s *site, x exchange[K, W]) (table map[string][]W, size int64, err error) {
	const perEntry = 64
	groups := x.open(r, s, 1, 0)
	if groups == nil {
		return nil, 0, context.Cause(r)
	}
	defer groups.Close()
	c, _ := codec.For[W]() // the step has checked it
	table, limit := map[string][]W{}, r.Host.CacheMemory()
	for groups.NextGroup() {
		key := string(groups.EncodedKey())
		size += int64(perEntry + len(key))
		var values []W
		for value := range groups.Values() {
			values = append(values, value)
			if size += c.Size(values[len(values)-1:]); size > limit {
				return nil, 0, task.Permanent(fmt.Errorf("%v: the small side takes more than the %d MiB that an executor has for it: use Join", s.step, limit>>20))
			}
		}
		table[key] = values
	}
	return table, size, groups.Close()
}
