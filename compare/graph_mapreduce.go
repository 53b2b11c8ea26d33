package compare

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"example.com/tandem/formats"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/mapreduce"
)

// On MapReduce one job gathers each vertex's out-neighbours. Then each round is a
// job that reads all the vertices, shuffles them with their combined messages, and
// writes them all again.
type graphMapReduce[A, State any] struct {
	build, round *mapreduce.Definition[graphRound[A], node[State]]
}

type graphRound[A any] struct {
	Rows             mapReduceInput[A]
	Previous, Output string
	Aggregates       aggregates // of Previous
}

// A vertexValue is what a mapper emits for a vertex: messages, its own node, or both.
type vertexValue[State, Message any] struct {
	Message Message
	Any     bool
	Node    *node[State]
}

// reducerAggregates has one record from each reducer.
var reducerAggregates = mapreduce.Named(formats.RecordsOut[aggregates]("aggregates"))

func readNodes[A, State any](r graphRound[A], dir string) formats.Input[node[State]] {
	if r.Rows.Binary != "" {
		return formats.Records[node[State]](dir)
	}
	return formats.Parse(formats.Lines(dir), parseNode[State])
}

func writeNodes[A, State any](r graphRound[A]) formats.Output[node[State]] {
	if r.Rows.Binary != "" {
		return formats.RecordsOut[node[State]](r.Output)
	}
	return formats.TextOut[node[State]](r.Output)
}

func (d *graphDefinition[A, State, Message]) defineMapReduce(name string) {
	d.build = mapreduce.Define(name+" (build)", d.buildJob)
	d.round = mapreduce.Define(name, d.roundJob)
}

// A neighbour is the target of an edge. If Exists is false, it says only that its key is a vertex.
type neighbour struct {
	ID     int64
	Exists bool
}

func (d *graphDefinition[A, State, Message]) buildJob(r graphRound[A]) mapreduce.Job[node[State]] {
	g := d.define(r.Rows.Argument)
	edges := mapreduce.MapSplit(d.source.read(r.Rows), func(t *mapreduce.Task, batches iter.Seq[[][]int64], emit func(int64, neighbour)) error {
		// A small table of the targets last seen spares most of their repeats.
		const remembered = 1 << 18
		seen := make([]neighbour, remembered)
		emitVertex := func(vertex int64) {
			slot := &seen[partitionOf(vertex, remembered)]
			if *slot != (neighbour{vertex, true}) {
				*slot = neighbour{vertex, true}
				emit(vertex, neighbour{})
			}
		}
		add := func(links [][]int64) {
			g.eachEdge(links, emitVertex, func(from, to int64) {
				emit(from, neighbour{to, true})
				if !g.Undirected {
					emitVertex(to)
				}
			})
		}
		if t.Index() == 0 {
			g.eachBatchOfMore(add)
		}
		for links := range batches {
			add(links)
		}
		return nil
	})
	return mapreduce.ReducePartition(edges, func(t *mapreduce.Task, groups iter.Seq2[int64, iter.Seq[neighbour]], emit func(node[State])) error {
		var sums aggregates
		for id, neighbours := range groups {
			n := node[State]{ID: id, State: g.Start(id)}
			for next := range neighbours {
				if next.Exists {
					n.Out = append(n.Out, next.ID)
				}
			}
			sums.add(aggregates{1, g.tally(n.State, n.State, len(n.Out))})
			emit(n)
		}
		reducerAggregates.Write(t, sums)
		return nil
	}, writeNodes[A, State](r)).With(reducerAggregates)
}

func (d *graphDefinition[A, State, Message]) roundJob(r graphRound[A]) mapreduce.Job[node[State]] {
	type value = vertexValue[State, Message]
	g := d.define(r.Rows.Argument)
	combine := func(a, b value) value {
		if a.Any && b.Any {
			a.Message = g.Combine(a.Message, b.Message)
		} else if b.Any {
			a.Message, a.Any = b.Message, true
		}
		a.Node = cmp.Or(a.Node, b.Node)
		return a
	}
	pairs := mapreduce.MapSplit(readNodes[A, State](r, r.Previous), func(t *mapreduce.Task, batches iter.Seq[[]node[State]], emit func(int64, value)) error {
		// The shuffle's own combiner would copy each message, because that shares a type
		// with the nodes that travel beside it.
		messages, err := shuffle.NewCombiner(task.From(t.Context()), func(m Message) Message { return m }, g.Combine, func(target int64, m Message) {
			emit(target, value{Message: m, Any: true})
		})
		if err != nil {
			return err
		}
		defer messages.Close()
		for nodes := range batches {
			for i := range nodes {
				n := &nodes[i]
				emit(n.ID, value{Node: n})
				if len(n.Out) == 0 {
					continue
				}
				message := g.Send(n.State, len(n.Out))
				for _, target := range n.Out {
					messages.Add(target, message)
				}
			}
		}
		messages.Flush()
		return nil
	})
	return mapreduce.ReducePartition(pairs, func(t *mapreduce.Task, groups iter.Seq2[int64, iter.Seq[value]], emit func(node[State])) error {
		var sums aggregates
		for _, values := range groups {
			var all value
			for v := range values {
				all = combine(all, v)
			}
			n := *all.Node
			n.State = g.Apply(n.State, Inbox[Message]{all.Message, all.Any, r.Aggregates.Vertices, r.Aggregates.Tally})
			sums.add(aggregates{1, g.tally(all.Node.State, n.State, len(n.Out))})
			emit(n)
		}
		reducerAggregates.Write(t, sums)
		return nil
	}, writeNodes[A, State](r)).With(reducerAggregates)
}

func (j *graphJob[A, State, Message]) onMapReduce(ctx context.Context, t *trial) (graphRun[State], error) {
	rows, err := j.source.store(ctx, t, j.argument)
	r := graphRound[graphArgument[A]]{Rows: rows}
	step := func(ctx context.Context, job *mapreduce.Definition[graphRound[graphArgument[A]], node[State]], folder string) (err error) {
		r.Previous = r.Output
		if r.Output, err = t.path(folder); err != nil {
			return err
		}
		if _, err := job.Run(ctx, t.app, r); err != nil {
			return err
		}
		parts, err := reducerAggregates.In(r.Output).Read(ctx, t.app)
		r.Aggregates = aggregates{}
		for _, part := range parts {
			r.Aggregates.add(part)
		}
		t.discard(r.Previous)
		return err
	}
	return graphRun[State]{
		round: func(ctx context.Context, number int) (float64, error) {
			if number == 1 {
				if err := step(ctx, j.build, "graph"); err != nil {
					return 0, err
				}
			}
			err := step(ctx, j.round, fmt.Sprint("round-", number))
			return r.Aggregates.Tally, err
		},
		vertices: func(ctx context.Context) ([]Vertex[State], error) {
			vertices := make([]Vertex[State], 0, r.Aggregates.Vertices)
			for n, err := range readNodes[graphArgument[A], State](r, r.Output).All(ctx, t.app.FS()) {
				if err != nil {
					return nil, err
				}
				vertices = append(vertices, Vertex[State]{n.ID, n.State})
			}
			return vertices, nil
		},
	}, err
}
