package resolve

import (
	"slices"

	"example.com/tandem/internal/sql/syntax"
)

func (r *resolver) withColumn(q *syntax.WithColumn) relation {
	item := &syntax.Alias{Expr: q.Value, Names: []string{q.Name}}
	item.SetPlace(q.Value.Place())
	rel := r.relation(&syntax.Select{Input: q.Input, Items: []syntax.Expr{&syntax.Star{}, item}})
	last := len(rel.visible) - 1
	visible, added := slices.Clone(rel.visible[:last]), rel.visible[last]
	for i, a := range visible {
		if a.key == added.key {
			visible[i], rel.scope = added, &scope{visible: visible}
		}
	}
	return rel
}
