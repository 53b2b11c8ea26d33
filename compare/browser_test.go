package compare_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/browsertest"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/workloads"
)

type gated struct{ Path, Gate string }

// gatedJob counts its rounds. Its tasks wait in round 2 for as long as the gate's file is there.
var gatedJob = compare.DefineFold("gated", func(a gated) compare.Fold[int, int, int] {
	return compare.Fold[int, int, int]{
		Input: formats.Parse(formats.Lines(a.Path), strconv.Atoi),
		Add: func(done int, _ *int, _ []int) {
			for ; done == 1; time.Sleep(time.Millisecond) {
				if _, err := os.Stat(a.Gate); err != nil {
					return
				}
			}
		},
		Merge:  func(*int, int) {},
		Update: func(done, _ int) (int, error) { return done + 1, nil },
	}
})

// loseATracker kills one of two trackers in the middle of a job, and starts a third between two later ones.
func loseATracker(t *testing.T, cluster *clustertest.Cluster) *report.Report {
	app, job := cluster.App(), gated{numbers(t, 20_000), write(t, "")}
	var r *report.Report
	// A helper that fails the test may be called only on the test's goroutine, so the comparison has another.
	paused, ended := make(chan chan struct{}), make(chan error, 1)
	pause := func(ctx context.Context) {
		resume := make(chan struct{})
		select {
		case paused <- resume:
			<-resume
		case <-ctx.Done():
		}
	}
	go func() {
		var err error
		r, err = gatedJob.Compare(t.Context(), app, job, compare.Options{Rounds: 3, AfterRound: func(_ string, round report.Round) {
			if round.Round == 1 {
				pause(t.Context())
			}
		}})
		close(paused)
		ended <- err
	}()
	for resume := range paused {
		if len(cluster.Trackers()) == 1 {
			cluster.AddTracker()
			close(resume)
			continue
		}
		close(resume)
		testenv.Eventually(t, "tracker-1 is full", func() bool {
			info, err := wire.ShowCluster.Call(t.Context(), cluster.Client, wire.None{})
			return err == nil && info.TaskTrackers[0].Running == 2
		})
		cluster.Trackers()[0].Kill()
		if err := os.Remove(job.Gate); err != nil {
			t.Fatal(err)
		}
	}
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheBrowserShowsWhatAReportCanClaim_Long(t *testing.T) {
	cluster, browser := clustertest.Start(t, 2, smallSplits), browsertest.Start(t)
	visit := func(r *report.Report) {
		var page strings.Builder
		if err := r.WriteHTML(&page); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "report.html")
		if err := os.WriteFile(path, []byte(page.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		browser.Visit("file://" + path)
	}

	r := loseATracker(t, cluster)
	for name, slots := range map[string][]int{report.MapReduce: {4, 4, 2}, report.Cached: {2, 4, 4}} {
		for i, round := range r.Arm(name).Rounds {
			if round.Slots != slots[i] || math.Abs(round.Phases.Total()/round.Seconds-1) > 0.05 {
				t.Errorf("%s, round %d: %+v, want phases that add up over %d slots", name, i+1, round, slots[i])
			}
		}
	}
	visit(r)
	browser.Shows("body", "tracker-1 was lost during round 2 of mapreduce. The work done again was 2 attempts.")
	browser.Shows("body", "tracker-3 joined before round 2 of cached.")
	browser.Shows("#method", "1 to 2 task trackers, 2 to 4 slots")
	browser.Inspect("lost-tracker")

	graph := workloads.GraphFiles{Files: workloads.Files{Paths: []string{write(t, "1 2\n2 1\n3 1\n")}}}
	r, err := workloads.PageRank{GraphFiles: graph, Damping: 0.85}.Compare(t.Context(), cluster.App(), compare.Options{Arms: []string{"all"}, Rounds: 2})
	if err != nil {
		t.Fatal(err)
	}
	visit(r)
	const spills = `[...document.querySelectorAll("#rounds figure")].filter(f => f.querySelector(".spill")).map(f => f.querySelector("b").textContent)`
	if arms := browsertest.Eval[[]string](browser, spills); len(arms) == 0 || slices.Contains(arms, report.SingleThread) {
		t.Errorf("spill is drawn for %q, and single-thread writes nothing", arms)
	}
	browser.Shows("body", "Still moving after 2 rounds")
	browser.Shows("body", "building the graph again")
	browser.Shows("body", "no two arms differ only in running a whole job per round")
}
