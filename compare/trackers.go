package compare

import (
	"context"
	"slices"
	"sync"

	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/wire"
)

// A roster follows the task trackers that take work, from one look at the cluster to the next.
type roster struct {
	working []wire.Tracker
	changes []report.TrackerChange
}

func slotsOf(trackers []wire.Tracker) (slots int) {
	for _, tracker := range trackers {
		slots += tracker.Slots
	}
	return slots
}

// update notes what has changed since the last look, and what that cost the jobs which ran meanwhile.
// fate says what became of a tracker. It returns the slots of those that took work at either look.
func (r *roster) update(now []wire.Tracker, lostWork []wire.LostWork, fate func(tracker string) report.ChangeKind, at report.TrackerChange) (slots int) {
	note := func(tracker string, kind report.ChangeKind) {
		at.Tracker, at.Kind, at.Trackers, at.Slots = tracker, kind, len(r.working), slotsOf(r.working)
		if len(r.changes) < report.MaxTrackerChanges {
			r.changes = append(r.changes, at)
		}
	}
	// A tracker that has restarted has another Boot, and so both goes and comes.
	for _, tracker := range slices.Clone(r.working) {
		if slices.Contains(now, tracker) {
			continue
		}
		r.working = slices.DeleteFunc(r.working, func(other wire.Tracker) bool { return other == tracker })
		if fate(tracker.Name) == report.Drained {
			note(tracker.Name, report.Drained)
		} else {
			note(tracker.Name, report.Lost)
		}
		if !slices.ContainsFunc(now, func(other wire.Tracker) bool { return other.Name == tracker.Name }) {
			slots += tracker.Slots
		}
	}
	for _, tracker := range now {
		if slices.Contains(r.working, tracker) {
			continue
		}
		r.working = append(r.working, tracker)
		if r.departure(tracker.Name) == nil {
			note(tracker.Name, report.Joined)
		} else {
			note(tracker.Name, report.CameBack)
		}
	}
	for _, lost := range lostWork {
		if r.departure(lost.Tracker) == nil { // It has hung, or was there at neither look.
			note(lost.Tracker, fate(lost.Tracker))
		}
		if change := r.departure(lost.Tracker); change != nil {
			change.Redone.Attempts += lost.Retried
			change.Redone.Outputs += lost.Remade
			change.Redone.Partitions += lost.Rebuilt
		}
	}
	return slots + slotsOf(now)
}

// departure returns the last change by which a tracker stopped working, or nil.
func (r *roster) departure(tracker string) *report.TrackerChange {
	for i, change := range slices.Backward(r.changes) {
		if change.Tracker == tracker && change.Kind != report.Joined && change.Kind != report.CameBack {
			return &r.changes[i]
		}
	}
	return nil
}

// fateOf says why a tracker has stopped doing its work.
func fateOf(cluster wire.ClusterInfo, tracker string) report.ChangeKind {
	live := slices.IndexFunc(cluster.TaskTrackers, func(t wire.TrackerInfo) bool { return t.Name == tracker })
	events := slices.Concat(cluster.Lost, cluster.Events)
	gone := slices.IndexFunc(events, func(e wire.Event) bool { return e.Daemon == tracker && e.Departed() })
	switch {
	case live >= 0 && cluster.TaskTrackers[live].Draining, gone >= 0 && events[gone].Kind == wire.TrackerLeft:
		return report.Drained
	case live >= 0:
		return report.Silent
	}
	return report.Lost
}

// lookAtTrackers is called with the clock stopped, before a round and after it. It returns the
// slots that the arm has had since the last call. Round 0 is work outside the rounds.
func (t *trial) lookAtTrackers(ctx context.Context, when string, round int, lostWork []wire.LostWork) (slots int, err error) {
	slots = t.slots
	// Nothing joins or leaves an embedded cluster, and Hadoop doesn't say.
	if !t.driver.Embedded() && !t.onHadoop() {
		if slots, err = t.updateRoster(ctx, t.moment(when, round), lostWork); err != nil {
			return 0, err
		}
	}
	switch t.arm.Name {
	case report.SingleThread:
		return 1, nil
	case report.Hadoop:
		return t.driver.Config().Hadoop.Slots, nil
	}
	return max(slots, 1), nil
}

func (t *trial) moment(when string, round int) report.TrackerChange {
	if done := len(t.arm.Rounds); round == 0 && done > 0 {
		when, round = "after", done
	} else if round == 0 {
		when, round = "before", 1
	}
	return report.TrackerChange{Arm: t.arm.Name, Run: t.repeat + 1, When: when, Round: round}
}

func (t *trial) updateRoster(ctx context.Context, at report.TrackerChange, lostWork []wire.LostWork) (slots int, _ error) {
	now, err := t.driver.Trackers(ctx)
	if err != nil {
		return 0, err
	}
	describe := sync.OnceValue(func() (cluster wire.ClusterInfo) {
		cluster, err = t.driver.ShowCluster(ctx)
		return cluster
	})
	slots = t.roster.update(now, lostWork, func(tracker string) report.ChangeKind { return fateOf(describe(), tracker) }, at)
	return slots, err
}
