package resolve

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// unpivot makes a row for each group of columns, and keeps the columns that are in no group.
func (r *resolver) unpivot(q *syntax.Unpivot) relation {
	input := r.relation(q.Input)
	c := r.newBlock(q, input).clause("UNPIVOT")
	groups := each(q.Groups, func(g syntax.UnpivotGroup) []term { return each(g.Columns, c.expr) })
	named := plan.ColumnsRead(exprsOf(slices.Concat(groups...))...)
	kept := filter(input.visible, func(a *attribute) bool { return !named[a.ID] })
	keptColumns := (&scope{visible: kept}).columns()
	values := r.unpivotColumns(q, groups)
	added := append([]plan.Column{r.IDs.New(q.NameColumn, types.String, false)}, values...)

	r.spend(q, len(groups)*(len(kept)+len(added)))
	expand := &plan.Expand{Input: input.node, Columns: slices.Concat(keptColumns, added)}
	for i, group := range groups {
		name := cmp.Or(q.Groups[i].Alias, strings.Join(each(group, term.columnName), "_"))
		row := append(each(keptColumns, plan.Column.Ref), text(name))
		for j, t := range group {
			row = append(row, r.functions.Cast(t.Expr, values[j].Type))
		}
		expand.Rows = append(expand.Rows, row)
	}
	result := relation{node: expand, scope: &scope{visible: append(kept, each(added, newAttribute)...)}}
	if !q.IncludeNulls {
		present := each(values, func(value plan.Column) *plan.Expr { return plan.Predicate(plan.IsNotNull, value.Ref()) })
		result.node = &plan.Filter{Input: expand, Conditions: []*plan.Expr{plan.Connect(plan.Or, present...)}}
	}
	return result
}

func (r *resolver) unpivotColumns(q *syntax.Unpivot, groups [][]term) []plan.Column {
	values := each(q.ValueColumns, func(name string) plan.Column { return r.IDs.New(name, types.Null, false) })
	for i, group := range groups {
		if len(group) != len(values) {
			fail(q.Groups[i].Columns[0], "UNPIVOT_VALUE_SIZE_MISMATCH", "each group of UNPIVOT needs %s", count(len(values), "column"))
		}
		for j, t := range group {
			common, found := types.CommonWithoutStrings(values[j].Type, t.Type)
			if !found {
				fail(q.Groups[i].Columns[j], "UNPIVOT_VALUE_DATA_TYPE_MISMATCH", "this is %s, and the columns before it are %s",
					types.Name(t.Type), types.Name(values[j].Type))
			}
			values[j].Type, values[j].Nullable = common, values[j].Nullable || t.Nullable
		}
	}
	return values
}
