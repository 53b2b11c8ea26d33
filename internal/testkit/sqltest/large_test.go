package sqltest

import (
	"fmt"
	"strings"
	"testing"

	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/tandemtest"
)

// list joins n copies of a format, in which %[1]d is the copy's number and %[2]d the next.
func list(n int, format, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.NewReplacer("%[1]d", fmt.Sprint(i), "%[2]d", fmt.Sprint(i+1)).Replace(format)
	}
	return strings.Join(items, separator)
}

// These are as large as the queries that programs write for people.
var largeQueries = []struct{ name, text, want string }{
	{"100,000 values", "SELECT count(*) FROM range(300000) WHERE id IN (" + list(100_000, "%[1]d0", ",") + ")", "30000"},
	{"100,000 rows", "SELECT sum(col1) FROM VALUES " + list(100_000, "(%[1]d, 'a')", ","), "4999950000"},
	{"2,000 columns", "SELECT " + list(2000, "s%[1]d", "+") + " FROM (SELECT " + list(2000, "sum(c%[1]d) AS s%[1]d", ",") +
		" FROM (SELECT id % 1 AS k, " + list(2000, "id + %[1]d AS c%[1]d", ",") + " FROM range(2)) GROUP BY k)", "4000000"},
	{"30 tables", "SELECT count(*) FROM " + list(30, "range(10%[1]d) AS t%[1]d", ",") + " WHERE " + list(29, "t%[1]d.id = t%[2]d.id", " AND "), "100"},
	{"1,000 unions", "SELECT sum(n) FROM (" + list(1000, "SELECT id + %[1]d AS n FROM range(1)", " UNION ALL ") + ")", "499500"},
}

func TestLargeQueriesRun_Long(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c client, _ engine.Kind) {
		for _, q := range largeQueries {
			if got := c.ask(q.text); got.err != nil || len(got.rows) != 1 || got.rows[0] != q.want {
				t.Errorf("%s: %.200q, %.500v", q.name, got.rows, got.err)
			}
		}
	})
}

// BenchmarkPlanning goes from the text to the stages. The target is under a second each.
func BenchmarkPlanning(b *testing.B) {
	c := newClient(b, tandemtest.App(b), engine.Cached)
	for _, q := range largeQueries {
		b.Run(q.name, func(b *testing.B) {
			for b.Loop() {
				c.must("EXPLAIN " + q.text)
			}
		})
	}
}

func TestAQueryPastALimitIsRefused(t *testing.T) {
	c := newClient(t, tandemtest.App(t), engine.Cached)
	const n = 100_000
	for name, text := range map[string]string{
		"parentheses":  "SELECT " + strings.Repeat("(", n) + "1" + strings.Repeat(")", n),
		"subqueries":   strings.Repeat("SELECT * FROM (", n) + "SELECT 1" + strings.Repeat(")", n),
		"a type":       "SELECT CAST(NULL AS " + strings.Repeat("array<", n) + "int" + strings.Repeat(">", n) + ")",
		"a sum":        "SELECT " + list(n, "1", "+"),
		"signs":        "SELECT " + strings.Repeat("- ", n) + "1",
		"joins":        "SELECT 1 FROM " + list(n, "range(1)", " JOIN "),
		"doubling":     "WITH t0 AS (SELECT 1), " + list(40, "t%[2]d AS (TABLE t%[1]d UNION ALL TABLE t%[1]d)", ",") + " TABLE t40",
		"a wide type":  "WITH t0 AS (SELECT 1 a), " + list(40, "t%[2]d AS (SELECT struct(a, a b) a FROM t%[1]d)", ",") + " TABLE t40",
		"a large cube": "SELECT 1 FROM range(1) GROUP BY CUBE (" + list(40, "id + %[1]d", ",") + ")",
	} {
		if err := c.ask(text).err; err == nil || sqlerr.Class(err) != sqlerr.LimitExceeded {
			t.Errorf("%s: %.300v", name, err)
		}
	}
}
