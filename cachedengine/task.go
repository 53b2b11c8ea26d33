package cachedengine

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"runtime/debug"
	"slices"

	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/define"
)

const taskKind = "cached"

func init() { task.Register(taskKind, runTask) }

// A role is what a stage's tasks do with their records.
type role uint8

const (
	finishing role = iota // give an action its results
	shuffling             // write one input of a step as map output
	sampling              // pick keys from the input of a sort
)

// A stageSpec is the part of the lineage that one stage's tasks may need.
type stageSpec struct {
	Role                  role
	Instance, Site, Input int
	Instances             map[int]instanceSpec
	Broadcasts            map[int]wire.Digest
	Buffers               int // that share a task's memory
	Cuts                  [][]byte
	Claim                 hdfsio.Output
}

// An instanceSpec has only the sites that the stage may compute, so that a job grows in
// proportion to its stages. It has none if the driver expects to find the dataset stored.
type instanceSpec struct {
	Name         string
	Persistence  persistence
	History      int // 0 if it has never been persisted
	Pinned       bool
	Call         define.Call
	Sites        map[int]siteSpec // by index
	Steps        int              // in the whole definition
	Accumulators []int
}

type siteSpec struct {
	facts
	Outline string
}

// check compares the stage's steps with those that an executor has built.
func (spec instanceSpec) check(in *instance, err error) error {
	var driver, executor define.PlanSignature
	for _, index := range slices.Sorted(maps.Keys(spec.Sites)) {
		driver = append(driver, spec.Sites[index].Outline)
		if index < len(in.sites) {
			executor = append(executor, in.sites[index].outline())
		}
	}
	if _, hasLast := spec.Sites[spec.Steps-1]; hasLast && len(in.sites) > spec.Steps {
		executor = append(executor, in.sites[spec.Steps].outline())
	}
	if err != nil {
		executor = define.PlanSignature{err.Error()}
	}
	return driver.Check(spec.Name, executor)
}

// A position is one partition of one site.
type position struct{ Instance, Site, Partition int }

func (s *site) at(partition int) position { return position{s.owner.id, s.index, partition} }

type taskSpec struct {
	Partition int
	Splits    map[position]records.Split
}

type taskResult struct {
	Partition int
	Value     []byte
	Uses      []use
	Tallies   []tally
	Sightings []sighting
	Load      shuffle.Load
}

// A run is one attempt at a task. It belongs to the attempt's goroutine.
type run struct {
	*task.Context
	spec   stageSpec
	task   taskSpec
	built  map[int]*instance
	frame  *frame // of the step whose code is running
	leases map[wire.Partition]namedLease
	result taskResult
	adding task.CallGuard // of accumulators

	broadcasts []func(*run) // checks of those that it could have changed
}

func runTask(t *task.Context) (result []byte, err error) {
	r := &run{Context: t, built: map[int]*instance{}, frame: new(frame), leases: map[wire.Partition]namedLease{}, adding: t.Guard("Accumulator.Add")}
	if r.spec, err = codec.Unmarshal[stageSpec](t.StageSpec); err != nil {
		return nil, err
	}
	if r.task, err = codec.Unmarshal[taskSpec](t.TaskSpec); err != nil {
		return nil, err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if value := recover(); value != nil {
			err = r.explain(value, task.Panicked(value))
		}
		// Even after a failure, so that a changed partition is dropped.
		r.checkShared()
		for _, lease := range r.leases {
			lease.Close()
		}
	}()
	if in := r.instance(r.spec.Instance); in != nil {
		r.perform(in.sites[r.spec.Site], r.task.Partition)
	}
	r.adding.Close()
	if err := context.Cause(t); err != nil {
		return nil, err
	}
	return codec.Marshal(r.result)
}

func (r *run) perform(s *site, partition int) {
	var err error
	r.frame = &frame{scope: scope{position: s.at(partition)}}
	r.result.Partition = partition
	switch r.spec.Role {
	case finishing:
		r.result.Value, err = s.finish(r, s, partition)
	case shuffling:
		r.frame.MapSide = 1 + r.spec.Input
		err = s.exchanges[r.spec.Input].write(r, s, r.spec.Input, partition)
	case sampling:
		r.result.Value, err = s.exchanges[r.spec.Input].sample(r, s, partition)
	}
	r.failed(err)
	r.tally(r.frame, true)
}

// explain gives the cause of a panic, if the engine knows it better than the stack does.
func (r *run) explain(value any, stack error) error {
	if fault, ok := value.(interface{ Addr() uintptr }); ok {
		for _, lease := range r.leases {
			if lease.Holds(fault.Addr()) {
				return fmt.Errorf("%w\n%w", changedInPlace(lease.dataset), stack)
			}
		}
	}
	if unencodable, ok := value.(codec.Error); ok {
		return task.Permanent(r.Locate(unencodable))
	}
	return r.Locate(stack)
}

// failed dooms the attempt if err isn't nil, and reports whether it isn't.
func (r *run) failed(err error) bool { return err != nil && r.Fail(err) != nil }

// memory is the budget of one of the task's sorters, readers or writers.
func (r *run) memory() int64 { return max(r.Memory/int64(max(r.spec.Buffers, 1)), 256<<10) }

// instance builds a definition when it is first needed, so that a stored
// partition costs nothing of its lineage. It returns nil if the attempt has failed.
func (r *run) instance(id int) *instance {
	if in := r.built[id]; in != nil {
		return in
	}
	spec := r.spec.Instances[id]
	if spec.Sites == nil {
		r.failed(task.Missing(0))
		return nil
	}
	b, err := definitions.Rebuild(r.Context, spec.Call)
	if r.failed(err) {
		return nil
	}
	for _, l := range b.links {
		l.run = r
	}
	in := &instance{id: id, name: spec.Name}
	if _, err = in.build(b); err == nil && spec.Pinned {
		in.addPin(b.pinStep)
	}
	if r.failed(spec.check(in, err)) {
		return nil
	}
	for index, s := range spec.Sites {
		in.sites[index].facts = s.facts
	}
	r.built[id] = in
	return in
}

// batches computes a partition of a site, and ends early if the attempt fails.
// Steps fuse by ranging over this: each batch goes through them all before the next.
func batches[T any](r *run, s *site, partition int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		if r.Err() != nil {
			return
		}
		reader, own, whole := r.frame, &frame{scope: scope{position: s.at(partition)}}, true
		r.frame = own
		s.compute.(producer[T])(r, s, partition, func(batch []T) bool {
			r.Meter.Tick()
			r.frame = reader
			whole = whole && r.Err() == nil && yield(batch)
			r.frame = own
			return whole
		})
		r.frame = reader
		r.tally(own, whole)
	}
}

// each is batches, a record at a time.
func each[T any](r *run, s *site, partition int) iter.Seq[T] {
	return func(yield func(T) bool) {
		for batch := range batches[T](r, s, partition) {
			for _, record := range batch {
				if !yield(record) {
					return
				}
			}
		}
	}
}
