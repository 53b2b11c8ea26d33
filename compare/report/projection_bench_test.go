package report_test

import (
	"math"
	"path/filepath"
	"testing"

	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/data/gen"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/tandemtest"
	"example.com/tandem/workloads"
)

func TestMain(m *testing.M) { tandemtest.Main(m) }

// BenchmarkProjection fits the model on 2 million rows, runs 20 million, and fails
// if a predicted time is off by over a quarter. It needs a quiet machine:
//
//	go test -run '^$' -bench Projection ./compare/report
func BenchmarkProjection(b *testing.B) {
	const rows, tolerance = 2_000_000, 0.25
	app := tandemtest.App(b)
	measure := func(rows int64) *report.Report {
		path := filepath.Join(b.TempDir(), "farm.csv")
		if _, err := gen.File(b.Context(), driver.Of(app).FS(), path, gen.Options{Kind: "farm", Rows: rows, Seed: 1}); err != nil {
			b.Fatal(err)
		}
		r, err := workloads.Yield{Files: workloads.Files{Paths: []string{path}}}.Compare(b.Context(), app, compare.Options{Rounds: 10, Repeat: 3})
		if err != nil {
			b.Fatal(err)
		}
		return r
	}
	for b.Loop() {
		small, large := measure(rows), measure(10*rows)
		projection, err := small.Project(report.Target{Bytes: large.Input.Bytes})
		if err != nil {
			b.Fatal(err)
		}
		for _, predicted := range projection.Arms {
			arm := large.Arm(predicted.Name)
			for what, times := range map[string][2]float64{
				"round": {predicted.TypicalSeconds, arm.Typical().Seconds},
				"job":   {predicted.TotalSeconds, arm.TotalSeconds},
			} {
				ratio := times[0] / times[1]
				b.ReportMetric(ratio, arm.Name+"-"+what+"-predicted/real")
				b.Logf("%s, %s: predicted %.4f s, and measured %.4f s", arm.Name, what, times[0], times[1])
				if math.Abs(ratio-1) > tolerance {
					b.Errorf("%s, %s: the prediction is %.2f times the measurement", arm.Name, what, ratio)
				}
			}
		}
	}
}
