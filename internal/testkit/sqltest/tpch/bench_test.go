package tpch

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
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
	fromFiles := timeQueries(b, queries, open(b, app, engine.Cached, dir), open(b, app, engine.MapReduce, dir))
	s := open(b, app, engine.Cached, dir)
	cacheTables(b, s)
	resident := timeQueries(b, queries, s)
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
		for j, seconds := range [][]float64{spark, fromFiles[0], fromFiles[1], resident[0]} {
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

// timeQueries has the sessions take turns, so that a slow minute of the machine costs them alike.
func timeQueries(b *testing.B, queries []query, sessions ...*session.Session) [][]float64 {
	best := make([][]float64, len(sessions))
	for i, q := range slices.Concat(queries, queries) {
		for j, s := range sessions {
			start := time.Now()
			if err := q.run(b.Context(), s); err != nil {
				b.Fatalf("query %d: %v", i%len(queries)+1, err)
			}
			best[j] = append(best[j], time.Since(start).Seconds())
		}
	}
	for _, seconds := range best {
		for i := range queries {
			seconds[i] = min(seconds[i], seconds[i+len(queries)])
		}
	}
	return best
}

// BenchmarkMemory runs every query with an executor of 128 MiB, which must stay under twice that.
// It measures all of this process's children, so run it apart from the tests, which start a MiniDFS.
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
