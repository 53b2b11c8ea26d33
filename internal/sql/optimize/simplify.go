package optimize

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// simplify computes what is constant, and puts conditions in the forms that other rules look for.
func (o *optimizer) simplify(root plan.Node) plan.Node {
	return bottomUp(root, func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *plan.Filter:
			return filter(n.Input, o.simplifyConditions(n.Conditions...))
		case *plan.Join:
			joined := *n
			joined.Conditions = o.simplifyConditions(n.Conditions...)
			return &joined
		}
		return mapExprs(n, o.simplifyExpr)
	})
}

func (o *optimizer) simplifyConditions(conditions ...*plan.Expr) []*plan.Expr {
	conditions = exprMapper(func(e *plan.Expr) *plan.Expr { return asCondition(o.simplifyExpr(e)) }).list(conditions)
	return slices.DeleteFunc(operands(plan.And, conditions...), isTrue)
}

// asCondition simplifies an expression of which it only matters whether it is true.
func asCondition(e *plan.Expr) *plan.Expr {
	switch {
	case isNull(e):
		return never
	case e.Kind == plan.And || e.Kind == plan.Or:
		return simplifyConnective(mapArgs(e, asCondition))
	case isEquality(e) && isTrue(e.Args[1]), e.Kind == plan.Coalesce && len(e.Args) == 2 && isFalse(e.Args[1]):
		return asCondition(e.Args[0])
	}
	return e
}

func (o *optimizer) simplifyExpr(e *plan.Expr) *plan.Expr {
	if trivial(e) {
		return e
	}
	return e.Rewrite(o.simplifyTop)
}

// simplifyTop simplifies an expression whose arguments have been.
func (o *optimizer) simplifyTop(e *plan.Expr) *plan.Expr {
	switch e.Kind {
	case plan.Reference, plan.Literal, plan.Lambda, plan.Variable:
		return e
	case plan.And, plan.Or:
		return simplifyConnective(e)
	case plan.Case:
		return simplifyCase(e)
	case plan.Coalesce:
		return simplifyCoalesce(e)
	}
	switch {
	case all(e.Args, func(arg *plan.Expr) bool { return arg.Kind == plan.Literal || arg.Kind == plan.Lambda }):
		return o.fold(e)
	case isCall(e, plan.Not):
		return negation(e.Args[0])
	case (isCall(e, plan.IsNull) || isCall(e, plan.IsNotNull)) && !e.Args[0].Nullable && total(e):
		return plan.Constant(columns.Bools(e.Name == plan.IsNotNull))
	case isComparison(e):
		return simplifyComparison(e)
	case e.Kind == plan.In:
		return withoutWidening(e, e.Value, func(narrow *plan.Expr, values *columns.Vector) *plan.Expr {
			narrowed := withArgs(e, narrow)
			narrowed.Value = values
			return narrowed
		})
	}
	return e
}

// fold computes an expression of literals. One that fails is left, to fail if a row ever needs it.
func (o *optimizer) fold(e *plan.Expr) *plan.Expr {
	if value, err := o.functions.Fold(e); err == nil && value != nil {
		return plan.Constant(value)
	}
	return e
}

func simplifyConnective(e *plan.Expr) *plan.Expr {
	decisive := e.Kind == plan.Or
	var parts []*plan.Expr
	for _, part := range operands(e.Kind, e) {
		if isBool(part, decisive) {
			return part
		}
		if !isBool(part, !decisive) {
			parts = append(parts, part)
		}
	}
	if len(parts) > 0 && all(parts, isNull) {
		return unknown
	}
	return plan.Connect(e.Kind, parts...)
}

func simplifyCase(e *plan.Expr) *plan.Expr {
	var args []*plan.Expr
	otherwise := e.Args[len(e.Args)-1]
	for branch := range slices.Chunk(e.Args[:len(e.Args)-1], 2) {
		if isTrue(branch[0]) {
			otherwise = branch[1]
			break
		}
		if branch[0].Kind != plan.Literal {
			args = append(args, branch...)
		}
	}
	if len(args) == 0 {
		return otherwise
	}
	return withArgs(e, append(args, otherwise)...)
}

func simplifyCoalesce(e *plan.Expr) *plan.Expr {
	args := slices.DeleteFunc(slices.Clone(e.Args), isNull)
	if last := slices.IndexFunc(args, func(arg *plan.Expr) bool { return !arg.Nullable }); last >= 0 {
		args = args[:last+1]
	}
	switch len(args) {
	case 0:
		return plan.Null(e.Type)
	case 1:
		return args[0]
	}
	return withArgs(e, args...)
}

// opposite has the predicates that are each other's negations. NaN has a place in SQL's order, so it is no exception.
var opposite = map[string]string{
	plan.Less: plan.GreaterOrEqual, plan.GreaterOrEqual: plan.Less,
	plan.Greater: plan.LessOrEqual, plan.LessOrEqual: plan.Greater,
	plan.IsNull: plan.IsNotNull, plan.IsNotNull: plan.IsNull,
}

func negation(e *plan.Expr) *plan.Expr {
	switch {
	case isNull(e):
		return e
	case isTrue(e), isFalse(e):
		return plan.Constant(columns.Bools(isFalse(e)))
	case isCall(e, plan.Not):
		return e.Args[0]
	case e.Kind == plan.Call && opposite[e.Name] != "":
		return plan.Predicate(opposite[e.Name], e.Args...)
	case e.Kind == plan.And:
		return plan.Connect(plan.Or, exprMapper(negation).list(e.Args)...)
	case e.Kind == plan.Or:
		return plan.Connect(plan.And, exprMapper(negation).list(e.Args)...)
	}
	return plan.Predicate(plan.Not, e)
}

// simplifyComparison puts a literal on the right, in the type of the column that it is compared with.
func simplifyComparison(e *plan.Expr) *plan.Expr {
	if e.Args[0].Kind == plan.Literal {
		e = plan.Predicate(mirrored[e.Name], e.Args[1], e.Args[0])
	}
	switch {
	case e.Args[1].Kind != plan.Literal:
		return e
	case isNull(e.Args[1]) && e.Name == plan.NullSafeEqual:
		return plan.Predicate(plan.IsNull, e.Args[0])
	case isNull(e.Args[1]):
		return unknown
	}
	return withoutWidening(e, e.Args[1].Value, func(narrow *plan.Expr, value *columns.Vector) *plan.Expr {
		return plan.Predicate(e.Name, narrow, plan.Constant(value))
	})
}

// withoutWidening rebuilds a comparison of a widened number with some values, if the number's own type holds them all.
func withoutWidening(e *plan.Expr, values *columns.Vector, rebuild func(*plan.Expr, *columns.Vector) *plan.Expr) *plan.Expr {
	wide := e.Args[0]
	if wide.Kind != plan.Cast || !widens(wide.Args[0].Type, wide.Type) {
		return e
	}
	narrowed := convert(values, wide.Args[0].Type)
	restored := convert(narrowed, wide.Type)
	for i := range values.Len {
		if restored == nil || keys.Compare(values, i, restored, i) != 0 {
			return e
		}
	}
	return rebuild(wide.Args[0], narrowed)
}

// widens reports whether a cast between exact numbers keeps every value.
func widens(from, to columns.Type) bool {
	switch {
	case from.Kind.Integer() && to.Kind.Integer():
		return from.Kind <= to.Kind
	case to.Kind != columns.Decimal || !from.Kind.Integer() && from.Kind != columns.Decimal:
		return false
	}
	from = types.AsDecimal(from)
	return from.Scale <= to.Scale && from.Precision-from.Scale <= to.Precision-to.Scale
}

// convert casts numbers, with null for those that don't fit. It returns nil if it can't.
func convert(values *columns.Vector, to columns.Type) *columns.Vector {
	if values == nil {
		return nil
	}
	kernel, err := cast.Kernel(values.Type, to, "UTC", true)
	if err != nil {
		return nil
	}
	converted, err := kernel(values)
	if err != nil {
		return nil
	}
	return converted
}
