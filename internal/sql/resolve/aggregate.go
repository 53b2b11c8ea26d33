package resolve

import (
	"fmt"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// An aggregation is the part of a block that makes a row of each group.
type aggregation struct {
	calls     []plan.AggregateCall
	results   map[shape]plan.Column // of the calls
	groupKeys []groupKey
	keyPlaces map[shape]int
	hasSets   bool
	sets      []keySet
	groupings []groupingCall
	grouped   bool // The plan so far ends with the groups.
}

func (c *clause) aggregate(e *syntax.Call, f *function.Function) term {
	inner := *c
	inner.title, inner.inAggregate, inner.variables = "an aggregate's arguments", true, nil
	inner.noAggregates, inner.noWindows = "NESTED_AGGREGATE_FUNCTION", "_LEGACY_ERROR_TEMP_1031"
	correlatedBefore := c.outer.count()
	t := inner.invoke(e, f, function.Call{IgnoreNulls: c.pivoting != nil && c.pivoting.ignoreNulls && f.TakesIgnoreNulls})
	condition := inner.aggregateFilter(e, &t)
	if c.outer.count() > correlatedBefore {
		return c.outerAggregate(e, t.Expr, condition, correlatedBefore)
	}
	if c.noAggregates != "" {
		fail(e, c.noAggregates, "the aggregate %s can't be in %s", e.Name, c.title)
	}
	if t.Contains(isVolatile) {
		fail(e, "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", "an aggregate can't draw random numbers: draw them in a subquery")
	}
	c.uses.aggregate = true
	t.Expr = c.addAggregate(e.Name, plan.AggregateCall{Call: t.Expr, Filter: c.pivoting.restrict(condition), Distinct: e.Distinct})
	return t
}

// aggregateFilter resolves an aggregate's FILTER, if it has one, and adds it to the term's label.
func (c *clause) aggregateFilter(e *syntax.Call, t *term) *plan.Expr {
	if e.Filter == nil {
		return nil
	}
	const class = "INVALID_AGGREGATE_FILTER."
	inner := *c
	inner.title, inner.noAggregates, inner.noWindows = "FILTER", class+"CONTAINS_AGGREGATE", class+"CONTAINS_WINDOW_FUNCTION"
	condition := inner.expr(e.Filter)
	if condition.Type.Kind != columns.Bool {
		fail(e.Filter, class+"NOT_BOOLEAN", "FILTER needs a condition, and has %s", types.Name(condition.Type))
	}
	if condition.Contains(isVolatile) {
		fail(e.Filter, class+"NON_DETERMINISTIC", "FILTER can't draw random numbers")
	}
	t.label += " FILTER (WHERE " + condition.label + ")"
	return condition.Expr
}

func (o *correlation) count() int {
	if o == nil {
		return 0
	}
	return len(o.reads)
}

// outerAggregate resolves an aggregate of the outer query's columns, which is that query's to compute.
func (c *clause) outerAggregate(e *syntax.Call, call, condition *plan.Expr, correlatedBefore int) term {
	if call.Contains(c.isLocalColumn) || condition != nil && condition.Contains(c.isLocalColumn) {
		fail(e, badSubquery+"AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES", "an aggregate can't read both a subquery's columns and the outer query's")
	}
	if !c.filters || c.outer.clause.noAggregates != "" {
		fail(e, badSubquery+"CORRELATED_REFERENCE", "an aggregate of the outer query's columns may only be in a condition of a subquery in HAVING")
	}
	c.outer.reads = c.outer.reads[:correlatedBefore]
	return c.outer.read(e, c.outer.clause.expr(e))
}

// addAggregate returns the column that stands for a call. Equal calls share one.
func (b *block) addAggregate(name string, call plan.AggregateCall) *plan.Expr {
	signature := fmt.Sprint("aggregate ", b.shapeOf(call.Call), call.Distinct)
	if call.Filter != nil {
		signature += fmt.Sprint(" ", b.shapeOf(call.Filter))
	}
	s := b.shapeNamed(signature)
	if _, known := b.results[s]; !known {
		if b.results == nil {
			b.results = map[shape]plan.Column{}
		}
		call.Result = b.IDs.New(name, call.Call.Type, call.Call.Nullable)
		b.results[s], b.calls = call.Result, append(b.calls, call)
	}
	return b.results[s].Ref()
}
