package cachedengine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/tandem"
	ce "example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/tandemtest"
)

func TestMain(m *testing.M) {
	// The command line is read later, and overrides these.
	if err := errors.Join(flag.Set("rapid.checks", "10"), flag.Set("rapid.shrinktime", "10s")); err != nil {
		panic(err)
	}
	clustertest.Main(m)
}

// outcome is what an action returned.
type outcome[R any] struct {
	value  R
	report ce.Report
	err    error
}

func of[R any](value R, report ce.Report, err error) outcome[R] {
	return outcome[R]{value, report, err}
}

func (o outcome[R]) must(tb testing.TB) R {
	tb.Helper()
	if o.err != nil {
		tb.Fatal(o.err)
	}
	return o.value
}

func (o outcome[R]) is(tb testing.TB, want R) ce.Report {
	tb.Helper()
	equal(tb, "the result", o.must(tb), want)
	return o.report
}

func (o outcome[R]) fails(tb testing.TB, words ...string) {
	tb.Helper()
	if o.err == nil {
		tb.Fatalf("got %.200s, want an error with %q", fmt.Sprint(o.value), words)
	}
	contains(tb, o.err.Error(), words...)
}

func contains(tb testing.TB, text string, words ...string) {
	tb.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			tb.Errorf("%q isn't in:\n%s", word, text)
		}
	}
}

func equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("%s is %.600s, want %.600s", what, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func writeFile(tb testing.TB, dir, name, text string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	check(tb, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func memory(size configs.Size) func(*configs.Config) {
	return func(c *configs.Config) { c.Job.ExecutorMemory = size }
}

// squeezed returns an application whose one executor has the given budget.
func squeezed(tb testing.TB, budget configs.Size) *tandem.App {
	app := tandemtest.App(tb)
	ce.Squeeze(tb, app, budget)
	return app
}

// watch returns a context, and the jobs that have been run in it.
func watch(ctx context.Context) (context.Context, *[]*driver.Result) {
	jobs := new([]*driver.Result)
	return driver.Observe(ctx, func(r *driver.Result) { *jobs = append(*jobs, r) }), jobs
}

// planSize is all that a job tells the cluster about the lineage.
func planSize(job wire.Job) (size int) {
	for _, stage := range job.Stages {
		size += len(stage.Spec)
		for _, task := range stage.Tasks {
			size += len(task.Spec)
		}
	}
	return size
}

func holdings(tb testing.TB, app *tandem.App) wire.Holdings {
	tb.Helper()
	held, err := driver.Of(app).Holdings(tb.Context())
	check(tb, err)
	return held
}

// span is the numbers from 0 to N-1, made in the executors.
type span struct{ N, Partitions int }

func (s span) data() ce.Data[int] {
	return ce.MapPartitions(ce.FromSlice([]int{}, s.Partitions), func(index int, _ iter.Seq[int], emit func(int)) error {
		for n := s.N * index / s.Partitions; n < s.N*(index+1)/s.Partitions; n++ {
			emit(n)
		}
		return nil
	})
}

func (s span) sum() int { return s.N * (s.N - 1) / 2 }

func (s span) slice() []int {
	numbers := make([]int, s.N)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

var (
	numbers = ce.Define("numbers", span.data)
	sumOf   = ce.DefineAction("sum", func(d ce.Dataset[int]) ce.Action[int] { return ce.Sum(d) })
)

func add[N ce.Number](a, b N) N { return a + b }

func pair[K, V any](key K, value V) ce.Pair[K, V] { return ce.Pair[K, V]{Key: key, Value: value} }

func total[N ce.Number](values iter.Seq[N]) (sum N) {
	for value := range values {
		sum += value
	}
	return sum
}
