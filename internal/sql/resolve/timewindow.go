package resolve

import (
	"slices"
	"strings"

	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// timeWindowName is the function that puts rows in periods of time, and the column that it makes.
const timeWindowName = "window"

// A timeWindow is a block's one call of window(time, length). Before anything else is computed,
// each row of the input is repeated for every period that holds its time.
type timeWindow struct {
	call    shape
	column  *attribute
	grouped bool // GROUP BY has the call, so the column can be read by its name too.
}

// findTimeWindow gives the block the time window that a query groups by, if there is one.
func (b *block) findTimeWindow(groupBy *syntax.GroupBy) {
	if groupBy == nil {
		return
	}
	for _, g := range groupBy.Items {
		for _, e := range g.Exprs {
			call, is := e.(*syntax.Call)
			if is && call.Name == "session_window" {
				refuse(e, "the function %s", call.Name) // The select list would only say that it lacks the column.
			}
			if is && call.Name == timeWindowName {
				b.clause("GROUP BY").call(call)
				b.timeWindow.grouped = true
			}
		}
	}
}

func (c *clause) timeWindowCall(e *syntax.Call, f *function.Function) term {
	if c.hasSets || c.variables != nil || !slices.Contains([]string{"GROUP BY", "the select list"}, c.title) {
		refuse(e, "the function window with grouping sets, or anywhere but in GROUP BY and the select list")
	}
	periods := c.clause("the arguments of window").invoke(e, f, function.Call{}).Expr
	if c.timeWindow == nil {
		period := c.IDs.New(timeWindowName, types.Element(periods.Type).Fields[0].Type, false)
		c.supply(periods)
		c.node = generator{array: periods, output: []plan.Column{period}}.over(c.node)
		c.timeWindow = &timeWindow{call: c.shapeOf(periods), column: newAttribute(period)}
	}
	if c.timeWindow.call != c.shapeOf(periods) {
		fail(e, "_LEGACY_ERROR_TEMP_1039", "a query can have only one time window")
	}
	return c.read(e, c.timeWindow.column, timeWindowName)
}

func (c *clause) timeWindowColumn(at syntax.Node, parts []string) (_ term, fields []string, found bool) {
	if c.timeWindow == nil || !c.timeWindow.grouped || !strings.EqualFold(parts[0], timeWindowName) {
		return term{}, nil, false
	}
	return c.read(at, c.timeWindow.column, parts[0]), parts[1:], true
}
