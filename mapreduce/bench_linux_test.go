package mapreduce_test

import (
	"bufio"
	"hash/maphash"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/mapreduce"
	"example.com/tandem/tandemtest"
)

// smallApp has executors of 128 MiB.
func smallApp(b *testing.B) *tandem.App {
	return tandemtest.App(b, func(c *configs.Config) { c.Job.ExecutorMemory = 128 * configs.MiB })
}

// checkPeakMemory reads the kernel's high-water mark of the executor.
func checkPeakMemory(b *testing.B, attempts map[string]int64) {
	peak := testenv.MemoryMiB(b, "VmHWM", testenv.Children(os.Getpid())...)
	if b.ReportMetric(peak, "peak-MiB"); peak > 256 {
		b.Errorf("the executor's resident memory reached %.0f MiB", peak)
	}
	if attempts["NUM_FAILED_MAPS"]+attempts["NUM_FAILED_REDUCES"] > 0 {
		b.Errorf("an executor may have ended unmeasured: %v", attempts)
	}
}

var lineSeed = maphash.MakeSeed()

// randomLines writes lines of 100 bytes, and returns the sum of their hashes.
func randomLines(b *testing.B, lines int) (path string, sum uint64) {
	path = filepath.Join(b.TempDir(), "lines")
	out := must(os.Create(path))
	w, random := bufio.NewWriterSize(out, 1<<20), rand.NewChaCha8([32]byte{})
	line := make([]byte, 100)
	for range lines {
		must(random.Read(line))
		for i := range line {
			line[i] = '0' + line[i]&63
		}
		line[99] = '\n'
		sum += maphash.Bytes(lineSeed, line[:99])
		must(w.Write(line))
	}
	check(w.Flush())
	check(out.Close())
	return path, sum
}

// timeSort sorts the lines, checks the output, and removes it.
func timeSort(b *testing.B, app *tandem.App, in string, sum uint64) (time.Duration, mapreduce.Result[string]) {
	start := time.Now()
	result := must(sortLines.Run(b.Context(), app, paths{in, fresh(b)}))
	took, last := time.Since(start), ""
	check(records.Scan(b.Context(), driver.Of(app).FS(), records.Input[string](result.Output.Records()), func(lines []string) error {
		for _, line := range lines {
			if line < last {
				b.Fatalf("%q comes after %q", line, last)
			}
			last, sum = line, sum-maphash.String(lineSeed, line)
		}
		return nil
	}))
	if sum != 0 {
		b.Fatal("the output has other lines than the input")
	}
	check(os.RemoveAll(result.Output.Path))
	return took, result
}

func BenchmarkMemoryOfA2GBSort(b *testing.B) {
	app := smallApp(b)
	in, sum := randomLines(b, 20_000_000)
	for b.Loop() {
		_, result := timeSort(b, app, in, sum)
		checkPeakMemory(b, result.Attempts)
	}
}

func BenchmarkMemoryOfAKeyWith50MillionValues(b *testing.B) {
	const lines, values = 5000, 10_000
	app, in := smallApp(b), file(b, strings.Repeat("\n", lines))
	for b.Loop() {
		got, result := collect(b, app, hotKey, hotArgs{paths{in, fresh(b)}, values})
		equal(b, "count and sum", got, [][2]int{{lines * values, lines * values * (values - 1) / 2}})
		checkPeakMemory(b, result.Attempts)
	}
}

// The two sizes take turns, and their median times are compared.
func BenchmarkTimeOfASortOfTenTimesTheInput(b *testing.B) {
	app := smallApp(b)
	small, smallSum := randomLines(b, 2_000_000)
	large, largeSum := randomLines(b, 20_000_000)
	for b.Loop() {
		var smallTimes, largeTimes [3]time.Duration
		for i := range 3 {
			smallTimes[i], _ = timeSort(b, app, small, smallSum)
			largeTimes[i], _ = timeSort(b, app, large, largeSum)
		}
		slices.Sort(smallTimes[:])
		slices.Sort(largeTimes[:])
		ratio := largeTimes[1].Seconds() / smallTimes[1].Seconds()
		if b.ReportMetric(ratio, "times"); ratio > 12 {
			b.Errorf("2 GB took %v, and 200 MB %v", largeTimes, smallTimes)
		}
	}
}
