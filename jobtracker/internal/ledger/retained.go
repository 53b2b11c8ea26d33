package ledger

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/base/wire"
)

// A thousand short jobs pass in seconds, so some are remembered for longer: failures, long
// jobs, and those to which the loss of a task tracker leads.
const (
	retainedJobs     = 50  // failures, and as many others
	retainedOfApp    = 25  // so that an application that fails in a loop can't push out all others
	retainedAttempts = 100 // of each job
)

// retain remembers a job that is about to lose its attempts or its place, if it is one of those.
func (h *History) retain(job *wire.JobDetail) {
	failed := func(job *wire.JobDetail) bool { return job.ShownState() == wire.Failed }
	if !failed(job) && !job.Long() && len(job.LostWork) == 0 {
		return
	}
	h.Retained = append(h.Retained, abridged(job))
	alike := func(other *wire.JobDetail) bool { return failed(other) == failed(job) }
	h.limitRetained(retainedOfApp, func(other *wire.JobDetail) bool { return alike(other) && other.App == job.App })
	h.limitRetained(retainedJobs, alike)
}

// limitRetained forgets the oldest of some retained jobs, if they are too many.
func (h *History) limitRetained(most int, among func(*wire.JobDetail) bool) {
	for i, job := range slices.Backward(h.Retained) {
		if !among(job) {
			continue
		}
		if most--; most < 0 {
			h.Retained = slices.Delete(h.Retained, i, i+1)
			return
		}
	}
}

// abridged keeps first the attempt that failed the job, and then those that failed, were lost or did work again.
func abridged(job *wire.JobDetail) *wire.JobDetail {
	if len(job.Attempts) <= retainedAttempts {
		return job
	}
	rank := func(a wire.AttemptInfo) int {
		setback := a.State != wire.Succeeded || a.Lost != "" || a.Redoes != wire.Redo{}
		return slices.Index([]bool{a.Name == job.FailedAttempt, a.State == wire.Failed, setback, true}, true)
	}
	places := make([]int, len(job.Attempts))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(rank(job.Attempts[a]), rank(job.Attempts[b])) })
	short := *job
	short.Attempts, short.Omitted = nil, job.Omitted+len(job.Attempts)-retainedAttempts
	for _, i := range slices.Sorted(slices.Values(places[:retainedAttempts])) {
		short.Attempts = append(short.Attempts, job.Attempts[i])
	}
	return &short
}
