package resolve

import (
	"errors"
	"fmt"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

const notInlineValue = "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE"

// values computes an inline table.
func (r *resolver) values(q *syntax.Values) relation {
	width := len(q.Rows[0])
	for i, row := range q.Rows {
		if len(row) != width {
			fail(row[0], "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", "row %d has %s, and the first has %d", i+1, count(len(row), "value"), width)
		}
	}
	c := r.newBlock(q, oneRow()).clause("VALUES")
	c.noAggregates, c.noWindows = notInlineValue, notInlineValue
	node := &plan.Values{Rows: columns.Batch{Len: len(q.Rows)}}
	for i := range width {
		v := c.inlineColumn(each(q.Rows, func(row []syntax.Expr) syntax.Expr { return row[i] }))
		node.Rows.Columns = append(node.Rows.Columns, v)
		node.Columns = append(node.Columns, r.IDs.New(fmt.Sprint("col", i+1), v.Type, v.Valid != nil))
	}
	return relationOf(node)
}

// inlineColumn computes cells, as their common type.
func (c *clause) inlineColumn(cells []syntax.Expr) *columns.Vector {
	values, common := each(cells, c.inlineValue), types.Null
	for i, value := range values {
		wider, found := inlineType(common, value.Type)
		if !found {
			fail(cells[i], "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
				"this is %s, and the values above it are %s", types.Name(value.Type), types.Name(common))
		}
		common = wider
	}
	column := columns.NewBuilder(common, len(values))
	for i, value := range values {
		if !value.Type.Equal(common) {
			value = c.inlineFold(cells[i], c.functions.Cast(plan.Constant(value), common))
		}
		column.AppendFrom(value, 0)
	}
	return column.Finish()
}

// inlineType returns the type for two values in a column. Here alone an integer and a FLOAT make a FLOAT.
func inlineType(a, b columns.Type) (columns.Type, bool) {
	if min(a.Kind, b.Kind).Integer() && max(a.Kind, b.Kind) == columns.Float32 {
		return types.Float, true
	}
	return types.CommonWithoutStrings(a, b)
}

func (c *clause) inlineValue(cell syntax.Expr) *columns.Vector {
	if literal, plain := cell.(*syntax.Literal); plain {
		c.spend(cell, 1)
		return literal.Value
	}
	value := c.inlineFold(cell, c.expr(cell).Expr)
	if len(c.pending) > 0 {
		fail(cell, badSubquery+"SCALAR_SUBQUERY_IN_VALUES", "VALUES can't have a subquery")
	}
	if value == nil {
		fail(cell, notInlineValue, "VALUES takes only constants")
	}
	return value
}

func (c *clause) inlineFold(cell syntax.Expr, e *plan.Expr) *columns.Vector {
	value, err := c.functions.Fold(e)
	if cause, is := errors.AsType[*sqlerr.Error](err); is && cause.Class != sqlerr.NotImplemented {
		fail(cell, "INVALID_INLINE_TABLE.FAILED_SQL_EXPRESSION_EVALUATION", "%s", cause.Message)
	}
	check(cell, err)
	return value
}
