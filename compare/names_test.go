package compare_test

import (
	"context"
	"slices"
	"testing"

	"example.com/tandem/compare"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/clustertest"
)

type noResult struct{}

func (noResult) Answer() any                            { return nil }
func (noResult) Difference(compare.ScriptResult) string { return "" }

func TestAServersJobsAreNamedForTheirArmAndStep(t *testing.T) {
	cluster := clustertest.Start(t, 1)
	script := compare.Script{Name: "served", Isolated: true, Run: func(ctx context.Context, r *compare.ScriptRun) (compare.ScriptResult, error) {
		serve := func(context.Context) error {
			app := driver.Of(r.App)
			job := app.NewJob("count")
			job.Stages = []wire.Stage{{ID: app.NewStage()}}
			_, err := app.Run(t.Context(), job) // A server has a context of its own.
			return err
		}
		if _, err := r.Prepare(ctx, serve); err != nil {
			return nil, err
		}
		return noResult{}, r.Round(ctx, "", serve)
	}}
	if _, err := script.Compare(t.Context(), cluster.App(), compare.Options{Arms: []string{"cached"}, Repeat: 2}); err != nil {
		t.Fatal(err)
	}
	jobs, err := wire.FindJobs.Call(t.Context(), cluster.Client, wire.JobSearch{Words: "count run 2"})
	var got []string
	for _, job := range jobs {
		got = append(got, job.Name, job.Progress)
	}
	slices.Sort(got)
	want := []string{"cached, run 2 of 2, preparing", "cached, run 2 of 2, step 1", "count, cached, run 2, preparing", "count, cached, run 2, step 1"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
