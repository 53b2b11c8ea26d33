package jsonvalue

import (
	"encoding/base64"
	"math"
	"slices"
	"unsafe"

	"example.com/tandem/internal/base/javafloat"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/cast"
)

// scalarAdder returns the function that adds a node's value as a type that isn't nested. It adds
// nothing, and returns false, if the value doesn't fit.
func (d *Decoder) scalarAdder(t columns.Type) (func(b *columns.Builder, i int32) bool, error) {
	switch t.Kind {
	case columns.Null:
		return func(b *columns.Builder, _ int32) bool { b.AppendNull(); return true }, nil
	case columns.String:
		return d.addString, nil
	case columns.Binary:
		return d.addBinary, nil
	}
	parse, err := d.formats.Parser(t)
	number := t.Kind.Float() || t.Kind == columns.Decimal
	return func(b *columns.Builder, i int32) bool {
		switch k := d.nodes[i].kind; {
		case k == integer && t.Kind == columns.Timestamp:
			return addSeconds(b, d.raw(i))
		case k == integer && t.Kind.Float() && d.raw(i) == "-0": // A whole number has no negative zero.
			return parse(b, "0")
		case k == integer:
			return (number || t.Kind.Integer()) && parse(b, d.raw(i))
		case k == float:
			return number && parse(b, d.raw(i))
		case k == boolean:
			return t.Kind == columns.Bool && parse(b, d.raw(i))
		case !k.isString() || t.Kind.Integer() || t.Kind == columns.Bool:
			return false
		}
		text := d.str(i)
		return (!t.Kind.Float() || slices.Contains(notFinite, text)) && parse(b, text)
	}, err
}

var notFinite = []string{"NaN", "Infinity", "+Infinity", "-Infinity", "+INF", "-INF"}

func addSeconds(b *columns.Builder, text string) bool {
	seconds, ok := cast.ParseInteger(text)
	micros, fits := calendar.MulAdd(seconds, calendar.Second, 0)
	if ok && fits {
		columns.Append(b, micros)
	}
	return ok && fits
}

func (d *Decoder) addBinary(b *columns.Builder, i int32) bool {
	if !d.nodes[i].kind.isString() {
		return false
	}
	text := d.str(i)
	data, err := base64.StdEncoding.AppendDecode(b.Data, unsafe.Slice(unsafe.StringData(text), len(text)))
	if err == nil {
		b.Data = data
		b.End()
	}
	return err == nil
}

func (d *Decoder) addString(b *columns.Builder, i int32) bool {
	switch {
	case d.nodes[i].kind.isString():
		b.Data = append(b.Data, d.str(i)...)
	case d.verbatim:
		b.Data = append(b.Data, d.raw(i)...)
	default:
		b.Data = d.appendCompact(b.Data, i)
	}
	b.End()
	return true
}

// appendCompact spells a node again with no white space, and with its numbers as Java prints them.
func (d *document) appendCompact(dst []byte, i int32) []byte {
	n := d.nodes[i]
	switch {
	case n.kind.isString():
		return AppendString(dst, d.str(i))
	case n.kind == float:
		value, _ := cast.ParseFloat(d.raw(i), 64) // The text has been checked.
		return appendDouble(dst, value)
	case d.raw(i) == "-0":
		return append(dst, '0')
	case n.kind < array:
		return append(dst, d.raw(i)...)
	}
	dst = append(dst, d.text[n.start])
	for item, count := i+1, 0; item < n.next; item, count = d.nodes[item].next, count+1 {
		if n.kind == object && count%2 == 1 {
			dst = append(dst, ':')
		} else if count > 0 {
			dst = append(dst, ',')
		}
		dst = d.appendCompact(dst, item)
	}
	return append(dst, d.text[n.end-1])
}

// appendDouble puts quotes around what JSON has no number for.
func appendDouble(dst []byte, value float64) []byte {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return append(javafloat.Append(append(dst, '"'), value, 64), '"')
	}
	return javafloat.Append(dst, value, 64)
}
