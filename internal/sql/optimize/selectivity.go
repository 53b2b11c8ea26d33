package optimize

import (
	"slices"

	"example.com/tandem/internal/sql/plan"
)

// The shares of rows that are taken to pass a condition of which nothing more is known.
const (
	shareEqual = 0.1
	shareOther = 1.0 / 3
)

// selectivity guesses the share of rows that pass all the conditions.
func (e *estimator) selectivity(conditions []*plan.Expr) float64 {
	share := 1.0
	// A column's lower and upper limits aren't independent: each cuts off rows that the other keeps.
	cutOff := map[plan.ColumnID]float64{}
	for _, condition := range operands(plan.And, conditions...) {
		passing, isRange := e.rangeShare(condition)
		if !isRange {
			share *= e.share(condition)
			continue
		}
		id := condition.Args[0].ID
		least := 1 / e.spreads[id].distinct
		before := max(1-cutOff[id], least)
		cutOff[id] += 1 - passing
		share *= max(1-cutOff[id], least) / before
	}
	return share
}

// rangeShare is the share of a column's range that is above or below a literal.
func (e *estimator) rangeShare(condition *plan.Expr) (share float64, ok bool) {
	if !comparesColumn(condition) || opposite[condition.Name] == "" {
		return 0, false
	}
	s := e.spreadOf(condition.Args[0])
	limit, ok := position(condition.Args[1].Value, 0)
	if !ok || !s.bounded || s.high == s.low {
		return 0, false
	}
	below := min(max((limit-s.low)/(s.high-s.low), 0), 1)
	if condition.Name == plan.Less || condition.Name == plan.LessOrEqual {
		return below, true
	}
	return 1 - below, true
}

func (e *estimator) share(condition *plan.Expr) float64 {
	switch {
	case condition.Kind == plan.Or:
		failing := 1.0
		for i := range condition.Args {
			failing *= 1 - e.selectivity(condition.Args[i:i+1])
		}
		return 1 - failing
	case isCall(condition, plan.Not):
		return max(1-e.selectivity(condition.Args), shareEqual)
	case condition.Kind == plan.In:
		return min(float64(condition.Value.Len)*e.valueShare(condition.Args[0]), 1-shareEqual)
	case isEquality(condition):
		return e.valueShare(condition.Args[0])
	case isCall(condition, plan.IsNull), isCall(condition, "like"):
		return shareEqual
	case isCall(condition, plan.IsNotNull):
		return 1 - shareEqual
	}
	return shareOther
}

// valueShare is the share of rows in which an expression has any one value.
func (e *estimator) valueShare(expr *plan.Expr) float64 {
	s := e.spreadOf(expr)
	if s.bounded {
		return 1 / max(s.distinct, 1)
	}
	return max(1/max(s.distinct, 1), shareEqual)
}

// A keyPair is the spreads of two things that a join equates.
type keyPair struct{ left, right spread }

// matchingShare guesses the share of the pairs of rows whose keys are equal. It takes a key to
// refer to the smaller of its two tables, as a foreign key does.
func matchingShare(pairs []keyPair, leftRows, rightRows float64) float64 {
	values, atLeast := 1.0, 1.0
	for i, pair := range pairs {
		if max(pair.left.rows, pair.right.rows) == mostRows {
			// A value that is computed from groups may well depend on the other keys.
			atLeast = min(leftRows, rightRows)
		} else if !slices.ContainsFunc(pairs[:i], pair.sameTables) {
			// Several columns together have no more values than the smaller table has rows.
			together := 1.0
			for _, other := range pairs[i:] {
				if pair.sameTables(other) {
					together = min(together*other.values(leftRows, rightRows), pair.left.rows, pair.right.rows)
				}
			}
			values *= max(together, 1)
		}
	}
	return 1 / max(values, atLeast)
}

func (p keyPair) sameTables(other keyPair) bool {
	return p.left.rows == other.left.rows && p.right.rows == other.right.rows
}

func (p keyPair) values(leftRows, rightRows float64) float64 {
	referred := min(p.right.distinct, rightRows)
	if p.left.rows < p.right.rows {
		referred = min(p.left.distinct, leftRows)
	}
	return max(min(p.left.distinct, p.right.distinct), referred)
}

func (e *estimator) countJoin(n *plan.Join) float64 {
	left, right := e.rows(n.Left), e.rows(n.Right)
	if n.Kind == plan.Mark || n.Kind == plan.Single {
		return left
	}
	var pairs []keyPair
	for _, key := range n.Keys {
		pairs = append(pairs, keyPair{e.spreadOf(key.Left.Ref()), e.spreadOf(key.Right.Ref())})
	}
	var others []*plan.Expr
	if len(n.Conditions) > 0 {
		leftColumns, rightColumns := outputSet(n.Left), outputSet(n.Right)
		for _, condition := range n.Conditions {
			if l, r := splitEquality(condition, leftColumns, rightColumns); l != nil {
				pairs = append(pairs, keyPair{e.spreadOf(l), e.spreadOf(r)})
			} else {
				others = append(others, condition)
			}
		}
	}
	matches := right * matchingShare(pairs, left, right) * e.selectivity(others) // for each left row
	switch n.Kind {
	case plan.Semi:
		return left * min(matches, 1)
	case plan.Anti:
		return left * max(1-matches, 0.5)
	case plan.LeftOuter:
		return left * max(matches, 1)
	case plan.RightOuter:
		return max(left*matches, right)
	case plan.FullOuter:
		return max(left*matches, left+right)
	}
	return left * matches
}
