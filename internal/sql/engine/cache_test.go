package engine_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/tandemtest"
)

func TestACachedTableThatDoesNotFitGoesToDisk(t *testing.T) {
	const n = 1_500_000
	app := driver.Of(tandemtest.App(t, func(c *configs.Config) { c.Job.ExecutorMemory = 16 * configs.MiB }))
	a := newAnalyst(t, app, engine.Cached)
	a.ask("CACHE TABLE c AS SELECT id, -id AS negated FROM range(0, %d, 1, 8)", n)
	a.expect("SELECT sum(id), min(negated) FROM c", n*(n-1)/2, 1-n)
	if a.counters[meter.LocalBytesRead] < 8*n {
		t.Errorf("too little came from disk: %v", a.counters)
	}
	if text := a.ask("EXPLAIN SELECT * FROM c"); !regexp.MustCompile(`[1-7] of 8 resident .* on disk`).MatchString(text) {
		t.Error(text)
	}
	a.ask("UNCACHE TABLE c")
	if held := must(app.Holdings(t.Context())).Partitions; len(held) > 0 {
		t.Errorf("the cluster still has %v", held)
	}
}

func TestOnlyTheCachedEngineKeepsATableEvenThroughAnInterrupt(t *testing.T) {
	app := driver.Of(tandemtest.App(t))
	for _, kind := range []engine.Kind{engine.Cached, engine.Uncached, engine.MapReduce} {
		a := newAnalyst(t, app, kind)
		a.table("t", "SELECT id FROM range(1000)")
		a.ask("CACHE LAZY TABLE t; SELECT sum(id) FROM t")
		ctx, interrupt := context.WithCancel(t.Context())
		err := a.stream(ctx, "SELECT id FROM t", func(columns.Batch) error {
			interrupt()
			return ctx.Err()
		})
		interrupt()
		a.expect("SELECT max(id) FROM t", 999)
		if read := a.counters[meter.InputBytes]; !errors.Is(err, context.Canceled) || (read == 0) != (kind == engine.Cached) {
			t.Errorf("engine %d read %d bytes, after %v", kind, read, err)
		}
	}
}

func TestACachedTableComesBackTheSameWhenTrackersAreKilled_Long(t *testing.T) {
	t.Parallel()
	cluster := clustertest.Start(t, 3)
	a := newAnalyst(t, driver.Of(cluster.App()), engine.Cached)
	a.ask("SET spark.sql.shuffle.partitions = 16; CACHE TABLE c AS SELECT k, rand() r FROM (SELECT DISTINCT id %% 5000 AS k FROM range(0, 20000, 1, 6))")
	want := a.ask("SELECT * FROM c")

	cluster.Trackers()[0].Kill()
	if a.ask("SELECT * FROM c") != want {
		t.Error("the rows changed between two queries")
	}
	var rows []string
	kill := sync.OnceFunc(cluster.Trackers()[0].Kill)
	must(0, a.stream(t.Context(), "SELECT * FROM c", func(b columns.Batch) error {
		kill()
		return collect(&rows)(b)
	}))
	if strings.Join(rows, "\n") != want {
		t.Error("the rows changed during a query")
	}
	if text := a.ask("EXPLAIN SELECT * FROM c"); len(rows) != 5000 || strings.Contains(text, " 0 of 16") {
		t.Errorf("%d rows\n%s", len(rows), text)
	}
}

func TestAQueryOutlivesATrackerAndDrawsTheSameNumbers_Long(t *testing.T) {
	const query = "SELECT k, sum(r) s FROM (SELECT id % 100 AS k, int(rand(7) * 1000) r FROM range(0, 20000, 1, 6)) GROUP BY k ORDER BY s, k"
	t.Parallel()
	cluster := clustertest.Start(t, 3)
	answers := map[string]bool{}
	onBothEngines(t, driver.Of(cluster.App()), func(t *testing.T, a *analyst) {
		a.ask("SET spark.sql.shuffle.partitions = 6")
		answers[a.ask("%s", query)] = true
		var rows []string
		kill := sync.OnceFunc(cluster.Trackers()[0].Kill)
		must(0, a.stream(driver.Observe(t.Context(), func(*driver.Result) { kill() }), query, collect(&rows)))
		answers[strings.Join(rows, "\n")] = true
	})
	if len(answers) != 1 {
		t.Errorf("the answers differ: %v", answers)
	}
}

// wordsDataset has batches that share one large dictionary.
var wordsDataset = lineage.Define[int, engine.Block]("words", func(batches int) *lineage.Operator {
	op := lineage.NewOperator("Words", func(_ lineage.Partition, yield func([]engine.Block) bool) {
		const n = columns.BatchRows
		words := &columns.Vector{Type: types.String, Len: n, Data: make([]byte, 4*n), Dictionary: columns.Texts("a", strings.Repeat("b", 1<<20))}
		for i := range int32(batches) {
			numbers := columns.Of(types.Int, columns.Sequence(int(i-1)*n, int(i)*n)...)
			if !yield([]engine.Block{{Batch: columns.Batch{Len: n, Columns: []*columns.Vector{numbers, words}}}}) {
				return
			}
		}
	})
	op.Divide = lineage.Always(lineage.Into(1))
	return op
})

func TestADatasetIsATableAndALazyTableLearnsItsStatistics(t *testing.T) {
	const batches, n = 10, 10 * columns.BatchRows
	app, ctx, ids := driver.Of(tandemtest.App(t)), t.Context(), new(plan.IDs)
	e := engine.New(app, engine.Cached)
	scan := func(table *plan.Table) plan.Node {
		return &plan.Scan{Table: table, Fields: []int{0, 1}, Columns: []plan.Column{ids.New("n", types.Int, false), ids.New("word", types.String, false)}}
	}
	words := must(e.Register("words", columns.Schema{{Name: "n", Type: types.Int}, {Name: "word", Type: types.String}}, wordsDataset.New(app, batches)))
	cached := must(e.Cache(ctx, "cached", scan(words), ids, engine.Settings{}, false))
	rows := rowsOf(t, e, scan(cached), ids, engine.Settings{})

	s := e.Current(cached).Statistics
	if len(rows) != n || s.Rows != n || s.Bytes != 9*n || !slices.Equal(columns.Values[int32](s.Bounds[0]), []int32{-columns.BatchRows, n - columns.BatchRows - 1}) {
		t.Errorf("%d rows have the statistics %v", len(rows), s)
	}
	if size := must(app.Holdings(ctx)).Partitions[0].Memory; size < 1<<20 || size > 2<<20 {
		t.Errorf("the table takes %d bytes, with a dictionary of a mebibyte", size)
	}
	var again []string
	must(must(e.Dataset(ctx, scan(cached), ids, engine.Settings{})).Stream(ctx, func(blocks []engine.Block) bool {
		for _, b := range blocks {
			must(0, collect(&again)(b.Batch))
		}
		return true
	}))
	if !slices.Equal(again, rows) {
		t.Error("as a dataset it has other rows")
	}
	must(0, e.Close(ctx))
	if err := e.Query(ctx, scan(cached), ids, engine.Settings{}, discard); !strings.Contains(fmt.Sprint(err), "uncached") {
		t.Errorf("after Close: %v", err)
	}
}
