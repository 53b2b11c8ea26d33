package optimize

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
)

// A polarity says how a condition is read: as it is, under NOT, or both ways.
type polarity uint8

const (
	positive polarity = 1 << iota
	negative
)

func (p polarity) negated() polarity { return p&positive<<1 | p&negative>>1 }

// polarities says how each boolean column is read.
type polarities map[plan.ColumnID]polarity

func polaritiesOf(root plan.Node) polarities {
	p := polarities{}
	p.noteAll(refs(output(root)))
	p.noteNode(root)
	return p
}

// noteNode comes to a column's readers before the node that makes it.
func (p polarities) noteNode(n plan.Node) {
	switch n := n.(type) {
	case *plan.Project:
		for i, e := range n.Exprs {
			p.note(e, p[n.Columns[i].ID])
		}
	case *plan.Union:
		for _, branch := range n.Branches {
			for i, c := range output(branch) {
				p.note(c.Ref(), p[n.Columns[i].ID])
			}
		}
	case *plan.Subquery:
		p.noteAll(exprsOf(n))
		if n.Kind == plan.Scalar || n.Kind == plan.Member {
			p.noteAll(refs(output(n.Query)))
		}
	default:
		p.noteAll(slices.Concat(exprsOf(n), refs(keysOf(n))))
	}
	for _, input := range slices.Backward(n.Inputs()) {
		p.noteNode(input)
	}
}

func (p polarities) noteAll(exprs []*plan.Expr) {
	for _, e := range exprs {
		p.note(e, positive)
	}
}

func (p polarities) note(e *plan.Expr, read polarity) {
	switch {
	case isReference(e) && e.Type.Kind == columns.Bool:
		p[e.ID] |= read
	case isCall(e, plan.Not), isCall(e, plan.Equal) && slices.ContainsFunc(e.Args, isFalse):
		read = read.negated()
	case e.Kind == plan.And, e.Kind == plan.Or, isCall(e, plan.Equal) && slices.ContainsFunc(e.Args, isTrue):
	default:
		read = positive
	}
	for _, arg := range e.Args {
		p.note(arg, read)
	}
}
