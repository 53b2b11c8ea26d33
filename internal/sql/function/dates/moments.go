package dates

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

// momentOperators are the kernels of Arithmetic on dates and timestamps.
var momentOperators = withTry(
	operator("datetime_add", shiftKernel(1)),
	operator("datetime_subtract", shiftKernel(-1)),
	operator("datetime_difference", inZone(0, differenceKernel)),
)

// operator returns the row of a kernel that only Arithmetic resolves to.
func operator(name string, kernel function.Preparer) function.Function {
	return function.Function{Name: name, Kernel: kernel, Resolve: func(c function.Call) (*plan.Expr, error) {
		return nil, sqlerr.New("UNRESOLVED_ROUTINE", "there is no function %s", c.Name)
	}}
}

var errDateAndTime = sqlerr.New("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION",
	"a date can't take an interval that has a part of a day; cast the date to a timestamp")

// shiftKernel returns the kernel that adds any kind of interval, times a sign, to a date or a timestamp.
func shiftKernel(sign int64) function.Preparer {
	return inZone(0, func(site function.Site, z *calendar.Zone) function.Preparer {
		overflow, partOfDay := failure(site, calendar.ErrOverflow), failure(site, errDateAndTime)
		if site.Type.Kind != columns.Date {
			return function.TryN(func(args []*columns.Vector, row int) (int64, error) {
				by, signed := addIntervals(columns.CalendarInterval{}, intervalAt(args[1], row), sign)
				instant, ok := z.Add(columns.Values[int64](args[0])[row], by.Months, by.Days, by.Microseconds)
				return orFail(instant, signed && ok, overflow)
			})
		}
		return function.TryN(func(args []*columns.Vector, row int) (int32, error) {
			by, signed := addIntervals(columns.CalendarInterval{}, intervalAt(args[1], row), sign)
			if by.Microseconds != 0 {
				return 0, partOfDay
			}
			date, ok := calendar.AddMonths(columns.Values[int32](args[0])[row], by.Months)
			date, fits := calendar.Narrow(int64(date) + int64(by.Days))
			return orFail(date, signed && ok && fits, overflow)
		})
	})
}

// differenceKernel subtracts what the clocks show, so noon to noon is a day even when they change.
func differenceKernel(site function.Site, z *calendar.Zone) function.Preparer {
	overflow := failure(site, calendar.ErrOverflow)
	span := func(end, start int32, rest int64) (int64, error) {
		micros, ok := calendar.MulAdd(int64(end)-int64(start), calendar.Day, rest)
		return orFail(micros, ok, overflow)
	}
	if site.Args[0].Type.Kind == columns.Date {
		return function.Try2(func(end, start int32) (int64, error) { return span(end, start, 0) })
	}
	return function.Try2(func(end, start int64) (int64, error) {
		last, endClock := z.Split(end)
		first, startClock := z.Split(start)
		return span(last, first, endClock-startClock)
	})
}
