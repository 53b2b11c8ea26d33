package source

import (
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/scalartext"
	"example.com/tandem/internal/sql/types"
)

// A foundColumn is a column of a foundCSV.
type foundColumn struct {
	Name       string
	InHeader   string
	Kind       columns.Kind
	Decimal    byte `json:",omitempty"`
	MonthFirst bool `json:",omitempty"`

	ambiguity string // why it is a string, if it could be read in two ways
}

func (c foundColumn) field() columns.Field {
	if c.Kind == columns.Timestamp {
		return columns.Field{Name: c.Name, Type: types.Timestamp, Nullable: true}
	}
	return columns.Field{Name: c.Name, Type: columns.Type{Kind: c.Kind}, Nullable: true}
}

// parser takes just the cells that would have left the column its type. A time with no zone is in the given one.
func (c foundColumn) parser(zone *calendar.Zone) cast.Parser {
	var parse cast.Parser
	switch c.Kind {
	case columns.String:
		return func(b *columns.Builder, cell string) bool { b.AppendText(cell); return true }
	case columns.Bool:
		parse = addBoolean
	case columns.Int64, columns.Float64:
		parse = c.numberParser()
	default:
		parse = c.timeParser(zone)
	}
	return func(b *columns.Builder, cell string) bool {
		if cell = strings.TrimSpace(cell); table.IsMissing(cell) {
			b.AppendNull()
			return true
		}
		return parse(b, cell)
	}
}

func addBoolean(b *columns.Builder, cell string) bool {
	ok := scalartext.IsBoolean(cell)
	if ok {
		b.AppendBool(len(cell) == len("true"))
	}
	return ok
}

func (c foundColumn) numberParser() cast.Parser {
	var e evidence
	return func(b *columns.Builder, cell string) bool {
		if c.Kind == columns.Float64 {
			if value, short := shortFraction(cell, c.Decimal); short {
				columns.Append(b, value)
				return true
			}
		}
		class := whole
		if !isSmallWhole(cell) {
			class = e.number(cell, c.Decimal)
			cell = e.text()
		}
		if c.Kind == columns.Int64 && (class == whole || class == longWhole) {
			value, _ := cast.ParseInteger(cell)
			columns.Append(b, value)
		} else if c.Kind == columns.Float64 && (class == whole || class == fraction) {
			value, _ := cast.ParseFloat(cell, 64)
			columns.Append(b, value)
		} else {
			return false
		}
		return true
	}
}

func (c foundColumn) timeParser(zone *calendar.Zone) cast.Parser {
	dates := table.NewDates(c.MonthFirst)
	return func(b *columns.Builder, cell string) bool {
		if days, ok := scalartext.ISODate(cell); ok && c.Kind == columns.Date {
			columns.Append(b, days)
			return true
		}
		t, layout, ok := dates.Parse(cell)
		switch {
		case !ok || c.Kind == columns.Date && hasClock(layout):
			return false
		case c.Kind == columns.Date:
			columns.Append(b, int32(t.Unix()/columns.SecondsPerDay))
		case strings.Contains(layout, "Z07"):
			columns.Append(b, t.UnixMicro())
		default:
			columns.Append(b, zone.ToInstant(t.UnixMicro()))
		}
		return true
	}
}
