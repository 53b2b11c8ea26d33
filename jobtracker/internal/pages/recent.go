package pages

import (
	"regexp"
	"slices"
	"time"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
)

// What the overview shows of the jobs.
const (
	latestJobs = 10

	longJobs    = 5 // beyond the latest
	longJobsFor = 10 * time.Minute

	failureRows      = 5
	failureRowsOfApp = 3
	failuresFor      = 3 * 24 * time.Hour // A weekend's are still there on Monday.
)

// latest returns the first of some sorted jobs, and then the long ones that have just ended.
func latest(jobs []wire.JobInfo, now time.Time) []wire.JobInfo {
	shown := slices.Clone(jobs[:min(len(jobs), latestJobs)])
	for _, job := range jobs[len(shown):] {
		if job.Long() && now.Sub(job.Ended) < longJobsFor && len(shown) < latestJobs+longJobs {
			shown = append(shown, job)
		}
	}
	return shown
}

// failures are the jobs that have failed lately.
type failures struct {
	Rows []failure
	Jobs int // in those rows or not
}

// A failure is the latest of an application's jobs to fail for one cause.
type failure struct {
	wire.JobInfo
	Cause   string
	Earlier int
}

// whereItFailed is the start of a cause, which differs among repeats of one failure.
var whereItFailed = regexp.MustCompile(`^task \d+ of .*? on \S+: `)

// recentFailures folds repeats into one row, so that a loop of failing jobs hides no other failure.
func recentFailures(jobs []wire.JobInfo, now time.Time) (recent failures) {
	rows := map[wire.AppID]map[string]int{} // by cause
	for _, job := range jobs {
		if job.ShownState() != wire.Failed || now.Sub(job.Ended) > failuresFor {
			continue
		}
		recent.Jobs++
		if rows[job.App] == nil {
			rows[job.App] = map[string]int{}
		}
		cause := prose.Cause(whereItFailed.ReplaceAllString(job.Failure, ""))
		if row, repeated := rows[job.App][cause]; repeated {
			recent.Rows[row].Earlier++
		} else if len(recent.Rows) < failureRows && len(rows[job.App]) < failureRowsOfApp {
			rows[job.App][cause] = len(recent.Rows)
			recent.Rows = append(recent.Rows, failure{JobInfo: job, Cause: cause})
		}
	}
	return recent
}
