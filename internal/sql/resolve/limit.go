package resolve

import (
	"math"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// limit is a step, since an ORDER BY around it may read columns that the select list within doesn't show.
func (p *projection) limit(q *syntax.Limit) *projection {
	limit := &plan.Limit{Count: plan.NoLimit}
	if q.Count != nil {
		limit.Count = p.rowCount(q.Count, "LIMIT")
	}
	if q.Offset != nil {
		limit.Offset = p.rowCount(q.Offset, "OFFSET")
	}
	if limit.Count+limit.Offset > math.MaxInt32 {
		fail(q, "SUM_OF_LIMIT_AND_OFFSET_EXCEEDS_MAX_INT", "LIMIT and OFFSET add up to more than %d", math.MaxInt32)
	}
	p.steps = append(p.steps, step{dropsRows: true, build: func(input plan.Node, _ []plan.Column) plan.Node {
		limit.Input = input
		return limit
	}})
	return p
}

func (p *projection) limited() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool { return s.dropsRows })
}

func (p *projection) rowCount(e syntax.Expr, keyword string) int64 {
	const class = "INVALID_LIMIT_LIKE_EXPRESSION."
	value := p.fold(e, p.keyClause(keyword).expr(e).Expr)
	switch {
	case value == nil:
		fail(e, class+"IS_UNFOLDABLE", "%s needs a constant", keyword)
	case value.Type.Kind != columns.Int32:
		fail(e, class+"DATA_TYPE", "%s needs an INT, and has %s", keyword, types.Name(value.Type))
	case value.IsNull(0):
		fail(e, class+"IS_NULL", "%s can't be null", keyword)
	}
	n := columns.Values[int32](value)[0]
	if n < 0 {
		fail(e, class+"IS_NEGATIVE", "%s can't be negative, and is %d", keyword, n)
	}
	return int64(n)
}

// sample keeps each row for which a random number is less than the fraction.
func (r *resolver) sample(q *syntax.Sample) relation {
	input := r.relation(q.Input)
	var seed []*plan.Expr
	if q.Seed != nil {
		seed = append(seed, plan.Constant(columns.Of(types.Bigint, *q.Seed)))
	}
	keep := plan.Predicate(plan.Less, r.apply(q, "rand", seed...), plan.Constant(columns.Of(types.Double, q.Fraction)))
	input.node = &plan.Filter{Input: input.node, Conditions: []*plan.Expr{keep}}
	return input
}
