package compare

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"example.com/tandem/formats"
	"example.com/tandem/internal/data/records"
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

func readNodes[A, State any](r graphRound[A], dir string, weighted bool) formats.Input[node[State]] {
	if r.Rows.Binary != "" {
		return formats.Records[node[State]](dir)
	}
	return formats.Parse(formats.Lines(dir), func(line string) (node[State], error) { return parseNode[State](line, weighted) })
}

func writeNodes[A, State any](r graphRound[A], weighted bool) formats.Output[node[State]] {
	switch {
	case r.Rows.Binary != "":
		return formats.RecordsOut[node[State]](r.Output)
	case weighted:
		return formats.Output[node[State]](records.SpelledOut(r.Output, appendWeightedNode[State]))
	}
	return formats.TextOut[node[State]](r.Output)
}

// outDegree counts the edges in a node's Out.
func outDegree(out []int64, weighted bool) int {
	if weighted {
		return len(out) / 2
	}
	return len(out)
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

// A weightedNeighbour is a type apart, so that a graph with no weights shuffles none.
type weightedNeighbour struct {
	ID, Weight int64
	Exists     bool
}

func (d *graphDefinition[A, State, Message]) buildJob(r graphRound[A]) mapreduce.Job[node[State]] {
	g := d.define(r.Rows.Argument)
	if g.weighted() {
		return gatherNeighbours(g, r, d.source.read(r.Rows), func(to, weight int64) weightedNeighbour { return weightedNeighbour{to, weight, true} },
			func(neighbours iter.Seq[weightedNeighbour]) (out []int64) {
				for next := range neighbours {
					if next.Exists {
						out = append(out, next.ID, next.Weight)
					}
				}
				return out
			})
	}
	return gatherNeighbours(g, r, d.source.read(r.Rows), func(to, _ int64) neighbour { return neighbour{to, true} },
		func(neighbours iter.Seq[neighbour]) (out []int64) {
			for next := range neighbours {
				if next.Exists {
					out = append(out, next.ID)
				}
			}
			return out
		})
}

// gatherNeighbours is the job that builds the nodes. It shuffles each edge as the N that pack
// makes of it, and collect makes a node's Out of those. The zero N is no edge.
func gatherNeighbours[A, State, Message, N any](g Graph[State, Message], r graphRound[A], input formats.Input[[]int64],
	pack func(to, weight int64) N, collect func(iter.Seq[N]) []int64,
) mapreduce.Job[node[State]] {
	weighted := g.weighted()
	edges := mapreduce.MapSplit(input, func(t *mapreduce.Task, batches iter.Seq[[][]int64], emit func(int64, N)) error {
		// A small table of the targets last seen spares most of their repeats.
		const remembered = 1 << 18
		seen := make([]neighbour, remembered)
		emitVertex := func(vertex int64) {
			slot := &seen[partitionOf(vertex, remembered)]
			if *slot != (neighbour{vertex, true}) {
				*slot = neighbour{vertex, true}
				var none N
				emit(vertex, none)
			}
		}
		add := func(links [][]int64) {
			g.eachEdge(links, emitVertex, func(from, to, weight int64) {
				emit(from, pack(to, weight))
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
	return mapreduce.ReducePartition(edges, func(t *mapreduce.Task, groups iter.Seq2[int64, iter.Seq[N]], emit func(node[State])) error {
		var sums aggregates
		for id, neighbours := range groups {
			n := node[State]{ID: id, Out: collect(neighbours), State: g.Start(id)}
			g.count(&sums, n.State, n.State, outDegree(n.Out, weighted))
			emit(n)
		}
		reducerAggregates.Write(t, sums)
		return nil
	}, writeNodes[A, State](r, weighted)).With(reducerAggregates)
}

func (d *graphDefinition[A, State, Message]) roundJob(r graphRound[A]) mapreduce.Job[node[State]] {
	type value = vertexValue[State, Message]
	g := d.define(r.Rows.Argument)
	weighted := g.weighted()
	combine := func(a, b value) value {
		if a.Any && b.Any {
			a.Message = g.Combine(a.Message, b.Message)
		} else if b.Any {
			a.Message, a.Any = b.Message, true
		}
		a.Node = cmp.Or(a.Node, b.Node)
		return a
	}
	pairs := mapreduce.MapSplit(readNodes[A, State](r, r.Previous, weighted), func(t *mapreduce.Task, batches iter.Seq[[]node[State]], emit func(int64, value)) error {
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
				if weighted {
					g.sendAlong(n, messages)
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
			g.count(&sums, all.Node.State, n.State, outDegree(n.Out, weighted))
			emit(n)
		}
		reducerAggregates.Write(t, sums)
		return nil
	}, writeNodes[A, State](r, weighted)).With(reducerAggregates)
}

// sendAlong adds a message for each of a node's weighted edges.
func (g Graph[State, Message]) sendAlong(n *node[State], messages *shuffle.Combiner[int64, Message, Message]) {
	var outWeight float64
	for i := 1; i < len(n.Out); i += 2 {
		outWeight += weightOf(n.Out[i])
	}
	for i := 0; i < len(n.Out); i += 2 {
		messages.Add(n.Out[i], g.SendWeighted(n.State, weightOf(n.Out[i+1]), outWeight))
	}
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
		round: func(ctx context.Context, number int) (aggregates, error) {
			if number == 1 {
				if err := step(ctx, j.build, "graph"); err != nil {
					return aggregates{}, err
				}
			}
			err := step(ctx, j.round, fmt.Sprint("round-", number))
			return r.Aggregates, err
		},
		vertices: func(ctx context.Context) ([]Vertex[State], error) {
			vertices := make([]Vertex[State], 0, r.Aggregates.Vertices)
			for n, err := range readNodes[graphArgument[A], State](r, r.Output, j.weighted()).All(ctx, t.app.FS()) {
				if err != nil {
					return nil, err
				}
				vertices = append(vertices, Vertex[State]{n.ID, n.State})
			}
			return vertices, nil
		},
	}, err
}
