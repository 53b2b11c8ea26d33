package systemtest

import (
	"maps"
	"slices"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

func (o *ordeal) checkOutcome(t *testing.T, r run) {
	files, signers := readOutput(t, o.app.FS(), r.plan.Out)
	if want := o.want[r.engine]; !maps.Equal(files, want.files) || !maps.Equal(r.counters, want.counters) {
		t.Errorf("%s counted\n%v and wrote\n%q, but undisturbed it counted\n%v and wrote\n%q", r.engine, r.counters, files, want.counters, want.files)
	}
	// Output that a deposed leader had committed would be signed by its winners, not the log's.
	for _, signer := range signers {
		if !slices.ContainsFunc(r.jobs[0].Winners, func(w wire.Outcome) bool { return w.Attempt.String() == signer }) {
			t.Errorf("%s has a file of attempt %s, which didn't win", r.plan.Out, signer)
		}
	}
	must(t, o.app.FS().RemoveAll(r.plan.Out))
}

// checkRanOnce compares what the driver was told with what the leader of today
// remembers, and with what the tasks themselves said.
func (o *ordeal) checkRanOnce(t *testing.T, jobs []*driver.Result, began time.Time, seen []sighting) {
	listed, err := wire.ListJobs.Call(t.Context(), o.client, wire.None{})
	must(t, err)
	if listed = slices.DeleteFunc(listed, func(job wire.JobInfo) bool { return job.Submitted.Before(began) }); len(listed) != len(jobs) {
		t.Errorf("the driver submitted %d jobs, and the cluster ran %d: %+v", len(jobs), len(listed), listed)
	}
	for _, job := range jobs {
		var told, remembered []string
		terms := map[uint64]bool{}
		for _, attempt := range slices.Concat(job.Winners, job.Losers) {
			terms[attempt.Attempt.Term] = true
		}
		for _, winner := range job.Winners {
			told = append(told, winner.Attempt.String())
		}
		detail := o.job(t, job.Job.ID)
		for _, attempt := range detail.Attempts {
			if attempt.State == wire.Succeeded {
				remembered = append(remembered, attempt.Name)
			}
		}
		if detail.State != job.State || !slices.Equal(told, remembered) {
			t.Errorf("the driver was told that %s %s with the winners\n%v, and now it has %s with\n%v", job.Job.ID, job.State, told, detail.State, remembered)
		}
		o.tally.add(jobsChecked, 1)
		o.tally.add(attemptsLost, len(job.Losers))
		o.tally.add(jobsAcrossTerms, min(max(len(terms)-1, 0), 1))
	}
	started := map[string]bool{}
	for _, s := range seen {
		if s.Moment == mapping || s.Moment == reducing {
			if started[s.Attempt] {
				t.Errorf("attempt %s ran twice", s.Attempt)
			}
			started[s.Attempt] = true
		}
	}
}
