package ledger

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/base/wire"
)

// A thousand short jobs pass in seconds, so some are remembered for longer: failures, long
// jobs, and those to which the loss of a task tracker leads.
const (
	notableJobs     = 50  // failures, and as many others
	notableOfApp    = 25  // so that an application that fails in a loop can't push out all others
	notableAttempts = 100 // of each job
)

// spare remembers a job that is about to lose its attempts or its place, if it is notable.
func (h *History) spare(job *wire.JobDetail) {
	failed := func(job *wire.JobDetail) bool { return job.Standing() == wire.Failed }
	if !failed(job) && !job.Long() && len(job.Tolls) == 0 {
		return
	}
	h.Notable = append(h.Notable, abridged(job))
	alike := func(other *wire.JobDetail) bool { return failed(other) == failed(job) }
	h.limitNotable(notableOfApp, func(other *wire.JobDetail) bool { return alike(other) && other.App == job.App })
	h.limitNotable(notableJobs, alike)
}

// limitNotable forgets the oldest of some notable jobs, if they are too many.
func (h *History) limitNotable(most int, among func(*wire.JobDetail) bool) {
	for i, job := range slices.Backward(h.Notable) {
		if !among(job) {
			continue
		}
		if most--; most < 0 {
			h.Notable = slices.Delete(h.Notable, i, i+1)
			return
		}
	}
}

// abridged keeps first the attempt that failed the job, and then those that failed, were lost or did work again.
func abridged(job *wire.JobDetail) *wire.JobDetail {
	if len(job.Attempts) <= notableAttempts {
		return job
	}
	rank := func(a wire.AttemptInfo) int {
		setback := a.State != wire.Succeeded || a.Lost != "" || a.Redoes != wire.Redo{}
		return slices.Index([]bool{a.Name == job.Culprit, a.State == wire.Failed, setback, true}, true)
	}
	places := make([]int, len(job.Attempts))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(rank(job.Attempts[a]), rank(job.Attempts[b])) })
	short := *job
	short.Attempts, short.Omitted = nil, job.Omitted+len(job.Attempts)-notableAttempts
	for _, i := range slices.Sorted(slices.Values(places[:notableAttempts])) {
		short.Attempts = append(short.Attempts, job.Attempts[i])
	}
	return &short
}
