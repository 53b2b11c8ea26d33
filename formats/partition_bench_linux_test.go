package formats_test

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/tandem/configs"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

// BenchmarkPartitions has each of 16 tasks write to each of 5,000 partitions, with 128 MiB
// for the executor's two slots.
func BenchmarkPartitions(b *testing.B) {
	const partitions, rows, tasks = 5000, 3_000_000, 16
	in := manySales(b, partitions, rows)
	info, err := os.Stat(in)
	if err != nil {
		b.Fatal(err)
	}
	for _, engine := range []string{"mapreduce", "cached"} {
		b.Run(engine, func(b *testing.B) {
			app := tandemtest.App(b, littleMemory, func(c *configs.Config) { c.Job.SplitSize = configs.Size(info.Size()/tasks + 1) })
			var job partitionJob
			for b.Loop() {
				job = partitionJob{In: in, Out: filepath.Join(b.TempDir(), "out"), Format: "csv", Columns: []string{"year"}}
				if engine == "cached" {
					_, _, err = partitionByAction.Run(b.Context(), app, job)
				} else {
					_, err = partitionByJob.Run(b.Context(), app, job)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			files, _ := filepath.Glob(job.Out + "/year=*/part-*") // The pattern is well formed.
			b.ReportMetric(float64(len(files)), "files")
			b.ReportMetric(testenv.MemoryMiB(b, "VmHWM", testenv.Children(os.Getpid())...), "executor-peak-MiB")
		})
	}
}
