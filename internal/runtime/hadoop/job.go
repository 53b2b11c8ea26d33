package hadoop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

// A job is one that the gateway has accepted.
type job struct {
	wire.Job
	app      wire.App
	maps     *wire.Stage
	reduces  *wire.Stage // nil if the job is map-only
	cancel   context.CancelFunc
	progress atomic.Value // a string

	done   chan struct{}
	status wire.JobStatus // once done is closed
}

// submit accepts a job that has a map stage, perhaps a reduce stage, and then only
// stages that commit.
func (g *Gateway) submit(submitted wire.Job) (wire.JobStatus, error) {
	j := &job{Job: submitted, done: make(chan struct{})}
	for i := range j.Stages {
		stage := &j.Stages[i]
		switch {
		case i == 0 && stage.Role == wire.MapRole:
			j.maps = stage
		case i == 1 && stage.Role == wire.ReduceRole:
			j.reduces = stage
		case i == 0 || !stage.Commit:
			return wire.JobStatus{}, errors.New("only MapReduce jobs run on Hadoop: the cached engine needs executors that last, so leave job.runner at tandem")
		}
	}
	j.progress.Store("starting on Hadoop")
	g.mu.Lock()
	if g.jobs[j.ID] == nil && g.ctx.Err() == nil {
		var ctx context.Context
		ctx, j.cancel = context.WithCancel(g.ctx)
		g.jobs[j.ID], j.app = j, g.app
		g.running.Go(func() { g.run(ctx, j) })
	}
	g.mu.Unlock()
	return g.await(j.ID)
}

func (g *Gateway) find(id wire.JobID) (*job, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.jobs[id] == nil {
		return nil, fmt.Errorf("there is no job %s", id)
	}
	return g.jobs[id], nil
}

func (g *Gateway) await(id wire.JobID) (wire.JobStatus, error) {
	j, err := g.find(id)
	if err != nil {
		return wire.JobStatus{}, err
	}
	select {
	case <-j.done:
		return j.status, nil
	case <-time.After(wire.AwaitFor):
		return wire.JobStatus{State: wire.Running, Waiting: j.progress.Load().(string)}, nil
	}
}

func (g *Gateway) run(ctx context.Context, j *job) {
	defer close(j.done)
	defer j.cancel()
	err := g.runOnHadoop(ctx, j)
	for i := range j.Stages {
		if err == nil && j.Stages[i].Commit {
			err = g.runInDriver(ctx, j, &j.Stages[i])
		}
	}
	switch {
	case err == nil:
		j.status.State = wire.Succeeded
		return
	case ctx.Err() != nil:
		j.status.State = wire.Cancelled
	default:
		j.status.State, j.status.Failure = wire.Failed, &wire.Failure{Kind: wire.Permanent, Message: err.Error()}
	}
	if j.Cleanup != nil {
		_ = g.runInDriver(context.WithoutCancel(ctx), j, j.Cleanup) // the driver tries too, and reports a failure
	}
}

// runInDriver runs the one task of a stage that commits or aborts. It only moves files,
// which isn't worth a job on Hadoop.
func (g *Gateway) runInDriver(ctx context.Context, j *job, stage *wire.Stage) error {
	launch := wire.Launch{
		App: j.app, Attempt: wire.AttemptID{Job: j.ID, Stage: stage.ID}, Kind: stage.Kind,
		StageSpec: stage.Spec, Inputs: map[wire.StageID][]wire.Output{}, WinnersCounters: meter.Counters{},
	}
	for _, winner := range j.status.Winners {
		if id := winner.Attempt.Stage; slices.Contains(stage.Needs, id) {
			launch.Inputs[id] = append(launch.Inputs[id], winner.Output)
			launch.WinnersFiles = append(launch.WinnersFiles, winner.Files)
			launch.WinnersCounters.Add(winner.Meter.Counters)
		}
	}
	host := &task.Host{Tracker: "driver", Slots: 1, Dir: filepath.Join(g.local.Path, "host"), BlobDir: g.blobs.Dir(j.app.ID), Log: io.Discard}
	outcome := attempt(task.New(ctx, host, g.fs, launch))
	if outcome.Failure != nil {
		return outcome.Failure
	}
	j.status.Winners = append(j.status.Winners, outcome)
	return nil
}

func attempt(t *task.Context) wire.Outcome {
	outcome := wire.Outcome{Output: wire.Output{Attempt: t.Attempt, Tracker: t.Host.Tracker}}
	outcome.Result, outcome.Failure = t.Run()
	outcome.Meter, outcome.Files = t.Meter.Stop(), t.Files
	return outcome
}

// setWinners takes the outcomes that Hadoop has committed, which are one for each task.
func (j *job) setWinners(winners []wire.Outcome) error {
	slices.SortFunc(winners, func(a, b wire.Outcome) int {
		return cmp.Or(cmp.Compare(a.Attempt.Stage, b.Attempt.Stage), cmp.Compare(a.Attempt.Task, b.Attempt.Task))
	})
	tasks := len(j.maps.Tasks) + j.reducers()
	distinct := slices.CompactFunc(slices.Clone(winners), func(a, b wire.Outcome) bool {
		return a.Attempt.Stage == b.Attempt.Stage && a.Attempt.Task == b.Attempt.Task
	})
	if len(winners) != tasks || len(distinct) != tasks {
		return fmt.Errorf("the job has %d tasks, and Hadoop reports success with the results of %d: check hadoop.settings", tasks, len(winners))
	}
	j.status.Winners = winners
	j.addKilledAttempts()
	return nil
}

// triesPerMaster is where Hadoop starts to number a task's attempts when it has
// restarted a job's application master once.
const triesPerMaster = 1000

// addKilledAttempts adds to the losers the attempts that came before a winner and saved
// no failure. Their containers were killed, so their numbers are all that is known of them.
func (j *job) addKilledAttempts() {
	failed := map[wire.AttemptID]bool{}
	for _, loser := range j.status.Losers {
		failed[loser.Attempt] = true
	}
	for _, winner := range j.status.Winners {
		earlier := winner.Attempt
		for earlier.Try%triesPerMaster > 0 {
			earlier.Try--
			if !failed[earlier] {
				j.status.Losers = append(j.status.Losers, wire.Outcome{Output: wire.Output{Attempt: earlier, Tracker: trackerName}})
			}
		}
	}
}

// explainFailure explains a job that Hadoop's client says has failed. A task that failed only
// now and then may not be the cause, so the client's words are kept beside its own.
func (j *job) explainFailure(client error) error {
	var worst *wire.Failure
	most, failures := 0, map[wire.AttemptID]int{}
	for _, loser := range j.status.Losers {
		id := wire.AttemptID{Stage: loser.Attempt.Stage, Task: loser.Attempt.Task}
		failures[id]++
		if failures[id] >= most {
			most, worst = failures[id], loser.Failure
		}
	}
	switch {
	case worst == nil:
		return client
	case most >= j.MaxAttempts || worst.Kind == wire.Permanent:
		return worst
	}
	return fmt.Errorf("%w\nan attempt had failed: %w", client, worst)
}

func (j *job) reducers() int {
	if j.reduces == nil {
		return 0
	}
	return len(j.reduces.Tasks)
}
