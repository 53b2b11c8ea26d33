package mapreduce_test

import (
	"flag"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/mapreduce"
)

func TestMain(m *testing.M) {
	check(flag.Set("test.parallel", "6")) // the tests of faults mostly wait
	check(flag.Set("rapid.checks", "50"))
	clustertest.Main(m)
}

type (
	paths struct{ In, Out string }
	count = formats.Pair[string, int]
	Task  = mapreduce.Task
)

var wordCount = mapreduce.Define("word-count", func(p paths) mapreduce.Job[count] {
	return mapreduce.Reduce(mapreduce.Map(formats.Lines(p.In), words).Combine(add), sum, formats.RecordsOut[count](p.Out))
})

var copyLines = mapreduce.Define("copy", func(p paths) mapreduce.Job[string] {
	return mapreduce.MapOnly(formats.Lines(p.In), identity[string], formats.RecordsOut[string](p.Out))
})

func words(_ *Task, line string, emit func(string, int)) error {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' }) {
		emit(word, 1)
	}
	return nil
}

func add(a, b int) int { return a + b }

func sum[K any](_ *Task, key K, values iter.Seq[int], emit func(formats.Pair[K, int])) error {
	total := 0
	for n := range values {
		total += n
	}
	emit(formats.Pair[K, int]{Key: key, Value: total})
	return nil
}

func identity[T any](_ *Task, record T, emit func(T)) error {
	emit(record)
	return nil
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// collect runs a job that must succeed, and reads its records.
func collect[A, Out any](tb testing.TB, app *tandem.App, job *mapreduce.Definition[A, Out], argument A) ([]Out, mapreduce.Result[Out]) {
	tb.Helper()
	result, err := job.Run(tb.Context(), app, argument)
	if err != nil {
		tb.Fatal(err)
	}
	return must(result.Output.Read(tb.Context(), app)), result
}

// file writes text to a new file.
func file(tb testing.TB, text string) string {
	path := filepath.Join(tb.TempDir(), "input.txt")
	check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// fresh returns a path at which there is nothing, in a folder of its own.
func fresh(tb testing.TB) string { return filepath.Join(tb.TempDir(), "out") }

// prose returns lines of ten words, from a vocabulary of 2,000.
func prose(lines int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for i := range lines * 10 {
		fmt.Fprintf(&text, "w%d%c", random.IntN(2000), "         \n"[i%10])
	}
	return text.String()
}

// countWords is word count with no framework.
func countWords(text string) []count {
	totals := map[string]int{}
	for _, word := range strings.Fields(text) {
		totals[word]++
	}
	var counts []count
	for _, word := range slices.Sorted(maps.Keys(totals)) {
		counts = append(counts, count{Key: word, Value: totals[word]})
	}
	return counts
}

func byWord(counts []count) []count {
	slices.SortFunc(counts, func(a, b count) int { return strings.Compare(a.Key, b.Key) })
	return counts
}

// tree returns all files under dir, by their paths within it. An empty folder is a
// path that ends in a slash.
func tree(files *hdfsio.FS, dir string) map[string]string {
	found := map[string]string{}
	for _, entry := range must(files.List(dir)) {
		name := filepath.Base(entry.Path)
		if !entry.Dir {
			found[name] = string(must(files.ReadFile(entry.Path)))
			continue
		}
		inside := tree(files, entry.Path)
		if len(inside) == 0 {
			found[name+"/"] = ""
		}
		for path, content := range inside {
			found[name+"/"+path] = content
		}
	}
	return found
}

func names(dir string) []string {
	return slices.Sorted(maps.Keys(tree(hdfsio.New(hdfsio.Options{}), dir)))
}

func equal[T comparable](tb testing.TB, what string, got, want []T) {
	tb.Helper()
	if !slices.Equal(got, want) {
		tb.Errorf("%s:\n got %d: %.500s\nwant %d: %.500s", what, len(got), fmt.Sprint(got), len(want), fmt.Sprint(want))
	}
}

func wantCounters(tb testing.TB, got, want map[string]int64) {
	tb.Helper()
	for name, n := range want {
		if got[name] != n {
			tb.Errorf("%s is %d, not %d", name, got[name], n)
		}
	}
}

func wantError(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Fatalf("the error doesn't say %q: %v", part, err)
		}
	}
}

// wantNoOutput checks the folder around out too, for hidden leftovers.
func wantNoOutput(tb testing.TB, out string) {
	tb.Helper()
	equal(tb, "left behind", names(filepath.Dir(out)), nil)
}

func splitSize(size configs.Size) func(*configs.Config) {
	return func(c *configs.Config) { c.Job.SplitSize = size }
}

func reducers(n int) func(*configs.Config) {
	return func(c *configs.Config) { c.Job.Reducers = n }
}

// childVariable carries a word from a test to its run in another process.
const childVariable = "MAPREDUCE_TEST_CHILD"

// child returns a command that runs this test again, with word in childVariable.
func child(t *testing.T, word string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childVariable+"="+word)
	return cmd
}
