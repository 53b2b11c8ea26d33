package records

import (
	"fmt"
	"slices"

	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/filesys"
)

// A Selection says what to read of a table whose columns are known only at run time.
type Selection struct {
	Schema table.Schema
	// Columns names those that are parsed, in the order of a row's values. If it is nil
	// they are all of Schema's, and if it is empty the rows have no values.
	Columns []string
	// Where, if it isn't nil, drops the rows for which it is false before they are copied.
	// It must not keep its row. Tasks call it at the same time.
	Where func(table.Row) bool
}

// Rows reads delimited text as Table does, with a schema in place of a struct.
func Rows(s Selection, options table.Options, paths []string) Input[table.Row] {
	if s.Columns == nil {
		for _, column := range s.Schema {
			s.Columns = append(s.Columns, column.Name)
		}
	}
	plan, err := table.ForSchema(s.Schema, s.Columns, options)
	format := fmt.Sprintf("%q as %q", s.Schema, s.Columns)
	if s.Where != nil {
		format += " filtered"
	}
	return tableInput(plan, err, format, options, paths, func(r *reader, span filesys.Span, yield func([]table.Row) error) error {
		var rows []table.Row
		return r.readTable(plan, span, func(batch table.Batch) error {
			rows = s.keep(rows[:0], batch, r.starts)
			r.starts = r.starts[:len(rows)]
			return yield(rows)
		})
	})
}

// keep appends copies of the rows that pass s.Where, and closes up starts to match.
func (s Selection) keep(rows []table.Row, batch table.Batch, starts []int32) []table.Row {
	for i := range batch.Len {
		if row := batch.Row(i); s.Where == nil || s.Where(row) {
			starts[len(rows)] = starts[i]
			rows = append(rows, row)
		}
	}
	values, width := slices.Concat(rows...), len(s.Columns)
	for i := range rows {
		rows[i] = values[i*width : (i+1)*width : (i+1)*width]
	}
	return rows
}
