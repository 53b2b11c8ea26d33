package resolve

import "example.com/tandem/internal/sql/plan"

// A projector builds a Project.
type projector struct {
	*plan.Project
	*resolver
	copies map[plan.ColumnID]plan.Column // the output column that has each input column's value
}

// add adds a column. The first that only reads a column may keep that column's ID.
func (p projector) add(name string, e *plan.Expr, keepID bool) plan.Column {
	column := p.IDs.New(name, e.Type, e.Nullable)
	if _, copied := p.copies[e.ID]; !copied && p.isLocalColumn(e) {
		if keepID {
			column.ID = e.ID
		}
		p.copies[e.ID] = column
	}
	p.Columns, p.Exprs = append(p.Columns, column), append(p.Exprs, e)
	return column
}

// addSteps returns the Project under some steps, given all their keys in turn. A key that
// follows a limit is computed after it, since it may fail for the rows that are dropped.
func (p projector) addSteps(steps []step, exprs []*plan.Expr) plan.Node {
	keys, late, dropped := make([][]plan.Column, len(steps)), make([][]*plan.Expr, len(steps)), false
	for i, s := range steps {
		if own := exprs[:len(s.keys)]; dropped {
			late[i] = each(own, p.overOutput)
			keys[i] = each(own, func(e *plan.Expr) plan.Column { return p.IDs.New("key", e.Type, e.Nullable) })
		} else {
			keys[i] = each(own, p.key)
		}
		exprs, dropped = exprs[len(s.keys):], dropped || s.dropsRows
	}
	var node plan.Node = p.Project
	for i, s := range steps {
		if len(late[i]) > 0 {
			node = extend(node, keys[i], late[i])
		}
		node = s.build(node, keys[i])
	}
	return node
}

// overOutput returns an expression as it reads the Project, to which it adds any columns that it needs.
func (p projector) overOutput(e *plan.Expr) *plan.Expr {
	if p.isLocalColumn(e) {
		return p.key(e).Ref()
	}
	copied := *e
	copied.Args = each(e.Args, p.overOutput)
	return &copied
}

// key returns a column that has an expression's value, which it adds if there is none.
func (p projector) key(e *plan.Expr) plan.Column {
	if e.Kind != plan.Reference {
		return p.add("key", e, false)
	}
	if column, copied := p.copies[e.ID]; copied {
		return column
	}
	return p.add(e.Name, e, true)
}
