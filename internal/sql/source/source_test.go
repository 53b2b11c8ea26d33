package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
	"example.com/tandem/internal/testkit/tasktest"
)

var local = filesys.New(filesys.Options{})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open takes a schema as a query spells it, or "".
func open(tb testing.TB, files plan.Files, ddl string) (*plan.Table, error) {
	var schema columns.Schema
	if ddl != "" {
		schema = must(parse.Schema(ddl))
	}
	if files.Zone == "" {
		files.Zone = "UTC"
	}
	return Open(tb.Context(), local, files, schema)
}

func at(format, path string) plan.Files { return plan.Files{Format: format, Paths: []string{path}} }

// scanOf reads the named columns, or all of them.
func scanOf(table *plan.Table, names ...string) *plan.Scan {
	if names == nil {
		names = table.Schema.Names()
	}
	scan, ids, named := &plan.Scan{Table: table}, new(plan.IDs), indexNames(table.Schema)
	for _, name := range names {
		field := table.Schema[named.find(name)]
		scan.Columns, scan.Fields = append(scan.Columns, ids.New(name, field.Type, true)), append(scan.Fields, named.find(name))
	}
	return scan
}

// run reads a scan as a task does, in splits of a size, or of the usual size for 0.
func run(tb testing.TB, scan *plan.Scan, splitSize int64, yield func(columns.Batch)) (*task.Context, error) {
	t, in := tasktest.Attempt(tb, tasktest.Host(tb), 1, 0), Input(scan)
	splits, err := records.Plan(local, in, filesys.SplitOptions{Size: splitSize})
	for i := 0; i < len(splits) && err == nil; i++ {
		err = records.Read(t, in, splits[i], nil, func(batches []columns.Batch, _ *records.Origin) error {
			yield(batches[0])
			return nil
		})
	}
	return t, err
}

// rowsOf returns each row's values as strings, between bars.
func rowsOf(tb testing.TB, scan *plan.Scan, splitSize int64) (rows []string, _ error) {
	_, err := run(tb, scan, splitSize, func(batch columns.Batch) {
		cells := make([][]string, batch.Len)
		for i, v := range batch.Columns {
			if !v.Type.Equal(scan.Columns[i].Type) || v.Len != batch.Len || batch.Selection != nil {
				tb.Fatalf("column %d has %d values of %v, in a batch of %d rows", i, v.Len, v.Type, batch.Len)
			}
			texts := must(must(cast.Kernel(v.Type, types.String, "UTC", false))(v))
			for row := range cells {
				cells[row] = append(cells[row], fmt.Sprint(texts.Any(row)))
			}
		}
		for _, row := range cells {
			rows = append(rows, strings.Join(row, "|"))
		}
	})
	return rows, err
}

// contents returns a table's schema and then its rows, or else only an error's text.
func contents(tb testing.TB, files plan.Files, ddl string) []string {
	table, err := open(tb, files, ddl)
	if err != nil {
		return []string{err.Error()}
	}
	rows, err := rowsOf(tb, scanOf(table), 0)
	if err != nil {
		return []string{err.Error()}
	}
	return append([]string{table.Schema.String()}, rows...)
}

func wantLines(tb testing.TB, got []string, want ...string) {
	tb.Helper()
	if !slices.Equal(got, want) {
		tb.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func wantWords(tb testing.TB, got []string, words ...string) {
	tb.Helper()
	for _, word := range words {
		if !strings.Contains(got[0], word) {
			tb.Errorf("got %q, which lacks %q", got, word)
		}
	}
}
