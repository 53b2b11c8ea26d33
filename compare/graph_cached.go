package compare

import (
	"cmp"
	"context"
	"iter"

	"example.com/tandem/cachedengine"
	"example.com/tandem/formats"
)

// On the cached engine a graph is a dataset of blocks, which is what the arms
// persist. A round shuffles message batches between the blocks; the states are what
// applying the last round's messages gives.
type graphCached[A, State, Message any] struct {
	blocks     *cachedengine.Definition[graphBlocks[A], block]
	messages   *cachedengine.Definition[graphStep[A, State, Message], formats.Pair[int, messageBatch[State, Message]]]
	aggregates *cachedengine.ActionDefinition[graphStep[A, State, Message], []aggregates]
	states     *cachedengine.ActionDefinition[graphStep[A, State, Message], []Vertex[State]]
}

type graphBlocks[A any] struct {
	Argument   A
	Links      cachedengine.Dataset[[]int64]
	Partitions int
}

// A graphStep is the graph as it stands after some round.
type graphStep[A, State, Message any] struct {
	Argument   A
	Partitions int
	Blocks     cachedengine.Dataset[block]
	// Messages holds that round's dataset, and is empty before round 1.
	Messages []cachedengine.Dataset[formats.Pair[int, messageBatch[State, Message]]]
}

// byKey sends a pair to the partition whose number is its key.
var byKey = cachedengine.DefinePartitioner("compare.byKey", func(partition, _ int) int { return partition })

func (d *graphDefinition[A, State, Message]) defineCached(name string) {
	type step = graphStep[A, State, Message]
	type pair = formats.Pair[int, messageBatch[State, Message]]
	d.blocks = cachedengine.Define(name+" graph", d.buildBlocks)
	d.messages = cachedengine.Define(name+" messages", func(s step) cachedengine.Data[pair] {
		g := d.define(s.Argument)
		return cachedengine.PartitionBy(withStates(g, s, func(b *block, now blockState[State], emit func(pair)) {
			for to, batch := range g.send(b, now) {
				emit(pair{Key: to, Value: batch})
			}
		}), byKey, s.Partitions)
	})
	d.aggregates = cachedengine.DefineAction(name, func(s step) cachedengine.Action[[]aggregates] {
		return cachedengine.Collect(withStates(d.define(s.Argument), s, func(_ *block, now blockState[State], emit func(aggregates)) {
			emit(now.Aggregates)
		}))
	})
	d.states = cachedengine.DefineAction(name+" states", func(s step) cachedengine.Action[[]Vertex[State]] {
		return cachedengine.Collect(withStates(d.define(s.Argument), s, func(b *block, now blockState[State], emit func(Vertex[State])) {
			for _, vertex := range now.vertices(b) {
				emit(vertex)
			}
		}))
	})
}

func (d *graphDefinition[A, State, Message]) buildBlocks(a graphBlocks[A]) cachedengine.Data[block] {
	type pair = formats.Pair[int, edgeBatch]
	g := d.define(a.Argument)
	edges := cachedengine.MapBatches(a.Links, func(out []pair, links [][]int64) []pair {
		for to, batch := range g.partitionEdges(links, a.Partitions) {
			if len(batch.Edges)+len(batch.Edgeless)+len(batch.Targets) > 0 {
				out = append(out, pair{Key: to, Value: batch})
			}
		}
		return out
	})
	return cachedengine.MapPartitions(cachedengine.PartitionBy(edges, byKey, a.Partitions),
		func(index int, edges iter.Seq[pair], emit func(block)) error {
			builder := newBlockBuilder(a.Partitions)
			g.eachBatchOfMore(func(links [][]int64) { builder.add(g.partitionEdges(links, a.Partitions)[index]) })
			for p := range edges {
				builder.add(p.Value)
			}
			emit(builder.build(index))
			return nil
		})
}

// withStates is what f emits for each block and its states.
func withStates[A, State, Message, Out any](g Graph[State, Message], s graphStep[A, State, Message], f func(*block, blockState[State], func(Out))) cachedengine.Data[Out] {
	type pair = formats.Pair[int, messageBatch[State, Message]]
	if len(s.Messages) == 0 {
		return cachedengine.FlatMap(s.Blocks, func(b block, emit func(Out)) { f(&b, g.start(&b), emit) })
	}
	return cachedengine.ZipPartitions(s.Blocks, s.Messages[0], func(_ int, blocks iter.Seq[block], received iter.Seq[pair], emit func(Out)) error {
		for b := range blocks {
			var batches []messageBatch[State, Message]
			for p := range received {
				batches = append(batches, p.Value)
			}
			f(&b, g.apply(&b, batches), emit)
		}
		return nil
	})
}

func (j *graphJob[A, State, Message]) onCachedEngine(_ context.Context, t *trial) (graphRun[State], error) {
	links := j.source.rows.New(t.app, j.argument)
	s := graphStep[graphArgument[A], State, Message]{Argument: j.argument}
	var kept bool
	build := func(ctx context.Context) (err error) {
		if s.Partitions == 0 {
			if s.Partitions, err = links.Partitions(ctx); err != nil {
				return err
			}
			s.Partitions = cmp.Or(t.driver.Config().Job.Reducers, s.Partitions)
		}
		s.Blocks = j.blocks.New(t.app, graphBlocks[graphArgument[A]]{j.argument, links, s.Partitions})
		kept, err = persist(ctx, t, s.Blocks)
		return err
	}
	return graphRun[State]{
		round: func(ctx context.Context, _ int) (aggregates, error) {
			// Blocks that aren't kept are defined anew, or the engine would reuse their shuffle.
			if !kept {
				if err := build(ctx); err != nil {
					return aggregates{}, err
				}
			}
			s.Messages = []cachedengine.Dataset[formats.Pair[int, messageBatch[State, Message]]]{j.messages.New(t.app, s)}
			parts, action, err := j.aggregates.Run(ctx, t.app, s)
			t.noteMisses(action)
			var all aggregates
			for _, part := range parts {
				all.add(part)
			}
			return all, err
		},
		vertices: func(ctx context.Context) ([]Vertex[State], error) {
			vertices, _, err := j.states.Run(ctx, t.app, s)
			return vertices, err
		},
	}, nil
}
