package describe

import (
	"slices"
	"strings"

	"example.com/tandem/internal/base/wire"
)

// An Incident is something that happened to the cluster and bears on a job.
type Incident struct {
	Event      *wire.Event // nil if a tracker cost the job work and wasn't given up, or that is forgotten
	What, Cost string
}

// Incidents lists a job's events, each with what it cost the job. Of the executors that died, it has the last.
func Incidents(job wire.JobDetail) []Incident {
	var incidents []Incident
	for i, e := range job.Events {
		if e.Kind != wire.ExecutorDied || !slices.ContainsFunc(job.Events[i+1:], func(later wire.Event) bool { return later.Kind == e.Kind }) {
			incidents = append(incidents, Incident{Event: &e, What: Event(e), Cost: cost(job, i)})
		}
	}
	for _, work := range job.LostWork {
		if !slices.ContainsFunc(job.Events, departureOf(work.Tracker)) {
			incidents = append(incidents, Incident{What: "Task tracker " + work.Tracker + " didn't answer when it was needed.", Cost: "The job " + LostWork(work)})
		}
	}
	return incidents
}

// cost says what one of a job's events cost it. A tracker has one count, however often it went.
func cost(job wire.JobDetail, event int) (cost string) {
	e := job.Events[event]
	if !e.Departed() || slices.ContainsFunc(job.Events[event+1:], departureOf(e.Daemon)) {
		return ""
	}
	switch i := slices.IndexFunc(job.LostWork, func(t wire.LostWork) bool { return t.Tracker == e.Daemon }); {
	case i >= 0 && slices.ContainsFunc(job.Events[:event], departureOf(e.Daemon)):
		cost = "The job " + LostWork(job.LostWork[i]) + " That covers each time that the tracker went."
	case i >= 0:
		cost = "The job " + LostWork(job.LostWork[i])
	case job.State != wire.Running && !e.LastHeard.IsZero():
		cost = "The job lost no work with it."
	}
	if e.LastHeard.IsZero() {
		cost += " Any attempts that it was running under the earlier leader aren't listed."
	}
	return strings.TrimSpace(cost)
}

func departureOf(tracker string) func(wire.Event) bool {
	return func(e wire.Event) bool { return e.Departed() && e.Daemon == tracker }
}
