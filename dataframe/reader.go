package dataframe

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/structs"
	"example.com/tandem/internal/sql/types"
)

// A reader makes Go values of a batch's rows.
type reader[T any] func(columns.Batch) ([]T, error)

func newReader[T any](schema columns.Schema) (reader[T], error) {
	record, err := recordOf(reflect.TypeFor[T](), schema)
	if err != nil {
		return nil, err
	}
	if record != reflect.TypeFor[T]() {
		schema = columns.Schema{{Name: "Value", Type: schema[0].Type, Nullable: true}}
	}
	filler, err := structs.NewFiller(record, schema, func(string, bool) bool { return false })
	if err == nil && len(filler.Absent) > 0 { // Unlike one file among many, a frame has no reason to lack a column.
		err = errors.New(structs.NoColumn(filler.Absent[0], schema.Names()))
	}
	if err != nil {
		return nil, fmt.Errorf("the frame can't fill %v: %w", reflect.TypeFor[T](), err)
	}
	return func(batch columns.Batch) (_ []T, err error) {
		row := narrow(&columns.Vector{Len: batch.Len, Children: batch.Columns}, types.Struct(schema...), types.Struct(filler.Columns...))
		rows := make([]T, batch.Len)
		structs.Fill(filler, columns.Batch{Len: batch.Len, Columns: row.Children}, rows, func(_ int, bad error) { err = cmp.Or(err, bad) })
		return rows, err
	}, nil
}

// recordOf returns the type that a row fills. A lone value has the memory of a struct that holds only it.
func recordOf(t reflect.Type, schema columns.Schema) (reflect.Type, error) {
	if err := refuseIntervals(schema); err != nil {
		return nil, err
	}
	notRecord := structs.CheckRecord(t)
	switch {
	case notRecord == nil && t.Kind() == reflect.Map && len(slices.Compact(slices.Sorted(slices.Values(schema.Names())))) < len(schema):
		return nil, fmt.Errorf("a map can't hold the columns %q, since two have one name", schema.Names())
	case notRecord == nil:
		return t, nil
	case len(schema) != 1:
		return nil, fmt.Errorf("the frame has %d columns: %w", len(schema), notRecord)
	}
	return reflect.StructOf([]reflect.StructField{{Name: "Value", Type: t}}), nil
}

func refuseIntervals(schema columns.Schema) error {
	for _, field := range schema {
		if slices.ContainsFunc([]columns.Kind{columns.YearMonth, columns.DayTime, columns.Calendar}, func(k columns.Kind) bool { return types.Contains(field.Type, k) }) {
			return fmt.Errorf("the column %q has an interval, which no Go type holds; cast it to a string or a number", field.Name)
		}
	}
	return nil
}

// narrow returns a vector with only those fields of its structs that a narrower type has.
func narrow(v *columns.Vector, from, to columns.Type) *columns.Vector {
	if !to.Kind.Nested() {
		return v
	}
	out := *v
	out.Type, out.Children = to, make([]*columns.Vector, len(to.Fields))
	for i, field := range to.Fields {
		place := i
		if i >= len(from.Fields) || from.Fields[i].Name != field.Name {
			place = slices.Index(from.Fields.Names(), field.Name)
		}
		out.Children[i] = narrow(v.Children[place], from.Fields[place].Type, field.Type)
	}
	return &out
}
