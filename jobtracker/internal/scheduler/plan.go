package scheduler

import (
	"slices"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

const (
	// stopWait is how long a job waits for a killed attempt to stop. It is longer
	// than a task tracker waits before it gives the attempt up.
	stopWait = 3 * time.Second
	// cleanupWait is how long a failed job waits for a tracker to clean up on.
	cleanupWait = 3 * time.Second
)

// plan works out which of an application's stages are ready, and ends the jobs
// that are over. It runs when a stage becomes complete or stops being so, and not for each task.
func (s *Scheduler) plan(a *app) {
	for a.changed {
		a.changed = false
		var ready []*stage
		taken := map[*ledger.Output]*stage{} // Jobs may share a stage, which the oldest then runs.
		for _, j := range a.jobs {
			for _, st := range s.planJob(j) {
				if taken[st.output] == nil {
					taken[st.output] = st
					ready = append(ready, st)
				}
			}
		}
		for _, st := range a.ready {
			if taken[st.output] != st {
				st.ready, st.queue, st.inputs, st.checksums = false, nil, nil, nil
			}
		}
		a.ready = ready
	}
	for _, st := range a.ready {
		s.prepare(st)
	}
	if a.Closed && len(a.jobs) == 0 {
		s.retire(a)
	}
}

// planJob returns the stages of j that are needed, unfinished and able to run.
func (s *Scheduler) planJob(j *job) []*stage {
	if j.Failure != nil {
		return s.planCleanup(j)
	}
	if j.succeeded() {
		s.killAll(j, "its job ended")
		if s.killsAreDone(j) {
			s.end(j)
		}
		return nil
	}
	if j.unloaded {
		return nil
	}
	var ready []*stage
	needed := map[wire.StageID]bool{j.stages[len(j.stages)-1].ID: true}
	for _, st := range slices.Backward(j.stages) {
		if !needed[st.ID] || st.output.Missing == 0 {
			continue
		}
		able := true
		for _, id := range st.Needs {
			if output := s.ledger.Output(j.Job, id); output != nil && output.Missing == 0 || st.publishes(id) {
				continue
			}
			if j.byID[id] == nil {
				s.fail(j, wire.Failure{Kind: wire.InputMissing, Stage: id, Message: wire.OutputGone})
				return nil
			}
			needed[id], able = true, false
		}
		if able && st.Commit {
			for _, a := range j.attempts.where(func(a *attempt) bool { return !a.killed && slices.Contains(st.Needs, a.id.Stage) }) {
				s.kill(a, wire.Failure{Kind: wire.Killed, Message: "the output that it was making again is no longer needed"})
			}
		}
		// A loser that is still writing could leave files behind a commit.
		if able && (!st.Commit || s.killsAreDone(j)) {
			ready = append(ready, st)
		}
	}
	slices.Reverse(ready)
	return ready
}

// publishes reports whether st commits a stage of its job whose every task has won.
// It wants their files in the job's output, which outlast any map output of theirs.
func (st *stage) publishes(id wire.StageID) bool {
	winners := st.job.Winners[id]
	return st.Commit && winners != nil && !slices.Contains(winners, nil)
}

// published returns the files that st is to publish, and the counters of those who wrote them.
func (st *stage) published() (files []wire.Files, counters meter.Counters) {
	if st.Commit {
		counters = meter.Counters{}
	}
	for _, id := range st.Needs {
		if st.publishes(id) {
			for _, winner := range st.job.Winners[id] {
				files = append(files, winner.Files)
				counters.Add(winner.Meter.Counters)
			}
		}
	}
	return files, counters
}

func (s *Scheduler) planCleanup(j *job) []*stage {
	switch {
	case !s.killsAreDone(j):
	case j.cleanup == nil || j.cleanup.output.Missing == 0:
		s.end(j)
	case s.now-j.failedAt > cleanupWait && j.cleanup.idle() && !s.anyTracker(j.app.runsOn):
		s.endUncleaned(j, "no task tracker was there to remove it")
	default:
		return []*stage{j.cleanup}
	}
	return nil
}

func (st *stage) idle() bool {
	return !slices.ContainsFunc(st.tasks, func(t task) bool { return len(t.running) > 0 })
}

// killsAreDone reports whether a job's killed attempts have stopped, or had their time to.
func (s *Scheduler) killsAreDone(j *job) bool {
	for _, a := range j.attempts {
		if a.killed && s.now-a.lastProgress < stopWait {
			return false
		}
	}
	return true
}

// prepare gives a ready stage its inputs and its queue.
func (s *Scheduler) prepare(st *stage) {
	if st.queue != nil {
		return
	}
	j := st.job
	if !st.ready {
		st.ready, st.since = true, s.now
	}
	if st.Commit && st != j.cleanup && !j.Sealed {
		s.record(ledger.Entry{Seal: j.ID})
	}
	if len(st.Needs) > 0 || st.endsJob() {
		st.logBarrier = s.made
	}
	st.inputs, st.checksums = nil, nil
	if len(st.Needs) > 0 {
		st.inputs, st.checksums = map[wire.StageID][]wire.Output{}, map[wire.StageID]uint64{}
	}
	for _, id := range st.Needs {
		parts := s.ledger.Output(j.Job, id).Parts
		winners, own := make([]wire.Output, len(parts)), st.publishes(id)
		checksums := make([]uint64, len(parts))
		for i := range parts {
			checksums[i] = parts[i].Checksum
			winners[i] = parts[i].Output
			if own {
				winners[i] = j.Winners[id][i].Output
			}
		}
		st.inputs[id], st.checksums[id] = winners, wire.StageChecksum(checksums)
	}
	st.queue = &queue{near: map[*tracker]*taskList{}}
	for index := range st.tasks {
		st.tasks[index].waiting = notWaiting
		s.enqueue(st, index)
	}
}

// redoReaders discards all that was made from a stage's earlier output, since a
// rerun has come out differently and a mix of the two could lose or double records.
func (s *Scheduler) redoReaders(a *app, changed wire.StageID) {
	tainted := map[wire.StageID]bool{changed: true}
	reads := func(needs []wire.StageID) bool {
		return slices.ContainsFunc(needs, func(id wire.StageID) bool { return tainted[id] })
	}
	for before := 0; before < len(tainted); {
		before = len(tainted)
		for id, output := range a.Kept {
			if reads(output.Needs) {
				tainted[id] = true
			}
		}
		for _, j := range a.jobs {
			for _, st := range j.stages {
				if !j.Sealed && reads(st.Needs) {
					tainted[st.ID] = true
				}
			}
		}
	}
	delete(tainted, changed)
	for _, id := range sortedKeys(tainted) {
		if output := a.Kept[id]; output != nil && output.Missing < len(output.Parts) {
			s.record(ledger.Entry{Drop: &ledger.Drop{App: a.ID, Stage: id, Task: ledger.EveryTask}})
		}
		for _, j := range a.jobs {
			if st := j.byID[id]; st != nil && (st.Local || !j.Sealed) {
				s.redo(st)
			}
		}
	}
	a.requeue()
}

func (s *Scheduler) redo(st *stage) {
	j := st.job
	for _, a := range j.attempts.where(func(a *attempt) bool { return a.stage == st && !a.killed }) {
		s.kill(a, wire.Failure{Kind: wire.Killed, Message: "its input was made again, and came out differently"})
	}
	s.record(ledger.Entry{Redo: &ledger.Redo{Job: j.ID, Stage: st.ID, Term: s.term}})
}
