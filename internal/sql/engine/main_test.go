package engine_test

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/testkit/clustertest"
)

var randomPlans = flag.Int("plans", 30, "how many random plans to divide")

func TestMain(m *testing.M) { clustertest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var kinds = map[string]engine.Kind{"cached": engine.Cached, "mapreduce": engine.MapReduce}

// An analyst runs statements in one session.
type analyst struct {
	*session.Session
	t testing.TB

	// These are of the last script.
	jobs     []*driver.Result
	counters meter.Counters
}

func newAnalyst(t testing.TB, app *driver.App, kind engine.Kind) *analyst {
	return &analyst{Session: session.New(app, kind), t: t}
}

func onBothEngines(t *testing.T, app *driver.App, test func(*testing.T, *analyst)) {
	for name, kind := range kinds {
		t.Run(name, func(t *testing.T) { test(t, newAnalyst(t, app, kind)) })
	}
}

func (a *analyst) stream(ctx context.Context, script string, yield func(columns.Batch) error) error {
	a.jobs, a.counters = nil, meter.Counters{}
	ctx = driver.Observe(ctx, func(job *driver.Result) {
		a.jobs = append(a.jobs, job)
		a.counters.Add(job.Counters())
	})
	for _, statement := range must(parse.Script(script)) {
		result, err := a.Run(ctx, statement, session.Parameters{})
		if err == nil {
			err = result.Batches(yield)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ask returns the rows of a script, a line for each.
func (a *analyst) ask(format string, args ...any) string {
	a.t.Helper()
	var rows []string
	script := fmt.Sprintf(format, args...)
	if err := a.stream(a.t.Context(), script, collect(&rows)); err != nil {
		a.t.Fatalf("%s\n%v", script, err)
	}
	return strings.Join(rows, "\n")
}

func (a *analyst) expect(query string, want ...any) {
	a.t.Helper()
	if got := a.ask("%s", query); got != strings.TrimSpace(fmt.Sprintln(want...)) {
		a.t.Errorf("%s\n got %s\nwant %v", query, got, want)
	}
}

// table writes a query's rows as Parquet files, and makes a view of them.
func (a *analyst) table(name, query string) (dir string) {
	a.t.Helper()
	dir = a.t.TempDir() + "/" + name
	a.ask("INSERT OVERWRITE DIRECTORY '%s' USING parquet %s; CREATE TEMP VIEW %s USING parquet OPTIONS (path '%[1]s')", dir, query, name)
	return dir
}

func collect(rows *[]string) func(columns.Batch) error {
	return func(b columns.Batch) error {
		for row := range b.Len {
			cells := make([]string, len(b.Columns))
			for i, v := range b.Columns {
				cells[i] = "null"
				if !v.IsNull(row) {
					cells[i] = v.Spell(row)
				}
			}
			*rows = append(*rows, strings.Join(cells, " "))
		}
		return nil
	}
}

func discard(columns.Batch) error { return nil }
