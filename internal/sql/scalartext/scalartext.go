// Package scalartext spells values that aren't nested as CSV and JSON have them, and reads them back.
package scalartext

import (
	"cmp"
	"strconv"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/loop"
	"example.com/tandem/internal/sql/types"
)

// Formats are a time zone and Spark's patterns for times. Where there is no pattern, a time is
// read as a cast reads it, and written as ISO 8601 has it, to the millisecond.
type Formats struct {
	Zone                          string
	Date, Timestamp, TimestampNTZ string
}

// pattern returns the one that is given for a kind of time, the one that is written by default, and their zone.
func (f Formats) pattern(kind columns.Kind) (given, usual string, _ *calendar.Zone, _ error) {
	zone, err := calendar.LoadZone(cmp.Or(f.Zone, "UTC"))
	switch kind {
	case columns.Date:
		return f.Date, "yyyy-MM-dd", calendar.UTC, err
	case columns.Timestamp:
		return f.Timestamp, "yyyy-MM-dd'T'HH:mm:ss.SSSXXXXX", zone, err
	}
	return f.TimestampNTZ, "yyyy-MM-dd'T'HH:mm:ss.SSS", calendar.UTC, err
}

// Parser returns the parser for a type that isn't nested.
func (f Formats) Parser(t columns.Type) (cast.Parser, error) {
	if t.Kind == columns.Decimal {
		return parseDecimal, nil
	} else if t.Kind.Instant() {
		return f.timeParser(t)
	}
	return cast.NewParser(t, "UTC")
}

func (f Formats) timeParser(t columns.Type) (cast.Parser, error) {
	given, _, zone, err := f.pattern(t.Kind)
	if err != nil {
		return nil, err
	} else if given == "" {
		parse, err := cast.NewParser(t, cmp.Or(f.Zone, "UTC"))
		return func(out *columns.Builder, text string) bool {
			return (t.Kind != columns.LocalTimestamp || !calendar.HasZone(text)) && parse(out, text)
		}, err
	}
	pattern, err := calendar.Parser(given, zone)
	switch {
	case err != nil:
		return nil, err
	case t.Kind == columns.Date:
		return adding(pattern.ParseDate), nil
	case t.Kind == columns.Timestamp:
		return adding(pattern.Parse), nil
	}
	return adding(pattern.ParseLocal), nil
}

func adding[T any](parse func(string) (T, error)) cast.Parser {
	return func(out *columns.Builder, text string) bool {
		value, err := parse(text)
		if err == nil {
			columns.Append(out, value)
		}
		return err == nil
	}
}

// parseDecimal lets commas group the digits.
func parseDecimal(out *columns.Builder, text string) bool {
	digits, err := decimal.Parse(strings.ReplaceAll(text, ",", ""), out.Type.Precision, out.Type.Scale)
	if err == nil {
		decimal.Push(out, digits)
	}
	return err == nil
}

// Printer returns the function that makes strings of a type that isn't nested.
func (f Formats) Printer(t columns.Type) (cast.Func, error) {
	if t.Kind == columns.Decimal {
		return printing(func(dst []byte, v *columns.Vector, row int) []byte { return appendDecimal(dst, v.Whole(row), t.Scale) }), nil
	} else if !t.Kind.Instant() {
		return cast.Kernel(t, types.String, "UTC", false)
	}
	given, usual, zone, err := f.pattern(t.Kind)
	if err != nil {
		return nil, err
	}
	pattern, err := calendar.Formatter(cmp.Or(given, usual), zone)
	return printing(func(dst []byte, v *columns.Vector, row int) []byte {
		if t.Kind == columns.Date {
			return pattern.AppendDate(dst, columns.Values[int32](v)[row])
		}
		return pattern.Append(dst, columns.Values[int64](v)[row])
	}), err
}

func printing(spell func(dst []byte, v *columns.Vector, row int) []byte) cast.Func {
	return func(v *columns.Vector) (*columns.Vector, error) {
		return loop.Texts(types.String, v.Len, v.Valid, func(dst []byte, row int) ([]byte, error) { return spell(dst, v, row), nil })
	}
}

// appendDecimal gives an exponent to a number below a millionth, as Java does.
func appendDecimal(dst []byte, x columns.Int128, scale int) []byte {
	const plainScale = 6
	if scale <= plainScale || !decimal.Fits(x, scale-plainScale) {
		return decimal.Append(dst, x, scale)
	}
	var buffer [columns.MaxPrecision + 2]byte
	fraction := len(decimal.Append(buffer[:0], decimal.Abs(x), 0)) - 1
	return strconv.AppendInt(append(decimal.Append(dst, x, fraction), 'E'), int64(fraction-scale), 10)
}
