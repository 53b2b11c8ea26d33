package calendar

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/sqlerr"
)

// intervalFields describes the fields of year-month and day-time intervals.
var intervalFields = [...]struct {
	word      string
	unit      int64 // in months or microseconds
	separator byte  // what comes between it and the field before
	digits    int   // the most that it may have as the first field
}{
	columns.Year:   {"YEAR", 12, 0, math.MaxInt},
	columns.Month:  {"MONTH", 1, '-', math.MaxInt},
	columns.Day:    {"DAY", Day, 0, 9},
	columns.Hour:   {"HOUR", Hour, ' ', 10},
	columns.Minute: {"MINUTE", Minute, ':', 12},
	columns.Second: {"SECOND", Second, ':', 13},
}

// Unit returns the months in a year or a month, or the microseconds in any other field.
func Unit(field columns.IntervalField) int64 { return intervalFields[field].unit }

// AppendInterval appends the months or microseconds of a year-month or a day-time interval
// as a cast writes them, such as INTERVAL '1 02:03' DAY TO MINUTE.
func AppendInterval(dst []byte, value int64, t columns.Type) []byte {
	dst = append(dst, "INTERVAL '"...)
	if value < 0 {
		dst = append(dst, '-')
	}
	rest := magnitude(value)
	for f := t.From; f <= t.To; f++ {
		field, width := intervalFields[f], 1
		if f > t.From {
			dst = append(dst, field.separator)
		}
		if f > columns.Day {
			width = 2
		}
		dst = appendPadded(dst, rest/uint64(field.unit), width)
		rest %= uint64(field.unit)
	}
	if t.To == columns.Second {
		dst = appendFraction(dst, rest)
	}
	dst = append(append(dst, "' "...), intervalFields[t.From].word...)
	if t.From != t.To {
		dst = append(append(dst, " TO "...), intervalFields[t.To].word...)
	}
	return dst
}

// ParseInterval reads the months or microseconds of a year-month or a day-time interval. It
// takes what AppendInterval writes for the type, or only the part between the quotes.
func ParseInterval(text string, t columns.Type) (int64, error) {
	s := scanner{text: trim(text)}
	sign, quoted := int64(1), s.takeWord("interval")
	if quoted {
		s.require(s.spaces())
		sign = s.sign()
		s.require(s.take('\''))
	}
	value, inRange := s.intervalFields(sign*s.sign(), t)
	if quoted {
		s.require(s.take('\'') && s.spaces() && s.takeWord(intervalFields[t.From].word))
		s.require(t.From == t.To || s.spaces() && s.takeWord("to") && s.spaces() && s.takeWord(intervalFields[t.To].word))
	}
	switch {
	case !s.done() && t.Kind == columns.DayTime:
		return 0, badInterval("UNMATCHED_FORMAT_STRING_WITH_NOTICE", text, "it hasn't the form of an "+t.String())
	case !s.done():
		return 0, badInterval("UNMATCHED_FORMAT_STRING", text, "it hasn't the form of an "+t.String())
	case !inRange:
		return 0, badInterval("INTERVAL_PARSING", text, "a field is out of range")
	}
	return value, nil
}

func (s *scanner) intervalFields(sign int64, t columns.Type) (value int64, inRange bool) {
	first := intervalFields[t.From]
	value, inRange = MulAdd(s.number(1, first.digits), sign*first.unit, 0)
	var rest int64
	for f := t.From + 1; f <= t.To; f++ {
		field := intervalFields[f]
		s.require(s.take(field.separator))
		digits := 2
		if f == columns.Month {
			digits = field.digits
		}
		count := s.number(1, digits)
		inRange = inRange && count < intervalFields[f-1].unit/field.unit
		rest += count * field.unit
	}
	if t.To == columns.Second && s.take('.') {
		micros, digits := s.fraction()
		s.require(1 <= digits && digits <= 9)
		rest += micros
	}
	value, fits := MulAdd(sign, rest, value)
	_, narrow := Narrow(value)
	return value, inRange && fits && (narrow || t.Kind == columns.DayTime)
}

func badInterval(subclass, text, why string) error {
	return sqlerr.New("INVALID_INTERVAL_FORMAT."+subclass, "%q can't be read as an interval: %s", text, why)
}
