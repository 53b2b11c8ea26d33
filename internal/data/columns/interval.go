package columns

// An IntervalField is the largest or the smallest unit that an interval's type shows.
type IntervalField uint8

// A YearMonth has the first two, and a DayTime the rest.
const (
	Year IntervalField = iota
	Month
	Day
	Hour
	Minute
	Second
)

func (f IntervalField) String() string {
	return [...]string{"year", "month", "day", "hour", "minute", "second"}[f]
}

// A CalendarInterval keeps its parts apart, since months and days vary in length.
type CalendarInterval struct {
	Months, Days int32
	Microseconds int64
}
