package tpch

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/testkit/judgetest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

// BenchmarkBesideSpark prints a table of each query's better time of two passes.
func BenchmarkBesideSpark(b *testing.B) {
	dir, queries := prepare(b)
	app := tandemtest.App(b)
	cached, onMapReduce := timeQueries(b, open(b, app, engine.Cached, dir), queries), timeQueries(b, open(b, app, engine.MapReduce, dir), queries)
	s := open(b, app, engine.Cached, dir)
	cacheTables(b, s)
	resident := timeQueries(b, s, queries)
	check(b, app.Close())

	var spark []float64
	args := []string{dir}
	for _, q := range queries {
		args = append(args, q.Text)
	}
	check(b, json.Unmarshal(judgetest.Python(b, script(b, "time_spark.py"), args...), &spark))

	fmt.Println("| Query | Spark | Cached engine | MapReduce | Tables cached |\n|---|---|---|---|---|")
	var totals [4]float64
	for i := range queries {
		fmt.Printf("| %d |", i+1)
		for j, seconds := range [][]float64{spark, cached, onMapReduce, resident} {
			fmt.Printf(" %.2f s |", seconds[i])
			totals[j] += seconds[i]
		}
		fmt.Println()
	}
	fmt.Printf("| All | %.1f s | %.1f s | %.1f s | %.1f s |\n", totals[0], totals[1], totals[2], totals[3])
	b.ReportMetric(totals[0]/totals[1], "cached-×-Spark")
	b.ReportMetric(totals[0]/totals[2], "mapreduce-×-Spark")
	b.ReportMetric(totals[0]/totals[3], "tables-cached-×-Spark")
}

func timeQueries(b *testing.B, s *session.Session, queries []query) []float64 {
	best := make([]float64, len(queries))
	for pass := range 2 {
		for i, q := range queries {
			start := time.Now()
			if err := q.run(b.Context(), s); err != nil {
				b.Fatalf("query %d: %v", i+1, err)
			}
			if seconds := time.Since(start).Seconds(); pass == 0 || seconds < best[i] {
				best[i] = seconds
			}
		}
	}
	return best
}

// BenchmarkMemory runs every query with an executor of 128 MiB, which must stay under twice that.
func BenchmarkMemory(b *testing.B) {
	dir, queries := prepare(b)
	run := func(name string, kind engine.Kind, cache bool) {
		b.Run(name, func(b *testing.B) {
			s := open(b, tandemtest.App(b, func(c *configs.Config) { c.Job.ExecutorMemory = 128 * configs.MiB }), kind, dir)
			if cache {
				cacheTables(b, s)
			}
			runAll(b, s, queries)
			peak := testenv.MemoryMiB(b, "VmHWM", testenv.Children(os.Getpid())...)
			b.ReportMetric(testenv.MemoryMiB(b, "VmHWM", os.Getpid()), "driver-peak-MiB")
			if b.ReportMetric(peak, "executor-peak-MiB"); peak > 256 {
				b.Errorf("the executor's resident memory reached %.0f MiB", peak)
			}
		})
	}
	for _, e := range engines {
		run(e.name, e.kind, false)
	}
	run("cached tables", engine.Cached, true)
}
