// Package tpch holds tandem's answers to TPC-H's 22 queries against DuckDB's, and times them beside Spark.
package tpch

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/tandem"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/judgetest"
)

const smallScale = "0.02"

var scale = flag.String("scale", smallScale, "TPC-H's scale `factor`")

func TestMain(m *testing.M) { clustertest.Main(m) }

var (
	tables  = []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"}
	engines = []struct {
		name string
		kind engine.Kind
	}{{"cached", engine.Cached}, {"mapreduce", engine.MapReduce}}
)

// A query has DuckDB's answer, in which a float is the only number with a fraction.
type query struct {
	Text string
	Rows [][]any
}

// prepare returns a folder with a Parquet file for each table, and the queries.
func prepare(tb testing.TB) (dir string, queries []query) {
	dir = tb.TempDir()
	check(tb, json.Unmarshal(judgetest.Python(tb, script(tb, "prepare.py"), dir, *scale), &queries))
	if len(queries) != 22 {
		tb.Fatalf("there are %d queries", len(queries))
	}
	return dir, queries
}

func script(tb testing.TB, name string) string {
	dir, err := os.Getwd()
	check(tb, err)
	return filepath.Join(dir, name)
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func open(tb testing.TB, app *tandem.App, kind engine.Kind, dir string) *session.Session {
	s := session.New(driver.Of(app), kind)
	for _, table := range tables {
		check(tb, s.AddTable(tb.Context(), table, filesys.Join(dir, table+".parquet")))
	}
	return s
}

func cacheTables(tb testing.TB, s *session.Session) {
	for _, table := range tables {
		check(tb, query{Text: "CACHE TABLE " + table}.run(tb.Context(), s))
	}
}

// run fails unless the answer is DuckDB's, row for row.
func (q query) run(ctx context.Context, s *session.Session) error {
	statement, err := parse.Statement(q.Text)
	if err != nil {
		return err
	}
	result, err := s.Run(ctx, statement, session.Parameters{})
	if err != nil {
		return err
	}
	rows := 0
	err = result.Batches(func(b columns.Batch) error {
		for i := range b.Len {
			if rows == len(q.Rows) || len(b.Columns) != len(q.Rows[rows]) {
				return fmt.Errorf("there are more than %d rows, or other columns", len(q.Rows))
			}
			for j, v := range b.Columns {
				if !same(v, i, q.Rows[rows][j]) {
					return fmt.Errorf("row %d has %s = %v, and DuckDB has %v", rows+1, result.Schema[j].Name, v.Any(i), q.Rows[rows][j])
				}
			}
			rows++
		}
		return nil
	})
	if err == nil && rows < len(q.Rows) {
		return fmt.Errorf("there are %d rows of %d", rows, len(q.Rows))
	}
	return err
}

func same(v *columns.Vector, i int, want any) bool {
	if want == nil || v.IsNull(i) {
		return want == nil && v.IsNull(i)
	}
	number, isNumber := want.(float64)
	if !isNumber {
		return v.Spell(i) == want || v.Type.Kind == columns.Decimal && trimZeros(v.Spell(i)) == trimZeros(want.(string))
	}
	if v.Type.Kind != columns.Decimal {
		return v.Spell(i) == strconv.FormatFloat(number, 'f', -1, 64)
	}
	// DuckDB divides decimals as floats, while Spark rounds the quotient to a decimal.
	return math.Abs(v.Float(i)-number) <= 0.5*math.Pow10(-v.Type.Scale)+1e-14*math.Abs(number)
}

func trimZeros(decimal string) string {
	if !strings.Contains(decimal, ".") {
		return decimal
	}
	return strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
}

func runAll(tb testing.TB, s *session.Session, queries []query) {
	tb.Helper()
	for i, q := range queries {
		if err := q.run(tb.Context(), s); err != nil {
			tb.Errorf("query %d: %v", i+1, err)
		}
	}
}
