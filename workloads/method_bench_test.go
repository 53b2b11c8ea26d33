package workloads_test

import (
	"math"
	"path/filepath"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/configs"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/gen"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/tandemtest"
	"example.com/tandem/workloads"
)

// These benchmarks check the harness as an instrument. Run them with -benchtime 1x.

func generated(b *testing.B, app *tandem.App, kind string, rows int64) workloads.Files {
	path := filepath.Join(b.TempDir(), kind)
	if _, err := gen.File(b.Context(), driver.Of(app).FS(), path, gen.Options{Kind: kind, Rows: rows, Seed: 1}); err != nil {
		b.Fatal(err)
	}
	return workloads.Files{Paths: []string{path}}
}

func BenchmarkEmulatedDisk(b *testing.B) {
	const bandwidth = 100e6
	app := tandemtest.App(b, func(c *configs.Config) { c.Job.DiskBandwidth = bandwidth })
	yield := workloads.Yield{Files: generated(b, app, "farm", 8_000_000)}
	for b.Loop() {
		r, err := yield.Compare(b.Context(), app, compare.Options{Arms: []string{report.MapReduce}, Rounds: 3})
		if err != nil {
			b.Fatal(err)
		}
		round := r.Arms[0].Typical()
		read, phases := round.Phases.Read/(float64(round.InputBytesRead)/bandwidth), round.Phases.Total()/round.Seconds
		b.ReportMetric(read, "read/expected")
		b.ReportMetric(phases, "phases/wall")
		if math.Abs(read-1) > 0.15 || math.Abs(phases-1) > 0.1 {
			b.Errorf("reading took %.2f of bytes ÷ bandwidth, and the phases sum to %.2f of the round", read, phases)
		}
	}
}

// BenchmarkCostOfMeasuring prices each use that real attempts made of their meters.
// The difference between two whole runs would be lost in their noise.
func BenchmarkCostOfMeasuring(b *testing.B) {
	app := tandemtest.App(b)
	yield := workloads.Yield{Files: generated(b, app, "farm", 15_000_000)}
	words := workloads.WordCount{Files: generated(b, app, "text", 2_000_000)}
	m := meter.Start()
	perSwitch := timeOf(func() {
		m.Enter(meter.Parse)
		m.Add(meter.RecordsParsed, 1)
	})
	perAttempt := timeOf(func() {
		m := meter.Start()
		m.CountDeviceReads()()
		m.Stop()
	})
	for b.Loop() {
		for name, c := range map[string]struct {
			workloads.Workload
			arm    string
			rounds int
		}{"yield-mapreduce": {yield, report.MapReduce, 3}, "yield-cached": {yield, report.Cached, 20}, "wordcount": {words, report.MapReduce, 1}} {
			var last *driver.Result
			ctx := driver.Observe(b.Context(), func(job *driver.Result) { last = job })
			if _, err := c.Compare(ctx, app, compare.Options{Arms: []string{c.arm}, Rounds: c.rounds, PageCache: compare.Warm}); err != nil {
				b.Fatal(err)
			}
			var measuring, working time.Duration
			for _, attempt := range last.Winners {
				measuring += perAttempt + perSwitch*time.Duration(attempt.Meter.Switches)
				working += attempt.Meter.Elapsed
			}
			percent := 100 * measuring.Seconds() / working.Seconds()
			if b.ReportMetric(percent, name+"-%"); percent > 2 {
				b.Errorf("measuring took %.1f%% of %s", percent, name)
			}
		}
	}
}

func timeOf(work func()) time.Duration {
	const times = 100_000
	start := time.Now()
	for range times {
		work()
	}
	return time.Since(start) / times
}
