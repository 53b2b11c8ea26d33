package ledger

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
)

func TestFailuresAndLongJobsOutlastShortOnes(t *testing.T) {
	// Short jobs with many attempts strip a job long before they drop it.
	for _, attempts := range []int{0, 50} {
		l, began := New(), time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)
		end := func(id string, app wire.AppID, state wire.JobState, took time.Duration, attempts []wire.AttemptInfo) {
			job := &wire.JobDetail{Attempts: attempts}
			job.JobInfo = wire.JobInfo{ID: wire.JobID(id), App: app, State: state, Submitted: began, Ended: began.Add(took), FailedAttempt: "last"}
			l.History.add(job)
		}
		end("failed", "a", wire.Failed, 0, append(slices.Repeat([]wire.AttemptInfo{{State: wire.Failed}}, 300), wire.AttemptInfo{Name: "last"}))
		end("long", "a", wire.Succeeded, time.Minute, make([]wire.AttemptInfo, 3))
		l.History.add(&wire.JobDetail{JobInfo: wire.JobInfo{ID: "affected"}, LostWork: make([]wire.LostWork, 1)})
		end("retried", "a", wire.Failed, 0, nil)
		l.History.noteRetry(&wire.Job{ID: "retry", App: "a", Retries: "retried"})
		for i := range 2 * historyJobs {
			end(fmt.Sprint(i), "loop", wire.Failed, 0, make([]wire.AttemptInfo, attempts))
			if failed := l.History.Find("failed"); failed == nil || len(failed.Attempts) == 0 {
				t.Fatalf("after %d jobs the failure is %v", i, failed)
			}
		}
		saved, err := l.Clone().Save()
		if err == nil {
			l, err = Load(bytes.NewReader(saved))
		}
		if err != nil {
			t.Fatal(err)
		}
		h, listed := &l.History, map[wire.JobID]bool{}
		for job := range h.All() {
			if listed[job.ID] {
				t.Errorf("%s is listed twice", job.ID)
			}
			listed[job.ID] = true
		}
		failed := h.Find("failed")
		got := fmt.Sprintln(listed["failed"], listed["long"], listed["affected"], listed["retried"], len(h.Retained), len(failed.Attempts), failed.Omitted, failed.Attempts[99].Name)
		if want := "true true true false 28 100 201 last\n"; got != want {
			t.Errorf("with %d attempts each:\n got %swant %s", attempts, got, want)
		}
		for i := range 2 * historyJobs {
			end(fmt.Sprint("more", i), wire.AppID(fmt.Sprint(i)), []wire.JobState{wire.Failed, wire.Succeeded}[i%2], time.Hour, nil)
		}
		if len(h.Retained) != 2*retainedJobs {
			t.Errorf("%d jobs are retained", len(h.Retained))
		}
	}
}
