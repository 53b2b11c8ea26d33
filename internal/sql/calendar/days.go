// Package calendar has dates, timestamps, time zones and intervals as Spark has them: their
// arithmetic, and their forms as text.
//
// A date is days since 1970 in the proleptic Gregorian calendar, so no days are missing in 1582.
// An instant is microseconds since 1970 began in UTC. A local timestamp is the same count for a
// clock's reading, so functions that take a zone take [UTC] for it. A clock is the microseconds
// since midnight. What is called for each row allocates only to report an error.
package calendar

import "math"

// The units of time that have a fixed length, in microseconds.
const (
	Millisecond = 1000
	Second      = 1000 * Millisecond
	Minute      = 60 * Second
	Hour        = 60 * Minute
	Day         = 24 * Hour
)

// The calendar repeats after an era of 400 years. Counting from 1 March of a year that begins
// an era, long before any date, puts leap days last and keeps the arithmetic unsigned.
const (
	eraDays     = 146097
	erasBefore  = 1 << 24
	yearsBefore = 400 * erasBefore
	daysBefore  = eraDays*erasBefore + 719468
)

// Civil returns a date's year, and its month and day from 1.
func Civil(days int32) (year, month, day int) {
	quarterDays := 4*uint64(int64(days)+daysBefore) + 3
	century, inCentury := quarterDays/eraDays, uint32(quarterDays%eraDays)|3
	inYear := inCentury % 1461 / 4
	fromMarch := (5*inYear + 2) / 153
	year, month = int(100*century)+int(inCentury/1461)-yearsBefore, int(fromMarch)+3
	if month > 12 {
		year, month = year+1, month-12
	}
	return year, month, int(inYear-(153*fromMarch+2)/5) + 1
}

// Year returns a date's year. It is Civil without the work for the month.
func Year(days int32) int {
	// January and February come 306 days or more after March, and belong to the next year.
	quarterDays := 4*uint64(int64(days)+daysBefore) + 3
	inCentury := uint32(quarterDays%eraDays) | 3
	return int(100*(quarterDays/eraDays)) + int(inCentury/1461+(inCentury%1461/4+512-306)/512) - yearsBefore
}

// Days returns the days since 1970 of a month from 1 to 12. The day may run past its end.
func Days(year, month, day int) int64 {
	if month < 3 {
		year, month = year-1, month+12
	}
	y := uint64(year + yearsBefore)
	return int64(365*y+y/4-y/100+y/400) + int64((153*(month-3)+2)/5+day-1) - daysBefore
}

// Date is Days for fields that may not be a date's, or not one that 32 bits hold.
func Date(year, month, day int) (int32, bool) {
	if month < 1 || month > 12 || day < 1 || day > MonthLength(year, month) || year < math.MinInt32 || year > math.MaxInt32 {
		return 0, false
	}
	return Narrow(Days(year, month, day))
}

// MonthLength returns the days in a month.
func MonthLength(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// Weekday returns 0 for a Monday, up to 6 for a Sunday.
func Weekday(days int32) int { return int(floorMod(int64(days)+3, 7)) }

// YearDay returns the day of the year, from 1.
func YearDay(days int32) int { return int(int64(days)-Days(Year(days), 1, 1)) + 1 }

// Week returns the ISO week of a date, and the year that has that week's Thursday.
func Week(days int32) (year, week int) {
	thursday := days + int32(3-Weekday(days))
	return Year(thursday), (YearDay(thursday) + 6) / 7
}

// AddMonths keeps the day of the month, or takes the last of a shorter month. It fails on overflow.
func AddMonths(days, months int32) (int32, bool) {
	year, month, day := Civil(days)
	total := int64(12*year+month-1) + int64(months)
	year, month = int(FloorDiv(total, 12)), int(floorMod(total, 12))+1
	return Narrow(Days(year, month, min(day, MonthLength(year, month))))
}

// FloorDiv divides by a positive number and rounds down, as times before 1970 need.
func FloorDiv(n, by int64) int64 { return n/by + (n%by)>>63 }

func floorMod(n, by int64) int64 { return n - FloorDiv(n, by)*by }
