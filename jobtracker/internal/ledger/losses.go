package ledger

import (
	"iter"
	"slices"

	"example.com/tandem/internal/base/wire"
)

// leave gives up a tracker's map output and stored results. The entries of older releases have no event.
func (l *Ledger) leave(tracker string, event *wire.Event) {
	var serial uint64
	if event != nil {
		serial = event.Serial
	}
	delete(l.Trackers, tracker)
	for output, task := range l.OutputsOn(tracker) {
		l.loseOutput(output, task, serial)
	}
	for _, job := range l.Jobs {
		for stage, task := range job.resultsOn(tracker) {
			job.revokeWin(stage, task, wire.Failure{Kind: wire.Killed, Loss: wire.LostOutput, Message: "its result was lost with " + tracker})
		}
	}
}

// OutputsOn yields, in no order, the tasks whose map output or stored result would go with a tracker.
func (l *Ledger) OutputsOn(tracker string) iter.Seq2[*Output, int] {
	return func(yield func(*Output, int) bool) {
		for _, app := range l.Apps {
			for _, output := range app.Kept {
				for task, part := range output.Parts {
					if part.Present && part.Tracker == tracker && !yield(output, task) {
						return
					}
				}
			}
		}
		for _, job := range l.Jobs {
			for stage, task := range job.resultsOn(tracker) {
				if own := job.Own[stage]; own != nil && !yield(own, task) {
					return
				}
			}
		}
	}
}

// resultsOn yields the tasks that must run again if their stored results go with a tracker.
func (j *Job) resultsOn(tracker string) iter.Seq2[wire.StageID, int] {
	return func(yield func(wire.StageID, int) bool) {
		for _, stage := range j.Stages {
			for task, winner := range j.Winners[stage.ID] {
				if winner != nil && winner.Tracker == tracker && winner.StoredResult > 0 && !j.Sealed && !yield(stage.ID, task) {
					return
				}
			}
		}
	}
}

// loseOutput drops a part that its tracker no longer gives, and counts it as lost work of the job that made it.
func (l *Ledger) loseOutput(output *Output, task int, event uint64) {
	output.drop(task)
	part := &output.Parts[task]
	part.Lost, part.Event = true, event
	if job := l.Jobs[part.Attempt.Job]; job != nil && job.State == wire.Running {
		job.addLostWork(wire.LostWork{Tracker: part.Tracker, Outputs: 1})
	}
}

func (p Part) whyLost() string { return "its output was lost on " + p.Tracker }

// addLoser keeps an attempt that didn't win, and counts it as lost work if a tracker was the reason.
func (j *Job) addLoser(loser *Attempt) {
	j.Losers = append(j.Losers, loser)
	switch lost := loser.Loss(); lost.What {
	case wire.LostAttempt:
		j.addLostWork(wire.LostWork{Tracker: lost.Tracker, Attempts: 1})
	case wire.LostInput:
		j.addLostWork(wire.LostWork{Tracker: lost.Tracker, Readers: 1})
	}
}

// Loss says what a loser lost with a tracker, if anything, and so what another attempt must do again.
func (a *Attempt) Loss() wire.Redo {
	switch {
	case a.Failure == nil:
	case a.Failure.Kind == wire.InputLost && a.Failure.Lost != nil:
		return wire.Redo{Tracker: a.Failure.Lost.Tracker, What: wire.LostInput}
	case a.Failure.Loss != "":
		return wire.Redo{Tracker: a.Tracker, What: a.Failure.Loss}
	}
	return wire.Redo{}
}

func (j *Job) addLostWork(work wire.LostWork) {
	i := slices.IndexFunc(j.LostWork, func(t wire.LostWork) bool { return t.Tracker == work.Tracker })
	if i < 0 {
		j.LostWork = append(j.LostWork, work)
		return
	}
	sum := &j.LostWork[i]
	sum.Event = max(sum.Event, work.Event)
	sum.Attempts += work.Attempts
	sum.Outputs += work.Outputs
	sum.Readers += work.Readers
	sum.Remade += work.Remade
	sum.Retried += work.Retried
	sum.Rebuilt += work.Rebuilt
}
