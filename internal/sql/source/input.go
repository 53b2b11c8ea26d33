package source

import (
	"fmt"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

// A request is what a scan wants of the columns that are in a table's files.
type request struct {
	paths      []string
	schema     columns.Schema // the table's, without its partition columns
	partitions columns.Schema
	fields     []int         // the wanted places in schema, each once
	columns    []plan.Column // one for each of fields
	pushed     []*plan.Expr
}

func (r request) wanted() columns.Schema {
	wanted := make(columns.Schema, len(r.fields))
	for i, place := range r.fields {
		wanted[i] = r.schema[place]
	}
	return wanted
}

// Input reads a scan's columns. Each record is a batch that isn't empty, has no Selection, and
// may be kept. Its plan has no splits if no file may hold a row.
func Input(scan *plan.Scan) records.Input[columns.Batch] {
	files, schema := scan.Table.Files, scan.Table.Schema
	f, err := formatOf(files)
	if err != nil {
		return records.Unreadable[columns.Batch](err)
	}
	inFiles := len(schema) - len(files.PartitionBy)
	r := request{paths: files.Paths, schema: schema[:inFiles], partitions: schema[inFiles:], pushed: scan.Pushed}
	places := map[int]int{} // from the table's schema to what the format reads
	for i, field := range scan.Fields {
		if types.Contains(schema[field].Type, columns.Unsupported) {
			return records.Unreadable[columns.Batch](sqlerr.Refuse("the column %s, whose type is %v", schema[field].Name, schema[field].Type))
		}
		if _, seen := places[field]; field < inFiles && !seen {
			places[field] = len(r.fields)
			r.fields, r.columns = append(r.fields, field), append(r.columns, scan.Columns[i])
		}
	}
	name := fmt.Sprintf("columns %v of the files %s", scan.Fields, files.Digest)
	in := records.InBatches(f.input(r), name, func(span filesys.Span) (records.Converter[columns.Batch], error) {
		values, err := partitionValues([]filesys.File{span.File}, r.partitions, files.Zone)
		return func(read []columns.Batch, _ func(int, error) error) (columns.Batch, error) {
			batch := columns.Batch{Len: read[0].Len, Columns: make([]*columns.Vector, len(scan.Fields))}
			for i, field := range scan.Fields {
				if field < inFiles {
					batch.Columns[i] = read[0].Columns[places[field]]
				} else {
					batch.Columns[i] = values.Columns[field-inFiles].Repeat(0, batch.Len)
				}
			}
			return batch, nil
		}, err
	})
	return in.Choosing(func(listed []filesys.File) ([]filesys.File, error) {
		listed, err := unchanged(files, listed)
		if err != nil {
			return nil, err
		}
		return prune(scan, slices.Clip(listed))
	})
}
