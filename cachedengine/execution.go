package cachedengine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/runtime/driver"
)

// An execution is one run of an action, which may take several jobs.
type execution struct {
	*session
	action  *instance
	started time.Time
	starts  int
	report  Report

	// What its jobs have used. The session's lock guards outputs.
	outputs   map[*mapOutput]bool
	persisted map[wire.DatasetID]*instance
	totals    map[int]*total
	inUse     []*site // keeps their blobs and checkpoints

	usage   map[wire.DatasetID]*usage
	unheard []goal // shuffles with a map whose result hasn't come

	// outdatedBy names what has come out differently since it started. The session's lock guards it.
	outdatedBy string
}

func (s *session) begin(action *instance) *execution {
	x := &execution{
		session: s, action: action, started: time.Now(), report: Report{Counters: map[string]int64{}},
		outputs: map[*mapOutput]bool{}, persisted: map[wire.DatasetID]*instance{}, totals: map[int]*total{},
		usage: map[wire.DatasetID]*usage{},
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running[x] = true
	return x
}

// end frees what only this action needed.
func (x *execution) end(ctx context.Context) Report {
	var release wire.Release
	x.mu.Lock()
	delete(x.running, x)
	for _, s := range x.action.sites {
		for _, output := range s.outputs {
			x.dropOutput(output, &release)
		}
	}
	for id, in := range x.persisted {
		if in.storage.ID != id { // Its tasks may have stored more since that was released.
			release.Datasets = append(release.Datasets, id)
		}
	}
	x.sweep(&release)
	x.mu.Unlock()
	// What isn't freed now goes with the application, and the result stands.
	if shipment := x.action.shipment; shipment != nil {
		_ = shipment.Release(ctx, release)
	} else {
		_ = x.release(ctx, release)
	}
	x.report.Datasets = x.usageByDataset()
	x.report.Elapsed = time.Since(x.started)
	return x.report
}

func (x *execution) goal() goal { return goal{site: x.action.last()} }

// gather returns the results of a goal's tasks for the given partitions, in that order.
// If output isn't empty, it claims that folder and commits what the tasks write.
func gather[P any](ctx context.Context, x *execution, g goal, partitions []int, output string) ([]P, error) {
	values := map[int][]byte{}
	err := x.untilWhole(ctx, func(doubt int) error {
		if output != "" {
			return x.save(ctx, g, doubt, output, values)
		}
		left := slices.DeleteFunc(slices.Clone(partitions), func(p int) bool { return values[p] != nil })
		if len(left) > 0 {
			if _, err := x.runJob(ctx, x.app.NewJob(x.action.name), g, left, doubt, values); err != nil {
				return err
			}
		}
		return x.hearAll(ctx)
	})
	if err != nil {
		return nil, err
	}
	results := make([]P, len(partitions))
	for i, partition := range partitions {
		var err error
		if results[i], err = codec.Unmarshal[P](values[partition]); err != nil {
			return nil, err
		}
		delete(values, partition)
	}
	return results, nil
}

// save writes every partition to output. The commit is a job of its own, since only the
// driver can tell whether the parts were all made from the same data.
func (x *execution) save(ctx context.Context, g goal, doubt int, output string, values map[int][]byte) (err error) {
	writing, committing := x.app.NewJob(x.action.name), x.app.NewJob(x.action.name)
	if g.claim, err = x.app.FS().Claim(output, string(writing.ID)); err != nil {
		return fmt.Errorf("%s: %w", writing.Name, err)
	}
	defer func() {
		if err != nil {
			// The job's own clean-up needs a tracker, and a job that was submitted.
			err = errors.Join(err, g.claim.Abort(x.app.FS()))
		}
	}()
	writing.Cleanup = records.AbortStage(x.app.NewStage(), g.claim)
	written, err := x.runJob(ctx, writing, g, upTo(g.partitions()), doubt, values)
	if err == nil {
		err = x.hearAll(ctx)
	}
	if err != nil {
		return err
	}
	writers := written.Job.Stages[len(written.Job.Stages)-1].ID
	winners := slices.DeleteFunc(slices.Clone(written.Winners), func(o wire.Outcome) bool { return o.Attempt.Stage != writers })
	committing.Stages = []wire.Stage{records.LaterCommitStage(x.app.NewStage(), winners, g.claim)}
	committing.Cleanup = records.AbortStage(x.app.NewStage(), g.claim)
	x.report.Jobs++
	_, err = x.app.Run(ctx, committing)
	return err
}

// runJob runs one job, and adds to values those of the goal's tasks that succeed.
func (x *execution) runJob(ctx context.Context, job wire.Job, g goal, partitions []int, doubt int, values map[int][]byte) (*driver.Result, error) {
	p, err := x.plan(ctx, g, partitions, doubt)
	if err != nil {
		return nil, err
	}
	job.Stages = p.stages
	result, err := x.app.Run(ctx, job)
	if result == nil {
		x.forget(ctx, p)
		return nil, err
	}
	if failure := x.absorb(ctx, p, result, values); err == nil {
		err = failure
	}
	if x.outdated() {
		return nil, errOutdated
	}
	return result, err
}

// errSampled ends a sampling that another action has done meanwhile. That one may
// even have been a checkpoint, after which the sort is no longer in the lineage.
var errSampled = errors.New("the sort's input has been sampled")

// plan makes a job's stages, having first run the jobs that sample for its sorts.
func (x *execution) plan(ctx context.Context, g goal, partitions []int, doubt int) (*planner, error) {
	for {
		p := &planner{execution: x, ctx: ctx, shuffles: map[wire.StageID]goal{}, histories: map[int]*history{}}
		x.mu.Lock()
		switch {
		case g.role == sampling && g.site.outputs[0].sampled:
			p.fail(errSampled)
		case g.role == shuffling:
			p.addShuffle(g, -doubt)
		default:
			p.add(x.app.NewStage(), g, partitions, -doubt)
		}
		x.mu.Unlock()
		if p.unsorted == nil || p.err != nil {
			return p, p.err
		}
		sample := goal{role: sampling, site: p.unsorted}
		samples, err := gather[keySample](ctx, x, sample, upTo(sample.partitions()), "")
		if err != nil && !errors.Is(err, errSampled) {
			return nil, err
		}
		x.mu.Lock()
		if output := p.unsorted.outputs[0]; !output.sampled {
			output.cuts, output.sampled = cutsFrom(samples, p.unsorted.Partitions), true
		}
		x.mu.Unlock()
	}
}

// forget drops the map output of a job that was interrupted. The results of its
// finished tasks never came, so accumulators would miss them if they were reused.
func (x *execution) forget(ctx context.Context, p *planner) {
	var release wire.Release
	x.mu.Lock()
	for _, g := range p.shuffles {
		output := g.site.outputs[g.input]
		shared := false
		for other := range x.running {
			shared = shared || other != x && other.outputs[output]
		}
		if !output.complete && !shared {
			x.dropOutput(output, &release)
		}
	}
	x.mu.Unlock()
	_ = x.release(ctx, release) // otherwise it goes with the application
}
