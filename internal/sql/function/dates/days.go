package dates

import (
	"math"
	"strings"
	"time"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var dayFunctions = []function.Function{
	// Spark checks none of the first three for overflow, which is millions of years away.
	{
		Name: "date_add", Aliases: []string{"dateadd"}, Usage: "date_add(date, days)", Doc: "Gives the date some days later.",
		Total: true, Resolve: resolveAddDays, Label: spelled("date_add"),
		Kernel: function.Map2(func(date, days int32) int32 { return date + days }),
	},
	{
		Name: "date_sub", Usage: "date_sub(date, days)", Doc: "Gives the date some days earlier.",
		Total: true, Resolve: resolveAddDays, Kernel: subtractDays,
	},
	{
		Name: "datediff", Aliases: []string{"date_diff"}, Usage: "datediff(end, start)", Doc: "Counts the days from start to end.",
		Total: true, Resolve: function.Takes(types.Int, function.Date, function.Date), Kernel: subtractDays,
	},
	{
		Name: "add_months", Usage: "add_months(date, months)", Doc: "Gives the same day some months later, or the last day of a shorter month.",
		Resolve: function.Takes(types.Date, function.Date, function.Int),
		Kernel: function.Try2(func(date, months int32) (int32, error) {
			date, ok := calendar.AddMonths(date, months)
			return orFail(date, ok, calendar.ErrOverflow)
		}),
	},
	{
		Name: "months_between", Usage: "months_between(end, start[, round])",
		Doc:     "Counts the months from start to end, with a day as a 31st of one, to eight places unless round is false.",
		Resolve: function.Takes(types.Double, function.Timestamp, function.Timestamp, function.Boolean.Default(function.Literal(true))),
		Total:   true, Label: function.Showing("", "", "true"),
		Kernel: inZone(0, func(_ function.Site, z *calendar.Zone) function.Preparer {
			return function.Map3(func(end, start int64, round bool) float64 { return monthsBetween(z, end, start, round) })
		}),
	},
	{
		Name: "last_day", Usage: "last_day(date)", Doc: "Gives the last day of the date's month.",
		Total: true, Resolve: function.Takes(types.Date, function.Date), Kernel: function.Map1(lastDay),
	},
	{
		Name: "next_day", Usage: "next_day(date, weekday)", Doc: "Gives the first later date that is a weekday such as 'Mo', 'Mon' or 'Monday'.",
		Resolve: function.TakesOrNull(types.Date, function.Date, function.String), Kernel: function.Try2(nextDay),
	},
}

var subtractDays = function.Map2(func(a, b int32) int32 { return a - b })

// dayCount takes no bigint and no fraction, as a parameter of type int would.
var dayCount = function.Where("an INT, a SMALLINT or a TINYINT", types.Int, func(t columns.Type) bool {
	return columns.Int8 <= t.Kind && t.Kind <= columns.Int32 || t.Kind == columns.String
})

func resolveAddDays(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(function.Date, dayCount)
	if err != nil {
		return nil, err
	}
	return c.Strict(types.Date, args[0], c.Cast(args[1], types.Int)), nil
}

func lastDay(days int32) int32 {
	year, month, day := calendar.Civil(days)
	return days + int32(calendar.MonthLength(year, month)-day)
}

func nextDay(days int32, name string) (int32, error) {
	for weekday := range 7 {
		full := time.Weekday(weekday).String()
		if (len(name) == 2 || len(name) == 3 || len(name) == len(full)) && strings.EqualFold(name, full[:len(name)]) {
			return days + int32((weekday-sundayFirst(days)+6)%7+1), nil
		}
	}
	return 0, sqlerr.New("ILLEGAL_DAY_OF_WEEK", "%q is no day of the week", name)
}

func monthsBetween(z *calendar.Zone, end, start int64, round bool) float64 {
	a, b := placeInMonth(z, end), placeInMonth(z, start)
	months := float64(a.month - b.month)
	if a.day == b.day || a.last && b.last {
		return months
	}
	months += float64(a.seconds-b.seconds) / (31 * calendar.Day / calendar.Second)
	if round {
		return roundUpAtHalf(float64(months*1e8)) / 1e8
	}
	return months
}

// A monthPlace is where an instant is in a month.
type monthPlace struct {
	month, day int // The month counts from year 0.
	seconds    int64
	last       bool
}

func placeInMonth(z *calendar.Zone, instant int64) monthPlace {
	days, _ := z.Split(instant)
	year, month, day := calendar.Civil(days)
	midnight, _ := z.Midnight(days)
	seconds := (int64(day)*calendar.Day + instant - midnight) / calendar.Second
	return monthPlace{12*year + month, day, seconds, day == calendar.MonthLength(year, month)}
}

// roundUpAtHalf rounds as Java's Math.round does, so -0.5 gives 0.
func roundUpAtHalf(x float64) float64 {
	whole := math.Floor(x)
	if x-whole >= 0.5 {
		whole++
	}
	return whole
}
