package driver

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/base/wire"
)

// A Result is a job that has ended.
type Result struct {
	Job wire.Job
	wire.JobStatus
	Start, End time.Time // by the driver's clock
}

// Counters totals the winners' counters.
func (r *Result) Counters() meter.Counters {
	total := meter.Counters{}
	for _, winner := range r.Winners {
		total.Add(winner.Meter.Counters)
	}
	return total
}

// stopWithin bounds the wait for an interrupted job to stop and clean up.
const stopWithin = 10 * time.Second

// Run runs a job to its end, showing its progress. If ctx ends first, it kills
// the job and waits for its clean-up, unless the job is detached.
//
// A job that failed has both a Result and an error, which wraps its *wire.Failure.
// The winners' results are all in Outcome.Result, however they travelled.
func (a *App) Run(ctx context.Context, job wire.Job) (*Result, error) {
	defer progress.Clear(ctx)
	addQuery(ctx, &job)
	result := &Result{Job: job, Start: time.Now()}
	releaseFlags, err := a.addFlags(ctx, &job)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", job.Name, err)
	}
	defer releaseFlags()
	defer runtime.KeepAlive(addEnvironment(ctx, &job))
	status, err := a.submit(ctx, job)
	status, err = a.await(ctx, job, status, err)
	if err != nil {
		if ctx.Err() == nil || job.Detached {
			return nil, fmt.Errorf("%s: %w", job.Name, err)
		}
		// A job that got there first has committed, and is reported as what it is.
		status = a.kill(ctx, job)
		if status.State != wire.Succeeded || job.Cleanup == nil {
			if status.State != "" { // Otherwise the cluster may be out of reach, and the caller has waited enough.
				a.releaseResults(ctx, job)
			}
			return nil, context.Cause(ctx)
		}
	}
	result.JobStatus = status
	if status.State == wire.Succeeded && slices.ContainsFunc(job.Stages, func(s wire.Stage) bool { return s.Commit }) {
		ctx = context.WithoutCancel(ctx) // Its output is published, and the caller must hear so.
	}
	err = a.fetchResults(ctx, result)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	result.End = time.Now()
	observe(ctx, result)
	if see := a.observer.Load(); see != nil {
		(*see)(result)
	}
	switch {
	case status.Failure != nil:
		return result, fmt.Errorf("%s: %w", job.Name, status.Failure)
	case status.State != wire.Succeeded:
		return result, fmt.Errorf("%s: the job was %s", job.Name, status.State)
	case err != nil:
		return result, fmt.Errorf("%s: %w", job.Name, err)
	}
	return result, nil
}

// Detach submits a job that goes on without its driver.
func (a *App) Detach(ctx context.Context, job wire.Job) error {
	if a.config.Job.Runner == configs.OnHadoop {
		return errors.New("a job on Hadoop can't be detached, since this program commits its output")
	}
	if a.Embedded() {
		return errors.New("a detached job needs a cluster that outlives this program: name one with --config or TANDEM_CONFIG")
	}
	job.Detached = true
	if _, err := a.addFlags(ctx, &job); err != nil { // Their blob stays until the application ends.
		return err
	}
	_, err := a.submit(ctx, job)
	return err
}

func (a *App) submit(ctx context.Context, job wire.Job) (wire.JobStatus, error) {
	tasks := 0
	for _, stage := range job.Stages {
		tasks += len(stage.Tasks)
	}
	if tasks > wire.MaxTasks {
		return wire.JobStatus{}, fmt.Errorf("the job has %d tasks, and the limit is %d: use larger splits or fewer reducers", tasks, wire.MaxTasks)
	}
	// Only the cluster gets the full name, since a line of progress shows the labels already.
	labels := a.labels(ctx)
	job.Name, job.Progress = labels.Name(job.Name), labels.String()
	status, err := wire.RunJob.Call(ctx, a.cluster, job)
	return status, a.explainEnd(ctx, err)
}

// LabelAll lends ctx's labels to the jobs whose contexts have none, as a server's jobs do.
func (a *App) LabelAll(ctx context.Context) {
	State[atomic.Pointer[progress.Labels]](a).Store(new(progress.LabelsOf(ctx)))
}

func (a *App) labels(ctx context.Context) progress.Labels {
	own := progress.LabelsOf(ctx)
	if lent := State[atomic.Pointer[progress.Labels]](a).Load(); len(own) == 0 && lent != nil {
		return *lent
	}
	return own
}

func (a *App) await(ctx context.Context, job wire.Job, status wire.JobStatus, err error) (wire.JobStatus, error) {
	for err == nil && status.State == wire.Running {
		if see, ok := ctx.Value(followerKey{}).(func(*wire.Job, wire.JobStatus)); ok {
			see(&job, status)
		}
		if status.Waiting != "" {
			progress.Show(ctx, "%s: %s", job.Name, status.Waiting)
		} else {
			progress.Show(ctx, "%s: %d of %d tasks", job.Name, status.Done, status.Total)
		}
		status, err = wire.AwaitJob.Call(ctx, a.cluster, job.ID)
		err = a.explainEnd(ctx, err)
	}
	return status, err
}

// kill returns how the job ended, if that can be learnt.
func (a *App) kill(ctx context.Context, job wire.Job) wire.JobStatus {
	ctx, cancel := context.WithTimeout(progress.Within(context.WithoutCancel(ctx), "stopping"), stopWithin)
	defer cancel()
	_, err := wire.KillJob.Call(ctx, a.cluster, job.ID)
	status, _ := a.await(ctx, job, wire.JobStatus{State: wire.Running}, err)
	return status
}

type (
	followerKey struct{}
	observerKey struct{}
)

// Follow returns a context in which see hears of each running job a few times a second, on the
// goroutine that runs it.
func Follow(ctx context.Context, see func(*wire.Job, wire.JobStatus)) context.Context {
	return context.WithValue(ctx, followerKey{}, see)
}

// Observe returns a context in which each job that ends is also passed to see,
// on the goroutine that ran it. It lets a harness measure through an engine.
func Observe(ctx context.Context, see func(*Result)) context.Context {
	return context.WithValue(ctx, observerKey{}, func(r *Result) {
		observe(ctx, r)
		see(r)
	})
}

// ObserveAll is Observe for every job of the application, whatever its context, as a server's jobs have their own.
func (a *App) ObserveAll(see func(*Result)) { a.observer.Store(&see) }

func observe(ctx context.Context, r *Result) {
	if see, ok := ctx.Value(observerKey{}).(func(*Result)); ok {
		see(r)
	}
}
