package compare

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"example.com/tandem/compare/report"
	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/commit"
	"example.com/tandem/internal/runtime/driver"
)

// A Graph keeps a state for each vertex. In each round every vertex sends a message
// along its out-edges, and then applies those that it got. Building the graph
// belongs to round 1.
//
// The final states are brought to the driver, which checks that the arms agree on
// every vertex, and writes the lines of Options.Output: vertex, tab, state. A state
// is written there as a number or as JSON.
type Graph[State, Message any] struct {
	// Links has an edge in each row: a source, a target, and perhaps a weight, which
	// is ignored. A row of one number is a vertex, and a row of four is an error.
	Links formats.Input[[]int64]
	// Edges is set in place of Links for a graph with weights, and then needs SendWeighted.
	Edges formats.Input[Edge]
	// Adjacency says that each row is instead a vertex and any number of its
	// out-neighbours. So is each row of a table that is Ragged and has no Pick.
	Adjacency bool
	// Undirected adds the reverse of every edge.
	Undirected bool
	// Symmetric does too, but leaves a loop as one edge, like a symmetric matrix's diagonal.
	Symmetric bool
	// MoreLinks, if set, has rows beside those of Links, such as the vertices that no edge has.
	// Beside Edges, a row's third number is its weight, and an edge with none has a weight of 1.
	MoreLinks iter.Seq[[]int64]

	Start func(vertex int64) State
	// Send is called only for a vertex with out-edges.
	Send func(state State, outDegree int) Message
	// SendWeighted is set in place of Send for Edges. It is called for each out-edge, with
	// that edge's weight, and the sum of the weights of all the vertex's out-edges.
	SendWeighted func(state State, weight, outWeight float64) Message
	// Combine is associative and commutative, and changes neither message.
	Combine func(a, b Message) Message
	Apply   func(state State, in Inbox[Message]) State

	// Tally, if set, is summed over the vertices after each round, for the next
	// round's Inbox and for Done. Before round 1 it is given Start's state twice.
	Tally func(before, after State, outDegree int) float64
	// Done, if set, ends a run whose number of rounds wasn't given.
	Done func(tally float64) bool

	// Change, if set, is how far a round moved a vertex. Convergence then says, from its sum over
	// the vertices in the last round, whether more rounds would change the states.
	Change      func(before, after State) float64
	Convergence func(change float64, vertices int64) report.Convergence

	// Final, if set, turns each last state into the one that is reported.
	Final func(state State, vertices int64) State
	// Answer sums up the vertices, which come in order of id, for the report.
	Answer func(vertices []Vertex[State]) any
	// Lines, if set, makes the lines of Options.Output from the same vertices.
	Lines func(vertices []Vertex[State]) []string
}

// An Edge is a row of a graph with weights. A weight of NaN is an error.
type Edge struct {
	Source int64 `table:"source|src|from"`
	Target int64 `table:"target|dst|to"`
	Weight float64
}

// An Inbox is what a vertex learns in a round.
type Inbox[Message any] struct {
	Message  Message // all that it was sent, combined; or the zero value
	Any      bool    // whether it was sent any
	Vertices int64   // in the graph
	Tally    float64 // of the round before
}

// A Vertex is an id and its state.
type Vertex[State any] struct {
	ID    int64
	State State
}

// DefineGraph names a Graph. Call it while packages initialise, as in a package-level var.
func DefineGraph[A, State, Message any](name string, define func(A) Graph[State, Message]) *Job[A] {
	d := &graphDefinition[graphArgument[A], State, Message]{define: func(a graphArgument[A]) Graph[State, Message] {
		g := define(a.Argument)
		g.Adjacency = g.Adjacency || a.Ragged
		return g
	}}
	d.source = defineSource(name, func(a graphArgument[A]) formats.Input[[]int64] { return d.define(a).links() })
	d.defineMapReduce(name)
	d.defineCached(name)
	return &Job[A]{name, func(argument A) (shape, error) {
		g := define(argument)
		return &graphJob[A, State, Message]{d, g, graphArgument[A]{Argument: argument}}, g.check()
	}}
}

func (g Graph[State, Message]) check() error {
	switch hasEdges := records.Input[Edge](g.Edges).Format() != ""; {
	case hasEdges && (records.Input[[]int64](g.Links).Format() != "" || g.Adjacency || g.Send != nil):
		return errors.New("the Graph has Edges, so it can't have Links, Adjacency or Send: use SendWeighted")
	case hasEdges || g.weighted():
		if err := required("Graph", map[string]bool{"Edges": !hasEdges, "SendWeighted": !g.weighted()}); err != nil {
			return fmt.Errorf("%w, and weights need both Edges and SendWeighted", err)
		}
	}
	return required("Graph", map[string]bool{
		"Start": g.Start == nil, "Send": g.Send == nil && !g.weighted(), "Combine": g.Combine == nil, "Apply": g.Apply == nil, "Answer": g.Answer == nil,
		"Change": g.Change == nil && g.Convergence != nil,
	})
}

func (g Graph[State, Message]) weighted() bool { return g.SendWeighted != nil }

// A graphArgument is a job's own argument, and what the driver found out about its Links.
type graphArgument[A any] struct {
	Argument A
	Ragged   bool // Links is a table that takes all of each row, however long
}

type graphDefinition[A, State, Message any] struct {
	define func(A) Graph[State, Message]
	source *source[A, []int64]
	graphMapReduce[A, State]
	graphCached[A, State, Message]
}

type graphJob[A, State, Message any] struct {
	*graphDefinition[graphArgument[A], State, Message]
	Graph[State, Message]
	argument graphArgument[A]
}

// A graphRun is an arm's way of taking a graph through its rounds.
type graphRun[State any] struct {
	round    func(ctx context.Context, number int) (aggregates, error)
	vertices func(ctx context.Context) ([]Vertex[State], error)
}

// aggregates are sums over vertices, like Pregel's aggregators. Each vertex is told
// those of the whole graph.
type aggregates struct {
	Vertices int64
	Tally    float64
	Change   float64
}

func (a *aggregates) add(other aggregates) {
	a.Vertices, a.Tally, a.Change = a.Vertices+other.Vertices, a.Tally+other.Tally, a.Change+other.Change
}

func (j *graphJob[A, State, Message]) paths() []string {
	return records.Input[[]int64](j.links()).Paths()
}

func (*graphJob[A, State, Message]) isGraph() {}

func (j *graphJob[A, State, Message]) open(ctx context.Context, fs *hdfsio.FS) (*report.Layout, error) {
	if j.weighted() {
		return layoutOf(ctx, fs, j.Edges)
	}
	layout, err := layoutOf(ctx, fs, j.Links)
	if err != nil {
		return nil, err
	}
	j.argument.Ragged = layout.Separator != "" && layout.Columns == nil
	j.Graph = j.define(j.argument)
	if !j.Adjacency && len(layout.Columns) == 3 {
		layout.Columns = layout.Columns[:2]
	}
	return layout, nil
}

func (j *graphJob[A, State, Message]) run(ctx context.Context, t *trial) (outcome, error) {
	run, err := byEngine(t.arm.Name, j.onMapReduce, j.onCachedEngine, j.onSingleThread)(ctx, t)
	if err != nil {
		return outcome{}, err
	}
	rounds := t.options.Rounds
	if j.Done == nil {
		rounds = cmp.Or(rounds, defaultRounds)
	}
	var last aggregates
	err = t.rounds(ctx, rounds, func(ctx context.Context, number int) (_ bool, err error) {
		last, err = run.round(ctx, number)
		return j.Done != nil && j.Done(last.Tally), err
	})
	if err != nil {
		return outcome{}, err
	}
	if j.Convergence != nil {
		t.judge(j.Convergence(last.Change, last.Vertices))
	}
	vertices, err := run.vertices(ctx)
	if err != nil {
		return outcome{}, err
	}
	slices.SortFunc(vertices, func(a, b Vertex[State]) int { return cmp.Compare(a.ID, b.ID) })
	for i := 0; j.Final != nil && i < len(vertices); i++ {
		vertices[i].State = j.Final(vertices[i].State, int64(len(vertices)))
	}
	return outcome{
		answer:  j.Answer(vertices),
		whole:   func(context.Context) (any, error) { return vertices, nil },
		publish: func(output *commit.Output) error { return j.publish(driver.Of(t.app).FS(), output, vertices) },
	}, nil
}

func (g Graph[State, Message]) publish(fs *filesys.FS, output *commit.Output, vertices []Vertex[State]) error {
	if g.Lines != nil {
		lines := g.Lines(vertices)
		return publishLines(fs, output, len(lines), func(line []byte, i int) ([]byte, error) { return append(line, lines[i]...), nil })
	}
	asJSON := func(state State) ([]byte, error) { return json.Marshal(state) }
	return publishLines(fs, output, len(vertices), func(line []byte, i int) ([]byte, error) {
		return appendState(append(strconv.AppendInt(line, vertices[i].ID, 10), '\t'), &vertices[i].State, asJSON)
	})
}

// count adds a vertex to the aggregates.
func (g *Graph[State, Message]) count(sums *aggregates, before, after State, outDegree int) {
	sums.Vertices++
	if g.Tally != nil {
		sums.Tally += g.Tally(before, after, outDegree)
	}
	if g.Change != nil {
		sums.Change += g.Change(before, after)
	}
}

// onSingleThread holds the whole graph as one block.
func (j *graphJob[A, State, Message]) onSingleThread(_ context.Context, t *trial) (graphRun[State], error) {
	var whole block
	var now blockState[State]
	return graphRun[State]{
		round: func(ctx context.Context, number int) (aggregates, error) {
			err := t.inDriver(ctx, func(attempt *task.Context) error {
				if number == 1 {
					builder := newBlockBuilder(1)
					add := func(links [][]int64) { builder.add(j.partitionEdges(links, 1)[0]) }
					j.eachBatchOfMore(add)
					if err := readInDriver(attempt, j.links(), add); err != nil {
						return err
					}
					whole = builder.build(0)
					now = j.start(&whole)
				}
				now = j.apply(&whole, j.send(&whole, now))
				return nil
			})
			return now.Aggregates, err
		},
		vertices: func(context.Context) ([]Vertex[State], error) { return now.vertices(&whole), nil },
	}, nil
}
