package dates

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/sqlerr"
)

// Spark gives one class to an overflow that a try_ function would avoid, and another to the rest.
var (
	errLongInterval = sqlerr.New("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "an interval is out of range")
	errLongResult   = sqlerr.New("INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION",
		"an interval is out of range; try_add, try_subtract and try_divide give null instead")
	errZeroDivisor = sqlerr.New("INTERVAL_DIVIDED_BY_ZERO", "an interval is divided by zero; try_divide gives null instead")
	errZeroLength  = sqlerr.New("DIVIDE_BY_ZERO", "an interval is divided by one of no length")
)

// intervalOperators are the kernels of Arithmetic on intervals.
var intervalOperators = append(withTry(
	operator("interval_add", sumKernel(1)),
	operator("interval_subtract", sumKernel(-1)),
	operator("interval_multiply", multiplyKernel),
	operator("interval_divide", divideKernel),
),
	operator("interval_div", function.TryN(divideLengths)),
	operator("interval_negative", negativeKernel),
	operator("interval_abs", lengthKernel(errLongInterval, func(args []*columns.Vector, row int) (int64, bool) {
		length := lengthAt(args[0], row)
		return max(length, -length), length != math.MinInt64
	})),
)

// lengthAt returns the months or the microseconds of a year-month or a day-time interval.
func lengthAt(v *columns.Vector, row int) int64 {
	if v.Type.Kind == columns.YearMonth {
		return intAt(v, row)
	}
	return columns.Values[int64](v)[row]
}

// lengthKernel returns the kernel for a function that gives such a length, and whether it is in range.
func lengthKernel(overflow error, f func(args []*columns.Vector, row int) (int64, bool)) function.Preparer {
	return func(site function.Site) (function.Kernel, error) {
		overflow := failure(site, overflow)
		if site.Type.Kind == columns.DayTime {
			return function.TryN(func(args []*columns.Vector, row int) (int64, error) {
				micros, ok := f(args, row)
				return orFail(micros, ok, overflow)
			})(site)
		}
		return function.TryN(func(args []*columns.Vector, row int) (int32, error) {
			length, ok := f(args, row)
			months, fits := calendar.Narrow(length)
			return orFail(months, ok && fits, overflow)
		})(site)
	}
}

// calendarKernel is lengthKernel for a calendar interval.
func calendarKernel(f func(args []*columns.Vector, row int) (columns.CalendarInterval, bool)) function.Preparer {
	return func(site function.Site) (function.Kernel, error) {
		overflow := failure(site, calendar.ErrOverflow)
		return function.TryN(func(args []*columns.Vector, row int) (columns.CalendarInterval, error) {
			v, ok := f(args, row)
			return orFail(v, ok, overflow)
		})(site)
	}
}

// byKind returns the kernel that is one for lengths and another for calendar intervals.
func byKind(lengths, calendars function.Preparer) function.Preparer {
	return func(site function.Site) (function.Kernel, error) {
		if site.Type.Kind == columns.Calendar {
			return calendars(site)
		}
		return lengths(site)
	}
}

func sumKernel(sign int64) function.Preparer {
	return byKind(
		lengthKernel(errLongResult, func(args []*columns.Vector, row int) (int64, bool) {
			return calendar.MulAdd(lengthAt(args[1], row), sign, lengthAt(args[0], row))
		}),
		calendarKernel(func(args []*columns.Vector, row int) (columns.CalendarInterval, bool) {
			return addIntervals(intervalAt(args[0], row), intervalAt(args[1], row), sign)
		}),
	)
}

var negativeKernel = byKind(
	lengthKernel(errLongInterval, func(args []*columns.Vector, row int) (int64, bool) {
		return calendar.MulAdd(lengthAt(args[0], row), -1, 0)
	}),
	calendarKernel(func(args []*columns.Vector, row int) (columns.CalendarInterval, bool) {
		return addIntervals(columns.CalendarInterval{}, intervalAt(args[0], row), -1)
	}),
)

// addIntervals returns a plus b times a sign.
func addIntervals(a, b columns.CalendarInterval, sign int64) (columns.CalendarInterval, bool) {
	months, monthsFit := calendar.Narrow(int64(a.Months) + sign*int64(b.Months))
	days, daysFit := calendar.Narrow(int64(a.Days) + sign*int64(b.Days))
	micros, ok := calendar.MulAdd(b.Microseconds, sign, a.Microseconds)
	return columns.CalendarInterval{Months: months, Days: days, Microseconds: micros}, monthsFit && daysFit && ok
}

var multiplyKernel = scaleKernel(calendar.ErrOverflow, decimal.Product, func(a, b float64) float64 { return a * b })

func divideKernel(site function.Site) (function.Kernel, error) {
	overflow := calendar.ErrOverflow
	if site.Args[1].Type.Kind.Integer() {
		overflow = errLongResult
	}
	divide, err := scaleKernel(overflow, func(a, b columns.Int128, scale int) (columns.Int128, bool) {
		if b == (columns.Int128{}) {
			return b, false
		}
		return decimal.Quotient(a, b, scale)
	}, func(a, b float64) float64 { return a / b })(site)
	// A zero fails as an overflow does, and is told from one only then.
	return func(n int, args []*columns.Vector) (*columns.Vector, error) {
		v, err := divide(n, args)
		for row := 0; err != nil && row < n; row++ {
			if !args[0].IsNull(row) && !args[1].IsNull(row) && args[1].Float(row) == 0 {
				return nil, errZeroDivisor
			}
		}
		return v, err
	}, err
}

// scaleKernel returns the kernel that multiplies or divides an interval by a number, and rounds half up.
func scaleKernel(overflow error, exact func(a, b columns.Int128, scale int) (columns.Int128, bool), float func(a, b float64) float64) function.Preparer {
	return byKind(
		lengthKernel(overflow, func(args []*columns.Vector, row int) (int64, bool) {
			length, by := lengthAt(args[0], row), args[1]
			if by.Type.Kind.Float() {
				scaled := math.Round(float(float64(length), by.Float(row)))
				return saturate(scaled), -(1<<63) <= scaled && scaled < 1<<63
			}
			wide, ok := exact(columns.Widen(length), by.Whole(row), by.Type.Scale)
			length, fits := wide.Int64()
			return length, ok && fits
		}),
		calendarKernel(func(args []*columns.Vector, row int) (columns.CalendarInterval, bool) {
			v, by := intervalAt(args[0], row), args[1].Float(row)
			scaled, ok := fromFractions(float(float64(v.Months), by), float(float64(v.Days), by), float(float64(v.Microseconds), by))
			return scaled, ok && !math.IsInf(float(1, by), 0)
		}),
	)
}

// fromFractions drops a part of a month, and moves a part of a day into the microseconds.
func fromFractions(months, days, micros float64) (columns.CalendarInterval, bool) {
	wholeMonths, monthsFit := calendar.Narrow(saturate(months))
	wholeDays, daysFit := calendar.Narrow(saturate(days))
	micros += float64(calendar.Day * (days - float64(wholeDays)))
	return columns.CalendarInterval{Months: wholeMonths, Days: wholeDays, Microseconds: saturate(roundUpAtHalf(micros))}, monthsFit && daysFit
}

func divideLengths(args []*columns.Vector, row int) (int64, error) {
	a, b := lengthAt(args[0], row), lengthAt(args[1], row)
	if b == 0 {
		return 0, errZeroLength
	}
	return orFail(a/b, a != math.MinInt64 || b != -1, calendar.ErrOverflow)
}
