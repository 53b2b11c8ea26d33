package dates

import (
	"cmp"
	"strings"

	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/types"
)

var truncation = []function.Function{
	{
		Name: "trunc", Usage: "trunc(date, unit)", Doc: "Gives the first day of the date's 'year', 'quarter', 'month' or 'week', and null for any other unit.",
		Total: true, Resolve: function.TakesOrNull(types.Date, function.Date, function.String),
		Kernel: func(site function.Site) (function.Kernel, error) {
			find := remembering(truncationUnit)
			return function.Try2(func(days int32, name string) (int32, error) {
				u, err := find(name)
				if err != nil || !u.overADay() {
					return 0, function.ErrNull
				}
				return u.firstDay(days), nil
			})(site)
		},
	},
	{
		Name: "date_trunc", Usage: "date_trunc(unit, timestamp)", Doc: "Gives the start of any unit from 'microsecond' to 'year', and null for any other.",
		Resolve: function.TakesOrNull(types.Timestamp, function.String, function.Timestamp),
		Kernel: inZone(ofResult, func(_ function.Site, z *calendar.Zone) function.Preparer {
			find := remembering(truncationUnit)
			return function.Try2(func(name string, instant int64) (int64, error) {
				u, err := find(name)
				if err != nil {
					return 0, err
				}
				instant, ok := u.start(z, instant)
				return orFail(instant, ok, calendar.ErrOverflow)
			})
		}),
	},
}

var truncationAliases = map[string]string{"yyyy": "year", "yy": "year", "mon": "month", "mm": "month", "dd": "day"}

func truncationUnit(name string) (unit, error) {
	name = strings.ToLower(name)
	u, found := units[cmp.Or(truncationAliases[name], name)]
	return orFail(u, found, function.ErrNull)
}

func (u unit) overADay() bool { return u.months != 0 || u.days > 1 }

// firstDay returns where a unit that is over a day begins.
func (u unit) firstDay(days int32) int32 {
	if u.months == 0 {
		return days - int32(calendar.Weekday(days))
	}
	year, month, _ := calendar.Civil(days)
	return int32(calendar.Days(year, month-(month-1)%int(u.months), 1))
}

func (u unit) start(z *calendar.Zone, instant int64) (int64, bool) {
	days, clock := z.Split(instant)
	switch {
	case u.overADay():
		return z.Midnight(u.firstDay(days))
	case u.days != 0:
		return z.Move(instant, days, 0)
	}
	return z.Move(instant, days, clock-clock%u.micros)
}
