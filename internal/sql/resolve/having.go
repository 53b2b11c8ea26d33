package resolve

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

func (p *projection) having(e syntax.Expr) *plan.Expr {
	names := &havingNames{projection: p, inKeys: p.columnsInKeys()}
	c := p.clause("HAVING")
	c.noAggregates, c.noWindows, c.filters, c.lookup = "", windowInFilter, true, names.find
	condition := c.expr(e).Expr
	if names.guessed && p.ungrouped(condition) != nil {
		names.inKeys = nil
		condition = c.expr(e).Expr
	}
	p.checkGrouped(e, condition, unresolvedColumn)
	if condition.Type.Kind == columns.Bool {
		return condition
	}
	condition, err := cast.Explicit(condition, types.Boolean, p.functions.Zone, false)
	check(e, err)
	return condition
}

// havingNames finds the names in HAVING. One that both the input and the select list have is
// the input's if it is a key, or is used as a key uses it, and otherwise the select list's.
type havingNames struct {
	*projection
	inKeys  map[plan.ColumnID]bool // the columns that keys are computed from
	guessed bool                   // One of those was chosen, which may turn out to be wrong.
}

func (h *havingNames) find(c *clause, at syntax.Node, parts []string) (_ term, fields []string, found bool) {
	items, fields := h.outputs().search(parts)
	if len(items) == 0 || h.items[items[0].ID].uses.window || h.items[items[0].ID].generated {
		return c.inputColumn(at, parts)
	}
	if h.inputHas(parts) {
		column, _ := h.input.find(at, parts)
		if _, isKey := h.keyFor(column.Ref()); isKey || h.inKeys[column.ID] {
			h.guessed = h.guessed || !isKey
			return c.inputColumn(at, parts)
		}
	}
	item, _ := h.outputs().find(at, parts)
	return h.readItem(item), fields, true
}

func (b *block) columnsInKeys() map[plan.ColumnID]bool {
	var definitions []*plan.Expr
	for _, key := range b.groupKeys {
		if p := b.pending[key.before.ID]; p != nil {
			definitions = append(definitions, p.inputs...)
		}
	}
	return plan.ColumnsRead(definitions...)
}
