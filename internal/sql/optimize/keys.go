package optimize

import (
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
)

// findKeys makes keys of the equalities between a join's sides, and computes those below the join.
func (o *optimizer) findKeys(root plan.Node) plan.Node {
	return bottomUp(root, func(n *plan.Join) plan.Node {
		conditions, fixed := beforeVolatile(operands(plan.And, n.Conditions...))
		left, right := o.newKeySide(n.Left), o.newKeySide(n.Right)
		joined := *n
		joined.Conditions = nil
		paired := false // whether an earlier condition reads both sides
		for _, condition := range conditions {
			key := condition
			if paired && !total(condition) {
				key = lenient(condition)
			}
			if l, r := splitEquality(key, left.columns, right.columns); l != nil {
				joined.Keys = append(joined.Keys, plan.JoinKey{Left: left.key(l), Right: right.key(r), NullSafe: key.Name == plan.NullSafeEqual})
			} else {
				joined.Conditions = append(joined.Conditions, condition)
			}
			paired = paired || !left.note(condition) && !right.note(condition)
		}
		joined.Conditions = append(joined.Conditions, fixed...)
		joined.Left, joined.Right = left.computed.over(n.Left), right.computed.over(n.Right)
		if joined.Left == n.Left && joined.Right == n.Right {
			return &joined
		}
		return pick(&joined, output(n))
	})
}

// A keySide is one side of a join whose keys are being found.
type keySide struct {
	columns  columnSet
	guards   []*plan.Expr // the conditions so far that read only this side
	computed *projection
}

func (o *optimizer) newKeySide(n plan.Node) *keySide {
	return &keySide{columns: outputSet(n), computed: o.newProjection()}
}

// note reports whether a condition reads only this side, and if so makes it a guard of later keys.
func (s *keySide) note(condition *plan.Expr) bool {
	own := s.columns.covers(condition)
	if own {
		s.guards = append(s.guards, condition)
	}
	return own
}

func (s *keySide) key(e *plan.Expr) plan.Column {
	if !total(e) {
		e = guarded(s.guards, e)
	}
	return s.computed.column(e)
}

// splitEquality returns the two sides of an equality between the left columns and the right ones, or nils.
func splitEquality(e *plan.Expr, left, right columnSet) (l, r *plan.Expr) {
	if e == nil || !isEquality(e) || !all(e.Args, readsColumns) {
		return nil, nil
	}
	for i := range 2 {
		if left.covers(e.Args[i]) && right.covers(e.Args[1-i]) {
			return e.Args[i], e.Args[1-i]
		}
	}
	return nil, nil
}

// lenient returns a form of an equality that is null where that would fail, or nil if there is none.
// It lets a join hash on values that it may compute only for the rows that an earlier condition pairs.
func lenient(equality *plan.Expr) *plan.Expr {
	if !isCall(equality, plan.Equal) || !all(equality.Args, readsColumns) {
		return nil
	}
	relaxed := plan.Predicate(plan.Equal, orNull(equality.Args[0]), orNull(equality.Args[1]))
	if !total(relaxed) {
		return nil
	}
	return relaxed
}

func orNull(e *plan.Expr) *plan.Expr {
	switch {
	case total(e):
		return e
	case e.Kind == plan.Cast && total(e.Args[0]) && !e.Type.Kind.Nested():
		tried := *e
		tried.Kind, tried.Nullable = plan.TryCast, true
		return &tried
	}
	return function.Try(e)
}
