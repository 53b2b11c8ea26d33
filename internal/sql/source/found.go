package source

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/option"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

// foundCSV is delimited text whose layout is found as formats.Table finds it, and whose types
// are found from its cells. Its exported fields are what plan.Files keeps as the Layout.
type foundCSV struct {
	Options table.Options
	Columns []foundColumn // all that the files have

	dateOrder string // day or month, if it is given
	zone      string
}

// unknownLayout marks a table whose layout has yet to be found.
const unknownLayout = "{}"

func newFoundCSV(o *option.Set, layout string) *foundCSV {
	header := o.OneOf("header", "", "true", "false")
	f := &foundCSV{zone: o.Zone, dateOrder: o.OneOf("dateOrder", "", "day", "month"), Options: table.Options{
		Separator: o.Text("separator", o.Text("sep", "")), Decimal: o.OneOf("decimal", "", "point", "comma"), Quotes: o.Text("quotes", ""),
		Encoding: o.Text("encoding", ""), Comment: o.Text("comment", ""), Totals: o.Text("totals", ""),
		Header: header == "true", NoHeader: header == "false",
	}}
	o.Fail(json.Unmarshal([]byte(layout), f))
	return f
}

func (f *foundCSV) inspect(in *inspection, schema columns.Schema) (columns.Schema, plan.Statistics, error) {
	if schema != nil {
		return nil, plan.Statistics{}, sqlerr.Refuse("a list of columns for CSV whose layout is found; use USING csv")
	}
	layout, err := f.findLayout(in)
	if err != nil || len(layout.Columns) == 0 {
		return nil, plan.Statistics{}, err
	}
	names := make([]string, len(layout.Columns))
	copy(names, layout.Header)
	names[0] = strings.TrimPrefix(names[0], "# ") // NumPy and others write a header as a comment.
	for i, name := range distinctNames(names) {
		f.Columns = append(f.Columns, foundColumn{Name: name, InHeader: name, Kind: columns.String})
		if layout.Header != nil {
			f.Columns[i].InHeader = layout.Header[i]
		}
	}
	found, err := f.findTypes(in, layout)
	if err == nil {
		_, err = allSplits(in, f.cells(nil, in.table.Paths)) // Only the types show that a first row of numbers may be a header.
	}
	if err != nil {
		return nil, plan.Statistics{}, err
	}
	for _, column := range f.Columns[:found.width(names)] {
		schema = append(schema, column.field())
	}
	encoded, err := json.Marshal(f)
	in.table.Layout = string(encoded)
	return schema, textStatistics(in.files, schema, found.rows, usualCell), err
}

// firstLayout says how the first file is read with the present options.
func (f *foundCSV) firstLayout(in *inspection) (table.Summary, error) {
	return records.Layout(in.ctx, in.fs, own(in, records.Cells(nil, nil, f.Options, in.table.Paths)))
}

func (f *foundCSV) findLayout(in *inspection) (table.Summary, error) {
	layout, err := f.firstLayout(in)
	// With no names to look for, one column of words would pass for several between spaces.
	if err == nil && layout.Separator == "space" && f.Options.Separator == "" && !f.spacesSeparate(in) {
		f.Options.Separator = "comma"
		layout, err = f.firstLayout(in)
	}
	if len(in.files) == 1 || len(layout.Columns) == 1 {
		f.Options.Separator = cmp.Or(f.Options.Separator, layout.Separator)
	}
	if i := slices.IndexFunc(layout.Header, func(name string) bool { return strings.ToValidUTF8(name, "") != name }); i >= 0 && err == nil {
		err = sqlerr.New("MALFORMED_RECORD_IN_PARSING", "%s: %q in its header %v", in.files[0].Path, layout.Header[i], table.ErrNotUTF8)
	}
	return layout, err
}

// spacesSeparate reports whether a file isn't named as CSV is, and has a number between its spaces in its first row.
func (f *foundCSV) spacesSeparate(in *inspection) bool {
	if name := strings.ToLower(path.Base(in.files[0].Path)); strings.Contains(name, ".csv") || strings.Contains(name, ".tsv") {
		return false
	}
	for cells, err := range records.All(in.ctx, in.fs, own(in, records.Cells(nil, nil, f.Options, in.table.Paths))) {
		return err == nil && slices.ContainsFunc(cells, func(cell string) bool { return new(evidence).number(cell, '.') != notNumber })
	}
	return false
}

// cells reads the text of some columns.
func (f *foundCSV) cells(chosen []int, paths []string) records.Input[[]string] {
	schema := make(table.Schema, len(f.Columns))
	for i, column := range f.Columns {
		schema[i] = table.Field{Name: column.InHeader, Type: cellTypes[column.Kind]}
	}
	return records.Cells(schema, chosen, f.Options, paths)
}

var cellTypes = map[columns.Kind]table.Type{
	columns.String: table.Text, columns.Int64: table.Int, columns.Float64: table.Float,
	columns.Bool: table.Bool, columns.Date: table.Time, columns.Timestamp: table.Time,
}

func (f *foundCSV) input(r request) records.Input[columns.Batch] {
	return f.batches(r.fields, r.paths)
}

// batches reads some columns as their types.
func (f *foundCSV) batches(chosen []int, paths []string) records.Input[columns.Batch] {
	return records.InBatches(f.cells(chosen, paths), "converted", func(filesys.Span) (records.Converter[[]string], error) {
		return f.converter(chosen)
	})
}

func (f *foundCSV) converter(chosen []int) (records.Converter[[]string], error) {
	zone, err := calendar.LoadZone(cmp.Or(f.zone, "UTC"))
	parsers := make([]cast.Parser, len(chosen))
	for i, place := range chosen {
		parsers[i] = f.Columns[place].parser(zone)
	}
	return func(rows [][]string, bad func(int, error) error) (columns.Batch, error) {
		batch := columns.Batch{Len: len(rows), Columns: make([]*columns.Vector, len(chosen))}
		for i, place := range chosen {
			column := f.Columns[place].field()
			b := columns.NewBuilder(column.Type, len(rows))
			for row, cells := range rows {
				if cells[i] == "" {
					b.AppendNull()
				} else if !parsers[i](b, cells[i]) {
					return batch, bad(row, lateMisfit(place, column, cells[i]))
				}
			}
			batch.Columns[i] = b.Finish()
		}
		return batch, nil
	}, err
}

func lateMisfit(place int, column columns.Field, cell string) error {
	return sqlerr.New("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "%v, which was found from a sample of this large table; "+
		"give the types yourself, with CREATE TEMPORARY VIEW name (column type, …) USING csv OPTIONS (path '…', header true)", misfit(place, column, cell))
}

func (*foundCSV) output(dir string, _ columns.Schema) records.Output[columns.Batch] {
	return records.Unwritable[columns.Batch](dir, sqlerr.Refuse("writing to CSV whose layout was found"))
}
