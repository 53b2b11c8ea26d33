package sqltest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

func onBothEngines(t *testing.T, test func(*testing.T, client, engine.Kind)) {
	app := tandemtest.App(t)
	for name, kind := range map[string]engine.Kind{"cached": engine.Cached, "mapreduce": engine.MapReduce} {
		t.Run(name, func(t *testing.T) { test(t, newClient(t, app, kind), kind) })
	}
}

func (c client) wantRows(query string, want ...string) {
	c.t.Helper()
	if got := c.ask(query); got.err != nil || !slices.Equal(got.rows, want) {
		c.t.Errorf("%s gave %q, %v; want %q", query, got.rows, got.err, want)
	}
}

func TestF47OverwritingWhatAQueryReadsLeavesItWhole(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c client, _ engine.Kind) {
		dir := filepath.Join(t.TempDir(), "numbers")
		c.must(fmt.Sprintf("CREATE TABLE numbers LOCATION '%s' AS SELECT id FROM range(4)", dir))
		c.must("CREATE TEMP VIEW doubled AS SELECT 2 * id AS id FROM numbers")
		c.must("CACHE TABLE kept AS SELECT * FROM numbers")
		for _, statement := range []string{
			"INSERT OVERWRITE numbers SELECT * FROM doubled",
			"INSERT OVERWRITE numbers SELECT * FROM kept",
			"INSERT OVERWRITE numbers SELECT 1 WHERE EXISTS (SELECT * FROM numbers)",
			fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s/' USING parquet SELECT * FROM parquet.`%[1]s/*.parquet`", dir),
		} {
			if err := c.ask(statement).err; err == nil || !strings.HasPrefix(sqlerr.Class(err), "UNSUPPORTED_OVERWRITE") {
				t.Errorf("%s: %v", statement, err)
			}
			c.wantRows("SELECT sum(id) FROM numbers", "6")
		}
	})
}

func TestF48ACachedTableNeverMixesOldFilesAndNew(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c client, kind engine.Kind) {
		dir := testenv.Folder(t, map[string]string{"a.csv": "n\n1\n", "b.csv": "n\n2\n"})
		if err := c.session.AddTable(t.Context(), "numbers", dir); err != nil {
			t.Fatal(err)
		}
		c.must("CACHE TABLE numbers")
		c.must("CACHE TABLE total AS SELECT sum(n) FROM numbers")
		if err := os.WriteFile(filepath.Join(dir, "b.csv"), []byte("n\n200\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		before := map[engine.Kind]string{engine.Cached: "3", engine.MapReduce: "201"}[kind]
		c.wantRows("SELECT sum(n) FROM numbers", before)
		c.must("CREATE TABLE unrelated AS SELECT 1 AS n")
		c.must("DROP TABLE unrelated")
		stopped, stop := context.WithCancel(t.Context())
		stop()
		write, _ := parse.Statement(fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s' USING csv SELECT 1", t.TempDir()))
		if _, err := c.session.Run(stopped, write, session.Parameters{}); err == nil {
			t.Error("a write that was stopped didn't fail")
		}
		c.wantRows("SELECT sum(n) FROM numbers", before)
		c.must("REFRESH TABLE numbers")
		c.wantRows("SELECT * FROM total", "201")

		// The session's own write is seen at once, though it names the files in another way.
		out := filepath.Join(t.TempDir(), "out")
		c.must(fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s' USING json SELECT 1 AS n", out))
		c.must(fmt.Sprintf("CACHE TABLE written AS SELECT * FROM json.`%s/part-*`", out))
		c.must(fmt.Sprintf("INSERT OVERWRITE DIRECTORY 'file://%s' USING json SELECT 2 AS n", out))
		c.wantRows("SELECT * FROM written", "2")
	})
}

func TestACachedViewKeepsItsRandomNumbers(t *testing.T) {
	onBothEngines(t, func(_ *testing.T, c client, _ engine.Kind) {
		c.must("CACHE TABLE draws AS SELECT rand() AS x, now() AS at FROM range(3)")
		c.wantRows("SELECT * FROM draws", c.ask("SELECT * FROM draws").rows...)
	})
}

func TestStatementsMayRunAtOnce(t *testing.T) {
	c := newClient(t, tandemtest.App(t), engine.Cached)
	c.must("CACHE LAZY TABLE numbers AS SELECT id FROM range(100)")
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			c.wantRows(fmt.Sprintf("CREATE TEMP VIEW below%d AS SELECT * FROM numbers WHERE id < %[1]d", i))
			c.wantRows(fmt.Sprintf("SELECT count(*) FROM below%d", i), fmt.Sprint(i))
		})
	}
	group.Wait()
}

func TestATablesFilesOutlastItsSession(t *testing.T) {
	app, warehouse := tandemtest.App(t), t.TempDir()
	first, second := newClient(t, app, engine.Cached), newClient(t, app, engine.MapReduce)
	for _, c := range []client{first, second} {
		c.must("SET spark.sql.warehouse.dir=`" + warehouse + "`")
	}
	first.must("CREATE TABLE kept AS SELECT 1 AS n")
	for statement, class := range map[string]string{
		"SELECT * FROM kept":                    "TABLE_OR_VIEW_NOT_FOUND",
		"CREATE TABLE kept (n INT)":             "LOCATION_ALREADY_EXISTS",
		"CREATE TABLE `..` (n INT)":             "INVALID_SCHEMA_OR_RELATION_NAME",
		"SET spark.sql.ansi.enabled=false":      sqlerr.NotImplemented,
		"SET spark.sql.shufle.partitions=false": sqlerr.NotImplemented,
	} {
		if err := second.ask(statement).err; err == nil || sqlerr.Class(err) != class {
			t.Errorf("%s: %v", statement, err)
		}
	}
	second.must("CREATE TABLE kept LOCATION '" + filepath.Join(warehouse, "kept") + "'")
	second.must("DROP TABLE kept")
	first.wantRows("SELECT * FROM kept", "1")
}
