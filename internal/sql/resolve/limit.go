package resolve

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

func (r *resolver) limit(q *syntax.Limit) relation {
	input := r.relation(q.Input)
	limit := &plan.Limit{Input: input.node, Count: plan.NoLimit}
	if q.Count != nil {
		limit.Count = r.rowCount(q.Count, input, "LIMIT")
	}
	if q.Offset != nil {
		limit.Offset = r.rowCount(q.Offset, input, "OFFSET")
	}
	if limit.Count+limit.Offset > math.MaxInt32 {
		fail(q, "SUM_OF_LIMIT_AND_OFFSET_EXCEEDS_MAX_INT", "LIMIT and OFFSET add up to more than %d", math.MaxInt32)
	}
	input.node = limit
	return input
}

func (r *resolver) rowCount(e syntax.Expr, input relation, keyword string) int64 {
	const class = "INVALID_LIMIT_LIKE_EXPRESSION."
	value := r.fold(e, r.newBlock(e, input).clause(keyword).expr(e).Expr)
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
