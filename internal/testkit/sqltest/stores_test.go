package sqltest

import (
	"fmt"
	"slices"
	"testing"

	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/testkit/minidfstest"
	"example.com/tandem/internal/testkit/s3test"
	"example.com/tandem/tandemtest"
)

func TestTablesAreWrittenAndReadOnEveryStore_Long(t *testing.T) {
	for store, dir := range map[string]func(testing.TB) string{"HDFS": minidfstest.Dir, "S3": s3test.Dir} {
		t.Run(store, func(t *testing.T) {
			dir := dir(t) // Executors must find S3's address when they start.
			app := tandemtest.App(t)
			for format, kind := range map[string]engine.Kind{"parquet": engine.Cached, "csv": engine.MapReduce, "json": engine.Cached} {
				c := newClient(t, app, kind)
				c.must(fmt.Sprintf("CREATE TABLE t USING %s PARTITIONED BY (p) LOCATION '%s/%[1]s' AS VALUES (1, 'a/b'), (2, NULL), (3, 'c') AS v(n, p)", format, dir))
				c.must("INSERT INTO t SELECT n + 10, p FROM t")
				c.must("INSERT OVERWRITE t PARTITION (p = 'c') VALUES (4)")
				failed := c.ask("INSERT INTO t SELECT 1 DIV (n - 2), p FROM t")
				got := c.ask("SELECT * FROM t ORDER BY n")
				if want := []string{"1\ta/b", "2\tNULL", "4\tc", "11\ta/b", "12\tNULL"}; failed.err == nil || !slices.Equal(got.rows, want) {
					t.Errorf("%s has %q, %v, after an insert that gave %v; want %q", format, got.rows, got.err, failed.err, want)
				}
			}
		})
	}
}
