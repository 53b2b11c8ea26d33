package dates

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/loop"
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
	operator("interval_add", intervalKernel(sum(1))),
	operator("interval_subtract", intervalKernel(sum(-1))),
	operator("interval_multiply", intervalKernel(product{})),
	operator("interval_divide", intervalKernel(product{divide: true})),
),
	operator("interval_negative", intervalKernel(negation{})),
	operator("interval_abs", intervalKernel(negation{ifNegative: true})),
	operator("interval_div", function.TryN(divideLengths)),
)

// lengthAt returns the months or the microseconds of a year-month or a day-time interval.
func lengthAt(v *columns.Vector, row int) int64 { return int64(v.Whole(row).Low) }

// An intervalOperator computes a row's result for each kind of interval.
type intervalOperator interface {
	length(args []*columns.Vector, row int) (int64, error)
	calendar(args []*columns.Vector, row int) (columns.CalendarInterval, error)
	// overflow is the error for a length that is out of range.
	overflow(args []*columns.Vector) error
}

func intervalKernel(op intervalOperator) function.Preparer {
	months := func(args []*columns.Vector, row int) (int32, error) {
		length, err := op.length(args, row)
		months, fits := calendar.Narrow(length)
		if err == nil && !fits {
			return 0, op.overflow(args)
		}
		return months, err
	}
	return func(site function.Site) (function.Kernel, error) {
		switch site.Type.Kind {
		case columns.YearMonth:
			return fallibleKernel(site, months)
		case columns.DayTime:
			return fallibleKernel(site, op.length)
		}
		return fallibleKernel(site, op.calendar)
	}
}

func fallibleKernel[R any](site function.Site, f func([]*columns.Vector, int) (R, error)) (function.Kernel, error) {
	return function.TryN(func(args []*columns.Vector, row int) (R, error) {
		value, err := f(args, row)
		if err != nil {
			err = failure(site, err)
		}
		return value, err
	})(site)
}

// A sum adds its second operand times a sign.
type sum int64

func (sum) overflow([]*columns.Vector) error { return errLongResult }

func (sign sum) length(args []*columns.Vector, row int) (int64, error) {
	length, ok := calendar.MulAdd(lengthAt(args[1], row), int64(sign), lengthAt(args[0], row))
	return orFail(length, ok, sign.overflow(args))
}

func (sign sum) calendar(args []*columns.Vector, row int) (columns.CalendarInterval, error) {
	v, ok := addIntervals(intervalAt(args[0], row), intervalAt(args[1], row), int64(sign))
	return orFail(v, ok, calendar.ErrOverflow)
}

type negation struct{ ifNegative bool }

func (negation) overflow([]*columns.Vector) error { return errLongInterval }

func (n negation) length(args []*columns.Vector, row int) (int64, error) {
	length := lengthAt(args[0], row)
	if n.ifNegative && length >= 0 {
		return length, nil
	}
	return orFail(-length, length != math.MinInt64, n.overflow(args))
}

func (negation) calendar(args []*columns.Vector, row int) (columns.CalendarInterval, error) {
	v, ok := addIntervals(columns.CalendarInterval{}, intervalAt(args[0], row), -1)
	return orFail(v, ok, calendar.ErrOverflow)
}

// addIntervals returns a plus b times a sign.
func addIntervals(a, b columns.CalendarInterval, sign int64) (columns.CalendarInterval, bool) {
	months, monthsFit := calendar.Narrow(int64(a.Months) + sign*int64(b.Months))
	days, daysFit := calendar.Narrow(int64(a.Days) + sign*int64(b.Days))
	micros, ok := calendar.MulAdd(b.Microseconds, sign, a.Microseconds)
	return columns.CalendarInterval{Months: months, Days: days, Microseconds: micros}, monthsFit && daysFit && ok
}

// A product multiplies an interval by a number, or divides it, and rounds half up.
type product struct{ divide bool }

func (p product) overflow(args []*columns.Vector) error {
	if p.divide && args[1].Type.Kind.Integer() {
		return errLongResult
	}
	return calendar.ErrOverflow
}

func (p product) float(a, b float64) float64 {
	if p.divide {
		return a / b
	}
	return float64(a * b)
}

func (p product) length(args []*columns.Vector, row int) (int64, error) {
	length, by, exact := lengthAt(args[0], row), args[1], decimal.Product
	if p.divide {
		if isZero(by, row) {
			return 0, errZeroDivisor
		}
		exact = decimal.Quotient
	}
	if by.Type.Kind.Float() {
		scaled := math.Round(p.float(float64(length), by.Float(row)))
		return orFail(loop.Truncate(scaled), -(1<<63) <= scaled && scaled < 1<<63, p.overflow(args))
	}
	wide, ok := exact(columns.Widen(length), by.Whole(row), by.Type.Scale)
	length, fits := wide.Int64()
	return orFail(length, ok && fits, p.overflow(args))
}

func (p product) calendar(args []*columns.Vector, row int) (columns.CalendarInterval, error) {
	v, by := intervalAt(args[0], row), args[1].Float(row)
	if p.divide && by == 0 {
		return v, errZeroDivisor
	}
	v, ok := fromFractions(p.float(float64(v.Months), by), p.float(float64(v.Days), by), p.float(float64(v.Microseconds), by))
	return orFail(v, ok, calendar.ErrOverflow)
}

func isZero(v *columns.Vector, row int) bool {
	if v.Type.Kind.Float() {
		return v.Float(row) == 0
	}
	return v.Whole(row) == columns.Int128{}
}

// fromFractions drops a part of a month, and moves a part of a day into the microseconds.
func fromFractions(months, days, micros float64) (columns.CalendarInterval, bool) {
	wholeMonths, monthsFit := calendar.Narrow(loop.Truncate(months))
	wholeDays, daysFit := calendar.Narrow(loop.Truncate(days))
	micros += float64(calendar.Day * (days - float64(wholeDays)))
	return columns.CalendarInterval{Months: wholeMonths, Days: wholeDays, Microseconds: loop.Truncate(roundUpAtHalf(micros))}, monthsFit && daysFit
}

func divideLengths(args []*columns.Vector, row int) (int64, error) {
	a, b := lengthAt(args[0], row), lengthAt(args[1], row)
	if b == 0 {
		return 0, errZeroLength
	}
	return orFail(a/b, a != math.MinInt64 || b != -1, calendar.ErrOverflow)
}
