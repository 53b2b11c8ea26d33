package scheduler

import (
	"cmp"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

const (
	// listLostFor is how long a tracker that doesn't come back is listed as lost.
	listLostFor = 7 * 24 * time.Hour
	// jobsOfAnEvent is how many jobs a departure names.
	jobsOfAnEvent = 5
)

// Elected records that the named job tracker has begun this term.
func (s *Scheduler) Elected(name string) {
	s.record(ledger.Entry{Event: s.event(wire.LeaderElected, name, "")})
}

// event makes the next event, which the caller must record before it makes another.
func (s *Scheduler) event(kind wire.EventKind, daemon, cause string) *wire.Event {
	return &wire.Event{Serial: s.ledger.NextEvent(), At: s.wall, Kind: kind, Daemon: daemon, Cause: cause}
}

func (s *Scheduler) recordAppEvent(a *app, kind wire.EventKind, tracker, cause string) {
	event := s.event(kind, tracker, cause)
	event.App, event.AppName = a.ID, a.Title()
	s.record(ledger.Entry{Event: event})
}

// events returns the recorded events, oldest first, and then the trackers that are out of reach.
func (s *Scheduler) events() []wire.Event {
	var unlinked []wire.Event
	for _, t := range s.trackers {
		if !t.linked && (!t.absent || !s.Recovering()) {
			unlinked = append(unlinked, wire.Event{
				At: s.wall.Add(t.lastHeard - s.now), Kind: wire.TrackerOutOfReach, Daemon: t.Name, Cause: s.whyUnheard(t),
				Departure: wire.Departure{LastHeard: t.heardAt, Attempts: len(t.attempts)},
			})
		}
	}
	slices.SortFunc(unlinked, func(a, b wire.Event) int { return cmp.Compare(a.Daemon, b.Daemon) })
	return append(slices.Clip(s.ledger.Events), unlinked...)
}

// describeEvents returns a ClusterInfo's Events and Lost.
func (s *Scheduler) describeEvents() (recorded, lost []wire.Event) {
	recorded, lost = []wire.Event{}, []wire.Event{}
	affected := s.affectedJobs()
	for _, e := range slices.Backward(s.events()) {
		for _, j := range affected {
			if work, ok := j.lostWith(e); ok && len(e.Jobs) < jobsOfAnEvent {
				e.Jobs = append(e.Jobs, wire.AffectedJob{ID: j.id, Name: j.name, LostWork: work})
			} else if ok {
				e.MoreJobs++
			}
		}
		if e.Kind != wire.TrackerOutOfReach {
			recorded = append(recorded, e)
		}
		if e.Kind == wire.TrackerOutOfReach || e.Kind == wire.TrackerLost && e.CameBack.IsZero() && s.wall.Sub(e.At) < listLostFor {
			lost = append(lost, e)
		}
	}
	return recorded, lost
}

// A jobSpan is what ties a job to events. The tie is made on reading, since a hung
// tracker may be given up well after the end of a job that had to do without it.
type jobSpan struct {
	id       wire.JobID
	name     string
	from, to time.Time
	lostWork []wire.LostWork
}

func (s *Scheduler) spanOf(job *wire.JobDetail) jobSpan {
	return jobSpan{job.ID, job.Name, job.Submitted, cmp.Or(job.Ended, s.wall), job.LostWork}
}

// affectedJobs lists the jobs that a tracker has cost work, oldest first.
func (s *Scheduler) affectedJobs() []jobSpan {
	var jobs []jobSpan
	for past := range s.ledger.History.All() {
		if len(past.LostWork) > 0 {
			jobs = append(jobs, s.spanOf(past))
		}
	}
	for _, j := range s.jobs {
		if len(j.LostWork) > 0 {
			jobs = append(jobs, jobSpan{j.ID, j.Name, j.Submitted, s.wall, j.LostWork})
		}
	}
	slices.SortFunc(jobs, func(a, b jobSpan) int { return cmp.Or(a.from.Compare(b.from), cmp.Compare(a.id, b.id)) })
	return jobs
}

func (j jobSpan) includes(at time.Time) bool { return !at.Before(j.from) && !at.After(j.to) }

// lostWith returns what a departure cost the job, if anything.
func (j jobSpan) lostWith(e wire.Event) (wire.LostWork, bool) {
	i := slices.IndexFunc(j.lostWork, func(t wire.LostWork) bool { return t.Tracker == e.Daemon })
	if i < 0 || !e.Departed() {
		return wire.LostWork{}, false
	}
	overlaps := !cmp.Or(e.LastHeard, e.At).After(j.to) && (!e.At.Before(j.from) || e.Kind == wire.TrackerOutOfReach)
	return j.lostWork[i], overlaps || e.Serial != 0 && e.Serial == j.lostWork[i].Event
}

// withEvents adds to a job the events that bear on it.
func (s *Scheduler) withEvents(job wire.JobDetail) wire.JobDetail {
	span := s.spanOf(&job)
	for _, e := range s.events() {
		_, affected := span.lostWith(e)
		concerns := e.Departed() || e.Kind == wire.LeaderElected || e.Kind == wire.ExecutorDied && e.App == job.App
		if affected || concerns && span.includes(cmp.Or(e.LastHeard, e.At)) {
			job.Events = append(job.Events, e)
		}
	}
	return job
}
