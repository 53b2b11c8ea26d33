package pages_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/browsertest"
	"example.com/tandem/internal/testkit/clustertest"
)

var screenshots = flag.String("screenshots", "", "a folder in which to leave a picture of each page")

func TestMain(m *testing.M) { clustertest.Main(m) }

// markup is in every text that a user can put on a page.
const markup = `<img src=x onerror="console.log(1)">&amp;`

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
	browser, cluster, gates := browsertest.Start(t), clustertest.Start(t, 2), t.TempDir()
	shows := func(selector, text string) {
		t.Helper()
		browser.Await(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))`, selector, text))
	}
	counts := func(selector string, want int) {
		t.Helper()
		browser.Await(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => {
			const size = e.getBoundingClientRect();
			return size.width >= 1 && (size.height >= 1 || e.tagName == "path");
		}).length == %d`, selector, want))
	}
	inspect := func(page string) {
		t.Helper()
		for _, width := range []int{375, 1280} {
			browser.Resize(width, 700)
			faults := browsertest.Eval[string](browser, `document.querySelector("img") ? "markup took effect" :
				document.documentElement.scrollWidth > innerWidth ? "it is too wide" : ""`)
			if faults != "" {
				t.Errorf("the %s page, at %d pixels: %s", page, width, faults)
			}
			if *screenshots != "" {
				must(t, os.WriteFile(filepath.Join(*screenshots, fmt.Sprint(page, "-", width, ".png")), browser.Screenshot(), 0o644))
			}
		}
	}
	browser.Visit(strings.Replace(cluster.Config.Cluster.JobTrackers[0], "//", "//me:"+cluster.Secret.Token(wire.Viewer)+"@", 1))
	shows("#tasktrackers", "tracker-2")
	shows("main", "No job has been submitted")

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
	shows("#jobs", "job "+markup)
	shows("#jobs", "7 of 10")
	inspect("cluster")

	browser.Follow("#jobs a")
	shows("h1", "running")
	shows("#attempts", "status "+markup)
	shows("#attempts", "failure "+markup)
	shows(".counters", "counter "+markup+"7,000")
	shows(".graph", "stage "+markup)
	counts(".graph .box", 4)
	counts(".graph path", 4)
	counts(".timeline rect.succeeded", 7)
	counts(".timeline rect.failed", 1)
	counts(".timeline rect.running", 2)
	inspect("job")

	browser.Follow("#application")
	shows("h3", "Dataset 7")
	shows(".holders", "tracker-1")
	shows(".holders", "tracker-2")
	inspect("application")

	browser.Follow("#jobs a")
	browser.Follow(".timeline a:has(.running)")
	shows("#log", "log "+markup+`\x1b`)
	inspect("attempt")
	must(t, os.WriteFile(filepath.Join(gates, "first"), nil, 0o600))
	shows("#log", "through the gate")
	shows("h1", "succeeded")

	browser.Follow("#job")
	shows("#done", "9 of 10")
	must(t, os.WriteFile(filepath.Join(gates, "second"), nil, 0o600))
	shows("h1", "succeeded")
	counts("main[data-live]", 0)
	must(t, <-ended)

	browser.Follow(`nav a[href="/jobs"]`)
	shows("#jobs", "10 of 10")
	if console := browser.Console(); len(console) > 0 {
		t.Errorf("the console has %q", console)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
