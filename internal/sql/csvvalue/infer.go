package csvvalue

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/scalartext"
	"example.com/tandem/internal/sql/types"
)

// A Typer finds the types of cells. Its builders take the times that it tries to read.
type Typer struct {
	*Format
	parseDate, parseTimestamp cast.Parser
	dates, timestamps         *columns.Builder
}

// NewTyper returns a Typer for one goroutine. It grows with each time that it reads, so make one for each batch.
func (f *Format) NewTyper() (Typer, error) {
	times, err := f.Parsers(columns.Schema{{Type: types.Date}, {Type: types.Timestamp}})
	return Typer{f, times[0], times[1], columns.NewBuilder(types.Date, 0), columns.NewBuilder(types.Timestamp, 0)}, err
}

// Widen makes each column's type hold its cell. A column that has had no values is of the null type.
func (c Typer) Widen(soFar []columns.Type, cells []string) {
	for i, cell := range cells[:min(len(cells), len(soFar))] {
		if soFar[i].Kind == columns.String || cell == "" || cell == c.Reading.Null {
			continue
		}
		if t := c.typeOf(cell); t.Kind != soFar[i].Kind || t.Precision > soFar[i].Precision {
			soFar[i] = c.WiderType(soFar[i], t)
		}
	}
}

func (c Typer) typeOf(cell string) columns.Type {
	if number, ok := scalartext.NumberType(cell); ok {
		return number
	}
	_, isISO := scalartext.ISODate(cell)
	switch _, notFinite := c.notFinite[cell]; {
	case notFinite:
		return types.Double
	case c.preferDate && (c.formats.Date != "" || isISO) && c.parseDate(c.dates, cell):
		return types.Date
	case c.parseTimestamp(c.timestamps, cell):
		return types.Timestamp
	case scalartext.IsBoolean(cell):
		return types.Boolean
	}
	return types.String
}

// WiderType returns the type that holds the cells of two others.
func (f *Format) WiderType(a, b columns.Type) columns.Type {
	wider, ok := types.CommonWithoutStrings(a, b)
	datesAsTimestamps := wider.Kind == columns.Timestamp && (a.Kind == columns.Date || b.Kind == columns.Date)
	if !ok || datesAsTimestamps && f.formats.Date+f.formats.Timestamp != "" {
		return types.String
	}
	return wider
}
