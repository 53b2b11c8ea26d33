package lineage

import (
	"cmp"
	"maps"
	"slices"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
)

// A goal is a stage to be planned. Its tasks each compute a partition of one of a node's parents.
type goal struct {
	kind   stageKind
	node   *node
	parent int

	// These are for a result stage.
	claim      filesys.Output // if its tasks write files
	localStage wire.StageID   // its id, if its tasks leave map output for the driver
}

func (g goal) partitions() int { return g.node.parents[g.parent].Partitions }

func (g goal) output() *mapOutput { return g.node.outputs[g.parent] }

// A planner makes the stages of one job, with the session's lock held.
type planner struct {
	*Execution
	stages    []wire.Stage
	datasets  map[wire.DatasetID]wire.Dataset // the persisted ones that the stages mention
	shuffles  map[wire.StageID]goal           // among the stages
	histories map[int]*history                // that the tasks report to
	toSample  *goal                           // A sample stage must run first, and the job be planned again.
	err       error
}

// A stagePlan is one stage in the making.
type stagePlan struct {
	*planner
	wire.Stage
	spec   stageSpec
	depths map[*node]depth
}

func (p *planner) addGoal(g goal, partitions []int, d depth) {
	switch {
	case g.kind == sampleStage && !g.output().needsSample:
		p.err = errSampled
	case g.kind == mapStage:
		p.addShuffle(g, d)
	default:
		p.addStage(cmp.Or(g.localStage, p.app.NewStage()), g, partitions, d)
	}
}

func (p *planner) addShuffle(g goal, d depth) {
	output := g.output()
	if output.needsSample {
		p.toSample = &goal{kind: sampleStage, node: g.node, parent: g.parent}
		return
	}
	if output.stage == 0 {
		output.stage = p.app.NewStage()
		p.session.outputs[output] = true
	}
	if _, added := p.shuffles[output.stage]; !added {
		p.shuffles[output.stage] = g
		p.addStage(output.stage, g, between(0, g.partitions()), d)
	}
}

// addStage appends a stage, after those that it needs and that aren't complete.
func (p *planner) addStage(id wire.StageID, g goal, partitions []int, d depth) {
	n := g.node
	st := &stagePlan{
		planner: p,
		Stage:   wire.Stage{ID: id, Name: n.String(), Kind: taskKind, Local: g.kind == mapStage || g.localStage != 0},
		spec: stageSpec{
			Kind: g.kind, Action: p.action.id, Instance: n.owner.id, Node: n.index, Parent: g.parent, Claim: g.claim,
			Instances: map[int]instanceSpec{}, Broadcasts: map[int]wire.Digest{},
		},
		depths: map[*node]depth{},
	}
	switch g.kind {
	case mapStage:
		st.Name, st.spec.Cuts = "shuffle for "+st.Name, g.output().cuts
	case sampleStage:
		st.Name = "sample for " + st.Name
	}
	st.describe(n)
	st.walk(n.parents[g.parent], d)
	for _, partition := range partitions {
		st.Tasks = append(st.Tasks, st.task(n.parents[g.parent], partition))
	}
	slices.Sort(st.Blobs)
	st.Blobs = slices.Compact(st.Blobs)
	st.Spec = p.encoded(st.spec.encode())
	p.stages = append(p.stages, st.Stage)
}

// encoded keeps the planner's first error.
func (p *planner) encoded(data []byte, err error) []byte {
	p.err = cmp.Or(p.err, err)
	return data
}

// walk describes a node and those behind it to the stage, and plans the shuffles that they read.
func (st *stagePlan) walk(n *node, d depth) {
	known, seen := st.depths[n]
	if seen && known.covers(d) {
		return
	}
	st.depths[n] = d
	if !seen {
		st.describe(n)
	}
	if in := n.reads; in != nil {
		st.mention(in)
		if inside := d.within(in); !inside.tooFar() {
			st.walk(in.last(), inside)
		}
	}
	for i, parent := range n.parents {
		if n.shuffled(i) {
			st.readShuffle(goal{kind: mapStage, node: n, parent: i}, d)
		} else {
			st.walk(parent, d)
		}
	}
}

// readShuffle has the stage need a shuffle, unless that is incomplete and only a spare.
func (st *stagePlan) readShuffle(g goal, d depth) {
	output := g.output()
	if mapSide, plan := d.behind(output); plan {
		st.addShuffle(g, mapSide)
	} else if !output.complete {
		return
	}
	st.outputs[output] = true
	if output.history == nil {
		output.history = st.newHistory("the shuffle for " + g.node.String())
	}
	e := &st.spec.Instances[g.node.owner.id].Nodes[g.node.index].Edges[g.parent]
	e.Stage, e.History = output.stage, st.watch(output.history)
	if !slices.Contains(st.Needs, output.stage) {
		st.Needs = append(st.Needs, output.stage)
	}
}

func (p *planner) watch(h *history) int {
	p.histories[h.id] = h
	return h.id
}

// mention tells the tasks where to look for a dataset's partitions.
func (st *stagePlan) mention(in *instance) {
	spec := st.spec.Instances[in.id]
	spec.Name = in.name
	if in.history != nil {
		spec.History = st.watch(in.history)
	}
	if storage := in.storage; storage.active() {
		if storage.partitions == nil {
			storage.partitions = make([]partitionState, in.last().Partitions)
		}
		storage.AllReported = storage.computed == len(storage.partitions)
		spec.Persistence = storage.persistence
		st.persisted[storage.ID] = in
		st.datasets[storage.ID] = in.described()
	}
	st.spec.Instances[in.id] = spec
}

// describe lets the tasks compute a node.
func (st *stagePlan) describe(n *node) {
	if st.spec.Instances[n.owner.id].Nodes == nil {
		st.include(n.owner)
	}
	st.Blobs = append(st.Blobs, st.app.Available(n.held)...)
	st.spec.Instances[n.owner.id].Nodes[n.index] = nodeSpec{nodePlan{n.Partitioning, slices.Clone(n.Edges)}, n.signature()}
}

// include lets the tasks build an instance.
func (st *stagePlan) include(in *instance) {
	spec := st.spec.Instances[in.id]
	spec.Name, spec.Call, spec.Nodes, spec.AllNodes = in.name, in.call, map[int]nodeSpec{}, len(in.nodes)
	spec.Pinned, spec.Accumulators = in.pinned, slices.Sorted(maps.Keys(in.accumulators))
	st.spec.Instances[in.id] = spec
	if in.call.Blob != "" {
		st.Blobs = append(st.Blobs, in.call.Blob)
	}
	for _, b := range in.broadcasts {
		if _, listed := st.spec.Broadcasts[b.id]; !listed {
			st.spec.Broadcasts[b.id] = b.digest
			st.Blobs = append(st.Blobs, b.digest)
		}
	}
	maps.Copy(st.accumulators, in.accumulators)
	st.inUse = append(st.inUse, in.nodes[0])
}

// task finds the preferred places of one partition: the stored partitions behind it,
// nearest first, and the hosts of its splits.
func (st *stagePlan) task(n *node, partition int) (task wire.Task) {
	spec := taskSpec{Partition: partition, Splits: map[position]records.Split{}}
	seen := map[position]bool{}
	var visit func(n *node, partition int)
	visit = func(n *node, partition int) {
		if _, planned := st.depths[n]; !planned || seen[n.at(partition)] {
			return
		}
		seen[n.at(partition)] = true
		if in := n.reads; in != nil {
			if in.storage.active() {
				task.Cached = append(task.Cached, wire.Partition{Dataset: in.storage.ID, Index: partition})
			}
			visit(in.last(), partition)
		}
		if n.splits != nil {
			split := n.splits[partition]
			task.Hosts = append(task.Hosts, split.Hosts...)
			split.Hosts = nil
			spec.Splits[n.at(partition)] = split
		}
		for parent, index := range n.sources(partition) {
			visit(n.parents[parent], index)
		}
	}
	visit(n, partition)
	task.Spec = st.encoded(codec.Marshal(spec))
	return task
}
