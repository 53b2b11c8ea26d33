package scheduler

import (
	"fmt"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

// Faults that aren't a task's own don't count towards Job.MaxAttempts, but they
// are bounded too, so that no job runs for ever.
const (
	maxLosses = 8   // of one task's map output, as found by its readers
	maxKills  = 100 // attempts of one task that a tracker killed of its own accord
)

// An application excludes a tracker after maxNodeFailures failures there with no success
// between them: for firstExclusion, and twice as long after each further failure.
const (
	maxNodeFailures = 3
	firstExclusion  = 10 * time.Second
	maxDoublings    = 6
)

// nodeFailures counts an application's failures in a row on one tracker, which is excluded until a time.
type nodeFailures struct {
	count       int
	last, until time.Duration
}

// failed records a failure, and retries the task or fails the job.
func (s *Scheduler) failed(a *attempt, outcome wire.Outcome) {
	st, task, failure := a.stage, a.task(), *outcome.Failure
	switch failure.Kind {
	case wire.Permanent, wire.InputMissing, wire.Killed:
	case wire.InputLost:
		if lost := failure.Lost; lost == nil || !st.reads(lost.Attempt) {
			failure.Kind = wire.Retryable // There is no output to make again.
		}
	default:
		failure.Kind = wire.Retryable
	}
	outcome.Failure = &failure
	s.recordOutcome(a, outcome)

	switch failure.Kind {
	case wire.Permanent, wire.InputMissing:
		s.giveUp(a, failure)
	case wire.InputLost:
		s.inputLost(a, failure)
	case wire.Killed:
		task.kills++
		if task.kills >= maxKills {
			s.giveUp(a, repeated(a, "was killed", task.kills, failure))
		}
	default:
		s.countNodeFailure(st.job.app, a.tracker.Name, a.started)
		task.failedOn = append(task.failedOn, a.tracker.Name)
		if len(task.failedOn) >= st.job.MaxAttempts {
			clear(st.job.app.nodeFailures) // The task was at fault, not the trackers.
			s.giveUp(a, repeated(a, "failed", len(task.failedOn), failure))
		}
	}
	s.enqueue(st, a.id.Task)
}

func repeated(a *attempt, what string, times int, last wire.Failure) wire.Failure {
	often := fmt.Sprintf(" %d times, last", times)
	if times == 1 {
		often = ""
	}
	return wire.Failure{Kind: wire.Retryable, Message: fmt.Sprintf(
		"task %d of %s %s%s on %s: %s", a.id.Task, a.stage.Name, what, often, a.tracker.Name, last.Message)}
}

func (s *Scheduler) giveUp(a *attempt, failure wire.Failure) {
	if j := a.stage.job; a.stage == j.cleanup {
		s.endUncleaned(j, failure.Message)
	} else {
		s.failFor(j, failure, a.id.String())
	}
}

// reads reports whether the stage needs map output of the task that id ran.
func (st *stage) reads(id wire.AttemptID) bool {
	output := st.job.app.Kept[id.Stage]
	return output != nil && slices.Contains(st.Needs, id.Stage) && id.Task >= 0 && id.Task < len(output.Parts)
}

func (s *Scheduler) inputLost(reader *attempt, failure wire.Failure) {
	j, id := reader.stage.job, failure.Lost.Attempt
	part := j.app.Kept[id.Stage].Parts[id.Task]
	if !part.Present || part.Attempt != id {
		return // That output has already been dropped or replaced.
	}
	if holder := s.trackers[part.Tracker]; holder != nil && !holder.linked && !s.Recovering() {
		s.lose(holder, wire.TrackerLost, s.whyUnheard(holder)) // Otherwise each of its outputs would fail a reader in turn.
		return
	} else if holder != nil {
		holder.unread++
	}
	s.record(ledger.Entry{Drop: &ledger.Drop{App: j.App, Stage: id.Stage, Task: id.Task, Unread: true}})
	s.countNodeFailure(j.app, part.Tracker, reader.started)
	j.app.requeue()
	if j.losses == nil {
		j.losses = map[taskID]int{}
	}
	key := taskID{id.Stage, id.Task}
	j.losses[key]++
	if j.losses[key] >= maxLosses {
		s.giveUp(reader, wire.Failure{Kind: wire.Retryable, Message: fmt.Sprintf(
			"the output of map task %d was made %d times and never read: %s", id.Task, maxLosses, failure.Message)})
	}
}

// timeOut fails the attempts of j that have stopped making progress.
func (s *Scheduler) timeOut(j *job) {
	if j.Timeout <= 0 {
		return
	}
	for _, a := range j.attempts.where(func(a *attempt) bool { return s.now-a.lastProgress > j.Timeout }) {
		if !a.killed {
			s.orderKill(a)
			s.failed(a, s.outcomeFor(a, wire.Failure{
				Kind: wire.Retryable, Message: fmt.Sprintf("timed out after %v without progress (see job.task_timeout)", j.Timeout),
			}))
			j.app.changed = true
		}
	}
}

// countNodeFailure counts against a tracker the failure of an attempt that began at started.
// Attempts that ran together count once, as one dying executor fails them all.
func (s *Scheduler) countNodeFailure(a *app, name string, started time.Duration) {
	record := a.nodeFailures[name]
	if record == nil {
		record = &nodeFailures{}
		a.nodeFailures[name] = record
	} else if started < record.last {
		return
	}
	record.last = s.now
	record.count++
	if record.count >= maxNodeFailures {
		if s.now >= record.until {
			s.recordAppEvent(a, wire.TrackerExcluded, name, fmt.Sprintf("%d failures in a row", record.count))
		}
		record.until = s.now + firstExclusion<<min(record.count-maxNodeFailures, maxDoublings)
	}
}

func (a *app) runsOn(t *tracker) bool { return t.Platform == a.Platform }

func (s *Scheduler) excluded(a *app, t *tracker) bool {
	record := a.nodeFailures[t.Name]
	return record != nil && s.now < record.until
}

// allowed reports whether an application's tasks may start on t. Exclusions lapse
// when they would leave it nowhere to run.
func (s *Scheduler) allowed(a *app, t *tracker) bool {
	return a.runsOn(t) && (!s.excluded(a, t) ||
		!s.anyTracker(func(other *tracker) bool { return a.runsOn(other) && !s.excluded(a, other) }))
}
