package calendar

import (
	"math"
	"strconv"
	"strings"

	"example.com/tandem/internal/data/columns"
)

// AppendCalendarInterval appends an interval as a cast writes it, such as "1 years 2.5 seconds".
func AppendCalendarInterval(dst []byte, v columns.CalendarInterval) []byte {
	if v == (columns.CalendarInterval{}) {
		return append(dst, "0 seconds"...)
	}
	counts := [...]int64{int64(v.Months / 12), int64(v.Months % 12), int64(v.Days), v.Microseconds / Hour, v.Microseconds / Minute % 60}
	for i, unit := range [...]string{" years ", " months ", " days ", " hours ", " minutes "} {
		if counts[i] != 0 {
			dst = append(strconv.AppendInt(dst, counts[i], 10), unit...)
		}
	}
	micros := v.Microseconds % Minute
	if micros == 0 {
		return dst[:len(dst)-1]
	}
	if micros < 0 {
		dst = append(dst, '-')
	}
	dst = strconv.AppendUint(dst, magnitude(micros)/Second, 10)
	return append(appendFraction(dst, magnitude(micros)%Second), " seconds"...)
}

// An intervalUnit is a word that may follow a number in an interval.
type intervalUnit struct {
	word  string
	field columns.IntervalField // that shows it
	size  int64                 // in months, days or microseconds
}

var intervalUnits = [...]intervalUnit{
	{"year", columns.Year, 12}, {"month", columns.Month, 1}, {"week", columns.Day, 7}, {"day", columns.Day, 1},
	{"hour", columns.Hour, Hour}, {"minute", columns.Minute, Minute}, {"second", columns.Second, Second},
	{"millisecond", columns.Second, Millisecond}, {"microsecond", columns.Second, 1},
}

// ParseCalendarInterval reads numbers with units, such as "interval 1 year -2.5 seconds".
func ParseCalendarInterval(text string) (columns.CalendarInterval, error) {
	v, _, _, err := ParseUnits(text)
	return v, err
}

// ParseUnits is ParseCalendarInterval that also gives the largest and the smallest field that the text names.
func ParseUnits(text string) (v columns.CalendarInterval, from, to columns.IntervalField, err error) {
	s := scanner{text: trim(text)}
	if s.takeWord("interval") && !s.spaces() && s.text != "" {
		return v, 0, 0, badInterval("INVALID_PREFIX", text, "a space must follow the word interval")
	}
	if s.text == "" {
		return v, 0, 0, badInterval("INPUT_IS_EMPTY", text, "it is empty")
	}
	from, to = columns.Second, columns.Year
	for s.text != "" {
		unit, amount, problem := s.amount()
		if problem == "" && !addAmount(&v, unit.field, amount) {
			problem = "ARITHMETIC_EXCEPTION"
		}
		if problem != "" {
			return v, 0, 0, badInterval(problem, text, unitProblems[problem])
		}
		from, to = min(from, unit.field), max(to, unit.field)
	}
	return v, from, to, nil
}

var unitProblems = map[string]string{
	"ARITHMETIC_EXCEPTION": "it is too long",
	"INVALID_FRACTION":     "only seconds may have a fraction",
	"INVALID_PRECISION":    "a fraction may have at most nine digits",
	"INVALID_UNIT":         "a unit isn't one of those from year to microsecond",
	"INVALID_VALUE":        "a number is malformed",
	"MISSING_NUMBER":       "a sign has no number",
	"MISSING_UNIT":         "a number has no unit",
	"UNRECOGNIZED_NUMBER":  "a number must come before each unit",
}

// amount reads a number and its unit. A problem is a key of unitProblems.
func (s *scanner) amount() (unit intervalUnit, amount int64, problem string) {
	if !strings.ContainsRune("+-.0123456789", rune(s.text[0])) {
		return unit, 0, "UNRECOGNIZED_NUMBER"
	}
	sign := s.sign()
	s.spaces()
	if s.text == "" {
		return unit, 0, "MISSING_NUMBER"
	}
	count, _ := s.digits(math.MaxInt)
	if s.atDigit() {
		return unit, 0, "ARITHMETIC_EXCEPTION"
	}
	var micros int64
	places, point := 0, s.take('.')
	if point {
		micros, places = s.fraction()
	}
	switch {
	case places > 9:
		return unit, 0, "INVALID_PRECISION"
	case s.text == "":
		return unit, 0, "MISSING_UNIT"
	case !s.spaces():
		return unit, 0, "INVALID_VALUE"
	case micros != 0 && s.text[0]|0x20 != 's':
		return unit, 0, "INVALID_FRACTION"
	}
	unit, ok := s.unit()
	if !ok {
		return unit, 0, "INVALID_UNIT"
	}
	amount, ok = MulAdd(sign*count, unit.size, sign*micros)
	if !ok {
		return unit, 0, "ARITHMETIC_EXCEPTION"
	}
	return unit, amount, ""
}

func (s *scanner) unit() (intervalUnit, bool) {
	for _, unit := range intervalUnits {
		if s.takeWord(unit.word) {
			s.takeWord("s")
			return unit, s.spaces() || s.text == ""
		}
	}
	return intervalUnit{}, false
}

// addAmount adds to the part of an interval that holds a field. It fails on overflow.
func addAmount(v *columns.CalendarInterval, field columns.IntervalField, amount int64) (ok bool) {
	switch field {
	case columns.Year, columns.Month:
		v.Months, ok = Narrow(int64(v.Months) + amount)
	case columns.Day:
		v.Days, ok = Narrow(int64(v.Days) + amount)
	default:
		v.Microseconds, ok = MulAdd(amount, 1, v.Microseconds)
	}
	return ok
}
