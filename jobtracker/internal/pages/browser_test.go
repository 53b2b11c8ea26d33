package pages_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/clustertest"
)

func init() {
	task.Register("load", func(t *task.Context) ([]byte, error) {
		for _, phase := range []meter.Phase{meter.Read, meter.Parse, meter.Parse, meter.Spill} {
			t.Meter.Enter(phase)
			time.Sleep(time.Duration(20+10*t.Attempt.Task) * time.Millisecond)
		}
		if t.Attempt.Task == 1 && t.Attempt.Try == 0 {
			return nil, errors.New("failure " + markup)
		}
		t.Meter.Add("counter "+markup, 1000)
		t.Host.Stored(wire.Partition{Dataset: 7, Index: t.Attempt.Task}, 2_000_000, 0)
		return nil, nil
	})
	// A gated task runs until the file that its stage names exists.
	task.Register("gated", func(t *task.Context) ([]byte, error) {
		t.SetStatus("status " + markup)
		fmt.Println("log " + markup + "\x1b")
		for t.Err() == nil {
			if _, err := os.Stat(string(t.StageSpec)); err == nil {
				fmt.Println("through the gate")
				break
			}
			time.Sleep(5 * time.Millisecond)
		}
		return nil, nil
	})
}

func TestABrowserFollowsARunningJob_Long(t *testing.T) {
	cluster, gates := clustertest.Start(t, 2), t.TempDir()
	browser := signIn(t, cluster)
	counts := func(selector string, want int) {
		t.Helper()
		browser.Await(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => {
			const size = e.getBoundingClientRect();
			return size.height >= 1 && (size.width >= 1 || e.tagName == "path");
		}).length == %d`, selector, want))
	}
	browser.Shows("#tasktrackers", "tracker-2")
	browser.Shows("main", "No job has been submitted")

	app := driver.Of(cluster.App())
	job := app.NewJob("job " + markup)
	job.Backups, job.Stages = false, []wire.Stage{
		{ID: 1, Name: "load farms", Kind: "load", Tasks: make([]wire.Task, 6)},
		{ID: 2, Name: "stage " + markup, Kind: "load", Tasks: make([]wire.Task, 1)},
		{ID: 3, Name: "join", Kind: "gated", Tasks: make([]wire.Task, 2), Needs: []wire.StageID{1, 2}, Spec: []byte(filepath.Join(gates, "first"))},
		{ID: 4, Name: "commit", Kind: "gated", Tasks: make([]wire.Task, 1), Needs: []wire.StageID{1, 3}, Spec: []byte(filepath.Join(gates, "second"))},
	}
	ended := make(chan error, 1)
	go func() {
		_, err := app.Run(t.Context(), job)
		ended <- err
	}()

	// Nothing below reloads a page, so each change that is awaited shows that it is live.
	browser.Shows("#jobs", "job "+markup)
	browser.Shows("#jobs", "7 of 10")
	browser.Inspect("cluster")

	browser.Follow("#jobs a")
	browser.Shows("h1", "running")
	browser.Shows("#attempts", "status "+markup)
	browser.Shows("#attempts", "failure "+markup)
	browser.Shows(".counters", "counter "+markup+"7,000")
	browser.Shows("#stages", "stage "+markup)
	counts("#stages circle", 4)
	counts("#stages path", 4)
	browser.Shows("#stages", "after 1 and 3")
	counts(".timeline rect.succeeded", 7)
	counts(".timeline rect.failed", 1)
	counts(".timeline rect.running", 2)
	browser.Inspect("job")

	browser.Follow("#application")
	browser.Shows("h3", "Dataset 7")
	browser.Shows(".holders", "tracker-1")
	browser.Shows(".holders", "tracker-2")
	browser.Inspect("application")

	browser.Follow("#jobs a")
	browser.Follow(".timeline a:has(.running)")
	browser.Shows("#log", "log "+markup+`\x1b`)
	browser.Inspect("attempt")
	must(t, os.WriteFile(filepath.Join(gates, "first"), nil, 0o600))
	browser.Shows("#log", "through the gate")
	browser.Shows("h1", "succeeded")

	browser.Follow("#job")
	browser.Shows("#done", "9 of 10")
	must(t, os.WriteFile(filepath.Join(gates, "second"), nil, 0o600))
	browser.Shows("h1", "succeeded")
	counts("main[data-live]", 0)
	must(t, <-ended)

	browser.Follow(`nav a[href="/jobs"]`)
	browser.Shows("#jobs", "10 of 10")
}
