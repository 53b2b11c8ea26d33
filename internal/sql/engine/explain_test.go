package engine_test

import (
	"flag"
	"os"
	"regexp"
	"testing"

	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/tandemtest"
)

var update = flag.Bool("update", false, "rewrite the expected plans")

// measures matches what depends on the machine, or on how columns are encoded and numbered.
var measures = regexp.MustCompile(`(?m)[\d.]+ (B|kB|MB|µs|ms|s)\b|\b0$|#\d+`)

func TestExplain(t *testing.T) {
	onBothEngines(t, driver.Of(tandemtest.App(t)), func(t *testing.T, a *analyst) {
		a.table("farms", "SELECT id % 10 AS district, id AS tonnes FROM range(1000)")
		a.table("districts", "SELECT id AS district, id % 2 AS region FROM range(10)")
		a.ask("SET spark.sql.shuffle.partitions = 2; CACHE TABLE farms")
		var got string
		for _, statement := range []string{
			"EXPLAIN SELECT region, sum(tonnes) AS total FROM farms JOIN districts USING (district) GROUP BY region ORDER BY total DESC LIMIT 3",
			"EXPLAIN ANALYZE SELECT district, sum(tonnes) AS total FROM farms WHERE tonnes % 2 = 0 GROUP BY district ORDER BY total",
			"EXPLAIN WITH s AS (SELECT district, max(tonnes) AS most FROM farms GROUP BY district) SELECT * FROM s FULL JOIN s t USING (district)",
			"EXPLAIN SELECT district FROM districts UNION ALL SELECT DISTINCT district FROM farms",
			"EXPLAIN SELECT 1 + 1",
		} {
			got += "> " + statement + "\n" + measures.ReplaceAllString(a.ask("%s", statement), "…") + "\n"
		}
		file := "testdata/" + t.Name()[len("TestExplain/"):] + ".txt"
		if *update {
			must(0, os.WriteFile(file, []byte(got), 0o600))
		}
		if got != string(must(os.ReadFile(file))) {
			t.Errorf("%s differs, and -update rewrites it:\n%s", file, got)
		}
	})
}
