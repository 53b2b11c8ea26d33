package window

import (
	"cmp"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/eval"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/plan"
)

// A framer finds each row's frame, given the rows in order. Neither end ever moves back.
type framer struct{ start, end edge }

// An edge is one end of the frames: a frame's first row, or the row after its last.
type edge struct {
	plan.Bound
	byValue bool
	after   int64 // 1 for the end, which lies past the rows that equal its bound, and 0 for the start

	// These are for a bound that has a Value.
	direction keys.Direction
	compute   eval.Program
	bounds    *columns.Vector // for the rows of the page
	keys      *cursor
	position  int64
}

func newFramer(w *window, frame plan.Frame) (*framer, error) {
	f := &framer{edge{Bound: frame.Start, byValue: frame.Range}, edge{Bound: frame.End, byValue: frame.Range, after: 1}}
	return f, cmp.Or(f.start.compile(w), f.end.compile(w))
}

func (e *edge) compile(w *window) error {
	if e.Value == nil {
		return nil
	}
	key := w.node.OrderBy[0]
	part, err := w.addColumns(cast.Implicit(key.Column.Ref(), e.Value.Type, zoneOf(e.Value)))
	if err != nil {
		return err
	}
	e.direction, e.keys = keys.Direction{Descending: key.Descending, NullsFirst: key.NullsFirst}, w.pages.cursor(part)
	e.compute, err = eval.Compile(e.Value, w.input, w.partition)
	return err
}

// zoneOf returns the time zone in which a bound is computed, for a date to be compared with it as a timestamp.
func zoneOf(bound *plan.Expr) (zone string) {
	bound.Contains(func(e *plan.Expr) bool {
		zone = e.Zone
		return zone != ""
	})
	return zone
}

func (f *framer) turn(rows columns.Batch) error { return cmp.Or(f.start.turn(rows), f.end.turn(rows)) }

func (e *edge) turn(rows columns.Batch) (err error) {
	if e.compute != nil {
		e.bounds, err = e.compute(rows)
	}
	return err
}

func (f *framer) frame(at current) (span, error) {
	start, err := f.start.find(at)
	if err != nil {
		return span{}, err
	}
	end, err := f.end.find(at)
	return span{start, max(start, end)}, err
}

func (e *edge) find(at current) (int64, error) {
	partition := at.partition()
	switch {
	case e.Unbounded:
		return partition.start + e.after*at.Rows, nil
	case !e.byValue:
		offset := min(max(e.Rows, -at.Rows), at.Rows) // A greater one could overflow.
		return min(max(at.position+offset+e.after, partition.start), partition.end), nil
	case e.Value != nil:
		return e.advance(at.row, partition)
	case e.after == 0:
		return partition.start + at.PeerStart, nil
	}
	return partition.start + at.PeerEnd, nil
}

// advance moves past the rows whose keys sort before a row's bound, and for an end those that equal it too.
func (e *edge) advance(row int, partition span) (int64, error) {
	for e.position = max(e.position, partition.start); e.position < partition.end; e.position++ {
		b, i, err := e.keys.at(e.position)
		if err != nil {
			return 0, err
		}
		if int64(e.direction.Compare(b.Columns[0], i, e.bounds, row)) >= e.after {
			break
		}
	}
	return e.position, nil
}
