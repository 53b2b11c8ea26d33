package resolve

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

const badFrame = "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_"

// frame resolves a window's frame, or the one that it has by default, and returns its label too.
func (c *clause) frame(at syntax.Node, over *syntax.Window, orderBy []*plan.Expr) (plan.Frame, string) {
	f := framer{clause: c, at: at, order: over.OrderBy, orderBy: orderBy}
	switch {
	case over.Frame != nil:
		f.Frame = *over.Frame
	case len(orderBy) == 0:
		f.Start.Kind, f.End.Kind = syntax.UnboundedPreceding, syntax.UnboundedFollowing
	default:
		f.Start.Kind, f.Range = syntax.UnboundedPreceding, true
	}
	return f.resolve()
}

// fixedFrameLabel spells the frame of a function that has its own. Its window may only repeat that.
func fixedFrameLabel(e *syntax.Call, f *function.Function, call *plan.Expr, hasFrame bool, written string) string {
	own := f.FrameCaption(call)
	if hasFrame && written != own {
		class := "_LEGACY_ERROR_TEMP_1036"
		if f.Pick != nil {
			class = "_LEGACY_ERROR_TEMP_1035"
		}
		fail(e, class, "%s has a frame of its own, so its window can't name another", e.Name)
	}
	return own
}

// A framer resolves one frame.
type framer struct {
	*clause
	syntax.Frame
	at      syntax.Node
	order   []syntax.SortKey
	orderBy []*plan.Expr
}

func (f framer) resolve() (plan.Frame, string) {
	if f.Start.Kind == syntax.UnboundedFollowing || f.End.Kind == syntax.UnboundedPreceding {
		fail(f.at, badFrame+"INVALID_BOUND", "a frame can't start at UNBOUNDED FOLLOWING, nor end at UNBOUNDED PRECEDING")
	}
	whole := f.Start.Kind == syntax.UnboundedPreceding && f.End.Kind == syntax.UnboundedFollowing
	if f.Range && !whole && len(f.order) == 0 {
		fail(f.at, "DATATYPE_MISMATCH.RANGE_FRAME_WITHOUT_ORDER", "a RANGE frame needs ORDER BY")
	}
	start, end := f.bound(f.Start), f.bound(f.End)
	if start.offset != nil && end.offset != nil {
		if start.offset.Type.Kind != end.offset.Type.Kind {
			fail(f.at, badFrame+"DIFF_TYPES", "a frame's bounds must be of one type")
		}
		if types.Orderable(start.offset.Type) && keys.Compare(start.offset, 0, end.offset, 0) > 0 {
			fail(f.at, badFrame+"WRONG_COMPARISON", "this frame starts after it ends")
		}
	}
	return plan.Frame{Range: f.Range && !whole, Start: start.Bound, End: end.Bound}, frameLabel(f.Range, start.label, end.label)
}

type bound struct {
	plan.Bound
	offset *columns.Vector // negative before the current row; nil if there is none
	label  string
}

func (f framer) bound(written syntax.Bound) bound {
	b := bound{label: boundLabels[written.Kind]}
	if written.Offset == nil {
		b.Unbounded = written.Kind != syntax.CurrentRow
		return b
	}
	at, t := written.Offset, f.expr(written.Offset)
	offset := t.Expr
	if f.fold(at, offset) == nil {
		fail(at, "_LEGACY_ERROR_TEMP_0064", "a frame's bound must be a constant")
	}
	if f.Range {
		offset = f.rangeOffset(at, offset)
	} else if offset.Type.Kind != columns.Int32 {
		fail(at, badFrame+"UNACCEPTED_TYPE", "a bound of ROWS must be an INT, and this is %s", types.Name(offset.Type))
	}
	b.label = t.label + b.label
	if written.Kind == syntax.Preceding {
		if offset != t.Expr {
			b.label = "(- " + t.label + ")" + boundLabels[syntax.Following]
		}
		offset = f.apply(at, "negative", offset)
	}
	if b.offset = f.fold(at, offset); b.offset.IsNull(0) {
		refuse(at, "null as the bound of a frame")
	}
	if f.Range {
		b.Value = f.rangeValue(at, plan.Constant(b.offset))
	} else {
		b.Rows = int64(columns.Values[int32](b.offset)[0])
	}
	return b
}

// rangeOffset returns an offset as the type that is added to the order's key.
func (f framer) rangeOffset(at syntax.Node, offset *plan.Expr) *plan.Expr {
	if len(f.orderBy) > 1 {
		fail(at, "DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER", "a RANGE frame with an offset needs just one key in ORDER BY")
	}
	key := f.orderBy[0].Type
	if !key.Kind.Instant() && cast.Allowed(offset.Type, key) {
		offset = f.functions.Cast(offset, key)
	}
	t := offset.Type
	if !types.Numeric(t) && !t.Kind.Interval() {
		fail(at, badFrame+"UNACCEPTED_TYPE", "a bound of RANGE must be a number or an interval, and this is %s", types.Name(t))
	}
	fits := t.Equal(key) || key.Kind.Instant() && t.Kind.Interval()
	if key.Kind == columns.Date {
		fits = t.Kind == columns.Int32 || t.Kind == columns.YearMonth || t.Kind == columns.DayTime && t.To == columns.Day
	}
	if !fits {
		fail(at, "DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE", "a key of type %s can't have an offset of type %s", types.Name(key), types.Name(t))
	}
	return offset
}

// rangeValue returns the value of the order's key that is an offset further along the order.
func (f framer) rangeValue(at syntax.Node, offset *plan.Expr) *plan.Expr {
	key, operator := f.orderBy[0], "+"
	if f.order[0].Descending {
		operator = "-"
	}
	value := f.apply(at, operator, key, offset)
	if value.Type.Scale < key.Type.Scale {
		value.Type = key.Type // A sum of the widest decimals is rounded, and a bound must be exact.
	}
	return value
}
