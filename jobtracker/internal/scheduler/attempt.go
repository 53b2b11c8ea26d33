package scheduler

import (
	"cmp"
	"slices"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

type attempt struct {
	id      wire.AttemptID
	serial  uint64
	tracker *tracker
	stage   *stage // nil if its job isn't running
	wire.Placement

	// A killed attempt has lost and been told to stop. It holds its slot until its tracker reports it.
	killed       bool
	lost         bool // it was killed when its tracker had stopped answering
	started      time.Duration
	lastProgress time.Duration // or when it was killed
	status       string
}

type attempts map[wire.AttemptID]*attempt

// where returns the attempts that pass a test, oldest first.
func (set attempts) where(test func(*attempt) bool) []*attempt {
	var found []*attempt
	for _, a := range set {
		if test(a) {
			found = append(found, a)
		}
	}
	slices.SortFunc(found, func(a, b *attempt) int { return cmp.Compare(a.serial, b.serial) })
	return found
}

func (set attempts) all() []*attempt { return set.where(func(*attempt) bool { return true }) }

func (a *attempt) task() *task { return &a.stage.tasks[a.id.Task] }

func (s *Scheduler) launch(st *stage, index int, t *tracker, placement wire.Placement) {
	j, task := st.job, &st.tasks[index]
	id := wire.AttemptID{Job: j.ID, Stage: st.ID, Task: index, Term: s.term, Try: task.tries}
	task.tries++
	a := s.occupy(t, id, st)
	a.Placement = placement
	task.running, task.waiting = append(task.running, a), notWaiting
	if t.free != nil {
		s.free.MoveToBack(t.free) // This spreads tasks over the trackers.
		t.turn = s.nextTurn()
	}
	files, counters := st.published()
	s.ordersFor(t).Launch = append(t.orders.Launch, wire.Launch{
		App: j.app.App.App, Attempt: id, Kind: st.Kind, StageSpec: st.Spec, TaskSpec: st.Tasks[index].Spec, Timeout: j.Timeout,
		Blobs: st.Blobs, Flags: st.Flags, Environment: st.Environment,
		Inputs: st.inputs, Checksums: st.checksums, WinnersFiles: files, WinnersCounters: counters,
	})
}

// adopt takes on an attempt that t has and the scheduler didn't know of. It is
// killed unless an earlier leader launched it and it can still win.
func (s *Scheduler) adopt(t *tracker, id wire.AttemptID) *attempt {
	st := s.stageOf(id)
	a := s.occupy(t, id, st)
	if st != nil && s.adoptable(st, id) {
		task := a.task()
		task.running, task.waiting = append(task.running, a), notWaiting
	} else {
		a.killed = true
		s.ordersFor(t).Kill = append(t.orders.Kill, id)
	}
	return a
}

func (s *Scheduler) stageOf(id wire.AttemptID) *stage {
	if j := s.jobs[id.Job]; j != nil {
		if st := j.byID[id.Stage]; st != nil && id.Task >= 0 && id.Task < len(st.tasks) {
			return st
		}
	}
	return nil
}

func (s *Scheduler) adoptable(st *stage, id wire.AttemptID) bool {
	j := st.job
	return id.Term < s.term && id.Term > j.Fences[st.ID] && !j.recorded[id] &&
		(!j.Sealed || j.Winners[st.ID][id.Task] == nil) &&
		!st.output.Parts[id.Task].Present && (j.Failure != nil) == (st == j.cleanup)
}

// occupy gives an attempt one of t's slots, until vacate.
func (s *Scheduler) occupy(t *tracker, id wire.AttemptID, st *stage) *attempt {
	s.attempts++
	a := &attempt{id: id, serial: s.attempts, tracker: t, stage: st, started: s.now, lastProgress: s.now}
	t.attempts[id] = a
	s.updateFree(t)
	if st != nil {
		st.job.attempts[id] = a
		st.job.app.running++
	}
	return a
}

func (s *Scheduler) vacate(a *attempt) {
	delete(a.tracker.attempts, a.id)
	s.updateFree(a.tracker)
	if a.stage != nil {
		j := a.stage.job
		delete(j.attempts, a.id)
		j.turn = s.nextTurn()
		j.app.running--
		j.app.changed = j.app.changed || a.killed // The job may have been waiting for it to stop.
	}
}

// finish takes an outcome from t, which may be a repeat.
func (s *Scheduler) finish(t *tracker, outcome wire.Outcome) {
	a := t.attempts[outcome.Attempt]
	if a == nil {
		if st := s.stageOf(outcome.Attempt); st == nil || !s.adoptable(st, outcome.Attempt) {
			return
		}
		a = s.adopt(t, outcome.Attempt)
	}
	s.vacate(a)
	switch {
	case a.killed:
	case outcome.Failure != nil:
		s.failed(a, outcome)
	case a.stage.output.Parts[a.id.Task].Present: // A job that shares the stage has won the task.
		outcome.Failure = &wire.Failure{Kind: wire.Killed, Message: beaten}
		s.recordOutcome(a, outcome)
	default:
		s.won(a, outcome)
	}
}

const beaten = "another attempt finished first"

// recordOutcome puts an attempt's outcome in the ledger.
func (s *Scheduler) recordOutcome(a *attempt, outcome wire.Outcome) {
	task := a.task()
	task.running = slices.DeleteFunc(task.running, func(other *attempt) bool { return other == a })
	if a.id.Term < s.term {
		a.stage.job.remember(a.id)
	}
	outcome.Output = wire.Output{Attempt: a.id, Tracker: a.tracker.Name, URL: a.tracker.URL}
	ended := &ledger.Attempt{Outcome: outcome, Placement: a.Placement}
	if outcome.Failure == nil {
		ended.Redoes, ended.Redone = s.redoneBy(a)
		task.lost = wire.Redo{}
		s.record(ledger.Entry{Win: ended})
	} else {
		ended.Result, ended.StoredResult = nil, 0
		a.stage.noteLoss(ended)
		s.record(ledger.Entry{Lose: ended})
	}
}

func (s *Scheduler) won(a *attempt, outcome wire.Outcome) {
	st, j := a.stage, a.stage.job
	j.results += int64(len(outcome.Result)) + outcome.StoredResult
	if j.results > wire.MaxResults && st != j.cleanup {
		outcome.Failure = &wire.Failure{Kind: wire.Permanent, Message: wire.ErrResultsTooLarge.Error()}
		s.failed(a, outcome)
		return
	}
	j.fileList += outcome.Files.ListSize()
	if j.fileList > wire.MaxFileList && st != j.cleanup {
		outcome.Failure, outcome.Files = &wire.Failure{Kind: wire.Permanent, Message: wire.ErrTooManyFiles.Error()}, nil
		s.failed(a, outcome)
		return
	}
	// The readers go first: a leader that logs only part of this must not keep them.
	if st.Local && st.output.Parts[a.id.Task].Differs(&outcome) {
		s.redoReaders(j.app, st.ID)
	}
	s.recordOutcome(a, outcome)
	for _, rival := range slices.Clone(a.task().running) {
		s.kill(rival, wire.Failure{Kind: wire.Killed, Message: beaten})
	}
	delete(j.app.nodeFailures, a.tracker.Name)
	st.noteDuration(max(s.now-a.started, outcome.Meter.Elapsed))
	j.app.changed = j.app.changed || st.output.Missing == 0
}

// kill makes a loser of a running attempt, and tells it to stop.
func (s *Scheduler) kill(a *attempt, why wire.Failure) {
	if s.quiet(a.tracker) {
		a.lost, why = true, lostWith(a.tracker, "it had stopped answering")
	}
	s.orderKill(a)
	s.recordOutcome(a, s.outcomeFor(a, why))
}

// orderKill tells an attempt to stop. The caller records its outcome.
func (s *Scheduler) orderKill(a *attempt) {
	a.killed, a.lastProgress = true, s.now
	s.ordersFor(a.tracker).Kill = append(a.tracker.orders.Kill, a.id)
}

// abandon gives up an attempt whose outcome will never come.
func (s *Scheduler) abandon(a *attempt, why wire.Failure) {
	s.vacate(a)
	if !a.killed {
		s.recordOutcome(a, s.outcomeFor(a, why))
		s.enqueue(a.stage, a.id.Task)
	}
}

// outcomeFor makes the outcome of an attempt that the scheduler itself ends.
func (s *Scheduler) outcomeFor(a *attempt, why wire.Failure) wire.Outcome {
	ended := s.now
	if why.Loss == wire.LostAttempt {
		ended = max(a.started, a.tracker.lastHeard) // It isn't known to have run any longer.
	}
	return wire.Outcome{Failure: &why, Meter: meter.Record{Start: s.wall.Add(a.started - s.now), Elapsed: ended - a.started}}
}
