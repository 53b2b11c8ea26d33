package jsonvalue

import (
	"encoding/base64"
	"math"
	"unsafe"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/scalartext"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

// An Encoder prepares the values of a vector to be written as JSON.
type Encoder func(*columns.Vector) (Appender, error)

// An Appender appends one of those values, or null.
type Appender func(dst []byte, row int) []byte

// NewEncoder returns the encoder for a type. It leaves out a struct's null fields, unless keepNulls is set.
func NewEncoder(t columns.Type, formats scalartext.Formats, keepNulls bool) (Encoder, error) {
	return encoding{formats, keepNulls}.of(t)
}

type encoding struct {
	formats   scalartext.Formats
	keepNulls bool
}

func (e encoding) of(t columns.Type) (encode Encoder, err error) {
	switch t.Kind {
	case columns.Null:
		return func(*columns.Vector) (Appender, error) {
			return func(dst []byte, _ int) []byte { return append(dst, "null"...) }, nil
		}, nil
	case columns.Struct:
		encode, err = e.ofStruct(t)
	case columns.List:
		encode, err = e.of(types.Element(t))
		encode = enclosing("[]", encode)
	case columns.Map:
		encode, err = e.ofEntries(types.Entry(t))
		encode = enclosing("{}", encode)
	case columns.Binary:
		encode = encodeBinary
	default:
		encode, err = e.ofScalar(t)
	}
	return withNulls(encode), err
}

func withNulls(encode Encoder) Encoder {
	return func(v *columns.Vector) (Appender, error) {
		value, err := encode(v)
		if v.Valid == nil {
			return value, err
		}
		return func(dst []byte, row int) []byte {
			if v.IsNull(row) {
				return append(dst, "null"...)
			}
			return value(dst, row)
		}, err
	}
}

func (e encoding) ofScalar(t columns.Type) (Encoder, error) {
	toText, err := e.formats.Printer(t)
	bare := t.Kind == columns.Bool || types.Numeric(t)
	return func(v *columns.Vector) (Appender, error) {
		texts, err := toText(v)
		return func(dst []byte, row int) []byte {
			if bare && (!t.Kind.Float() || math.Abs(v.Float(row)) <= math.MaxFloat64) {
				return append(dst, texts.Text(row)...)
			}
			return AppendString(dst, texts.Text(row))
		}, err
	}, err
}

func encodeBinary(v *columns.Vector) (Appender, error) {
	return func(dst []byte, row int) []byte {
		text := v.Text(row)
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), unsafe.Slice(unsafe.StringData(text), len(text))), '"')
	}, nil
}

func (e encoding) ofStruct(t columns.Type) (_ Encoder, err error) {
	names, encoders := make([][]byte, len(t.Fields)), make([]Encoder, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = append(AppendString(nil, field.Name), ':')
		if encoders[i], err = e.of(field.Type); err != nil {
			return nil, err
		}
	}
	return func(v *columns.Vector) (_ Appender, err error) {
		fields := make([]Appender, len(encoders))
		for i := 0; i < len(fields) && err == nil; i++ {
			fields[i], err = encoders[i](v.Children[i])
		}
		return func(dst []byte, row int) []byte {
			dst = append(dst, '{')
			start := len(dst)
			for i, field := range fields {
				if !e.keepNulls && v.Children[i].IsNull(row) {
					continue
				} else if len(dst) > start {
					dst = append(dst, ',')
				}
				dst = field(append(dst, names[i]...), row)
			}
			return append(dst, '}')
		}, err
	}, nil
}

// enclosing returns the encoder of an array or a map, given that of its items.
func enclosing(brackets string, items Encoder) Encoder {
	return func(v *columns.Vector) (Appender, error) {
		item, err := items(v.Children[0])
		return func(dst []byte, row int) []byte {
			dst = append(dst, brackets[0])
			for i := v.Offsets[row]; i < v.Offsets[row+1]; i++ {
				if i > v.Offsets[row] {
					dst = append(dst, ',')
				}
				dst = item(dst, int(i))
			}
			return append(dst, brackets[1])
		}, err
	}
}

func (e encoding) ofEntries(key, value columns.Type) (Encoder, error) {
	names, err := e.keyPrinter(key)
	if err != nil {
		return nil, err
	}
	values, err := e.of(value)
	return func(entries *columns.Vector) (Appender, error) {
		keys, err := names(entries.Children[0])
		if err != nil {
			return nil, err
		}
		value, err := values(entries.Children[1])
		return func(dst []byte, row int) []byte { return value(append(AppendString(dst, keys.Text(row)), ':'), row) }, err
	}, err
}

// keyPrinter spells a time or an interval as its count of units, as Spark does in a map's keys.
func (e encoding) keyPrinter(key columns.Type) (cast.Func, error) {
	switch {
	case key.Kind.Nested() || key.Kind == columns.Binary || key.Kind == columns.Calendar:
		return nil, sqlerr.Refuse("writing a map as JSON when its keys are %v", key)
	case !key.Kind.Instant() && !key.Kind.Interval():
		return e.formats.Printer(key)
	}
	count := map[int]columns.Type{4: types.Int, 8: types.Bigint}[key.Width()]
	toText, err := e.formats.Printer(count)
	return func(v *columns.Vector) (*columns.Vector, error) {
		return toText(&columns.Vector{Type: count, Len: v.Len, Valid: v.Valid, Data: v.Data})
	}, err
}
