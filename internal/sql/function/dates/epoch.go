package dates

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/loop"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var epochFunctions = []function.Function{
	{
		Name: "unix_date", Usage: "unix_date(date)", Doc: "Counts the days since 1970.",
		Total: true, Resolve: function.Takes(types.Int, function.Date.Exactly()), Kernel: sameValues,
	},
	{
		Name: "date_from_unix_date", Usage: "date_from_unix_date(days)", Doc: "Gives the date some days after 1970 began.",
		Total: true, Resolve: function.Takes(types.Date, function.Int), Kernel: sameValues,
	},
	sinceEpoch("unix_seconds", "seconds", calendar.Second),
	sinceEpoch("unix_millis", "milliseconds", calendar.Millisecond),
	sinceEpoch("unix_micros", "microseconds", 1),
	afterEpoch("timestamp_seconds", "seconds", calendar.Second, function.Numeric.Exactly()),
	afterEpoch("timestamp_millis", "milliseconds", calendar.Millisecond, function.Integral),
	afterEpoch("timestamp_micros", "microseconds", 1, function.Integral),
}

// sameValues is the kernel that changes only the type.
func sameValues(site function.Site) (function.Kernel, error) {
	return func(_ int, args []*columns.Vector) (*columns.Vector, error) {
		v := *args[0]
		v.Type = site.Type
		return &v, nil
	}, nil
}

func sinceEpoch(name, units string, unit int64) function.Function {
	return function.Function{
		Name: name, Usage: name + "(timestamp)", Doc: "Counts the " + units + " since 1970 began in UTC.", Total: true,
		Resolve: function.Takes(types.Bigint, function.Timestamp.Exactly()),
		Kernel:  function.Map1(func(instant int64) int64 { return calendar.FloorDiv(instant, unit) }),
	}
}

func afterEpoch(name, units string, unit int64, count function.Param) function.Function {
	return function.Function{
		Name: name, Usage: function.CallLabel(name, units), Doc: "Gives the instant some " + units + " after 1970 began in UTC.",
		Resolve: function.TakesOrNull(types.Timestamp, count),
		Kernel:  function.TryN(func(args []*columns.Vector, row int) (int64, error) { return microsIn(args[0], row, unit) }),
	}
}

var errFineSeconds = sqlerr.New("ARITHMETIC_OVERFLOW", "a timestamp can't hold a part of a microsecond; round the seconds to six places")

// microsIn returns the microseconds in any number of a unit. Only seconds may have a fraction.
func microsIn(v *columns.Vector, row int, unit int64) (int64, error) {
	if v.Type.Kind.Float() {
		count := v.Float(row)
		return orFail(loop.Truncate(count*float64(unit)), !math.IsNaN(count) && !math.IsInf(count, 0), function.ErrNull)
	}
	count := v.Whole(row)
	if v.Type.Kind.Integer() {
		micros, ok := calendar.MulAdd(int64(count.Low), unit, 0)
		return orFail(micros, ok, calendar.ErrOverflow)
	}
	wide, ok := decimal.Rescale(count, v.Type.Scale, secondsType.Scale)
	micros, fits := wide.Int64()
	if !ok || !fits {
		return 0, calendar.ErrOverflow
	}
	back, _ := decimal.Rescale(wide, secondsType.Scale, v.Type.Scale)
	return orFail(micros, back == count, errFineSeconds)
}
