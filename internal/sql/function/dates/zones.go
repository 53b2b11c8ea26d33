package dates

import (
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

var zoneFunctions = []function.Function{
	{
		Name: "from_utc_timestamp", Usage: "from_utc_timestamp(timestamp, zone)", Doc: "Moves a timestamp later by the zone's offset.",
		Resolve: function.Takes(types.Timestamp, function.Timestamp, function.String),
		Kernel:  withZoneArgument(func(t int64, z *calendar.Zone) (int64, error) { return convert(t, calendar.UTC, z) }),
	},
	{
		Name: "to_utc_timestamp", Usage: "to_utc_timestamp(timestamp, zone)", Doc: "Moves a timestamp earlier by the zone's offset.",
		Resolve: function.Takes(types.Timestamp, function.Timestamp, function.String),
		Kernel:  withZoneArgument(func(t int64, z *calendar.Zone) (int64, error) { return convert(t, z, calendar.UTC) }),
	},
	{
		Name: "convert_timezone", Usage: "convert_timezone([from, ]to, timestamp)",
		Doc: "Gives what one zone's clocks show when another's, or the session's, show a timestamp.",
		Resolve: func(c function.Call) (*plan.Expr, error) {
			if len(c.Args) == 2 {
				c.Args = []*plan.Expr{function.Literal(c.Zone), c.Args[0], c.Args[1]}
			}
			return function.Takes(types.TimestampNTZ, function.String, function.String, function.TimestampNTZ)(c)
		},
		Label: func(name string, args []string) string {
			if len(args) == 2 {
				return function.CallLabel(name, "current_timezone()", args[0], args[1])
			}
			return function.CallLabel(name, args...)
		},
		Kernel: convertKernel,
	},
}

// convert returns what one zone's clocks show when another's show a local timestamp.
func convert(local int64, from, to *calendar.Zone) (int64, error) {
	instant, ok := from.Join(calendar.UTC.Split(local))
	local, fits := calendar.UTC.Join(to.Split(instant))
	return orFail(local, ok && fits, calendar.ErrOverflow)
}

func withZoneArgument(f func(int64, *calendar.Zone) (int64, error)) function.Preparer {
	return func(site function.Site) (function.Kernel, error) {
		load := remembering(calendar.LoadZone)
		return function.Try2(func(t int64, name string) (int64, error) {
			z, err := load(name)
			if err != nil {
				return 0, err
			}
			return f(t, z)
		})(site)
	}
}

func convertKernel(site function.Site) (function.Kernel, error) {
	loadSource, loadTarget := remembering(calendar.LoadZone), remembering(calendar.LoadZone)
	return function.Try3(func(source, target string, local int64) (int64, error) {
		from, err := loadSource(source)
		if err != nil {
			return 0, err
		}
		to, err := loadTarget(target)
		if err != nil {
			return 0, err
		}
		return convert(local, from, to)
	})(site)
}
