package engine_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/tandemtest"
)

func smallSplits(c *configs.Config) { c.Job.SplitSize = 32 << 10 }

func TestQueriesOfFilesInSeveralSplits(t *testing.T) {
	const n = 9000
	onBothEngines(t, driver.Of(tandemtest.App(t, smallSplits)), func(_ *testing.T, a *analyst) {
		a.table("t", fmt.Sprintf("SELECT id, id %% 3 AS k, string(id) AS name FROM range(0, %d, 1, 4)", n))
		a.ask("SET spark.sql.shuffle.partitions = 3")
		a.expect("SELECT count(*), sum(id), count(DISTINCT name) FROM t", n, n*(n-1)/2, n)
		a.expect("SELECT count(*), sum(id) FROM t WHERE id < 0", 0, "null")
		a.expect("SELECT id FROM t ORDER BY id DESC LIMIT 1 OFFSET 5000", n-5001)
		a.expect("SELECT sum(id) FROM (SELECT id FROM t ORDER BY id OFFSET 8998)", 8998+8999)
		a.expect("SELECT count(*) FROM t x JOIN t y ON x.id = y.id + 1", n-1)
		a.expect("SELECT max(r) FROM (SELECT row_number() OVER (PARTITION BY k ORDER BY id) r FROM t)", n/3)
		a.expect("SELECT count(*), count(e) FROM t LATERAL VIEW OUTER explode(if(k = 0, array(), array(id, k))) AS e", n/3*5, n/3*4)
		a.expect("SELECT count(*), count(DISTINCT r) FROM (SELECT monotonically_increasing_id() r FROM"+
			" (SELECT id FROM t UNION ALL SELECT DISTINCT k FROM t UNION ALL SELECT 1))", n+4, n+4)

		var want []string
		for id := range n {
			want = append(want, fmt.Sprint(id))
		}
		slices.Sort(want)
		a.expect("SELECT name FROM t ORDER BY name", strings.Join(want, "\n"))
		if shuffled := a.counters[shuffle.ShuffledRecords]; shuffled < n {
			a.t.Errorf("the counters show %d shuffled records, and %d rows were sorted", shuffled, n)
		}
	})
}

// An outer join's rows with no match lie in all the partitions, though their other key is null in all.
func TestGroupingByTheNullSideOfAnOuterJoin(t *testing.T) {
	a := newAnalyst(t, driver.Of(tandemtest.App(t)), engine.Cached)
	a.ask("SET spark.sql.shuffle.partitions = 3; SET spark.sql.autoBroadcastJoinThreshold = -1")
	for _, join := range []string{"range(10) x LEFT", "range(1000) x LEFT", "range(10) x FULL", "range(1000) x FULL"} {
		a.expect("SELECT count(*) FROM (SELECT DISTINCT y.id FROM "+join+" JOIN range(-100, 1) y ON x.id = y.id) WHERE id IS NULL", 1)
	}
}

func TestValuesAreCutWhereSparkCutsThem(t *testing.T) {
	onBothEngines(t, driver.Of(tandemtest.App(t)), func(_ *testing.T, a *analyst) {
		a.ask("SET spark.sql.leafNodeDefaultParallelism = 2")
		// The first task has one row, and in the second the 1 is lost beside 1e16.
		a.expect("SELECT sum(x) FROM VALUES 1e16, -1e16, 1e0 AS t(x)", 0)
	})
}

func TestAWrongValueFailsAtOnceAndPlainly(t *testing.T) {
	onBothEngines(t, driver.Of(tandemtest.App(t)), func(t *testing.T, a *analyst) {
		err := a.stream(t.Context(), "SELECT sum(1 div (id - 7)) FROM range(0, 10, 1, 2)", discard)
		if e, ok := errors.AsType[*sqlerr.Error](err); !ok || e.Class != "DIVIDE_BY_ZERO" || err.Error() != e.Error() {
			t.Fatalf("the error is %#v", err)
		}
		failures := slices.DeleteFunc(a.jobs[0].Losers, func(o wire.Outcome) bool { return o.Failure.Kind == wire.Killed })
		if len(failures) != 1 {
			t.Errorf("%d attempts failed", len(failures))
		}
	})
}

func TestLimitStopsReading(t *testing.T) {
	onBothEngines(t, driver.Of(tandemtest.App(t)), func(t *testing.T, a *analyst) {
		// To read any of these partitions to its end would take days.
		const endless = "range(0, 1000000000000000, 1, 8)"
		a.expect("SELECT id FROM "+endless+" LIMIT 1 OFFSET 2", 2)
		a.expect("SELECT count(*) FROM (SELECT id FROM "+endless+" LIMIT 5000)", 5000)
		if a.ask("SELECT 1 + 1"); len(a.jobs) > 0 {
			t.Error("a constant took a job")
		}
	})
}

func TestAQueryLeavesNothingHoweverItEnds(t *testing.T) {
	app := driver.Of(tandemtest.App(t))
	onBothEngines(t, app, func(t *testing.T, a *analyst) {
		scratch := t.TempDir()
		a.ask("SET spark.sql.shuffle.partitions = 2; SET spark.tandem.scratch.dir = %s", scratch)
		const query = "SELECT 1 div (n - %d) AS x FROM (SELECT count(*) n FROM range(100) GROUP BY id %% 10) ORDER BY x"
		errStop := errors.New("stop")
		interrupted, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		for name, wentAsPlanned := range map[string]func() bool{
			"success": func() bool { return a.stream(t.Context(), fmt.Sprintf(query, 0), discard) == nil },
			"failure": func() bool { return a.stream(t.Context(), fmt.Sprintf(query, 10), discard) != nil },
			"the reader's error": func() bool {
				return errors.Is(a.stream(t.Context(), fmt.Sprintf(query, 0), func(columns.Batch) error { return errStop }), errStop)
			},
			"an interrupt": func() bool {
				ctx := driver.Observe(interrupted, func(*driver.Result) { interrupt() })
				return errors.Is(a.stream(ctx, fmt.Sprintf(query, 0), discard), context.Canceled)
			},
		} {
			if !wentAsPlanned() {
				t.Errorf("%s: the query ended otherwise", name)
			}
			if files, stages := must(os.ReadDir(scratch)), must(app.Holdings(t.Context())).Stages; len(files)+len(stages) > 0 {
				t.Errorf("%s left the files %v and the shuffles %v", name, files, stages)
			}
		}
	})
}

func TestAHotKeyIsLargerThanMemory(t *testing.T) {
	const n = 400_000
	app := driver.Of(tandemtest.App(t, func(c *configs.Config) { c.Job.ExecutorMemory = 16 * configs.MiB }))
	onBothEngines(t, app, func(t *testing.T, a *analyst) {
		a.ask("SET spark.sql.shuffle.partitions = 2; SET spark.sql.autoBroadcastJoinThreshold = -1;"+
			"CREATE TEMP VIEW hot AS SELECT id, id div %d AS k FROM range(%[1]d)", n)
		a.expect(fmt.Sprintf("SELECT count(*), sum(x.id), count(y.id) FROM hot x LEFT JOIN (SELECT id, id div 2 AS k FROM range(%d)) y USING (k)", 2*n),
			2*n, n*(n-1), 2*n)
		if spilled := a.counters[meter.LocalBytesWritten] - a.counters[shuffle.MaterializedBytes]; spilled < 8*n {
			t.Errorf("only %d bytes were spilled, so the key fitted", spilled)
		}
	})
}

func TestLargeValuesAreMadeAFewRowsAtATime(t *testing.T) {
	const n, width = 300, 100_000
	a := newAnalyst(t, driver.Of(tandemtest.App(t)), engine.Cached)
	wide := fmt.Sprintf("repeat(string(id %% 10), %d)", width)
	rows := 0
	must(0, a.stream(t.Context(), fmt.Sprintf("SELECT id, %s FROM range(%d)", wide, n), func(b columns.Batch) error {
		if b.PlainSize() > 4<<20 || b.Columns[0].Spell(0) != fmt.Sprint(rows) {
			t.Errorf("after %d rows, a batch of %d bytes begins with %s", rows, b.PlainSize(), b.Columns[0].Spell(0))
		}
		rows += b.Len
		return nil
	}))
	if name := a.jobs[0].Job.Name; rows != n || !strings.HasPrefix(name, "query ") {
		t.Errorf("the job %q gave %d rows", name, rows)
	}
	a.expect(fmt.Sprintf("SELECT sum(id) FROM range(%d) WHERE id >= 100 AND %s LIKE '%%77'", n, wide), 20*(107+297)/2)
	a.expect(fmt.Sprintf("SELECT sum(ascii(%s) - 48) FILTER (WHERE id > 9) FROM range(%d) GROUP BY id %% 2 ORDER BY 1 DESC LIMIT 1", wide, n), 29*25)
	a.expect("SELECT sum(id * x) FROM range(100) LATERAL VIEW explode(sequence(id - id, 10000)) AS x", 4950*5000*10001)
}

func TestLargeValuesAfterSmallOnesComeInSmallBatches(t *testing.T) {
	a := newAnalyst(t, driver.Of(tandemtest.App(t)), engine.Cached)
	const length = "if(id < 4800, 1, 40000)"
	oneLarge := "(SELECT /*+ REPARTITION(2) */ id, repeat('x', if(id = 0, 40000, 1)) AS s FROM range(1000))"
	for query, want := range map[string]int{
		"SELECT repeat('x', " + length + ") FROM range(5000)":                                                                  5000,
		"SELECT lpad('x', " + length + ") FROM range(5000)":                                                                    5000,
		"SELECT transform(array(" + length + "), n -> space(n)) FROM range(5000)":                                              5000,
		"SELECT sequence(1, " + length + " div 8) FROM range(5000)":                                                            5000,
		"SELECT if(id < 4800, '', space(40000)) || id FROM range(5000)":                                                        5000,
		"SELECT format_string('%' || " + length + " || 'd', id) FROM range(5000)":                                              5000,
		"SELECT transform(a, x -> a) FROM (SELECT /*+ REPARTITION(2) */ sequence(1, if(id < 4000, 1, 70)) a FROM range(5000))": 5000,
		"SELECT s, explode(sequence(1, if(id = 0, 200, 1))) FROM " + oneLarge:                                                  1199,
		"SELECT /*+ BROADCAST(b) */ s FROM range(200) a JOIN " + oneLarge + " b ON b.id = a.id % 1":                            200,
		"SELECT /*+ BROADCAST(b) */ s FROM " + oneLarge + " a JOIN range(200) b ON a.id = b.id % 1":                            200,
	} {
		a.expectSmallBatches(query, want)
	}
}

func TestRowsOfManyColumnsComeInSmallBatches(t *testing.T) {
	a := newAnalyst(t, driver.Of(tandemtest.App(t)), engine.Cached)
	wide := "SELECT id" + strings.Repeat(", -id", 300)
	a.expectSmallBatches(wide+" FROM range(4096)", 4096)
	a.expectSmallBatches("SELECT * FROM range(4096) LEFT JOIN ("+wide+" FROM range(1)) USING (id)", 4096)
}

func (a *analyst) expectSmallBatches(query string, want int) {
	a.t.Helper()
	rows, largest := 0, int64(0)
	must(0, a.stream(a.t.Context(), query, func(b columns.Batch) error {
		rows, largest = rows+b.Len, max(largest, b.PlainSize())
		return nil
	}))
	if rows != want || largest > 6<<20 {
		a.t.Errorf("%s\ngave %d rows, and a batch of %d bytes", query, rows, largest)
	}
}

func TestWriting(t *testing.T) {
	onBothEngines(t, driver.Of(tandemtest.App(t)), func(t *testing.T, a *analyst) {
		dir := a.table("t", "SELECT id FROM range(0, 100, 1, 4) WHERE id < 50")
		if parts := must(filepath.Glob(dir + "/part-*")); len(parts) != 2 {
			t.Errorf("two partitions have rows, and the files are %v", parts)
		}
		// On MapReduce the job that would overwrite isn't the one that reads.
		a.ask("SET spark.sql.shuffle.partitions = 2")
		err := a.stream(t.Context(), "INSERT OVERWRITE DIRECTORY '"+dir+"' USING parquet SELECT DISTINCT id % 7 AS id FROM t ORDER BY 1", discard)
		if err == nil || sqlerr.Class(err) != "UNSUPPORTED_OVERWRITE.PATH" {
			t.Errorf("overwriting the input: %v", err)
		}
		a.expect("SELECT count(*) FROM t", 50)

		a.ask("CREATE TABLE u USING parquet LOCATION '%s/u' AS SELECT * FROM t; INSERT INTO u SELECT id + 50 FROM u", t.TempDir())
		a.expect("SELECT count(DISTINCT id) FROM u", 100)
		a.table("nothing", "SELECT id FROM t WHERE id < 0")
		a.expect("SELECT count(id) FROM nothing", 0)
	})
}
