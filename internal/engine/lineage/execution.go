package lineage

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/runtime/driver"
)

// An Execution is one run of an action, which may take several jobs.
type Execution struct {
	*session
	action    *instance
	started   time.Time
	starts    int
	failedJob wire.JobID // its last job, if that failed; the next one retries it
	streaming bool       // Some of its result has gone to the caller, so it can't start again.
	report    Report
	skipLogs  skipLogs // of the sources that it depends on

	// These are what its jobs have used. The session's lock guards outputs.
	outputs      map[*mapOutput]bool
	persisted    map[wire.DatasetID]*instance
	accumulators map[int]*accumulator
	inUse        []*node // keeps their blobs and checkpoints

	opaque     map[scopeID][][]byte // the latest updates of each task and stored partition
	usage      map[wire.DatasetID]*usage
	unreported []goal // shuffles with a map whose result hasn't come

	// outdatedBy names what has come out differently since it started. The session's lock guards it.
	outdatedBy string
}

func (s *session) begin(action *instance) *Execution {
	x := &Execution{
		session: s, action: action, started: time.Now(), report: Report{Counters: map[string]int64{}},
		outputs: map[*mapOutput]bool{}, persisted: map[wire.DatasetID]*instance{}, accumulators: map[int]*accumulator{},
		usage: map[wire.DatasetID]*usage{}, opaque: map[scopeID][][]byte{},
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running[x] = true
	return x
}

// end frees what only this action needed.
func (x *Execution) end(ctx context.Context) Report {
	x.deliverOpaque(ctx)
	var release wire.Release
	x.mu.Lock()
	delete(x.running, x)
	for _, n := range x.action.nodes {
		for _, output := range n.outputs {
			x.dropOutput(output, &release)
		}
	}
	for id, in := range x.persisted {
		if in.storage.ID != id { // Its tasks may have stored more since that was released.
			release.Datasets = append(release.Datasets, id)
		}
	}
	x.mu.Unlock()
	x.clean(&release)
	// What isn't freed now goes with the application, and the result stands.
	if shipment := x.action.shipment; shipment != nil {
		_ = shipment.Release(ctx, release)
	} else {
		_ = x.release(ctx, release)
	}
	x.report.Datasets = x.usageByDataset()
	if len(x.skipLogs) > 0 {
		x.report.BadRecords = x.skipLogs.records()
		x.report.Counters[records.SkippedCounter] = int64(len(x.report.BadRecords))
	}
	x.report.Elapsed = time.Since(x.started)
	return x.report
}

// Name returns the name of the action's definition.
func (x *Execution) Name() string { return x.action.name }

// Partitions returns how many partial results the action has.
func (x *Execution) Partitions() int { return x.resultGoal().partitions() }

func (x *Execution) resultGoal() goal { return goal{kind: resultStage, node: x.action.last()} }

func (x *Execution) newJob() wire.Job { return x.app.NewJob(x.action.name) }

// gather returns the results of a goal's tasks for the partitions from start up to end.
func gather[P any](ctx context.Context, x *Execution, g goal, start, end int) ([]P, error) {
	values := map[int][]byte{}
	err := x.replanWhileMissing(ctx, func(recompute int) error {
		left := slices.DeleteFunc(between(start, end), func(p int) bool { return values[p] != nil })
		if len(left) > 0 {
			if _, err := x.runJob(ctx, x.newJob(), g, left, recompute, values); err != nil {
				return err
			}
		}
		return x.rerunUnreportedMaps(ctx)
	})
	if err != nil {
		return nil, err
	}
	return decodeValues[P](values, start, end)
}

// decodeValues empties values as it goes, so that a large result isn't held twice.
func decodeValues[P any](values map[int][]byte, start, end int) (results []P, err error) {
	results = make([]P, end-start)
	for i := range results {
		if results[i], err = codec.Unmarshal[P](values[start+i]); err != nil {
			return nil, err
		}
		delete(values, start+i)
	}
	return results, nil
}

// runJob runs one job, and adds to values those of the goal's tasks that succeed.
func (x *Execution) runJob(ctx context.Context, job wire.Job, g goal, partitions []int, recompute int, values map[int][]byte) (*driver.Result, error) {
	p, err := x.plan(ctx, g, partitions, depth{recompute: recompute})
	if err != nil {
		return nil, err
	}
	job.Stages, job.Datasets = p.stages, slices.Collect(maps.Values(p.datasets))
	job.Retries, x.failedJob = x.failedJob, ""
	result, err := x.app.Run(ctx, job)
	if result == nil {
		x.dropInterrupted(ctx, p)
		return nil, err
	}
	if result.State == wire.Failed {
		x.failedJob = job.ID
	}
	if failure := x.applyResults(ctx, p, result, values); err == nil {
		err = failure
	}
	if x.outdated() {
		return nil, errOutdated
	}
	if err == nil {
		err = x.checkBudgets()
	}
	return result, err
}

// lastWinners returns the winners of a job's last stage, in order of task.
func lastWinners(job *driver.Result) []wire.Outcome {
	last := job.Job.Stages[len(job.Job.Stages)-1].ID
	winners := slices.DeleteFunc(slices.Clone(job.Winners), func(o wire.Outcome) bool { return o.Attempt.Stage != last })
	slices.SortFunc(winners, func(a, b wire.Outcome) int { return a.Attempt.Task - b.Attempt.Task })
	return winners
}

// errSampled ends a sampling that another action has done meanwhile. That one may
// even have been a checkpoint, after which the sort is no longer in the lineage.
var errSampled = errors.New("the sort's input has been sampled")

// plan makes a job's stages, having first run the jobs that sample for its shuffles by range.
func (x *Execution) plan(ctx context.Context, g goal, partitions []int, d depth) (*planner, error) {
	for {
		p := &planner{Execution: x, shuffles: map[wire.StageID]goal{}, histories: map[int]*history{}, datasets: map[wire.DatasetID]wire.Dataset{}}
		x.mu.Lock()
		p.addGoal(g, partitions, d)
		x.mu.Unlock()
		if p.toSample == nil || p.err != nil {
			return p, p.err
		}
		sample := *p.toSample
		samples, err := gather[shuffle.Sample](ctx, x, sample, 0, sample.partitions())
		if err != nil && !errors.Is(err, errSampled) {
			return nil, err
		}
		cuts := shuffle.Cuts(samples, sample.node.Partitions)
		x.mu.Lock()
		if output := sample.output(); output.needsSample {
			output.cuts, output.needsSample = cuts, false
		}
		x.mu.Unlock()
	}
}

// dropInterrupted drops the map output of a job that was interrupted. The results of its
// finished tasks never came, so accumulators would miss them if they were reused.
func (x *Execution) dropInterrupted(ctx context.Context, p *planner) {
	var release wire.Release
	x.mu.Lock()
	for _, g := range p.shuffles {
		output, shared := g.output(), false
		for other := range x.running {
			shared = shared || other != x && other.outputs[output]
		}
		if !output.complete && !shared {
			x.dropOutput(output, &release)
		}
	}
	x.mu.Unlock()
	_ = x.release(ctx, release) // Otherwise it goes with the application.
}

// between returns the numbers from start up to end.
func between(start, end int) []int {
	numbers := make([]int, end-start)
	for i := range numbers {
		numbers[i] = start + i
	}
	return numbers
}
