package cachedengine

import (
	"context"
	"maps"
	"slices"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/store"
	"example.com/tandem/internal/runtime/driver"
)

// absorb takes in what a job's tasks have told the driver, however the job ended.
func (x *execution) absorb(ctx context.Context, p *planner, job *driver.Result, values map[int][]byte) error {
	x.report.Jobs++
	meter.Counters(x.report.Counters).Add(job.Counters())
	stages := map[wire.StageID]bool{}
	for _, stage := range p.stages {
		stages[stage.ID] = true
	}
	var uses []trackerUse
	var sightings []sighting
	loads := map[wire.StageID][]shuffle.Load{}
	for i, outcome := range slices.Concat(job.Shared, job.Winners) {
		stage := outcome.Attempt.Stage
		if len(outcome.Result) == 0 || !stages[stage] {
			continue
		}
		result, err := codec.Unmarshal[taskResult](outcome.Result)
		if err != nil {
			return err
		}
		for _, t := range result.Tallies {
			if total := x.totals[t.Accumulator]; total != nil {
				total.set(t)
			}
		}
		if sightings = append(sightings, result.Sightings...); i < len(job.Shared) {
			continue
		}
		x.report.Tasks++
		for _, u := range result.Uses {
			uses = append(uses, trackerUse{u, outcome.Tracker})
		}
		if _, local := p.shuffles[stage]; local {
			loads[stage] = append(loads[stage], result.Load)
		} else {
			values[result.Partition] = append([]byte{}, result.Value...)
		}
	}
	x.unheard = append(x.unheard, p.unheard(job)...)
	for _, stage := range slices.Sorted(maps.Keys(loads)) {
		if skew, ok := skewOf(p.shuffles[stage].site, shuffle.SumLoads(loads[stage])); ok {
			x.report.Skew = append(x.report.Skew, skew)
		}
	}

	x.mu.Lock()
	for stage, g := range p.shuffles {
		if output := g.site.outputs[g.input]; job.State == wire.Succeeded && output.stage == stage {
			output.complete = true
		}
	}
	unexplained := x.account(uses)
	var release wire.Release
	if changed := p.compare(sightings); len(changed) > 0 {
		x.invalidate(changed, &release)
	}
	x.mu.Unlock()
	x.explainLosses(ctx, unexplained)
	_ = x.release(ctx, release) // otherwise it goes with the application
	return nil
}

// unheard returns the shuffles of which a map's result was lost with its tracker. Its
// output may have been read first, and then nothing else would run it again.
func (p *planner) unheard(job *driver.Result) (shuffles []goal) {
	type taskID struct {
		stage wire.StageID
		task  int
	}
	lost := map[taskID]bool{}
	for _, outcome := range slices.Concat(job.Losers, job.Winners) {
		if id := (taskID{outcome.Attempt.Stage, outcome.Attempt.Task}); len(outcome.Result) > 0 {
			delete(lost, id)
		} else if outcome.StoredResult > 0 {
			lost[id] = true
		}
	}
	for id := range lost {
		if g, ok := p.shuffles[id.stage]; ok && !slices.Contains(shuffles, g) {
			shuffles = append(shuffles, g)
		}
	}
	return shuffles
}

type trackerUse struct {
	use
	tracker string
}

// A usage is a Usage in the making. A partition counts once, by its first use.
type usage struct {
	Usage
	seen map[int]bool
}

// account adds uses to the report and to what is known of each dataset. It returns
// those that computed again a partition of which their executor knew nothing.
func (x *execution) account(uses []trackerUse) (unexplained []trackerUse) {
	// A task that found a partition stored came after the one that computed it.
	rank := func(u trackerUse) int {
		if held(u.Found) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(uses, func(a, b trackerUse) int { return rank(a) - rank(b) })
	for _, u := range uses {
		in := x.persisted[u.Dataset]
		if in.storage.ID != u.Dataset {
			continue // unpersisted meanwhile
		}
		storage, report := in.storage, x.usage[u.Dataset]
		if report == nil {
			report = &usage{Usage{Name: in.name, Level: storage.Level, Partitions: len(storage.partitions)}, map[int]bool{}}
			x.usage[u.Dataset] = report
		}
		state, again := &storage.partitions[u.Index], report.seen[u.Index]
		switch {
		case held(u.Found) && again:
		case u.Found == store.InMemory:
			report.Resident++
			report.ResidentBytes += u.Size
		case u.Found == store.OnDisk:
			report.FromDisk++
			report.DiskBytes += u.Size
		case !state.computed && state.outdated:
			report.recomputed(Changed)
		case !state.computed:
			report.Computed++
			if u.Left == store.OnDisk && storage.Level != DiskOnly || !held(u.Left) {
				report.Overflowed++
			}
		case u.Found == store.Evicted:
			report.recomputed(Evicted)
		case u.Found == store.DidNotFit || !state.fitted:
			report.recomputed(DidNotFit)
		default:
			unexplained = append(unexplained, u)
		}
		if !state.computed {
			storage.computed++
		}
		report.seen[u.Index], state.computed, state.fitted = true, true, held(u.Left)
		storage.setHeld(u.Index, held(u.Left))
	}
	return unexplained
}

// explainLosses tells a partition that was lost from one that a task ran away from.
func (x *execution) explainLosses(ctx context.Context, uses []trackerUse) {
	if len(uses) == 0 {
		return
	}
	holdings, _ := x.app.Holdings(ctx) // with no answer, none is known to have survived
	copies := holders(holdings)
	for _, u := range uses {
		cause := Lost
		if slices.ContainsFunc(copies[u.Partition], func(h wire.Holding) bool { return h.Tracker != u.tracker }) {
			cause = Elsewhere
		}
		x.usage[u.Dataset].recomputed(cause)
	}
}

func (x *execution) usageByDataset() (list []Usage) {
	for _, id := range slices.Sorted(maps.Keys(x.usage)) {
		list = append(list, x.usage[id].Usage)
	}
	return list
}
