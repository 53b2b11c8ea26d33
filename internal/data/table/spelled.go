package table

import (
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// A reader that finds the columns' types for itself takes cells as they are spelled, and
// converts them with the functions here, so that it accepts what a struct's fields do.

// ForAnyCells plans the reading of every cell, to learn the layout of a table that has no schema yet.
func ForAnyCells(options Options) (*Table, error) {
	t, err := New(reflect.TypeFor[[]string](), options)
	if err == nil {
		t.spelled = true
	}
	return t, err
}

// ForCells plans the reading of the text of the chosen columns, where a missing cell is empty.
// The schema's types only show which rows are headers or totals. Its names are the header's,
// and may be empty or repeated.
func ForCells(schema Schema, chosen []int, options Options) (*Table, error) {
	text := reflect.TypeFor[string]()
	t, err := newTable(reflect.ArrayOf(len(chosen), text), options)
	if err != nil {
		return nil, err
	}
	t.spelled = true
	kinds := map[Type]kind{Text: kindString, Int: kindInt, Float: kindFloat, Bool: kindBool, Time: kindTime}
	for i, column := range schema {
		t.fields = append(t.fields, field{
			names: []string{column.Name}, own: column.Name, typ: text, kind: kinds[column.Type], optional: column.Name == "",
			unread: true, offset: uintptr(len(chosen)+i) * text.Size(), // Nothing is stored there, but offsets tell fields apart.
		})
	}
	for i := len(schema) - 1; i >= 0 && schema[i].Name == ""; i-- {
		t.fields[i].trailing = true
	}
	for place, i := range chosen {
		t.fields[i].unread, t.fields[i].offset = false, uintptr(place)*text.Size()
	}
	return t, nil
}

// inOrder reports whether a header is the fields' names, one for one.
func (t *Table) inOrder(header []string) bool {
	return slices.EqualFunc(header, t.fields, func(name string, f field) bool { return name == f.own })
}

// Cells returns a row of a Table that ForCells made.
func (b Batch) Cells(i int) []string {
	return unsafe.Slice((*string)(b.at(i)), b.size/unsafe.Sizeof(""))
}

// IsMissing reports whether a cell stands for no value, in a column that isn't text.
func IsMissing(cell string) bool { return isMissing(cell) }

// IsAggregateLabel reports whether a cell is a word such as Total, whose row may add up others.
func IsAggregateLabel(cell string) bool { return aggregateOf(cell) != Unlabelled }

// AppendNumber appends a cell as strconv spells it, if it is a number with that decimal separator.
func AppendNumber(dst []byte, cell string, decimal byte) ([]byte, bool) {
	return plainNumber(dst, cell, decimal)
}

// Dates reads a column of dates, with or without times.
type Dates struct{ dates }

// NewDates returns the reader for which 01/02/2026 starts with the day, or else with the month.
func NewDates(monthFirst bool) *Dates {
	if monthFirst {
		return &Dates{dates{order: monthThenDay}}
	}
	return &Dates{dates{order: dayThenMonth}}
}

// Parse returns a cell's time, in UTC unless it has a zone, and its layout as package time writes those.
func (d *Dates) Parse(cell string) (_ time.Time, layout string, ok bool) {
	t, err := d.parse(cell)
	return t, d.last, err == nil
}
