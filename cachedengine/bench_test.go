package cachedengine_test

import (
	"io/fs"
	"iter"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	ce "example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

// An executor may use overhead beyond its budget, as docs/cached-engine.md states.
const (
	smallBudget = 64 * configs.MiB
	overhead    = 64 * configs.MiB
)

func checkPeak(b *testing.B, cluster *clustertest.Cluster) {
	peak := testenv.MemoryMiB(b, "VmHWM", cluster.Trackers()[0].Executors()[0])
	b.ReportMetric(peak, "peak-MiB")
	if limit := float64((smallBudget + overhead) / configs.MiB); peak > limit {
		b.Errorf("the executor peaked at %.0f MiB, over %.0f", peak, limit)
	}
}

var oneKey = ce.DefineAction("one-key", func(s span) ce.Action[int] {
	keyed := ce.KeyBy(s.data(), func(int) string { return "the one key" })
	return ce.Sum(ce.Values(ce.GroupByKey(keyed, func(_ string, values iter.Seq[int]) int { return total(values) })))
})

func BenchmarkMemoryOfOneKeyWithTenMillionValues(b *testing.B) {
	cluster, s := clustertest.Start(b, 1, memory(smallBudget)), span{10_000_000, 4}
	app := cluster.App()
	for b.Loop() {
		of(oneKey.Run(b.Context(), app, s)).is(b, s.sum())
	}
	checkPeak(b, cluster)
}

// oneKeyInOrder counts the values that come in their right place.
var oneKeyInOrder = ce.DefineAction("one-key-in-order", func(s span) ce.Action[int64] {
	keyed := ce.KeyBy(s.data(), func(int) string { return "the one key" })
	return ce.Count(ce.FlatMapGroups(ce.SortValues(keyed, func(n int) int { return -n }), func(_ string, values iter.Seq[int], emit func(int)) {
		want := s.N
		for n := range values {
			if want--; n == want {
				emit(n)
			}
		}
	}))
})

func BenchmarkMemoryOfTenMillionValuesInOrder(b *testing.B) {
	cluster, s := clustertest.Start(b, 1, memory(smallBudget)), span{10_000_000, 4}
	app := cluster.App()
	for b.Loop() {
		of(oneKeyInOrder.Run(b.Context(), app, s)).is(b, int64(s.N))
	}
	checkPeak(b, cluster)
}

func BenchmarkMemoryOfFiveTimesTheBudget(b *testing.B) {
	for name, persist := range kinds {
		for _, level := range levels {
			b.Run(name+"/"+level.String(), func(b *testing.B) { overflow(b, persist, 40, level) })
		}
		b.Run(name+"/one partition", func(b *testing.B) { overflow(b, persist, 1, ce.MemoryAndDisk) })
	}
}

func overflow(b *testing.B, persist kind, partitions int, level ce.Level) {
	cluster := clustertest.Start(b, 1, memory(smallBudget))
	d := persist(cluster.App(), 5*smallBudget, partitions, level)
	d.sum(b.Context()).is(b, d.want)
	for b.Loop() {
		d.sum(b.Context()).is(b, d.want)
	}
	checkPeak(b, cluster)
}

// BenchmarkLoopOf2000Rounds compares the last 500 rounds with rounds 251 to 750.
func BenchmarkLoopOf2000Rounds(b *testing.B) {
	const size, rounds = 2000, 2000
	for b.Loop() {
		cluster := clustertest.Start(b, 1)
		app, tracker := cluster.App(), cluster.Trackers()[0]
		var times, disk, executor []float64
		var heap [2]float64
		d := ring.New(app, span{size, 2})
		for i := range rounds {
			start := time.Now()
			d = turned.New(app, round{d, size})
			of(d.Count(b.Context())).is(b, size)
			times = append(times, time.Since(start).Seconds())
			disk = append(disk, filesIn(tracker.Dir))
			executor = append(executor, testenv.MemoryMiB(b, "VmRSS", tracker.Executors()[0]))
			if i == 749 || i == rounds-1 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				heap[i/(rounds-1)] = float64(stats.HeapAlloc)
			}
		}
		checkRing(b.Context(), b, d, size, rounds)
		for name, figures := range map[string][]float64{"time": times, "disk": disk, "executor-memory": executor} {
			growth := median(figures[rounds-500:]) / median(figures[250:750])
			if b.ReportMetric(growth, name+"-late/early"); growth > 1.5 {
				b.Errorf("%s grew %.2f times", name, growth)
			}
		}
		b.ReportMetric(median(times)*1000, "ms/round")
		b.ReportMetric(slices.Max(disk), "most-files")
		// The lineage, and the history of the job tracker, which is in this process too.
		b.ReportMetric((heap[1]-heap[0])/(rounds-750), "driver-B/round")
	}
}

func filesIn(dir string) (files float64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files++
		}
		return nil
	})
	return files
}

func median(figures []float64) float64 { return slices.Sorted(slices.Values(figures))[len(figures)/2] }

type (
	plot    struct{ Rain, Area, Yield float64 }
	line    struct{ Base, Slope float64 }
	fitting struct {
		Plots ce.Dataset[plot]
		Model line
	}
)

func plotOf(n int) plot { return plot{float64(n % 1000), 1, float64(n % 7)} }

func (m line) gradient(g line, plots []plot) line {
	for i := range plots {
		miss := m.Base + m.Slope*plots[i].Rain - plots[i].Yield
		g.Base, g.Slope = g.Base+miss, g.Slope+miss*plots[i].Rain
	}
	return g
}

func addLines(a, b line) line { return line{a.Base + b.Base, a.Slope + b.Slope} }

var (
	plots    = ce.Define("plots", func(s span) ce.Data[plot] { return ce.Map(s.data(), plotOf) })
	gradient = ce.DefineAction("gradient", func(f fitting) ce.Action[line] {
		return ce.AggregateBatches(f.Plots, func() line { return line{} }, f.Model.gradient, addLines)
	})
)

// BenchmarkCachedRound interleaves a round over 5 million resident rows with the same
// work by hand, on a goroutine for each core.
func BenchmarkCachedRound(b *testing.B) {
	s := span{5_000_000, runtime.NumCPU()}
	app, model, rows := tandemtest.App(b), line{1, 2}, make([]plot, s.N)
	for n := range rows {
		rows[n] = plotOf(n)
	}
	d := plots.New(app, s).Cache()
	of(d.Count(b.Context())).must(b)
	var byHand, byEngine []float64
	var report ce.Report
	for b.Loop() {
		start, parts := time.Now(), make([]line, s.Partitions)
		var wg sync.WaitGroup
		for i := range parts {
			wg.Go(func() { parts[i] = model.gradient(line{}, rows[s.N*i/len(parts):s.N*(i+1)/len(parts)]) })
		}
		wg.Wait()
		var want line
		for _, part := range parts {
			want = addLines(want, part)
		}
		byHand = append(byHand, time.Since(start).Seconds())
		report = of(gradient.Run(b.Context(), app, fitting{d, model})).is(b, want)
		byEngine = append(byEngine, report.Elapsed.Seconds())
	}
	ratio, size := median(byEngine)/median(byHand), float64(report.Datasets[0].ResidentBytes)/float64(24*s.N)
	b.ReportMetric(median(byEngine)*1000, "ms/round")
	b.ReportMetric(ratio, "engine/hand")
	b.ReportMetric(size, "resident/raw")
	if ratio > 4 || size > 1.1 {
		b.Errorf("a round takes %.1f times the loop's time, and the rows %.2f times their size", ratio, size)
	}
}
