package source

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/parquetfile"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/sqlerr"
)

// An adapter reads one of a table's columns, or a part of one, from a file that may store it otherwise.
type adapter struct {
	place   int           // among the file's fields, or -1 if it has no such field
	stored  columns.Field // what to ask the file for
	convert cast.Func     // nil if that is what the table has
}

// adaptFields returns an adapter for each wanted field. It finds them by name, whatever the letter case.
func adaptFields(stored, wanted columns.Schema, path string) ([]adapter, error) {
	adapters, named := make([]adapter, len(wanted)), indexNames(stored)
	for i, field := range wanted {
		place := named.find(field.Name)
		if place < 0 {
			adapters[i] = adapter{place: place, stored: field}
			continue
		}
		name := columns.JoinPath(path, field.Name)
		if len(named) < len(stored) && slices.ContainsFunc(stored[place+1:], func(f columns.Field) bool { return strings.EqualFold(f.Name, field.Name) }) {
			return nil, sqlerr.New("COLUMN_ALREADY_EXISTS", "two of its columns are named %s", name)
		}
		t, convert, err := adapt(stored[place].Type, field.Type, name)
		if err != nil {
			return nil, err
		}
		adapters[i] = adapter{place, columns.Field{Name: stored[place].Name, Type: t, Nullable: true}, convert}
	}
	return adapters, nil
}

// adapt returns the type to ask a file for, and the conversion from that, which may be nil.
func adapt(stored, wanted columns.Type, path string) (columns.Type, cast.Func, error) {
	if stored.Kind == columns.Null || wanted.Kind == columns.Unsupported {
		return wanted, nil, nil
	} else if stored.Kind == wanted.Kind && stored.Kind.Nested() {
		return adaptNested(stored, wanted, path)
	} else if stored.Equal(wanted) {
		return stored, nil, nil
	}
	natural := sqlType(stored)
	then := func(v *columns.Vector) (*columns.Vector, error) { return relabel(v, wanted), nil }
	switch {
	case natural.Equal(wanted) || sameMemory(natural, wanted):
	case widens(natural, wanted):
		var err error
		if then, err = cast.Kernel(natural, wanted, "UTC", false); err != nil {
			return stored, nil, err
		}
	default:
		return stored, nil, sqlerr.New("FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH", "its column %s is %v, and the table's is %v", path, stored, wanted)
	}
	return stored, func(v *columns.Vector) (*columns.Vector, error) {
		v, err := toSQL(v, natural)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", path, err)
		}
		return then(v)
	}, nil
}

func adaptNested(stored, wanted columns.Type, path string) (columns.Type, cast.Func, error) {
	if stored.Kind != columns.Struct { // Its one field is found whatever its name.
		stored.Fields = columns.Schema{{Name: wanted.Fields[0].Name, Type: stored.Fields[0].Type}}
	}
	children, err := adaptFields(stored.Fields, wanted.Fields, path)
	asked := columns.Type{Kind: wanted.Kind}
	for _, child := range children {
		asked.Fields = append(asked.Fields, child.stored)
	}
	return asked, func(v *columns.Vector) (_ *columns.Vector, err error) {
		v = relabel(v, wanted)
		v.Children, err = convertAll(children, v.Children)
		return v, err
	}, err
}

// convertAll replaces vectors that nothing else has seen yet.
func convertAll(adapters []adapter, vectors []*columns.Vector) (_ []*columns.Vector, err error) {
	for i, a := range adapters {
		if a.convert == nil {
			continue
		}
		if vectors[i], err = a.convert(vectors[i]); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// relabel returns the same memory under another type.
func relabel(v *columns.Vector, t columns.Type) *columns.Vector {
	copied := *v
	copied.Type = t
	if v.Dictionary != nil {
		copied.Dictionary = relabel(v.Dictionary, t)
	}
	return &copied
}

// toSQL converts unsigned numbers and other units of time to the type that sqlType gives.
func toSQL(v *columns.Vector, t columns.Type) (*columns.Vector, error) {
	out := &columns.Vector{Type: t, Len: v.Len, Valid: v.Valid}
	switch kind, unit := v.Type.Kind, v.Type.Unit; {
	case kind == columns.Uint8:
		out.Data = mapValues(v, func(x uint8) int16 { return int16(x) })
	case kind == columns.Uint16:
		out.Data = mapValues(v, func(x uint16) int32 { return int32(x) })
	case kind == columns.Uint32:
		out.Data = mapValues(v, func(x uint32) int64 { return int64(x) })
	case kind == columns.Uint64:
		out.Data = mapValues(v, func(x uint64) columns.Int128 { return columns.Int128{Low: x} })
	case unit == time.Nanosecond:
		out.Data = mapValues(v, func(x int64) int64 { return x/1000 + x%1000>>63 })
	case unit == time.Millisecond:
		if slices.ContainsFunc(columns.Values[int64](v), func(x int64) bool { return x > math.MaxInt64/1000 || x < math.MinInt64/1000 }) {
			return nil, sqlerr.New("ARITHMETIC_OVERFLOW", "a timestamp is too far from 1970 to be counted in microseconds")
		}
		out.Data = mapValues(v, func(x int64) int64 { return x * 1000 })
	default:
		return v, nil
	}
	return out, nil
}

func mapValues[From, To any](v *columns.Vector, convert func(From) To) []byte {
	values := make([]To, v.Len)
	for i, x := range columns.Values[From](v) {
		values[i] = convert(x)
	}
	return columns.Cast[byte](values)
}

// statistics returns what is known of the column in a row group, in the table's type.
func (a adapter) statistics(group parquetfile.RowGroup) columns.Statistics {
	if a.place < 0 {
		return columns.Statistics{OnlyNulls: true}
	}
	s := group.Statistics(a.place)
	if s.Bounds != nil && s.Bounds.Type.Kind.Float() && (math.IsNaN(s.Bounds.Float(0)) || math.IsNaN(s.Bounds.Float(1))) {
		s.Bounds = nil // Old writers let a NaN stand for any bound.
	}
	if s.Bounds != nil && a.convert != nil {
		s.Bounds, _ = a.convert(s.Bounds) // Every conversion keeps the order. Bounds that fail it are unknown.
	}
	return s
}
