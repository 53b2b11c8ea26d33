package cachedengine

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/runtime/define"
)

// An instance is a definition called with one argument. A lineage is instances
// that refer to each other. On the driver the session's lock guards them.
type instance struct {
	id     int
	name   string
	call   define.Call
	sites  []*site // each after its inputs
	pinned bool

	// The rest is the driver's.
	err        error
	broadcasts []*broadcast
	totals     map[int]*total
	drive      any // an Action's
	builtins   any // a dataset's *builtins
	encodable  func() error
	settled    bool
	storage    *storage         // while it is persisted
	shipment   *define.Shipment // once its call is ready to travel
	checkpoint string           // its folder, once it has one
	provenance provenance       // of the checkpoint
	history    *history         // from when it is first persisted
	pinStep    func(input *step) *step
}

// A site is a step of an instance.
type site struct {
	*step
	facts
	owner  *instance
	index  int
	inputs []*site
	line   define.PlanSignature // once outline has made it

	// The rest is the driver's.
	dataset *instance // if the step is a Dataset
	splits  []records.Split
	outputs []*mapOutput // by input; nil for one that isn't shuffled
}

// facts are what the driver decides about a site, and tells the executors.
type facts struct {
	layout
	Edges []edge // by input, if the step may shuffle
}

// A layout is how records are divided.
type layout struct {
	Partitions  int
	Partitioner string // that put each key where it is, if any did

	// Width is how many partitions a shuffle makes unless it is told. Unlike
	// Partitions, it doesn't double each time round a loop with a Union.
	Width int
}

// An edge says how an input reaches a step.
type edge struct {
	Shuffled bool
	To       layout
	Stage    wire.StageID // that has the map output; 0 if none does now
	History  int
}

// A mapOutput is what the driver knows of one shuffle.
type mapOutput struct {
	stage    wire.StageID // 0 unless the cluster may have some of it
	complete bool
	cuts     [][]byte // of a sort, once its input has been sampled
	sampled  bool
	history  *history // from when it is first planned
}

func (in *instance) last() *site { return in.sites[len(in.sites)-1] }

// build calls the definition, and lists its steps.
func (in *instance) build(b blueprint) (drive any, err error) {
	last, drive := b.build()
	if last == nil {
		return nil, errors.New("the definition returned no steps")
	}
	in.add(last, map[*step]*site{})
	for _, s := range in.sites {
		if s.err != nil {
			return nil, fmt.Errorf("%v: %w", s.step, s.err)
		}
	}
	return drive, nil
}

// outline describes the step in a line that is the same in every process.
func (s *site) outline() string {
	if s.line == nil {
		s.line.Addf("%v of %v", s.step, s.record)
	}
	return s.line[0]
}

func (in *instance) add(st *step, added map[*step]*site) *site {
	if s := added[st]; s != nil {
		return s
	}
	s := &site{step: st, owner: in}
	for _, input := range st.inputs {
		s.inputs = append(s.inputs, in.add(input, added))
	}
	s.index = len(in.sites)
	in.sites = append(in.sites, s)
	added[st] = s
	return s
}

// buildOnDriver gives the definition's copy of the argument the targets of the
// user's links. The lineage then holds no link of the user's, so the collector
// shows when the user has dropped one.
func (in *instance) buildOnDriver(s *session, given []*link) error {
	targets := map[int]any{}
	for _, l := range given {
		if l.session != s {
			return errors.New("its argument holds a Dataset, Broadcast or Accumulator of another application")
		}
		targets[l.id] = l.target
		switch target := l.target.(type) {
		case *broadcast:
			in.broadcasts = append(in.broadcasts, target)
		case *total:
			if in.totals == nil {
				in.totals = map[int]*total{}
			}
			in.totals[l.id] = target
		}
	}
	b, err := definitions.Build(in.call)
	if err != nil {
		return err
	}
	for _, l := range b.links {
		l.target = targets[l.id]
	}
	in.pinStep = b.pinStep
	if in.drive, err = in.build(b); err != nil {
		return err
	}
	for _, site := range in.sites {
		if site.link != nil {
			if site.dataset, _ = targets[site.link.id].(*instance); site.dataset == nil {
				return errors.New("it uses a Dataset that isn't in its argument, so an executor wouldn't have it")
			}
		}
	}
	return nil
}

// settle works out the layouts of an instance and of all that it is made from.
// Files are listed here, once, so that every later task reads the same ones.
func (s *session) settle(ctx context.Context, in *instance) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settleLocked(ctx, in)
}

func (s *session) settleLocked(ctx context.Context, in *instance) error {
	if in.settled || in.err != nil {
		return in.err
	}
	for _, site := range in.sites {
		switch {
		case site.dataset != nil:
			if err := s.settleLocked(ctx, site.dataset); err != nil {
				if site.dataset.err != nil {
					err = fmt.Errorf("%s: %w", site.dataset.name, err)
				}
				return err
			}
			site.layout = site.dataset.last().layout
		case site.settle != nil:
			if err := site.settle(ctx, s, site); err != nil {
				return fmt.Errorf("%s: %w", site.located(site.op), err) // a reader's detail would bury the cause
			}
		default:
			if site.layout = site.inputs[0].layout; !site.keepsKeys {
				site.Partitioner = ""
			}
		}
	}
	in.settled = true
	return nil
}

// route brings an input to the layout to, by a shuffle unless it is that way already.
func (s *site) route(input int, to layout) {
	if s.Edges == nil {
		s.Edges, s.outputs = make([]edge, len(s.inputs)), make([]*mapOutput, len(s.inputs))
	}
	from := s.inputs[input].layout
	if to.Partitioner == "" || from.Partitioner != to.Partitioner || from.Partitions != to.Partitions {
		s.Edges[input], s.outputs[input] = edge{Shuffled: true, To: to}, new(mapOutput)
	}
}

func (s *site) shuffled(input int) bool { return s.Edges != nil && s.Edges[input].Shuffled }

// madeFrom yields the input and partition of all that a task reads, other than
// through a shuffle, to compute one partition.
func (s *site) madeFrom(partition int) iter.Seq2[int, int] {
	if s.sources != nil {
		return s.sources(s, partition)
	}
	return func(yield func(int, int) bool) {
		for input := range s.inputs {
			if !s.shuffled(input) && !yield(input, partition) {
				return
			}
		}
	}
}
