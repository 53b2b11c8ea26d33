package pages

import (
	"net/http"
	"slices"

	"example.com/tandem/internal/base/wire"
)

func (s site) jobs(r *http.Request) (page, error) {
	jobs, err := s.listJobs(r)
	return page{"jobs.html", "Jobs", true, sheetOf(jobs, r)}, err
}

// listJobs puts the running ones first, so that short jobs don't bury a long one.
func (s site) listJobs(r *http.Request) ([]wire.JobInfo, error) {
	jobs, err := wire.ListJobs.Call(r.Context(), s.cluster, wire.None{})
	slices.SortStableFunc(jobs, func(a, b wire.JobInfo) int { return urgency(a.State, wire.Running) - urgency(b.State, wire.Running) })
	return jobs, err
}

// urgency is a state's place among those that come first.
func urgency(state wire.JobState, first ...wire.JobState) int {
	return slices.Index(append(first, state), state)
}
