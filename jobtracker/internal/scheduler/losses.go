package scheduler

import (
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

// quietAfter is how long a tracker may be silent before the work that is taken from it counts as lost with it.
const quietAfter = 4 * wire.HeartbeatEvery

// silence returns how long a linked tracker has been silent, or 0 while that is no cause for concern.
func (s *Scheduler) silence(t *tracker) time.Duration {
	if silent := s.now - t.lastHeard; t.linked && silent >= quietAfter {
		return silent
	}
	return 0
}

// quiet reports whether a tracker has stopped answering. Backups and locality waits
// move its work elsewhere well before it is given up.
func (s *Scheduler) quiet(t *tracker) bool { return !t.linked || s.silence(t) > 0 }

// whyUnheard gives the cause for a tracker that has stopped answering.
func (s *Scheduler) whyUnheard(t *tracker) string {
	switch {
	case t.absent:
		return "it didn't reach the new leader"
	case t.linked:
		return "it sent no heartbeat for " + s.config.TrackerTimeout.String()
	case t.draining:
		return "it stopped before it had drained"
	}
	return "its connection closed"
}

func lostWith(t *tracker, how string) wire.Failure {
	return wire.Failure{Kind: wire.Killed, Loss: wire.LostAttempt, Message: "it was lost with " + t.Name + ": " + how}
}

// departure makes the event of t's going, and notes the partitions of which it has the last copy.
func (s *Scheduler) departure(t *tracker, kind wire.EventKind, cause string) *wire.Event {
	event := s.event(kind, t.Name, cause)
	event.LastHeard, event.Outputs = t.heardAt, t.unread
	event.Attempts = len(t.attempts.where(func(a *attempt) bool { return !a.killed || a.lost }))
	for range s.ledger.OutputsOn(t.Name) {
		event.Outputs++
	}
	for _, a := range s.apps {
		if a.lostPartitions == nil {
			a.lostPartitions = map[wire.Partition]wire.LostWork{}
		}
		for dataset, partitions := range a.stored {
			for index, replicas := range partitions {
				if !slices.ContainsFunc(replicas, func(r replica) bool { return r.tracker == t }) {
					continue
				}
				event.Partitions++
				if len(replicas) == 1 {
					a.lostPartitions[wire.Partition{Dataset: dataset, Index: index}] = wire.LostWork{Tracker: t.Name, Event: event.Serial}
				}
			}
		}
	}
	return event
}

// noteLoss remembers, of a task that is still to be won, what a loser lost with a tracker.
func (st *stage) noteLoss(loser *ledger.Attempt) {
	if lost, index := loser.Loss(), loser.Attempt.Task; lost.What != "" && !st.output.Parts[index].Present {
		st.tasks[index].lost = lost
	}
}

// redoes returns the lost output or attempt that a running attempt stands in for, if any.
func (s *Scheduler) redoes(a *attempt) wire.Redo {
	if part := a.stage.output.Parts[a.id.Task]; part.Lost {
		return wire.Redo{Tracker: part.Tracker, What: wire.LostOutput}
	}
	for _, rival := range a.task().running {
		if rival != a && s.quiet(rival.tracker) {
			return wire.Redo{Tracker: rival.tracker.Name, What: wire.LostAttempt}
		}
	}
	return a.task().lost
}

// redoneBy returns the lost work that a winner has done again, and its count for each tracker.
func (s *Scheduler) redoneBy(winner *attempt) (wire.Redo, []wire.LostWork) {
	redo, lostWork := s.redoes(winner), s.rebuiltBy(winner)
	switch {
	case redo.What == wire.LostOutput:
		lostWork = append(lostWork, wire.LostWork{Tracker: redo.Tracker, Event: winner.stage.output.Parts[winner.id.Task].Event, Remade: 1})
	case redo.What != "":
		lostWork = append(lostWork, wire.LostWork{Tracker: redo.Tracker, Retried: 1})
	case len(lostWork) > 0:
		redo = wire.Redo{Tracker: lostWork[0].Tracker, What: wire.LostPartition}
	}
	return redo, lostWork
}

// rebuiltBy counts the partitions that a winner has stored, and that were lost or are on a quiet tracker.
func (s *Scheduler) rebuiltBy(winner *attempt) (rebuilt []wire.LostWork) {
	st, a := winner.stage, winner.stage.job.app
	if len(a.lostPartitions) == 0 && winner.Locality != wire.Remote || st.job.unloaded && st != st.job.cleanup {
		return nil
	}
	for _, partition := range st.Tasks[winner.id.Task].Cached {
		replicas := a.stored[partition.Dataset][partition.Index]
		if !slices.ContainsFunc(replicas, func(r replica) bool { return r.tracker == winner.tracker }) {
			continue
		}
		work, lost := a.lostPartitions[partition]
		delete(a.lostPartitions, partition)
		if first := replicas[0].tracker; !lost && winner.Locality == wire.Remote && s.quiet(first) {
			work, lost = wire.LostWork{Tracker: first.Name}, true
		}
		if lost {
			work.Rebuilt = 1
			rebuilt = append(rebuilt, work)
		}
	}
	return rebuilt
}
