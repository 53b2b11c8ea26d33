package pages

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
)

func TestWhatTheOverviewShowsOfTheJobs(t *testing.T) {
	now := time.Date(2026, 1, 9, 0, 0, 0, 0, time.UTC)
	ended := func(id wire.JobID, ago, took time.Duration, failure string) wire.JobInfo {
		job := wire.JobInfo{ID: id, State: wire.Succeeded, Submitted: now.Add(-ago - took), Ended: now.Add(-ago), Failure: failure}
		if failure != "" {
			job.State = wire.Failed
		}
		return job
	}
	retried, killed := ended("retried", time.Minute, 0, "gone"), ended("killed", time.Minute, 0, "it was killed")
	retried.RetriedAs, killed.State = "another", wire.Cancelled
	jobs := []wire.JobInfo{
		retried, killed, ended("last week's", 7*24*time.Hour, 0, "frost"), ended("yesterday's", 24*time.Hour, time.Hour, "drought"),
		ended("long", time.Minute, time.Hour, ""), ended("just ended", 0, time.Hour, ""),
		{ID: "running", State: wire.Running, Submitted: now.Add(-time.Hour)},
	}
	for task := range 20 {
		jobs = append(jobs, ended("short", time.Second, 0, fmt.Sprintf("task %d of map failed 4 times on barn-%d: blight", task, task)))
	}
	sortJobs(jobs)

	var shown []wire.JobID
	for _, job := range latest(jobs, now) {
		shown = append(shown, job.ID)
	}
	if got := fmt.Sprintf("%d %q", len(shown), slices.Compact(shown)); got != `11 ["running" "just ended" "short" "long"]` {
		t.Errorf("the latest are %s", got)
	}
	recent := recentFailures(jobs, now)
	got := fmt.Sprint(recent.Jobs)
	for _, row := range recent.Rows {
		got += fmt.Sprintf(", %s and %d", row.Cause, row.Earlier)
	}
	if got != "21, blight and 19, drought and 0" {
		t.Errorf("the failures are %s", got)
	}
}
