package dates

import (
	"errors"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

const usualPattern = "yyyy-MM-dd HH:mm:ss"

var (
	patternOrUsual = function.String.Default(function.Literal(usualPattern))
	textOrMoment   = function.OneOf(function.String, function.Date, function.AnyTimestamp)
)

var textFunctions = append(withTry(
	function.Function{
		Name: "to_date", Usage: "to_date(text[, pattern])", Doc: "Reads a date by a pattern, or as a cast does.",
		Resolve: converting(types.Date),
	},
	function.Function{
		Name: "to_timestamp", Usage: "to_timestamp(text[, pattern])", Doc: "Reads a timestamp by a pattern, or as a cast does.",
		Resolve: converting(types.Timestamp), Kernel: inZone(ofResult, parseKernel),
	},
), []function.Function{
	{
		Name: "to_timestamp_ltz", Usage: "to_timestamp_ltz(text[, pattern])", Doc: "Is to_timestamp.",
		Resolve: converting(types.Timestamp),
	},
	{
		Name: "to_timestamp_ntz", Usage: "to_timestamp_ntz(text[, pattern])", Doc: "Reads a timestamp with no zone, and ignores any in the text.",
		Resolve: converting(types.TimestampNTZ),
	},
	{
		Name: "unix_timestamp", Usage: "unix_timestamp([time[, pattern]])", Doc: "Gives the seconds since 1970 of a time, of text, or of the present.",
		Resolve: resolveUnixTimestamp, Label: function.Showing("current_timestamp()", usualPattern), Total: true,
		// Unlike unix_seconds, it rounds a time before 1970 up.
		Kernel: function.Map1(func(instant int64) int64 { return instant / calendar.Second }),
	},
	{
		Name: "to_unix_timestamp", Usage: "to_unix_timestamp(time[, pattern])", Doc: "Gives the seconds since 1970 of a time or of text.",
		Resolve: resolveUnixTimestamp, Label: function.Showing("", usualPattern),
	},
	{
		Name: "date_format", Usage: "date_format(timestamp, pattern)", Doc: "Writes a timestamp by a pattern.",
		Resolve: function.Takes(types.String, function.Timestamp, function.String), Kernel: formatKernel(1),
	},
	{
		Name: "from_unixtime", Usage: "from_unixtime(seconds[, pattern])", Doc: "Writes seconds since 1970 as a time in the session's zone.",
		Resolve: function.TakesOrNull(types.String, function.Bigint, patternOrUsual), Label: function.Showing("", usualPattern),
		Kernel: formatKernel(calendar.Second),
	},
}...)

// converting returns the Resolve of a function that makes a date or a timestamp from text, or from another.
func converting(t columns.Type) func(function.Call) (*plan.Expr, error) {
	return func(c function.Call) (*plan.Expr, error) {
		source := textOrMoment
		if t.Kind == columns.Timestamp && len(c.Args) == 1 {
			source = function.OneOf(source, function.Numeric)
		}
		args, err := c.Bind(source, function.String.Optional())
		switch {
		case err != nil:
			return nil, err
		case len(args) == 1:
			return Cast(c.Context, args[0], t, trying(c.Function.Name))
		case t.Kind == columns.Date:
			return c.Cast(byPattern(c, types.Timestamp, args[0], args[1]), t), nil
		}
		return byPattern(c, t, args[0], args[1]), nil
	}
}

// byPattern returns a value as a timestamp. Only text needs the pattern.
func byPattern(c function.Call, t columns.Type, value, pattern *plan.Expr) *plan.Expr {
	switch value.Type.Kind {
	case columns.String:
		return fallibleCall(c, "to_timestamp", t, value, pattern)
	case columns.Date:
		value = c.Cast(value, types.Timestamp)
	}
	// Here Spark takes one kind of timestamp for the other with no regard to the session's zone.
	return cast.Implicit(value, t, calendar.UTC.String())
}

func resolveUnixTimestamp(c function.Call) (*plan.Expr, error) {
	if len(c.Args) == 0 && c.Function.Name == "unix_timestamp" {
		return function.Literal(c.Now.Unix()), nil
	}
	args, err := c.Bind(function.OneOf(function.String.Exactly(), function.Date, function.AnyTimestamp), patternOrUsual)
	if err != nil {
		return nil, err
	}
	return kernelCall(c, "unix_timestamp", types.Bigint, byPattern(c, types.Timestamp, args[0], args[1])), nil
}

func parseKernel(site function.Site, z *calendar.Zone) function.Preparer {
	compile := remembering(func(pattern string) (*calendar.Pattern, error) { return calendar.Parser(pattern, z) })
	parse := (*calendar.Pattern).Parse
	if site.Type.Kind == columns.LocalTimestamp {
		parse = (*calendar.Pattern).ParseLocal
	}
	try := trying(site.Name)
	return function.Try2(func(text, pattern string) (int64, error) {
		p, err := compile(pattern)
		if err != nil {
			return 0, err
		}
		instant, err := parse(p, text)
		switch {
		case !errors.Is(err, calendar.ErrNoMatch):
			return instant, err
		case try:
			return 0, function.ErrNull
		}
		return 0, sqlerr.New("CANNOT_PARSE_TIMESTAMP",
			"%q is no time in the pattern %q; try_to_timestamp and try_to_date give null for such text", text, pattern)
	})
}

// formatKernel returns the kernel that writes a count of some microseconds since 1970.
func formatKernel(unit int64) function.Preparer {
	return inZone(0, func(_ function.Site, z *calendar.Zone) function.Preparer {
		compile := remembering(func(pattern string) (*calendar.Pattern, error) { return calendar.Formatter(pattern, z) })
		return function.Text2(func(dst []byte, count int64, pattern string) ([]byte, error) {
			p, err := compile(pattern)
			if err != nil {
				return nil, err
			}
			return p.Append(dst, count*unit), nil
		})
	})
}
