package optimize

import (
	"slices"

	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
)

// shareSubexpressions computes once, in a projection below an aggregate, what its calls repeat.
// Within a projection, eval sees to that.
func (o *optimizer) shareSubexpressions(root plan.Node) plan.Node { return bottomUp(root, o.share) }

func (o *optimizer) share(n *plan.Aggregate) plan.Node {
	r := repeats{o, map[int]int{}, map[int]bool{}}
	for _, call := range n.Calls {
		r.count(call.Call.Args, call.Filter == nil)
		if call.Filter != nil {
			r.count([]*plan.Expr{call.Filter}, true)
		}
	}
	shared := o.newProjection()
	var replace func(e *plan.Expr) *plan.Expr
	replace = func(e *plan.Expr) *plan.Expr {
		switch {
		case trivial(e) || e.Kind == plan.Lambda:
			return e
		case r.times[o.number(e)] > 1 && r.everyRow[o.number(e)] && readsColumns(e) && !volatile(e):
			return shared.column(e).Ref()
		}
		return mapArgs(e, replace)
	}
	reader := mapExprs(n, replace)
	if len(shared.columns) == 0 {
		return n
	}
	passed := setOf(shared.columns).without(columnsRead(slices.Concat(refs(n.Keys), exprsOf(reader))...))
	return reader.WithInputs(extend(n.Input, passed, shared.columns, shared.exprs...))
}

// repeats says, by their numbers, how often expressions occur, and which are computed for every row.
type repeats struct {
	o        *optimizer
	times    map[int]int
	everyRow map[int]bool
}

func (r repeats) count(exprs []*plan.Expr, everyRow bool) {
	for _, e := range exprs {
		if trivial(e) || e.Kind == plan.Lambda {
			continue
		}
		number := r.o.number(e)
		r.times[number]++
		r.everyRow[number] = r.everyRow[number] || everyRow
		switch {
		case r.times[number] > 1:
		case e.Kind == plan.And || e.Kind == plan.Or || e.Kind == plan.Case || e.Kind == plan.Coalesce:
			r.count(e.Args[:1], everyRow)
			r.count(e.Args[1:], false)
		case e.Kind == plan.Call && r.o.functions.Find(e.Name).Guard != function.Unguarded && plan.AnyNullable(e.Args):
			// An operator may skip one operand where the other is null.
			for i, arg := range e.Args {
				r.count(e.Args[i:i+1], everyRow && total(arg))
			}
		default:
			r.count(e.Args, everyRow)
		}
	}
}
