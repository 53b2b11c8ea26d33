package dates

import (
	"strings"

	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

// A unit is some months, some days or some microseconds.
type unit struct{ months, days, micros int64 }

var units = map[string]unit{
	"year": {months: 12}, "quarter": {months: 3}, "month": {months: 1}, "week": {days: 7}, "day": {days: 1},
	"hour": {micros: calendar.Hour}, "minute": {micros: calendar.Minute}, "second": {micros: calendar.Second},
	"millisecond": {micros: calendar.Millisecond}, "microsecond": {micros: 1},
}

var unitFunctions = []function.Function{
	{
		Name: "timestampadd", Usage: "timestampadd(unit, count, timestamp)", Doc: "Adds a count of any unit from MICROSECOND to YEAR.",
		Resolve: resolveTimestampAdd,
		Kernel: inZone(ofResult, func(site function.Site, z *calendar.Zone) function.Preparer {
			u := units[site.Constant(2).Text(0)]
			return function.Try2(func(count, instant int64) (int64, error) { return u.add(z, instant, count) })
		}),
	},
	{
		Name: "timestampdiff", Usage: "timestampdiff(unit, start, end)", Doc: "Counts the whole units from start to end, by the session's clocks.",
		Resolve: resolveTimestampDiff, Total: true,
		Kernel: inZone(0, func(site function.Site, z *calendar.Zone) function.Preparer {
			u := units[site.Constant(2).Text(0)]
			return function.Map2(func(start, end int64) int64 { return u.between(z, start, end) })
		}),
	},
}

func resolveTimestampAdd(c function.Call) (*plan.Expr, error) {
	args, err := bindUnit(c, function.Bigint, function.AnyTimestamp)
	if err != nil {
		return nil, err
	}
	return c.Strict(args[1].Type, args...), nil
}

func resolveTimestampDiff(c function.Call) (*plan.Expr, error) {
	args, err := bindUnit(c, function.Timestamp, function.Timestamp)
	if err != nil {
		return nil, err
	}
	return c.Strict(types.Bigint, args...), nil
}

// bindUnit binds a unit and two more arguments, and returns those two and then the unit's key.
func bindUnit(c function.Call, a, b function.Param) ([]*plan.Expr, error) {
	args, err := c.Bind(function.String.Constant(), a, b)
	if err != nil {
		return nil, err
	}
	var name string
	if value := args[0].Value; !value.IsNull(0) {
		name = strings.ToLower(value.Text(0))
	}
	if name == "dayofyear" && c.Function.Name == "timestampadd" {
		name = "day"
	}
	if _, found := units[name]; !found {
		return nil, sqlerr.New("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "%s needs a unit from MICROSECOND to YEAR, and has %q", c.Name, name)
	}
	return []*plan.Expr{args[1], args[2], function.Literal(name)}, nil
}

var errTimestampAdd = sqlerr.New("DATETIME_OVERFLOW", "the result of timestampadd is out of range")

func (u unit) add(z *calendar.Zone, instant, count int64) (int64, error) {
	amount, ok := calendar.MulAdd(count, u.months+u.days+u.micros, 0)
	narrow, fits := calendar.Narrow(amount)
	switch {
	case !ok || !fits && u.micros == 0:
		ok = false
	case u.months != 0:
		instant, ok = z.Add(instant, narrow, 0, 0)
	case u.days != 0:
		instant, ok = z.Add(instant, 0, narrow, 0)
	default:
		instant, ok = z.Add(instant, 0, 0, amount)
	}
	return orFail(instant, ok, errTimestampAdd)
}

func (u unit) between(z *calendar.Zone, start, end int64) int64 {
	first, startClock := z.Split(start)
	last, endClock := z.Split(end)
	// A last day that isn't complete doesn't count, and then the days and the rest have one sign.
	rest := endClock - startClock
	if last > first && rest < 0 {
		last, rest = last-1, rest+calendar.Day
	} else if last < first && rest > 0 {
		last, rest = last+1, rest-calendar.Day
	}
	switch {
	case u.months != 0:
		return (monthOrder(last) - monthOrder(first)) / monthSpan / u.months
	case u.days != 0:
		return int64(last-first) / u.days
	}
	return int64(last-first)*(calendar.Day/u.micros) + rest/u.micros
}

// monthSpan is more than the days of any month.
const monthSpan = 32

// monthOrder numbers dates so that the same day of the next month is monthSpan later.
func monthOrder(days int32) int64 {
	year, month, day := calendar.Civil(days)
	return int64(12*year+month)*monthSpan + int64(day)
}
