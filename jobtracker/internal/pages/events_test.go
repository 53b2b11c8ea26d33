package pages_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/browsertest"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
)

// The exception comes well after the first 200 characters.
var traceback = "clean failed:\nTraceback (most recent call last):\n" +
	strings.Repeat("  File \"clean.py\", line 4, in clean\n    return clean(row)\n", 6) + "KeyError: " + markup + "\n"

func init() {
	task.Register("idle", func(*task.Context) ([]byte, error) { return nil, nil })
	task.Register("doomed", func(t *task.Context) ([]byte, error) {
		fmt.Println("about to fail, try", t.Attempt.Try)
		if t.Attempt.Try == 0 {
			panic("no such crop")
		}
		return nil, errors.New(traceback)
	})
}

func TestABrowserIsToldOfALostTrackerAndOfFailures_Long(t *testing.T) {
	cluster, gate := clustertest.Start(t, 3), filepath.Join(t.TempDir(), "gate")
	browser, app, trackers := signIn(t, cluster), driver.Of(cluster.App()), cluster.Trackers()
	browser.Shows("#events", "Job tracker")

	// Each stage fills the six slots, so each tracker has two tasks of each.
	job := app.NewJob("harvest " + markup)
	job.Backups, job.Stages = false, []wire.Stage{
		{ID: 1, Name: "map", Kind: "idle", Tasks: make([]wire.Task, 6), Local: true},
		{ID: 2, Name: "reduce", Kind: "gated", Tasks: make([]wire.Task, 6), Needs: []wire.StageID{1}, Spec: []byte(gate)},
	}
	ended := make(chan error, 1)
	go func() {
		_, err := app.Run(t.Context(), job)
		ended <- err
	}()
	testenv.Eventually(t, "the reduces run", func() bool {
		detail, err := wire.ShowJob.Call(t.Context(), cluster.Client, job.ID)
		return err == nil && detail.Stages[1].Running == 6
	})
	trackers[1].Kill()
	browser.Shows("#loss", "Task tracker tracker-2 was lost: its connection closed.")
	must(t, os.WriteFile(gate, nil, 0o600))
	must(t, <-ended)
	trackers[0].KillExecutors()
	browser.Shows("#events", "An executor died on tracker-1 (signal: killed).")
	browser.Shows("#events", "harvest "+markup+" lost 2 running attempts and the output of 2 finished tasks. It ran 4 tasks again.")
	browser.Shows("#tasktrackers", "tracker-2 lost Last heard")
	browser.Inspect("lost-tracker")

	browser.Follow("#loss .costs a")
	browser.Shows("#incidents", "tracker-2 was lost")
	browser.Shows("#stages .tally", "8 attempts, 2 lost")
	browser.Follow("#redone")
	browser.Shows("#attempts", "it was lost with tracker-2")
	browser.Shows("#attempts", "remakes the output lost on tracker-2")
	got := browsertest.Eval[string](browser, `[".timeline .lost:not(.state)", ".timeline .redo", ".timeline .absence", "#attempts a", "#attempts .state.lost"]
		.map(selector => document.querySelectorAll(selector).length).join()`)
	if want := "4,4,1,8,4"; got != want {
		t.Errorf("the lost bars, redone bars, absences, rows and lost rows number %s, want %s", got, want)
	}
	browser.Inspect("job-that-lost-a-tracker")
	browser.Follow("#attempts a.lost")
	browser.Shows(".caution", "can't be read unless it comes back")
	browser.Shows("#attempts", "remakes the output")

	doomed := app.NewJob("doomed")
	doomed.MaxAttempts, doomed.Stages = 2, []wire.Stage{{ID: 3, Name: "clean", Kind: "doomed", Tasks: make([]wire.Task, 1)}}
	if _, err := app.Run(t.Context(), doomed); err == nil {
		t.Fatal("the doomed job succeeded")
	}
	browser.Visit(address(cluster, "/jobs/"+string(doomed.ID)))
	browser.Shows("#failure b", "KeyError: "+markup)
	browser.Shows("#attempts summary", "KeyError: "+markup)
	browser.Shows("#attempts summary", "panic: no such crop")
	browser.Click("#attempts tr:last-child summary")
	if got := browsertest.Eval[string](browser, `document.querySelector("#attempts details[open] pre").innerText`); got != traceback {
		t.Errorf("the opened failure reads %q", got)
	}
	browser.Inspect("failed-job")
	browser.Follow("#failed-attempt")
	browser.Shows("#log", "about to fail, try 1")
}
