package source

import (
	"math"
	"net/netip"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/scalartext"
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
	pointAndMore // It has a point and another mark, as 1.234,5 and 1.234.567 do.
	notDayFirst  // It is no date if the day comes first.
	notMonthFirst
	ordersDiffer // It is a date either way, and not the same one.
	someClock
	notAddress // It is no IP address, such as 192.168.100.200, whose points might group digits.

	notNumbers = notPoint | notComma
	notDates   = notDayFirst | notMonthFirst
)

// evidence is what a column's cells show of its type.
type evidence struct {
	facts                fact
	plain                []byte // the last number, as strconv spells it
	dayFirst, monthFirst *table.Dates
}

func (e *evidence) has(anyOf fact) bool { return e.facts&anyOf != 0 }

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
	if !e.has(notBoolean) && !scalartext.IsBoolean(cell) {
		e.facts |= notBoolean
	}
	if !e.has(notAddress) && !isAddress(cell) {
		e.facts |= notAddress
	}
	if isSmallWhole(cell) {
		e.facts |= notDates
		return
	} else if _, short := shortFraction(cell, '.'); short && e.has(notComma) {
		e.facts |= notDates | somePoint | fractionByPoint
		return
	}
	if e.facts&notNumbers != notNumbers {
		if points := strings.Count(cell, "."); points > 1 || points == 1 && strings.Contains(cell, ",") {
			e.facts |= pointAndMore
		}
		e.addNumber(cell, '.', notPoint, fractionByPoint, somePoint)
		e.addNumber(cell, ',', notComma, fractionByComma, someComma)
	}
	if e.facts&notDates != notDates {
		e.addDate(cell)
	}
}

func isAddress(cell string) bool {
	_, err := netip.ParseAddr(cell)
	return err == nil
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
	return len(cell) <= exactDigits && scalartext.AllDigits(cell) && (cell[0] != '0' || len(cell) == 1)
}

// shortFraction reads the commonest kind of fraction. Both sides of its division are exact, so the result is rounded rightly.
func shortFraction(cell string, decimal byte) (_ float64, ok bool) {
	digits, point := 0, 0
	for i := range min(len(cell), exactDigits+1) {
		if b := cell[i]; b-'0' <= 9 {
			digits = 10*digits + int(b-'0')
		} else if b != decimal || i == 0 || point > 0 {
			return 0, false
		} else {
			point = i
		}
	}
	if point == 0 || point > 1 && cell[0] == '0' || len(cell) > exactDigits+1 {
		return 0, false
	}
	return float64(digits) / math.Pow10(len(cell)-point-1), true
}

// number classifies a cell, and leaves its plain spelling in e.plain. An id isn't a number: it has
// leading zeros, or too many digits for a bigint, or a plus sign as a telephone number has, or is
// a code such as 12E3. Nor is an amount so large that a double would change its hundredths.
func (e *evidence) number(cell string, decimal byte) numberClass {
	const shortestTelephone = 8
	var ok bool
	if e.plain, ok = table.AppendNumber(e.plain[:0], cell, decimal); !ok {
		if value, ok := cast.ParseFloat(cell, 64); ok && scalartext.Unsigned(cell)[0] > '9' && (math.IsNaN(value) || math.IsInf(value, 0)) {
			e.plain = append(e.plain[:0], cell...)
			return fraction
		}
		return notNumber
	}
	digits := scalartext.Unsigned(e.text())
	switch {
	case len(digits) > 1 && digits[0] == '0' && scalartext.AllDigits(digits[1:2]):
		return notNumber
	case !scalartext.AllDigits(digits):
		if at := strings.IndexAny(digits, "eE"); at >= 0 {
			isCode := at > 1 && scalartext.AllDigits(digits[:at]) && scalartext.AllDigits(digits[at+1:])
			if _, err := strconv.ParseFloat(digits, 64); err != nil || isCode {
				return notNumber
			}
		} else if losesHundredths(digits) {
			return notNumber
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

func losesHundredths(digits string) bool {
	point := strings.IndexByte(digits, '.')
	if point+len("00") <= exactDigits {
		return false
	}
	value, _ := strconv.ParseFloat(digits, 64)
	return strconv.FormatFloat(value, 'f', len(digits)-point-1, 64) != digits
}

func (e *evidence) text() string { return unsafe.String(unsafe.SliceData(e.plain), len(e.plain)) }

func (e *evidence) addDate(cell string) {
	if _, ok := scalartext.ISODate(cell); ok {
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
