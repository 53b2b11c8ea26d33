package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// A windowCall is a call over a window. The inputs of its pending column are the call, the keys
// of the partitions, those of the order, and the values of the frame's bounds that have one.
type windowCall struct {
	partitionKeys int
	order         []syntax.SortKey
	frame         plan.Frame
}

func (c *clause) window(e *syntax.Call, f *function.Function) term {
	if c.noWindows != "" {
		fail(e, c.noWindows, "a window can't be in %s", c.title)
	}
	over := c.windowNamed(e)
	checkWindow(e, f, over)
	inner := *c
	inner.inWindow, inner.variables, c.uses.window = true, nil, true
	partitionBy := each(over.PartitionBy, inner.partitionKey)
	orderBy, orderings := inner.orderings(over.OrderBy)
	t := inner.invoke(e, f, function.Call{WindowOrder: orderings})

	by := each(slices.Concat(partitionBy, orderBy), func(key term) *plan.Expr { return c.define(cmp.Or(key.name, "key"), key.Expr) })
	frame, label := inner.frame(e, over, by[len(partitionBy):])
	if f.FixedFrame {
		label = fixedFrameLabel(e, f, t.Expr, over.Frame != nil, label)
	}
	w := &windowCall{partitionKeys: len(partitionBy), order: over.OrderBy, frame: frame}
	bounds := filter([]*plan.Expr{frame.Start.Value, frame.End.Value}, func(e *plan.Expr) bool { return e != nil })
	column := c.IDs.New(e.Name, t.Type, t.Nullable || c.hasSets)
	c.pending[column.ID] = &pending{column: column, inputs: slices.Concat([]*plan.Expr{t.Expr}, by, bounds), window: w}
	return term{Expr: column.Ref(), label: t.label + overLabel(partitionBy, orderBy, over.OrderBy, label)}
}

func (c *clause) windowNamed(e *syntax.Call) *syntax.Window {
	if e.Over.Name == "" {
		return e.Over
	}
	over := c.windows[strings.ToLower(e.Over.Name)]
	if over == nil {
		fail(e, "MISSING_WINDOW_SPECIFICATION", "the WINDOW clause has no window %s%s", quote(e.Over.Name),
			sqlerr.Nearest(e.Over.Name, slices.Sorted(maps.Keys(c.windows))))
	}
	return over
}

func checkWindow(e *syntax.Call, f *function.Function, over *syntax.Window) {
	partial := over.OrderBy != nil || over.Frame != nil &&
		(over.Frame.Start.Kind != syntax.UnboundedPreceding || over.Frame.End.Kind != syntax.UnboundedFollowing)
	switch {
	case e.Distinct:
		fail(e, "DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "an aggregate over a window can't have DISTINCT")
	case e.Filter != nil:
		fail(e, "_LEGACY_ERROR_TEMP_1030", "an aggregate over a window can't have FILTER")
	case f.NeedsOrder && over.OrderBy == nil:
		fail(e, "_LEGACY_ERROR_TEMP_1037", "%s needs ORDER BY in its window", e.Name)
	case partial && f.WholePartition:
		fail(e, "INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC", "the window of %s can have neither ORDER BY nor a frame", e.Name)
	}
}

func (c *clause) partitionKey(e syntax.Expr) term {
	t := c.expr(e)
	if !types.Orderable(t.Type) {
		fail(e, "EXPRESSION_TYPE_IS_NOT_ORDERABLE", "a window can't be partitioned by values of type %s", types.Name(t.Type))
	}
	return t
}

// placeWindows adds a step for each different window.
func (b *block) placeWindows(calls []*pending) {
	steps := map[string]*plan.Window{}
	for _, p := range calls {
		w := p.window
		by, bounds := p.inputs[1:1+w.partitionKeys+len(w.order)], p.inputs[1+w.partitionKeys+len(w.order):]
		keyColumns := each(by, (*plan.Expr).Column)
		step := &plan.Window{Input: b.node, PartitionBy: keyColumns[:w.partitionKeys], OrderBy: sortKeys(keyColumns[w.partitionKeys:], w.order)}
		signature := windowSignature(step)
		if steps[signature] == nil {
			steps[signature], b.node = step, step
		}
		frame := w.frame
		for _, bound := range []*plan.Bound{&frame.Start, &frame.End} {
			if bound.Value != nil {
				bound.Value, bounds = bounds[0], bounds[1:]
			}
		}
		steps[signature].Calls = append(steps[signature].Calls, plan.WindowCall{Result: p.column, Call: p.inputs[0], Frame: frame})
	}
}

func windowSignature(w *plan.Window) string {
	signature := fmt.Sprint(each(w.PartitionBy, func(c plan.Column) plan.ColumnID { return c.ID }))
	for _, key := range w.OrderBy {
		signature += fmt.Sprintln(key.Column.ID, key.Descending, key.NullsFirst)
	}
	return signature
}
