package formats

import (
	"context"

	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/filesys"
)

// A Layout says how a table is read: what its options gave, and what was found
// from its files.
type Layout struct {
	// Separator is "comma", "semicolon", "tab", "|", "space" or "hive".
	Separator string
	// Decimal is "point" or "comma".
	Decimal string
	// Header has the names of all the columns, or is nil if there is no header.
	Header []string
	// Columns are those that are read, in the order of the row's fields or
	// elements. It is nil for a Ragged slice, which takes every cell.
	Columns []Column
}

// A Column is one of a table's columns:
//
//	type Column struct {
//		Number int    // counted from 1
//		Name   string // from the header, or else the field's; empty if there is neither
//	}
type Column = table.Column

// Layout says how a Table is read, also after Parse. It reads little more than the
// first rows. It is the zero Layout if the input isn't a table, or is empty.
func (in Input[T]) Layout(ctx context.Context, fs *hdfsio.FS) (Layout, error) {
	summary, err := records.Layout(ctx, (*filesys.FS)(fs), records.Input[T](in))
	return Layout(summary), err
}
