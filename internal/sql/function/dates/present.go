package dates

import (
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// These resolve to literals, so every task, and every attempt at one, has the same present.
var present = []function.Function{
	{
		Name: "current_date", Aliases: []string{"curdate"}, Usage: "current_date()", Doc: "Gives the date at the start of the query.",
		Resolve: now(types.Date), Label: spelled("current_date"),
	},
	{
		Name: "current_timestamp", Aliases: []string{"now"}, Usage: "current_timestamp()", Doc: "Gives the instant at the start of the query.",
		Resolve: now(types.Timestamp),
	},
	{
		Name: "localtimestamp", Usage: "localtimestamp()", Doc: "Gives the session's date and time at the start of the query, with no zone.",
		Resolve: now(types.TimestampNTZ),
	},
	{
		Name: "current_timezone", Usage: "current_timezone()", Doc: "Gives the session's time zone.",
		Resolve: func(c function.Call) (*plan.Expr, error) { return function.Literal(c.Zone), c.Count(0, 0) },
	},
}

func now(t columns.Type) func(function.Call) (*plan.Expr, error) {
	return func(c function.Call) (*plan.Expr, error) {
		z, err := calendar.LoadZone(c.Zone)
		if err != nil {
			return nil, err
		}
		return nowAs(t, c.Context, z), c.Count(0, 0)
	}
}

func nowAs(t columns.Type, c *function.Context, z *calendar.Zone) *plan.Expr {
	instant := c.Now.UnixMicro()
	switch t.Kind {
	case columns.Date:
		return literal(t, calendar.FloorDiv(z.ToLocal(instant), calendar.Day))
	case columns.LocalTimestamp:
		return literal(t, z.ToLocal(instant))
	}
	return literal(t, instant)
}

// Cast is cast.Explicit, and also takes a constant such as 'today' for a date or a timestamp.
func Cast(c *function.Context, e *plan.Expr, to columns.Type, try bool) (*plan.Expr, error) {
	if e.Type.Kind == columns.String && to.Kind.Instant() {
		// A constant that fails is left to fail if the query comes to compute it.
		if text, err := c.Fold(e); err == nil && text != nil && !text.IsNull(0) {
			if special := special(c, text.Text(0), to); special != nil {
				return special, nil
			}
		}
	}
	return cast.Explicit(e, to, c.Zone, try)
}

var daysFromToday = map[string]int32{"yesterday": -1, "today": 0, "tomorrow": 1}

// special returns the date or timestamp that epoch, now, today, tomorrow or yesterday stands for in
// a literal, or in the cast of a constant. For any other text or type it returns nil.
func special(c *function.Context, text string, t columns.Type) *plan.Expr {
	word, zone, _ := strings.Cut(strings.TrimSpace(text), " ")
	word, zone = strings.ToLower(word), strings.TrimSpace(zone)
	ahead, isDay := daysFromToday[word]
	z, err := calendar.LoadZone(c.Zone)
	if err == nil && zone != "" {
		_, err = calendar.LoadZone(zone) // Spark checks a zone after the word, and then ignores it.
	}
	switch {
	case err != nil || !t.Kind.Instant():
		return nil
	case word == "epoch":
		return literal(t, 0)
	case word == "now" && zone == "":
		return nowAs(t, c, z)
	case !isDay:
		return nil
	}
	today, _ := z.Split(c.Now.UnixMicro())
	value := int64(today + ahead)
	if t.Kind != columns.Date {
		value *= calendar.Day
	}
	if t.Kind == columns.Timestamp {
		value = z.ToInstant(value)
	}
	return literal(t, value)
}
