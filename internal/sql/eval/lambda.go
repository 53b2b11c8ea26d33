package eval

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// A closure is a compiled lambda. Its body reads a batch of its variables, then the numbers of
// their rows in the scope of its call, and then the columns that it captures from there.
type closure struct {
	variables []*plan.Expr
	body      *node
	captured  []int // places in the outer batch
	outer     *scope
}

// lambda compiles a Lambda. Computing it only tells its closure the scope of the call that follows.
func (c *compiler) lambda(n *node) (err error) {
	f := &closure{variables: n.Args[1:]}
	outerPlace := func(e *plan.Expr) (int, error) {
		place, err := c.place(e)
		n.reads = n.reads.and(reading{some: true, place: place, strings: e.Type.Kind.Bytes()})
		return place, err
	}
	inner := &compiler{partition: c.partition, nodes: map[string]*node{}}
	inner.place = func(e *plan.Expr) (int, error) {
		if i := f.variable(e); i >= 0 {
			return i, nil
		}
		place, err := outerPlace(e)
		f.captured = append(f.captured, place)
		return len(f.variables) + len(f.captured), err
	}
	inner.outside = func(e *plan.Expr) (*node, error) {
		if f.variable(e) >= 0 {
			return nil, nil
		}
		place, err := outerPlace(e)
		return &node{Expr: e, reads: reading{some: true, several: true}, compute: f.view(place)}, err
	}
	if f.body, err = inner.compile(n.Args[0]); err != nil {
		return err
	}
	n.closure, n.guarded, n.volatile, n.swells = f, f.body.guarded, f.body.volatile, n.swells || f.body.swells
	n.compute = func(s *scope) (*columns.Vector, error) { f.outer = s; return nil, nil }
	return nil
}

// variable returns which of the lambda's variables an expression is, or -1.
func (f *closure) variable(e *plan.Expr) int {
	return slices.IndexFunc(f.variables, func(v *plan.Expr) bool { return v.Kind == e.Kind && v.ID == e.ID })
}

func (f *closure) view(place int) computer {
	return func(s *scope) (*columns.Vector, error) {
		return viewOf(f.outer.column(place), columns.Values[int32](s.selected(s.column(len(f.variables))))), nil
	}
}

func (f *closure) call(positions []int32, variables ...*columns.Vector) (*columns.Vector, error) {
	rows := f.outer.rows(positions)
	own := columns.Batch{Len: len(rows), Columns: append(slices.Clip(variables[:len(f.variables)]), columns.Of(types.Int, rows...))}
	return inPieces(len(rows), f.widest(rows), func(start, end int) (*columns.Vector, error) {
		b := own.Slice(start, end)
		for _, place := range f.captured {
			b.Columns = append(b.Columns, f.outer.column(place).Take(rows[start:end]))
		}
		return f.body.value(&scope{Batch: b})
	})
}

// widest returns the size of the most that any of some rows captures. The row with the most
// elements often has the largest values too, so the mean would be no guide.
func (f *closure) widest(rows []int32) (size int64) {
	for _, place := range f.captured {
		v := f.outer.column(place)
		most := int64(v.Type.Width())
		for i := 0; i < len(rows) && v.Type.Width() == 0; i++ {
			if row := int(rows[i]); i == 0 || rows[i] != rows[i-1] {
				most = max(most, v.SizeOf(row, row+1))
			}
		}
		size += most
	}
	return size
}
