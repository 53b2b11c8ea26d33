package pages_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/browsertest"
	"example.com/tandem/internal/testkit/clustertest"
)

var tally = compare.DefineFold("tally", func(path string) compare.Fold[string, int, int] {
	return compare.Fold[string, int, int]{
		Input:  formats.Lines(path),
		Add:    func(_ int, sum *int, lines []string) { *sum += len(lines) },
		Merge:  func(sum *int, other int) { *sum += other },
		Update: func(total, sum int) (int, error) { return total + sum, nil },
	}
})

func init() {
	task.Register("blighted", func(*task.Context) ([]byte, error) { return nil, errors.New("potato blight " + markup) })
	task.Register("starved", func(*task.Context) ([]byte, error) { return nil, task.Missing(1) })
}

func TestABrowserFindsARoundAndAFailureAmongManyJobs_Long(t *testing.T) {
	cluster, input := clustertest.Start(t, 1), filepath.Join(t.TempDir(), "lines")
	app, browser := cluster.App(), signIn(t, cluster)
	newJob := func(name, kind string, tasks int) wire.Job {
		job := driver.Of(app).NewJob(name)
		job.MaxAttempts, job.Stages = 1, []wire.Stage{{ID: driver.Of(app).NewStage(), Name: "map", Kind: kind, Tasks: make([]wire.Task, tasks)}}
		return job
	}
	run := func(job wire.Job, want wire.JobState) {
		t.Helper()
		if result, err := driver.Of(app).Run(t.Context(), job); result == nil || result.State != want {
			t.Fatalf("%s came to %v, %v", job.Name, result, err)
		}
	}
	rows := func(table string, want int) {
		t.Helper()
		browser.Await(fmt.Sprintf(`document.querySelectorAll("%s tr[data-key]").length == %d`, table, want))
	}

	// The failure is followed by more jobs than the history holds.
	failing := newJob("harvest "+markup, "blighted", 1)
	failing.Query = &wire.Query{Text: "SELECT tonnes FROM Barns -- " + markup}
	run(failing, wire.Failed)
	var short errgroup.Group
	short.SetLimit(32)
	for round := 1; round <= 1000; round++ {
		short.Go(func() error {
			_, err := driver.Of(app).Run(tandem.WithRound(t.Context(), round, 1000), newJob("short job", "blighted", 0))
			return err
		})
	}
	must(t, short.Wait())
	must(t, os.WriteFile(input, []byte("a\nb\n"), 0o600))
	other := cluster.App()
	_, err := tally.Compare(t.Context(), other, input, compare.Options{Rounds: 3})
	must(t, err)
	starved, retry := newJob("recovering", "starved", 1), newJob("recovering", "starved", 0)
	retry.Retries = starved.ID
	run(starved, wire.Failed)
	run(retry, wire.Succeeded)

	browser.Shows("#jobs", "tally, cached, round 3")
	browser.Shows("#jobs", "tally, mapreduce, round 1")
	browser.Shows("#jobs .state", "retried")
	browser.Shows("#failures .cause", "potato blight "+markup)
	rows("#failures", 1)
	browser.Inspect("failures")
	browser.Follow("#failures .why a")
	browser.Shows("main", "potato blight")
	browser.Shows("#job", "harvest")

	browser.Follow(`nav a[href="/jobs"]`)
	browser.Click("#search input")
	browser.Type("CACHED round 2")
	run(newJob("newcomer", "blighted", 0), wire.Succeeded)
	browser.Shows("#jobs", "newcomer") // The page has been refreshed under what was typed.
	browser.Follow("#search button")
	browser.Shows("#found", "1 of the 1,001 jobs")
	browser.Shows("#jobs", "tally, cached, round 2")
	browser.Shows("#jobs .id", string(driver.Of(other).ID())+"-")

	browser.Visit(address(cluster, "/jobs?q=short&state=succeeded&app="+string(failing.App)))
	browser.Follow(`.pager [rel=next]`)
	browser.Shows(".pager", "101 to 200 of 9")
	if form := browsertest.Eval[string](browser, `[...new FormData(search).values()].join()`); form != "short,succeeded,"+string(failing.App) {
		t.Errorf("on the second page the form has %q", form)
	}

	browser.Visit(address(cluster, "/jobs?q=barns+BLIGHT&state=failed"))
	browser.Shows("#jobs", "SELECT tonnes FROM Barns")
	rows("#jobs", 1)
	browser.Inspect("search")
	browser.Click("#search input")
	browser.Type(" " + markup + " locusts")
	browser.Follow("#search button")
	browser.Shows("#found", "None of the 1,001 jobs")
	browser.Inspect("nothing-found")
}
