package eval

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/function/builtin"
	"example.com/tandem/internal/sql/plan"
)

// Many rows may look into one array or map: a literal, or one that a lambda reads for each of its
// elements. A copy for each would take quadratic time, so a function that only peeks gets a view.

// compileArgs compiles an expression's arguments, the first as a view if it can be one.
func (c *compiler) compileArgs(e *plan.Expr) ([]*node, error) {
	first, err := c.viewFor(e)
	if err != nil {
		return nil, err
	}
	if first == nil {
		return c.compileEach(e.Args)
	}
	c.count++
	first.number, first.view = c.count, true
	rest, err := c.compileEach(e.Args[1:])
	return append([]*node{first}, rest...), err
}

func (c *compiler) viewFor(e *plan.Expr) (*node, error) {
	if e.Kind != plan.Call || len(e.Args) == 0 {
		return nil, nil
	}
	f, arg := builtin.Find(e.Name), e.Args[0]
	switch {
	case f == nil || !f.Peeks || arg.Type.Kind != columns.List && arg.Type.Kind != columns.Map:
	case arg.Kind == plan.Literal:
		return &node{Expr: arg, compute: func(s *scope) (*columns.Vector, error) { return viewOf(arg.Value, make([]int32, s.Count())), nil }}, nil
	case c.outside != nil && (arg.Kind == plan.Reference || arg.Kind == plan.Variable):
		return c.outside(arg)
	}
	return nil, nil
}

// viewOf returns some rows of v at the even places, and copies no element. One value's end is the
// next one's start, so the odd places have nulls, whose offsets jump to wherever that must be.
func viewOf(v *columns.Vector, rows []int32) *columns.Vector {
	n := 2 * len(rows)
	view := &columns.Vector{Type: v.Type, Len: n, Valid: columns.NewBitmap(n), Offsets: make([]int32, n+1), Children: v.Children}
	for i, row := range rows {
		if !v.IsNull(int(row)) {
			view.Valid.Set(2 * i)
			copy(view.Offsets[2*i:], v.Offsets[row:row+2])
		}
	}
	return view
}

// throughView returns a kernel whose first argument is a view.
func throughView(kernel function.Kernel) function.Kernel {
	return func(n int, args []*columns.Vector) (*columns.Vector, error) {
		doubled, even := make([]int32, 2*n), make([]int32, n)
		for i := range int32(n) {
			doubled[2*i], doubled[2*i+1], even[i] = i, i, 2*i
		}
		for i := 1; i < len(args); i++ {
			args[i] = args[i].Take(doubled)
		}
		v, err := kernel(2*n, args)
		if err != nil {
			return nil, err
		}
		return v.Take(even), nil
	}
}
