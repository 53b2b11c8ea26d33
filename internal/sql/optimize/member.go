package optimize

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// member computes IN. It is true if a row equals the operands, and otherwise undecided if a row
// differs from them only where one or the other is null. Each of those is a mark join.
//
// To a filter, an undecided IN or NOT IN is as good as false, and Spark makes it false elsewhere too.
// It is null only if it is read both ways, or its operand is the literal NULL.
func (u *unnester) member(b body) plan.Node {
	computed := u.newProjection()
	operands := exprMapper(func(e *plan.Expr) *plan.Expr { return computed.column(e).Ref() }).list(u.Operands)
	found := u.ids.New("found", types.Boolean, false)
	joined := markJoin(computed.over(u.Input), b.core, slices.Concat(b.conditions, equalities(operands, b.values)), found)
	result := found.Ref()
	if u.read&negative != 0 && (plan.AnyNullable(operands) || plan.AnyNullable(b.values)) {
		undecided := u.ids.New("undecided", types.Boolean, false)
		right, conditions := u.undecidedRows(operands, b)
		joined = markJoin(joined, right, conditions, undecided)
		otherwise := undecided.Ref()
		if u.read != negative {
			otherwise = plan.Connect(plan.And, otherwise, unknown)
		}
		result = plan.Connect(plan.Or, result, otherwise)
	}
	return extend(joined, u.outerColumns, []plan.Column{u.Result}, result)
}

// memberOfOneRow is member for a body whose row is beside the outer one.
func (u *unnester) memberOfOneRow(b body) *plan.Expr {
	equal := plan.Connect(plan.And, equalities(u.Operands, b.values)...)
	if u.read != positive|negative {
		equal = coalesce(equal, plan.Constant(columns.Bools(u.read == negative)))
	}
	return choose(b.conditions, equal, never)
}

// undecidedRows returns a second copy of the body's rows, and the conditions under which one makes IN null.
func (u *unnester) undecidedRows(operands []*plan.Expr, b body) (plan.Node, []*plan.Expr) {
	rows, renamed := u.duplicate(b.core)
	conditions, values := exprMapper(renamed.expr).list(b.conditions), exprMapper(renamed.expr).list(b.values)
	if len(values) > 1 {
		differences := exprMapper(notFalse).list(equalities(operands, values))
		return rows, slices.Concat(conditions, differences)
	}
	// Of one column, it only matters whether it is null. That leaves two rows for each value that the conditions read.
	missing, inner := plan.Predicate(plan.IsNull, values[0]), outputSet(rows)
	if inner.covers(missing) && (len(conditions) == 0 || total(missing)) {
		var own, links []*plan.Expr
		for _, condition := range conditions {
			if inner.covers(condition) && total(condition) {
				own = append(own, condition)
			} else {
				links = append(links, condition)
			}
		}
		flag, read := u.columnFor(missing), inner.among(columnsRead(links...))
		flagged := extend(filter(rows, own), read, []plan.Column{flag}, missing)
		rows, conditions, missing = distinct(flagged), links, flag.Ref()
	}
	return rows, append(slices.Clip(conditions), plan.Connect(plan.Or, plan.Predicate(plan.IsNull, operands[0]), missing))
}

func notFalse(e *plan.Expr) *plan.Expr {
	if !e.Nullable {
		return e
	}
	return coalesce(e, always)
}

func markJoin(left, right plan.Node, conditions []*plan.Expr, mark plan.Column) plan.Node {
	if len(conditions) == 0 {
		right = &plan.Limit{Input: right, Count: 1}
	}
	return &plan.Join{Left: left, Right: right, Kind: plan.Mark, Conditions: conditions, Mark: mark}
}

func equalities(left, right []*plan.Expr) []*plan.Expr {
	conditions := make([]*plan.Expr, len(left))
	for i := range left {
		conditions[i] = plan.Predicate(plan.Equal, left[i], right[i])
	}
	return conditions
}
