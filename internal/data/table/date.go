package table

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

var (
	errNotDate       = errors.New("isn't a date in a known form; give its form with TableOptions.DateLayout")
	errAmbiguousDate = errors.New("is ambiguous, and the input's other dates don't settle it: the day or the month may come first; say which with TableOptions.DateLayout")

	plainDates = withClocks("2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006")
	dayFirst   = withClocks("2/1/2006", "2-1-2006")
	monthFirst = withClocks("1/2/2006", "1-2-2006")
)

func withClocks(dates ...string) (layouts []string) {
	for _, clock := range []string{"", "T15:04:05Z07:00", "T15:04:05", "T15:04", " 15:04:05", " 15:04", " 15:04:05Z07:00", " 3:04:05 PM", " 3:04 PM"} {
		for _, date := range dates {
			layouts = append(layouts, date+clock)
		}
	}
	return layouts
}

// A dateOrder says what 01/02/2026 starts with.
type dateOrder uint8

const (
	unknownOrder dateOrder = iota
	dayThenMonth
	monthThenDay
)

var orderLayouts = [...][]string{dayThenMonth: dayFirst, monthThenDay: monthFirst}

// orderOf returns the order of day and month, if a cell shows it.
func orderOf(cell string) dateOrder {
	if !strings.ContainsAny(cell[:min(3, len(cell))], "/-") {
		return unknownOrder
	}
	_, day := firstLayout(dayFirst, cell)
	_, month := firstLayout(monthFirst, cell)
	switch {
	case day != "" && month == "":
		return dayThenMonth
	case month != "" && day == "":
		return monthThenDay
	}
	return unknownOrder
}

// isDate reports whether cell is written as dates and times are, in any order.
func isDate(cell string) bool {
	parts := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune("-/.: +", r) })
	return count(parts, func(part string) bool { return digitRun(part) < len(part) }) == 0 &&
		(len(parts) > 2 && !isNumber(cell) && !strings.Contains(cell, " ") || len(parts) > 4 || len(parts) == 2 && isYear(parts[0]) && !isNumber(cell))
}

// dates reads the dates of one file. One with no zone is in UTC.
type dates struct {
	given string // the only layout allowed, if any
	order dateOrder
	last  string // the layout that last worked, and so is likely to again
}

func (d *dates) parse(cell string) (time.Time, error) {
	if d.given != "" {
		t, err := time.ParseInLocation(d.given, cell, time.UTC)
		if err != nil {
			return t, fmt.Errorf("isn't a date of the form %s", d.given)
		}
		return t, nil
	}
	if t, err := time.ParseInLocation(d.last, cell, time.UTC); err == nil {
		return t, nil
	}
	for _, layouts := range [][]string{orderLayouts[d.order], plainDates} {
		if t, layout := firstLayout(layouts, cell); layout != "" {
			d.last = layout
			return t, nil
		}
	}
	byDay, day := firstLayout(dayFirst, cell)
	byMonth, month := firstLayout(monthFirst, cell)
	switch {
	case day == "" && month == "":
		return time.Time{}, errNotDate
	case d.order != unknownOrder:
		return time.Time{}, errors.New("has its day and month in another order than the input's other dates")
	case day == "":
		return byMonth, nil
	case month == "" || byDay.Equal(byMonth):
		return byDay, nil
	}
	return time.Time{}, errAmbiguousDate
}

func firstLayout(layouts []string, cell string) (time.Time, string) {
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, cell, time.UTC); err == nil {
			return t, layout
		}
	}
	return time.Time{}, ""
}
