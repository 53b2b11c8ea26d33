package cachedengine

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/runtime/define"
)

// A plan's walk back through the lineage has a depth, which says how much it trusts
// what is stored. At 0 it takes what it must: it stops at a complete shuffle, and
// adds the stage of an incomplete one. Behind a dataset that is wholly stored it goes
// on for spareDepth instances, adding no stages, so that a task can make up for a lost
// partition by itself. Below 0, after a job has found less than expected, it goes
// through that many stored things as if they were gone.
//
// So a job stays small however long the lineage is.
const spareDepth = 3

// deeper returns the depth within an instance, given that of its reader.
func (in *instance) deeper(depth int) int {
	if depth > 0 || in.storage.complete() {
		return depth + 1
	}
	return depth
}

// A goal is a stage to be planned: a site, and what its tasks do there.
type goal struct {
	role  role
	site  *site
	input int
	claim hdfsio.Output
}

func (g goal) partitions() int { return g.site.inputs[g.input].Partitions }

// A planner makes the stages of one job, with the session's lock held.
type planner struct {
	*execution
	ctx       context.Context
	stages    []wire.Stage
	shuffles  map[wire.StageID]goal // among the stages
	histories map[int]*history      // that the tasks report to
	unsorted  *site                 // a sort whose input must be sampled first
	err       error
}

// A stagePlan is one stage in the making.
type stagePlan struct {
	*planner
	wire.Stage
	spec   stageSpec
	depths map[*site]int
}

// add appends a stage, after those that it needs and that aren't complete.
func (p *planner) add(id wire.StageID, g goal, partitions []int, depth int) {
	s := g.site
	st := &stagePlan{
		planner: p,
		Stage:   wire.Stage{ID: id, Name: s.String(), Kind: taskKind, Local: g.role == shuffling},
		spec: stageSpec{
			Role: g.role, Instance: s.owner.id, Site: s.index, Input: g.input, Claim: g.claim,
			Instances: map[int]instanceSpec{}, Broadcasts: map[int]wire.Digest{},
		},
		depths: map[*site]int{},
	}
	switch g.role {
	case shuffling:
		st.Name, st.spec.Cuts, st.spec.Buffers = "shuffle for "+st.Name, s.outputs[g.input].cuts, 1
	case sampling:
		st.Name = "sample for " + st.Name
	}
	st.describe(s)
	st.walk(s.inputs[g.input], depth)
	for _, partition := range partitions {
		st.Tasks = append(st.Tasks, st.task(s.inputs[g.input], partition))
	}
	st.Spec = p.marshal(codec.Marshal(st.spec))
	p.stages = append(p.stages, st.Stage)
}

func (p *planner) marshal(data []byte, err error) []byte {
	p.fail(err)
	return data
}

func (p *planner) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (st *stagePlan) walk(s *site, depth int) {
	known, seen := st.depths[s]
	if seen && known <= depth {
		return
	}
	if st.depths[s] = depth; !seen {
		st.spec.Buffers += s.buffers
		st.describe(s)
	}
	if in := s.dataset; in != nil {
		st.mention(in)
		if depth := in.deeper(depth); depth <= spareDepth {
			st.walk(in.last(), depth)
		}
	}
	for i, input := range s.inputs {
		if !s.shuffled(i) {
			st.walk(input, depth)
			continue
		}
		output := s.outputs[i]
		if !output.complete && depth > 0 {
			continue
		}
		if !output.complete {
			st.addShuffle(goal{role: shuffling, site: s, input: i}, depth)
		} else if depth < 0 {
			st.addShuffle(goal{role: shuffling, site: s, input: i}, depth+1)
		}
		st.outputs[output] = true
		if output.history == nil {
			output.history = st.newHistory("the shuffle for " + s.String())
		}
		e := &st.spec.Instances[s.owner.id].Sites[s.index].Edges[i]
		e.Stage, e.History = output.stage, st.watch(output.history)
		if !slices.Contains(st.Needs, output.stage) {
			st.Needs = append(st.Needs, output.stage)
		}
	}
}

func (p *planner) addShuffle(g goal, depth int) {
	output := g.site.outputs[g.input]
	if g.site.exchanges[g.input].ranged() && !output.sampled {
		p.unsorted = g.site
		return
	}
	if output.stage == 0 {
		output.stage = p.app.NewStage()
		p.session.outputs[output] = true
	}
	if _, added := p.shuffles[output.stage]; !added {
		p.shuffles[output.stage] = g
		p.add(output.stage, g, upTo(g.partitions()), depth)
	}
}

func (p *planner) watch(h *history) int {
	p.histories[h.id] = h
	return h.id
}

// mention tells the tasks where to look for a dataset's partitions.
func (st *stagePlan) mention(in *instance) {
	spec := st.spec.Instances[in.id]
	if spec.Name = in.name; in.history != nil {
		spec.History = st.watch(in.history)
	}
	if storage := in.storage; storage.active() {
		if storage.partitions == nil {
			storage.partitions = make([]partitionState, in.last().Partitions)
		}
		storage.Tallied = storage.computed == len(storage.partitions)
		spec.Persistence = storage.persistence
		st.persisted[storage.ID] = in
	}
	st.spec.Instances[in.id] = spec
}

// describe lets the tasks compute a site.
func (st *stagePlan) describe(s *site) {
	if st.spec.Instances[s.owner.id].Sites == nil {
		st.include(s.owner)
	}
	st.spec.Instances[s.owner.id].Sites[s.index] = siteSpec{facts{s.layout, slices.Clone(s.Edges)}, s.outline()}
}

// include lets the tasks build an instance.
func (st *stagePlan) include(in *instance) {
	spec := st.spec.Instances[in.id]
	if err := st.ship(st.ctx, in); err != nil {
		st.fail(err)
	}
	spec.Name, spec.Call, spec.Sites, spec.Steps = in.name, in.call, map[int]siteSpec{}, len(in.sites)
	spec.Pinned, spec.Accumulators = in.pinned, slices.Sorted(maps.Keys(in.totals))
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
	maps.Copy(st.totals, in.totals)
	st.inUse = append(st.inUse, in.sites[0])
}

// ship uploads an instance's argument, if it is large, once for all its jobs.
func (s *session) ship(ctx context.Context, in *instance) error {
	if in.shipment != nil {
		return nil
	}
	shipment := &define.Shipment{App: s.app}
	call, err := shipment.Call(ctx, in.call)
	if err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	in.call, in.shipment = call, shipment
	if call.Blob != "" && in.drive == nil {
		releaseWith(in.sites[0], shipment)
	}
	return nil
}

// releaseWith frees a shipment's blobs when nothing refers to their owner.
func releaseWith[T any](owner *T, shipment *define.Shipment) {
	runtime.AddCleanup(owner, func(shipment *define.Shipment) {
		// If this fails, they go with the application.
		go func() { _ = shipment.Release(context.Background(), wire.Release{}) }()
	}, shipment)
}

// task finds the splits and stored partitions behind one partition, nearest first.
func (st *stagePlan) task(s *site, partition int) (task wire.Task) {
	spec := taskSpec{Partition: partition, Splits: map[position]records.Split{}}
	seen := map[position]bool{}
	var visit func(s *site, partition int)
	visit = func(s *site, partition int) {
		if _, planned := st.depths[s]; !planned || seen[s.at(partition)] {
			return
		}
		seen[s.at(partition)] = true
		if in := s.dataset; in != nil {
			if in.storage.active() {
				task.Cached = append(task.Cached, wire.Partition{Dataset: in.storage.ID, Index: partition})
			}
			visit(in.last(), partition)
		}
		if s.splits != nil {
			split := s.splits[partition]
			task.Hosts = append(task.Hosts, split.Hosts...)
			split.Hosts = nil
			spec.Splits[s.at(partition)] = split
		}
		for input, index := range s.madeFrom(partition) {
			visit(s.inputs[input], index)
		}
	}
	visit(s, partition)
	task.Spec = st.marshal(codec.Marshal(spec))
	return task
}

// upTo returns the numbers from 0 to n-1.
func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
