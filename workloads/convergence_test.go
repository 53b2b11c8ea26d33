package workloads_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/tandemtest"
	"example.com/tandem/workloads"
)

// Each limit here is worked out on paper, so the rules are held against the truth.
func TestAnAnswerIsCalledSettledOnlyNearItsLimit(t *testing.T) {
	app, dir := tandemtest.App(t), t.TempDir()
	file := func(name, text string) workloads.Files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return workloads.Files{Paths: []string{filepath.Join(dir, name)}}
	}
	// The yields are 1 + rain/100 + (year - 2000)/2.
	yield := workloads.Yield{Files: file("farm.csv", "a,2000,wheat,100,2,1\nb,2002,wheat,100,3,1\nc,2002,wheat,300,5,1\n")}
	plane := []float64{-999, 0.01, 0.5}
	// The points pass from the second centre to the first: 1 and 2 in round 2, and 3 in round 3.
	kmeans := workloads.KMeans{Files: file("line.csv", "0\n1\n2\n3\n12\n"), K: 2}
	timestamps := workloads.KMeans{Files: file("far.csv", "1e15\n1000000000000001\n1000000000000002\n1000000000000003\n1000000000000012\n"), K: 2}
	// The odds of class 1 are 1 to 2 where the feature is low, and 3 to 1 where it is high.
	classes := func(low, high string, step float64) workloads.LogReg {
		rows := strings.NewReplacer("L", low, "H", high).Replace("L,1\nL,0\nL,0\nH,1\nH,1\nH,1\nH,0\n")
		return workloads.LogReg{Files: file(low+high+".csv", rows), Step: step}
	}
	logits := []float64{-math.Ln2, math.Log(6)}
	// The rank that starts at 3 goes back and forth between 1 and 2, and fades only by the damping.
	cycle := workloads.GraphFiles{Files: file("cycle.txt", "1 2\n2 1\n3 1\n")}
	ranks := []float64{0.9 / 1.85, 0.05 + 0.85*0.9/1.85, 0.05}
	path := workloads.Components{GraphFiles: workloads.GraphFiles{Files: file("path.txt", "1 2\n2 3\n3 4\n")}}

	for _, c := range []struct {
		workload workloads.Workload
		rounds   int
		limit    []float64 // nil if it should still be moving
		says     string
	}{
		{yield, 1, nil, "no step has been taken"},
		{yield, 3, nil, "by 25%, and as much again is left"},
		{yield, 14, nil, "--rounds 15."},
		{yield, 15, plane, "by 0.0061%"},
		{kmeans, 3, nil, "2 of the centres"},
		{kmeans, 4, []float64{1.5, 12}, "moved no centre"},
		{timestamps, 3, nil, "2 of the centres"},
		{timestamps, 4, []float64{1e15 + 1.5, 1e15 + 12}, "moved no centre"},
		{classes("0", "1", 0.1), 20, nil, "Raise --rounds"},
		{classes("0", "1", 1e-12), 20, nil, "Raise --rounds or --step"},
		{classes("0", "1", 50), 20, nil, "lower --step"},
		{classes("0", "1", 2), 200, logits, "strongest correlation"},
		// The steps soon all but stop, though the intercept has thousands to go.
		{classes("2000", "2001", 1e-6), 200, nil, "one scale"},
		{workloads.LogReg{Files: file("apart.csv", "-1,0\n1,1\n"), Step: 1000}, 20, nil, "no best fit"},
		{workloads.PageRank{GraphFiles: cycle, Damping: 0.85}, 20, nil, "--rounds 65."},
		{workloads.PageRank{GraphFiles: cycle, Damping: 0.85}, 65, ranks, "at most"},
		// It would take more rounds than a comparison may have, so no number is advised.
		{workloads.PageRank{GraphFiles: cycle, Damping: 0.99999}, 2, nil, "within 0.01%. The bound"},
		{workloads.PageRank{GraphFiles: cycle, Damping: 1}, 20, nil, "lower --damping"},
		{workloads.PageRank{GraphFiles: cycle, Damping: 0}, 1, []float64{1.0 / 3, 1.0 / 3, 1.0 / 3}, "by 0%"},
		{path, 2, nil, "changed 2 of 4 labels"},
		{path, 4, []float64{1}, "changed no label"},
	} {
		name := fmt.Sprintf("%T in %d rounds", c.workload, c.rounds)
		r, err := c.workload.Compare(t.Context(), app, compare.Options{Arms: []string{report.SingleThread}, Rounds: c.rounds, PageCache: compare.Warm})
		if err != nil {
			t.Fatal(name, err)
		}
		if got := r.Analyse().Convergence; got.Settled != (c.limit != nil) || !strings.Contains(got.Text, c.says) {
			t.Errorf("%s: got %+v, want settled to be %v, and %q", name, got, c.limit != nil, c.says)
		}
		if got := figuresOf(t, r.Arms[0]); c.limit != nil && !within(1e-4, got, c.limit...) {
			t.Errorf("%s settled at %v, and its limit is %v", name, got, c.limit)
		}
	}
}

// figuresOf lists the numbers that any of the iterative workloads has fitted.
func figuresOf(t *testing.T, arm report.Arm) []float64 {
	a := decode[struct {
		yieldAnswer
		ranking
		Weights    []float64
		Centers    [][]float64
		Components float64
	}](t, arm)
	figures := a.Weights
	for _, centre := range a.Centers {
		figures = append(figures, centre...)
	}
	for _, vertex := range a.Top {
		figures = append(figures, vertex.Rank)
	}
	if a.Components > 0 {
		figures = append(figures, a.Components)
	} else if a.Rows > 0 {
		figures = append(figures, a.Intercept, a.Rain, a.Year)
	}
	return figures
}

func checkArmsJudgeAlike(t *testing.T, r *report.Report) {
	t.Helper()
	for _, arm := range r.Arms {
		first, c := r.Arms[0].Convergence, arm.Convergence
		if (first == nil) != (c == nil) || c != nil && (c.Settled != first.Settled || !within(1e-6, []float64{c.Change}, first.Change)) {
			t.Errorf("%s has %+v, and %s %+v", arm.Name, c, r.Arms[0].Name, first)
		}
	}
}
