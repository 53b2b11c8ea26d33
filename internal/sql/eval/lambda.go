package eval

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
)

// A closure is a compiled lambda. Its body reads a batch of its variables, followed by the
// columns that it captures from the scope of its call.
type closure struct {
	body      *node
	variables int
	captured  []int // places in the outer batch
	outer     *scope
}

// lambda compiles a Lambda. Computing it only tells its closure the scope of the call that follows.
func (c *compiler) lambda(n *node) (err error) {
	variables := n.Args[1:]
	f := &closure{variables: len(variables)}
	inner := &compiler{partition: c.partition, nodes: map[string]*node{}, place: func(e *plan.Expr) (int, error) {
		if i := slices.IndexFunc(variables, func(v *plan.Expr) bool { return v.Kind == e.Kind && v.ID == e.ID }); i >= 0 {
			return i, nil
		}
		place, err := c.place(e)
		n.reads = n.reads.and(reading{some: true, place: place, strings: e.Type.Kind.Bytes()})
		f.captured = append(f.captured, place)
		return f.variables + len(f.captured) - 1, err
	}}
	if f.body, err = inner.compile(n.Args[0]); err != nil {
		return err
	}
	n.closure, n.guarded, n.volatile = f, f.body.guarded, f.body.volatile
	n.compute = func(s *scope) (*columns.Vector, error) { f.outer = s; return nil, nil }
	return nil
}

func (f *closure) call(positions []int32, variables ...*columns.Vector) (*columns.Vector, error) {
	var rowSize int64
	for _, place := range f.captured {
		if v := f.outer.column(place); v.Dictionary == nil {
			rowSize += v.Size() / int64(v.Len)
		}
	}
	rows := f.outer.rows(positions)
	return inPieces(len(rows), rowSize, func(start, end int) (*columns.Vector, error) {
		b := columns.Batch{Len: len(rows), Columns: variables[:f.variables]}.Slice(start, end)
		for _, place := range f.captured {
			b.Columns = append(b.Columns, f.outer.column(place).Take(rows[start:end]))
		}
		return f.body.value(&scope{Batch: b})
	})
}
