package source

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/types"
)

// A fact is something that at least one cell of a column shows. Facts are only ever added, so
// those of several splits can be joined in any order.
type fact uint16

const (
	someText  fact = 1 << iota // even NA
	someValue                  // other than NA
	notBoolean
	notPoint // It is no number if the decimal separator is a point.
	notComma
	fractionByPoint
	fractionByComma
	someLongWhole // A double would lose digits of it.
	somePoint
	someComma
	notDayFirst // It is no date if the day comes first.
	notMonthFirst
	ordersDiffer // It is a date either way, and not the same one.
	someClock

	notNumbers = notPoint | notComma
	notDates   = notDayFirst | notMonthFirst
)

// evidence is what a column's cells show of its type.
type evidence struct {
	facts                fact
	plain                []byte // the last number, as strconv spells it
	dayFirst, monthFirst *table.Dates
}

func (e *evidence) has(any fact) bool { return e.facts&any != 0 }

// vote returns 1 if only the first of two readings is left, -1 if only the second, and otherwise 0.
func (e *evidence) vote(notFirst, notSecond fact) int {
	return map[fact]int{notSecond: 1, notFirst: -1}[e.facts&(notFirst|notSecond)]
}

func (e *evidence) add(cell string) {
	const onlyText = notBoolean | notNumbers | notDates
	if cell == "" || e.facts&onlyText == onlyText {
		return
	}
	e.facts |= someText
	if cell = strings.TrimSpace(cell); table.IsMissing(cell) {
		return
	}
	e.facts |= someValue
	if !e.has(notBoolean) && !isBoolean(cell) {
		e.facts |= notBoolean
	}
	if isSmallWhole(cell) {
		e.facts |= notDates
		return
	}
	if e.facts&notNumbers != notNumbers {
		e.addNumber(cell, '.', notPoint, fractionByPoint, somePoint)
		e.addNumber(cell, ',', notComma, fractionByComma, someComma)
	}
	if e.facts&notDates != notDates {
		e.addDate(cell)
	}
}

func (e *evidence) addNumber(cell string, decimal byte, not, fractional, mark fact) {
	if strings.IndexByte(cell, decimal) >= 0 {
		e.facts |= mark
	}
	if !e.has(not) {
		e.facts |= [...]fact{notNumber: not, whole: 0, longWhole: someLongWhole, fraction: fractional}[e.number(cell, decimal)]
	}
}

// A numberClass is what kind of number a cell is.
type numberClass uint8

const (
	notNumber numberClass = iota
	whole
	longWhole
	fraction
)

// exactDigits is how many digits of a whole number a double is sure to hold.
const exactDigits = 15

func isSmallWhole(cell string) bool {
	return len(cell) <= exactDigits && allDigits(cell) && (cell[0] != '0' || len(cell) == 1)
}

// number classifies a cell, and leaves its plain spelling in e.plain. An id isn't a number: it has
// leading zeros, or too many digits for a bigint, or a plus sign as a telephone number has.
func (e *evidence) number(cell string, decimal byte) numberClass {
	const shortestTelephone = 8
	var ok bool
	if e.plain, ok = table.AppendNumber(e.plain[:0], cell, decimal); !ok {
		if value, ok := cast.ParseFloat(cell, 64); ok && unsigned(cell)[0] > '9' && (math.IsNaN(value) || math.IsInf(value, 0)) {
			e.plain = append(e.plain[:0], cell...)
			return fraction
		}
		return notNumber
	}
	digits := unsigned(e.text())
	switch {
	case len(digits) > 1 && digits[0] == '0' && allDigits(digits[1:2]):
		return notNumber
	case !allDigits(digits):
		if strings.ContainsAny(digits, "eE") {
			if _, err := strconv.ParseFloat(digits, 64); err != nil {
				return notNumber
			}
		}
		return fraction
	case cell[0] == '+' && len(digits) >= shortestTelephone:
		return notNumber
	case len(digits) <= exactDigits:
		return whole
	}
	if _, fits := cast.ParseInteger(e.text()); !fits {
		return notNumber
	}
	return longWhole
}

func (e *evidence) text() string { return unsafe.String(unsafe.SliceData(e.plain), len(e.plain)) }

func (e *evidence) addDate(cell string) {
	if isISODate(cell) && isTimestamp(cell) {
		return
	} else if e.dayFirst == nil {
		e.dayFirst, e.monthFirst = table.NewDates(false), table.NewDates(true)
	}
	byDay, layout := e.tryDate(e.dayFirst, cell, notDayFirst)
	if layout != "" && !strings.HasPrefix(layout[1:], "/1") && !strings.HasPrefix(layout[1:], "-1") {
		return // The order doesn't matter to this spelling.
	}
	if byMonth, _ := e.tryDate(e.monthFirst, cell, notMonthFirst); !byMonth.Equal(byDay) {
		e.facts |= ordersDiffer
	}
}

func (e *evidence) tryDate(dates *table.Dates, cell string, not fact) (_ time.Time, layout string) {
	if e.has(not) {
		return time.Time{}, ""
	}
	t, layout, ok := dates.Parse(cell)
	if !ok {
		e.facts |= not
		return t, ""
	} else if hasClock(layout) {
		e.facts |= someClock
	}
	return t, layout
}

func hasClock(layout string) bool { return strings.Contains(layout, ":04") }

// A foundColumn is a column of a foundCSV.
type foundColumn struct {
	Name       string
	InHeader   string
	Kind       columns.Kind
	Decimal    byte `json:",omitempty"`
	MonthFirst bool `json:",omitempty"`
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
	ok := isBoolean(cell)
	if ok {
		b.AppendBool(len(cell) == len("true"))
	}
	return ok
}

func (c foundColumn) numberParser() cast.Parser {
	var e evidence
	return func(b *columns.Builder, cell string) bool {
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
		if c.Kind == columns.Date && isISODate(cell) {
			days, ok := calendar.ParseDate(cell)
			if ok {
				columns.Append(b, days)
			}
			return ok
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
