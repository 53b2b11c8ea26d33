package parquet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/formats/parquet"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/tasktest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/mapreduce"
)

var (
	countOnMapReduce = mapreduce.Define("count", func(p paths) mapreduce.Job[int] {
		return mapreduce.MapOnly(parquet.Read[wide](p.In), func(*mapreduce.Task, wide, func(int)) error { return nil }, formats.TextOut[int](p.Out))
	})
	countOnCached = cachedengine.DefineAction("count", func(dir string) cachedengine.Action[int64] {
		return cachedengine.Count(cachedengine.Read(parquet.Read[wide](dir)))
	})
)

const wideBytes = 16 * 8

// writeGigabytes makes one file of numbers that don't compress.
func writeGigabytes(b *testing.B, gigabytes int) (dir string, rows int64) {
	attempt, some := tasktest.Attempt(b, tasktest.Host(b), 1, 0), wideRows(250_000)
	claim, err := attempt.FS.Claim(filepath.Join(b.TempDir(), "wide"), "job")
	check(err)
	w, err := records.NewWriter(attempt, records.Output[wide](parquet.Out[wide]("")), claim, "part-0")
	check(err)
	for ; rows*wideBytes < int64(gigabytes)*1e9; rows += int64(len(some)) {
		check(w.Write(some))
	}
	check(w.Close())
	check(claim.Commit(attempt.FS, []string{attempt.Attempt.String()}))
	return claim.Dir, rows
}

// BenchmarkMemoryOfTenGigabytes reads every column on each engine, with an executor of 256 MiB.
func BenchmarkMemoryOfTenGigabytes(b *testing.B) {
	for b.Loop() {
		var peaks []float64
		for _, gigabytes := range []int{1, 10} {
			dir, rows := writeGigabytes(b, gigabytes)
			cluster := clustertest.Start(b, 1, func(c *configs.Config) { c.TaskTracker.Memory = 256 * configs.MiB })
			app := cluster.App()
			result, err := countOnMapReduce.Run(b.Context(), app, paths{dir, dir + "-out"})
			check(err)
			count, _, err := countOnCached.Run(b.Context(), app, dir)
			check(err)
			if mapped := result.Counters[mapreduce.MapInputRecords]; mapped != rows || count != rows {
				b.Fatalf("the engines read %d and %d rows of %d", mapped, count, rows)
			}
			peaks = append(peaks, testenv.MemoryMiB(b, "VmHWM", cluster.Trackers()[0].Executors()[0]))
			b.ReportMetric(peaks[len(peaks)-1], fmt.Sprintf("peak-MiB-for-%dGB", gigabytes))
			check(os.RemoveAll(dir))
		}
		b.ReportMetric(peaks[1]/peaks[0], "10GB/1GB")
	}
}

// BenchmarkFarmRecords gives each step's rows a second, on one core.
func BenchmarkFarmRecords(b *testing.B) {
	type farm struct {
		District string
		Year     int
		Crop     string
		Rain     float64
		Tonnes   formats.Optional[float64]
	}
	var rows []farm
	for i, noise := range wideRows(1_000_000) {
		tonnes := formats.Optional[float64]{Value: float64(noise.B%1e6) / 10, Valid: i%100 > 0}
		rows = append(rows, farm{fmt.Sprint("District ", noise.A%600), 1990 + i%30, []string{"wheat", "rice", "maize"}[noise.C%3], float64(noise.D % 3000), tonnes})
	}
	dir := filepath.Join(b.TempDir(), "farm")
	check(writeIn(b, dir, 256<<20, parquet.Out[farm](""), rows))
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			check(writeIn(b, filepath.Join(b.TempDir(), "farm"), 256<<20, parquet.Out[farm](""), rows))
		}
		b.ReportMetric(float64(b.N*len(rows))/b.Elapsed().Seconds(), "rows/s")
	})
	for name, in := range map[string]formats.Input[farm]{"Read": parquet.Read[farm](dir), "Table": parquet.Table[farm](formats.TableOptions{}, dir)} {
		b.Run(name, func(b *testing.B) {
			fs := tasktest.Attempt(b, tasktest.Host(b), 1, 0).FS
			for b.Loop() {
				var last []farm
				check(records.Scan(b.Context(), fs, records.Input[farm](in), func(batch []farm) error {
					last = batch
					return nil
				}))
				if !slices.Equal(last[len(last)-1:], rows[len(rows)-1:]) {
					b.Fatal("the last row differs")
				}
			}
			b.ReportMetric(float64(b.N*len(rows))/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
