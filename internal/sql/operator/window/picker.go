package window

import (
	"cmp"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/eval"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
)

// A picker gives the value at one row of each frame, as lag, lead and nth_value do.
type picker struct {
	function.Pick
	start, end, picked counter
	compute            eval.Program // the default
	defaults           *columns.Vector
}

// A counter moves forward through a partition, and counts the values that aren't null.
type counter struct {
	*cursor
	position, count int64
}

func newPicker(w *window, value *plan.Expr, pick function.Pick) (*picker, error) {
	part, err := w.addColumns(value)
	if err != nil {
		return nil, err
	}
	p := &picker{Pick: pick}
	p.start.cursor, p.end.cursor, p.picked.cursor = w.pages.cursor(part), w.pages.cursor(part), w.pages.cursor(part)
	if pick.Default != nil {
		p.compute, err = eval.Compile(pick.Default, w.input, w.partition)
	}
	return p, err
}

func (p *picker) turn(rows columns.Batch) (err error) {
	if p.compute != nil {
		p.defaults, err = p.compute(rows)
	}
	return err
}

func (p *picker) appendValue(out *columns.Builder, at current, frame span) error {
	position, err := p.find(at, frame)
	switch {
	case err != nil:
		return err
	case position >= 0:
		b, row, err := p.picked.at(position)
		if err != nil {
			return err
		}
		out.AppendFrom(b.Columns[0], row)
	case p.defaults != nil:
		out.AppendFrom(p.defaults, at.row)
	default:
		out.AppendNull()
	}
	return nil
}

// find returns the position of the row to pick, or -1.
func (p *picker) find(at current, frame span) (int64, error) {
	if !p.IgnoreNulls {
		return p.nth(frame), nil
	}
	if at.Row == 0 {
		for _, c := range []*counter{&p.start, &p.end, &p.picked} {
			c.position, c.count = at.position, 0
		}
	}
	if err := cmp.Or(p.start.advance(frame.start, -1), p.end.advance(frame.end, -1)); err != nil {
		return 0, err
	}
	before := p.nth(span{p.start.count, p.end.count})
	if before < 0 {
		return -1, nil
	}
	err := p.picked.advance(frame.end, before)
	return p.picked.position, err
}

// nth returns the Nth number of a span, or -1.
func (p *picker) nth(s span) int64 {
	n := s.start + p.N - 1
	if p.N < 0 {
		n = s.end + p.N
	}
	if !s.has(n) {
		return -1
	}
	return n
}

// advance moves up to a position. It stops sooner at the value that has the given count before it.
func (c *counter) advance(to, count int64) error {
	for ; c.position < to; c.position++ {
		b, row, err := c.at(c.position)
		if err != nil {
			return err
		}
		if b.Columns[0].IsNull(row) {
			continue
		}
		if c.count == count {
			break
		}
		c.count++
	}
	return nil
}
