package optimize

import (
	"slices"

	"example.com/tandem/internal/sql/plan"
)

// output is n.Output, without the copy at each level that makes a long chain of joins slow.
func output(n plan.Node) []plan.Column {
	if isJoin(n) {
		return appendOutput(nil, n, false)
	}
	return n.Output()
}

func isJoin(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Join, *plan.Subquery:
		return true
	case *plan.Filter:
		return isJoin(n.Input)
	}
	return false
}

func appendOutput(all []plan.Column, n plan.Node, padded bool) []plan.Column {
	var own []plan.Column
	switch n := n.(type) {
	case *plan.Filter:
		return appendOutput(all, n.Input, padded)
	case *plan.Join:
		all = appendOutput(all, n.Left, padded || keepsUnmatched(n.Kind, plan.Right))
		if n.Kind == plan.Mark {
			own = []plan.Column{n.Mark}
		} else if n.Kind != plan.Semi && n.Kind != plan.Anti {
			return appendOutput(all, n.Right, padded || keepsUnmatched(n.Kind, plan.Left))
		}
	case *plan.Subquery:
		all = appendOutput(all, n.Input, padded)
		if isLateral(n) {
			return appendOutput(all, n.Query, padded || n.Kind == plan.OuterLateral)
		}
		own = []plan.Column{n.Result}
	default:
		own = n.Output()
	}
	all = append(all, own...)
	for i := len(all) - len(own); padded && i < len(all); i++ {
		all[i].Nullable = true
	}
	return all
}

func isLateral(s *plan.Subquery) bool { return s.Kind == plan.Lateral || s.Kind == plan.OuterLateral }

// keepsUnmatched reports whether a side's rows that match nothing are in a join's output.
func keepsUnmatched(kind plan.JoinKind, side plan.Side) bool {
	if side == plan.Right {
		return kind == plan.RightOuter || kind == plan.FullOuter
	}
	return kind != plan.Inner && kind != plan.RightOuter && kind != plan.Semi
}

// padsWithNulls reports whether a join makes up nulls for a side's columns.
func padsWithNulls(kind plan.JoinKind, side plan.Side) bool {
	if side == plan.Right {
		return kind == plan.LeftOuter || kind == plan.Single || kind == plan.FullOuter
	}
	return keepsUnmatched(kind, plan.Right)
}

func sameColumns(a, b []plan.Column) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if a[i].ID != b[i].ID {
			return false
		}
	}
	return true
}

func refs(columns []plan.Column) []*plan.Expr {
	exprs := make([]*plan.Expr, len(columns))
	for i, c := range columns {
		exprs[i] = c.Ref()
	}
	return exprs
}

// A columnSet is some columns.
type columnSet map[plan.ColumnID]bool

func setOf(columns []plan.Column) columnSet {
	set := make(columnSet, len(columns))
	for i := range columns {
		set[columns[i].ID] = true
	}
	return set
}

func outputSet(n plan.Node) columnSet { return setOf(output(n)) }

// covers reports whether an expression reads no other columns.
func (s columnSet) covers(e *plan.Expr) bool {
	return !e.Contains(func(e *plan.Expr) bool { return e.Kind == plan.Reference && !s[e.ID] })
}

// touches reports whether an expression reads any of the columns.
func (s columnSet) touches(e *plan.Expr) bool {
	return e.Contains(func(e *plan.Expr) bool { return e.Kind == plan.Reference && s[e.ID] })
}

// without returns those of some columns that aren't in the set.
func (s columnSet) without(columns []plan.Column) []plan.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c plan.Column) bool { return s[c.ID] })
}

// among returns those of some columns that are in the set.
func (s columnSet) among(columns []plan.Column) []plan.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c plan.Column) bool { return !s[c.ID] })
}

// eachReference visits the references in an expression.
func eachReference(e *plan.Expr, visit func(*plan.Expr)) {
	if e.Kind == plan.Reference {
		visit(e)
	}
	for _, arg := range e.Args {
		eachReference(arg, visit)
	}
}

// columnsRead returns the columns that some expressions read, each once.
func columnsRead(exprs ...*plan.Expr) (read []plan.Column) {
	seen := columnSet{}
	for _, e := range exprs {
		eachReference(e, func(ref *plan.Expr) {
			if !seen[ref.ID] {
				seen[ref.ID] = true
				read = append(read, ref.Column())
			}
		})
	}
	return read
}

// A substitution has expressions that stand for columns.
type substitution map[plan.ColumnID]*plan.Expr

func substitute(columns []plan.Column, exprs []*plan.Expr) substitution {
	s := make(substitution, len(columns))
	for i := range columns {
		s[columns[i].ID] = exprs[i]
	}
	return s
}

func (s substitution) apply(e *plan.Expr) *plan.Expr {
	if e.Kind != plan.Reference {
		return mapArgs(e, s.apply)
	}
	if replacement := s[e.ID]; replacement != nil && (!isReference(replacement) || replacement.ID != e.ID) {
		return replacement
	}
	return e
}

func (s substitution) applyAll(exprs []*plan.Expr) []*plan.Expr {
	return exprMapper(s.apply).list(exprs)
}
