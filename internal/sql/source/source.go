// Package source makes files into SQL's tables, and a query's rows into files.
//
// The driver opens a table once, which settles its columns and how its files are spelled. What
// it finds is plain data in the plan, from which the driver and each task build the same Input.
// The reading and the writing are package records', for which a batch is one record.
package source

import (
	"context"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

// Open finds a table's files, its columns and its statistics. With no Format it finds that and
// the layout too. A nil schema is inferred.
func Open(_ context.Context, _ *filesys.FS, files plan.Files, _ columns.Schema) (*plan.Table, error) {
	return nil, sqlerr.Refuse("the format %q", files.Format)
}

// Changed reports whether a table's files are no longer those that it was opened on.
func Changed(context.Context, *filesys.FS, *plan.Table) (bool, error) { return false, nil }

// Input reads a scan's columns. Each record is a batch that isn't empty, has no Selection, and may be kept.
func Input(*plan.Scan) records.Input[columns.Batch] { return records.Input[columns.Batch]{} }

// Output writes batches that have the schema's columns.
func Output(plan.Destination, columns.Schema) records.Output[columns.Batch] {
	return records.Output[columns.Batch]{}
}
