package mapreduce_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/data/flags"
	"example.com/tandem/internal/runtime/blob"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/mapreduce"
	"example.com/tandem/tandemtest"
)

func TestStandardCounters(t *testing.T) {
	app, out := tandemtest.App(t, splitSize(5), reducers(2)), fresh(t)
	counts, result := collect(t, app, wordCount, paths{file(t, "a b a\nc a c\n"), out})
	equal(t, "counts", byWord(counts), countWords("a a a b c c"))
	equal(t, "files", names(out), []string{"_SUCCESS", "part-r-00000.rec", "part-r-00001.rec"})
	wantCounters(t, result.Counters, map[string]int64{
		"MAP_INPUT_RECORDS": 2, "MAP_OUTPUT_RECORDS": 6, "COMBINE_INPUT_RECORDS": 6, "COMBINE_OUTPUT_RECORDS": 4, "SPILLED_RECORDS": 4,
		"SHUFFLED_MAPS": 6, "MERGED_MAP_OUTPUTS": 6, "REDUCE_INPUT_GROUPS": 3, "REDUCE_INPUT_RECORDS": 4, "REDUCE_OUTPUT_RECORDS": 3,
	})
	wantCounters(t, result.Attempts, map[string]int64{"TOTAL_LAUNCHED_MAPS": 3, "TOTAL_LAUNCHED_REDUCES": 2, "NUM_FAILED_MAPS": 0})
}

func TestEmptyInputGivesEmptyOutput(t *testing.T) {
	app := tandemtest.App(t)
	for _, in := range []string{file(t, ""), t.TempDir()} {
		out := fresh(t)
		counts, _ := collect(t, app, wordCount, paths{in, out})
		equal(t, "counts", counts, nil)
		equal(t, "files", names(out), []string{"_SUCCESS", "part-r-00000.rec"})
		lines, _ := collect(t, app, sortLines, paths{in, fresh(t)})
		equal(t, "sorted lines", lines, nil)
	}
}

// inMapper sums within each map task, and lists the sums within the one reduce task.
var inMapper = mapreduce.Define("in-mapper", func(p paths) mapreduce.Job[string] {
	sums := mapreduce.MapSplit(formats.Parse(formats.Lines(p.In), strconv.Atoi), func(t *Task, batches iter.Seq[[]int], emit func(bool, string)) error {
		total := 0
		for batch := range batches {
			for _, n := range batch {
				total += n
			}
		}
		emit(true, fmt.Sprintf("map %d of %s: %d", t.Index(), filepath.Base(t.InputFile()), total))
		return nil
	})
	return mapreduce.ReducePartition(sums, func(_ *Task, groups iter.Seq2[bool, iter.Seq[string]], emit func(string)) error {
		emit("set-up")
		for _, values := range groups {
			for value := range values {
				emit(value)
			}
		}
		emit("clean-up")
		return nil
	}, formats.RecordsOut[string](p.Out))
})

func TestSetUpAndCleanUpEmit(t *testing.T) {
	got, _ := collect(t, tandemtest.App(t, splitSize(5)), inMapper, paths{file(t, "10\n20\n30\n40\n500"), fresh(t)})
	equal(t, "output", got, []string{"set-up", "map 0 of input.txt: 30", "map 1 of input.txt: 70", "map 2 of input.txt: 500", "clean-up"})
}

var sortLines = mapreduce.Define("sort", func(p paths) mapreduce.Job[string] {
	lines := mapreduce.Map(formats.Lines(p.In), func(_ *Task, line string, emit func(string, struct{})) error {
		emit(line, struct{}{})
		return nil
	})
	return mapreduce.Reduce(lines.TotalOrder(), func(_ *Task, line string, copies iter.Seq[struct{}], emit func(string)) error {
		for range copies {
			emit(line)
		}
		return nil
	}, formats.RecordsOut[string](p.Out))
})

func TestTotalOrderIsBalancedEvenOnSortedInput(t *testing.T) {
	const lines, parts = 300_000, 5
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "line %09d\n", i)
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte(text.String())))
	compressed := filepath.Join(t.TempDir(), "input.gz")
	check(errors.Join(w.Close(), os.WriteFile(compressed, packed.Bytes(), 0o600)))
	app := tandemtest.App(t, reducers(parts))
	for _, in := range []string{file(t, text.String()), compressed} {
		out := fresh(t)
		got, result := collect(t, app, sortLines, paths{in, out})
		equal(t, "lines", got, strings.Split(strings.TrimSpace(text.String()), "\n"))
		wantCounters(t, result.Counters, map[string]int64{mapreduce.MapInputRecords: lines, "MAP_OUTPUT_BYTES": int64(text.Len() - lines)})
		for i := range parts {
			part := mapreduce.Folder[string]{Path: fmt.Sprintf("%s/part-r-%05d.rec", out, i)}
			if n := len(must(part.Read(t.Context(), app))); n < lines/parts*3/4 || n > lines/parts*5/4 {
				t.Errorf("%s: part %d has %d of %d lines", in, i, n, lines)
			}
		}
	}
}

type sideArgs struct {
	paths
	Stop    mapreduce.SideFile
	Weights mapreduce.Folder[count]
	Padding []byte // makes the argument travel as a blob
}

var stopped = mapreduce.Named(formats.RecordsOut[string]("stopped"))

var weigh = mapreduce.Define("weigh", func(a sideArgs) mapreduce.Job[count] {
	weights := mapreduce.Side(a.Weights.Records())
	weighed := mapreduce.MapSplit(formats.Lines(a.In), func(t *Task, batches iter.Seq[[]string], emit func(string, int)) error {
		stop := strings.Fields(string(must(os.ReadFile(a.Stop.Path(t)))))
		table := must(weights.Read(t))
		for batch := range batches {
			for _, word := range batch {
				if slices.Contains(stop, word) {
					stopped.Write(t, word)
					t.Count("STOPPED", 1)
					continue
				}
				emit(word, len(a.Padding)*table[slices.IndexFunc(table, func(c count) bool { return c.Key == word })].Value)
			}
		}
		return nil
	})
	return mapreduce.Reduce(weighed, sum, formats.RecordsOut[count](a.Out)).With(a.Stop, weights, stopped)
})

func TestSideDataAndNamedOutputsLeaveNothingOnTheTrackers(t *testing.T) {
	cluster := clustertest.Start(t, 2, splitSize(4))
	app := cluster.App()
	t.Chdir(t.TempDir()) // an executor has another working folder
	check(os.WriteFile("in", []byte("a\nthe\nb\na\nof\n"), 0o600))
	collect(t, app, wordCount, paths{file(t, "a a a b b the of"), "weights"})
	for i, stop := range []string{"the of", "none"} {
		check(os.WriteFile("stop", []byte(stop), 0o600))
		padding := 100_000 + i
		got, result := collect(t, app, weigh, sideArgs{paths{"in", stop}, "stop", mapreduce.Folder[count]{Path: "weights"}, make([]byte, padding)})
		equal(t, "weights", got[:2], []count{{Key: "a", Value: 6 * padding}, {Key: "b", Value: 2 * padding}})
		want := [][]string{{"the", "of"}, nil}[i]
		equal(t, "stopped", must(stopped.In(result.Output.Path).Read(t.Context(), app)), want)
		wantCounters(t, result.Counters, map[string]int64{"STOPPED": int64(len(want)), "RECORDS_PARSED": 5})
	}
	equal(t, "map output held", must(driver.Of(app).Holdings(t.Context())).Stages, nil)
	ownFlags := string(must(blob.Sum(bytes.NewReader(flags.Capture())))) // These stay for the next job.
	for _, tracker := range cluster.Trackers() {
		testenv.Eventually(t, "map output and blobs have gone", func() bool {
			blobs := slices.DeleteFunc(must(filepath.Glob(tracker.Dir+"/*/blobs/*/*")), func(name string) bool { return filepath.Base(name) == ownFlags })
			return len(must(filepath.Glob(tracker.Dir+"/*/apps/*/outputs/*")))+len(blobs) == 0
		})
	}
}

type skipArgs struct {
	paths
	Budget int
}

var skipping = mapreduce.Define("skipping", func(a skipArgs) mapreduce.Job[count] {
	numbers := mapreduce.Map(formats.Parse(formats.Lines(a.In), strconv.Atoi), func(_ *Task, n int, emit func(string, int)) error {
		if emit("sum", n); n < 0 {
			return errors.New("it is negative")
		}
		emit("shares", 60/n)
		return nil
	})
	return mapreduce.Reduce(numbers, sum, formats.RecordsOut[count](a.Out)).SkipBadRecords(a.Budget)
})

func TestBadRecords(t *testing.T) {
	in := file(t, "10\nten\n20\n-7\n30\n0\n")
	for _, size := range []configs.Size{3, 0} { // a map for each line, and one for all
		app, out := tandemtest.App(t, splitSize(size)), fresh(t)
		got, result := collect(t, app, skipping, skipArgs{paths{in, out}, 3})
		equal(t, "sums", got, []count{{Key: "shares", Value: 11}, {Key: "sum", Value: 60}})
		wantCounters(t, result.Counters, map[string]int64{mapreduce.BadRecords: 3})
		var saved []string
		for bad, err := range formats.JSONLines[mapreduce.BadRecord](out+"/_bad-records").All(t.Context(), app.FS()) {
			check(err)
			saved = append(saved, fmt.Sprintf("%t %d %s %.14s", bad.File == in, bad.Line, bad.Text, bad.Error))
		}
		equal(t, "saved", saved, []string{"true 2 ten strconv.Atoi: ", "true 4 -7 it is negative", "true 6 0 panic: runtime"})

		out = fresh(t)
		_, err := skipping.Run(t.Context(), app, skipArgs{paths{in, out}, 2})
		wantError(t, err, "records are bad", in+", line 6")
		wantNoOutput(t, out)
	}
	_, err := skipping.Run(t.Context(), tandemtest.App(t), skipArgs{paths{in, fresh(t)}, 0})
	wantError(t, err, in+", line 2", `"ten"`)
}

func TestOfJobsGivenOneFolderOneRuns(t *testing.T) { checkOneJobRuns(t, fresh(t)) }

func checkOneJobRuns(t *testing.T, out string) {
	app := tandemtest.App(t)
	failures := make([]error, 8)
	var jobs sync.WaitGroup
	for i := range failures {
		in := file(t, fmt.Sprint("job", i))
		jobs.Go(func() { _, failures[i] = wordCount.Run(t.Context(), app, paths{in, out}) })
	}
	jobs.Wait()
	var want []count
	for i, err := range failures {
		if err == nil {
			want = append(want, count{Key: fmt.Sprint("job", i), Value: 1})
		} else if !errors.Is(err, fs.ErrExist) {
			t.Error(err)
		}
	}
	equal(t, "output", must(mapreduce.Folder[count]{Path: out}.Read(t.Context(), app)), want)
	equal(t, "files", slices.Sorted(maps.Keys(tree(app.FS(), hdfsio.Dir(out)))), []string{"out/_SUCCESS", "out/part-r-00000.rec"})
}

func TestDetachedJobOutlivesItsDriver(t *testing.T) {
	cluster := clustertest.Start(t, 1)
	app, args := cluster.App(), newCensus(t, file(t, "a b a"))
	args.Traps.arm("map-0", hold)
	if id := must(census.Detach(t.Context(), app, args)); id == "" {
		t.Error("the job has no id")
	}
	args.Traps.await(t, "map-0")
	check(app.Close())
	args.Traps.release("map-0")
	testenv.Eventually(t, "the job has committed", func() bool { return must(app.FS().Exists(args.Out + "/_SUCCESS")) })
	equal(t, "counts", byWord(must(mapreduce.Folder[count]{Path: args.Out}.Read(t.Context(), app))), countWords("a b a"))

	out := fresh(t)
	_, err := wordCount.Detach(t.Context(), tandemtest.App(t), paths{args.In, out})
	wantError(t, err, "needs a cluster that outlives this program")
	wantNoOutput(t, out)
}
