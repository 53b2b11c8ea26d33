package optimize

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// decorrelate turns subqueries into joins, innermost first. The joins that an inner one becomes
// may still read the columns of queries further out, and are then rewritten as any others are.
func (o *optimizer) decorrelate(root plan.Node) plan.Node {
	if !anyNode(root, func(n plan.Node) bool { _, ok := n.(*plan.Subquery); return ok }) {
		return root
	}
	read := polaritiesOf(root)
	return bottomUp(root, func(s *plan.Subquery) plan.Node {
		o.checkCopies()
		if o.err != nil {
			return s.Input
		}
		outer := output(s.Input)
		u := &unnester{optimizer: o, Subquery: s, outerColumns: outer, outer: setOf(outer), correlation: map[plan.Node]bool{}}
		u.read = read[s.Result.ID]
		if len(s.Operands) == 1 && isNull(o.simplifyExpr(s.Operands[0])) {
			u.read = positive | negative
		}
		return u.unnest()
	})
}

// An unnester rewrites one subquery.
type unnester struct {
	*optimizer
	*plan.Subquery
	outerColumns []plan.Column
	outer        columnSet
	correlation  map[plan.Node]bool
	read         polarity // of the result
}

// correlated reports whether a part of the subquery reads the outer row.
func (u *unnester) correlated(n plan.Node) bool {
	result, known := u.correlation[n]
	if !known {
		result = u.readsOuter(n) || slices.ContainsFunc(n.Inputs(), u.correlated)
		u.correlation[n] = result
	}
	return result
}

func (u *unnester) readsOuter(n plan.Node) bool {
	return slices.ContainsFunc(exprsOf(n), u.outer.touches)
}

// A body is a subquery as values that are computed from those rows of its core that pass the
// conditions. The values and the conditions can be computed after a join with the outer rows.
type body struct {
	core       plan.Node
	conditions []*plan.Expr
	values     []*plan.Expr
}

func (u *unnester) unnest() plan.Node {
	b := u.peel()
	if joined := u.joinOneRow(b.core); joined != nil {
		return u.fromOneRow(joined, b)
	}
	if generate, ok := b.core.(*plan.Generate); ok && u.Kind == plan.Lateral && isUnit(generate.Input) {
		return u.fromOneRow(generate.WithInputs(u.Input), b)
	}
	core, links := u.detach(b.core)
	b.core, b.conditions = core, slices.Concat(links, b.conditions)
	switch u.Kind {
	case plan.Exists:
		return markJoin(u.Input, b.core, b.conditions, u.Result)
	case plan.Member:
		return u.member(b)
	case plan.Scalar:
		return u.outerJoin(plan.Single, b, []plan.Column{u.Result})
	case plan.OuterLateral:
		return u.outerJoin(plan.LeftOuter, u.withLateralConditions(b), nullable(output(u.Query)))
	}
	joined := &plan.Join{Left: u.Input, Right: b.core, Conditions: b.conditions}
	return filter(extend(joined, u.outerColumns, output(u.Query), b.values...), u.Conditions)
}

// peel takes the projections and filters off the top of a correlated subquery, with what can't change its result.
func (u *unnester) peel() body {
	b := body{core: u.Query}
	if u.Kind != plan.Exists {
		b.values = refs(output(u.Query))
	}
	for u.correlated(b.core) {
		switch n := b.core.(type) {
		case *plan.Project:
			defined := substitute(n.Columns, n.Exprs)
			if !inlinable(defined, slices.Concat(b.conditions, b.values)) || hasVolatile(n) && len(b.values) > 0 {
				return b
			}
			b.conditions, b.values = defined.applyAll(b.conditions), defined.applyAll(b.values)
		case *plan.Filter:
			b.conditions = slices.Concat(operands(plan.And, n.Conditions...), b.conditions)
		case *plan.Sort, *plan.Repartition:
		case *plan.Aggregate:
			if len(n.Calls) > 0 || len(n.Keys) == 0 || u.Kind != plan.Exists && u.Kind != plan.Member {
				return b
			}
		case *plan.Limit:
			if u.Kind != plan.Exists || n.Count == 0 || n.Offset > 0 || len(b.conditions) > 0 {
				return b
			}
		default:
			return b
		}
		b.core = b.core.Inputs()[0]
	}
	return b
}

// detach returns a plan that doesn't read the outer row, and the conditions that pick that row's part of it.
func (u *unnester) detach(n plan.Node) (plan.Node, []*plan.Expr) {
	if pulled, links := u.pull(n); pulled != nil {
		return pulled, links
	}
	d := u.newDomain(n)
	pushed, bound := d.push(n)
	return pushed, sameValues(d.columns, bound)
}

// joinOneRow joins each outer row with the core's row, or returns nil if there may not be just one.
func (u *unnester) joinOneRow(core plan.Node) plan.Node {
	aggregate, isAggregate := core.(*plan.Aggregate)
	switch {
	case isUnit(core):
		return u.Input
	case !u.correlated(core) && plan.HasOneRow(core):
		return &plan.Join{Left: u.Input, Right: core}
	case u.Kind == plan.Scalar && !u.correlated(u.Query):
		// As a table of one row, it can take any place among the joins.
		return &plan.Join{Left: u.Input, Right: &plan.Join{Left: unit(), Right: core, Kind: plan.Single}}
	case !isAggregate || len(aggregate.Keys) > 0:
		return nil
	}
	groups, links := u.pullAggregate(aggregate)
	if groups == nil {
		d := u.newDomain(core)
		var bound []plan.Column
		groups, bound = d.group(aggregate)
		links = sameValues(d.columns, bound)
	}
	return u.joinGroups(u.Input, groups, links)
}

// fromOneRow computes the subquery's columns from rows that have the core's row beside the outer one.
func (u *unnester) fromOneRow(joined plan.Node, b body) plan.Node {
	result := holds(b.conditions)
	switch u.Kind {
	case plan.Lateral:
		return filter(extend(filter(joined, b.conditions), u.outerColumns, output(u.Query), b.values...), u.Conditions)
	case plan.OuterLateral:
		b = u.withLateralConditions(b)
		values := exprMapper(func(e *plan.Expr) *plan.Expr { return guarded(b.conditions, e) }).list(b.values)
		return extend(joined, u.outerColumns, nullable(output(u.Query)), values...)
	case plan.Scalar:
		result = guarded(b.conditions, b.values[0])
		if isReference(result) {
			result = mayBeNull(result)
		}
	case plan.Member:
		result = u.memberOfOneRow(b)
	}
	return extend(joined, u.outerColumns, []plan.Column{u.Result}, result)
}

func (u *unnester) withLateralConditions(b body) body {
	b.conditions = slices.Concat(b.conditions, substitute(output(u.Query), b.values).applyAll(u.Conditions))
	return b
}

// outerJoin gives the results the body's values, or nulls for an outer row that has no match.
func (u *unnester) outerJoin(kind plan.JoinKind, b body, results []plan.Column) plan.Node {
	matched := u.ids.New("matched", types.Boolean, true)
	right := extend(b.core, output(b.core), []plan.Column{matched}, always)
	values := exprMapper(func(e *plan.Expr) *plan.Expr {
		if isReference(e) && !u.outer[e.ID] {
			return mayBeNull(e)
		}
		return guarded([]*plan.Expr{plan.Predicate(plan.IsNotNull, matched.Ref())}, e)
	}).list(b.values)
	return extend(&plan.Join{Left: u.Input, Right: right, Kind: kind, Conditions: b.conditions}, u.outerColumns, results, values...)
}

// joinGroups gives each row the results of its group. One that has no group gets those of an
// empty one, such as a count of 0.
func (o *optimizer) joinGroups(rows plan.Node, groups *plan.Aggregate, links []*plan.Expr) plan.Node {
	renamed := *groups
	renamed.Calls = slices.Clone(groups.Calls)
	var results []plan.Column
	var values []*plan.Expr
	for i, call := range groups.Calls {
		renamed.Calls[i].Result = o.ids.New(call.Result.Name, call.Result.Type, true)
		results, values = append(results, call.Result), append(values, o.orEmpty(renamed.Calls[i].Result.Ref(), call.Call))
	}
	return extend(&plan.Join{Left: rows, Right: &renamed, Kind: plan.LeftOuter, Conditions: links}, output(rows), results, values...)
}

// orEmpty replaces a missing result of an aggregate function by what that gives for no rows.
func (o *optimizer) orEmpty(result, call *plan.Expr) *plan.Expr {
	accumulator, empty := o.functions.Find(call.Name).Accumulator(call), columns.NewBuilder(call.Type, 1)
	accumulator.Grow(1)
	if err := accumulator.Result(empty, 0, 1); err != nil {
		o.err = err
		return result
	}
	if empty.IsNull(0) {
		return result
	}
	return coalesce(result, plan.Constant(empty.Finish()))
}

// unit returns the one row, with no columns, that a SELECT without FROM reads.
func unit() plan.Node { return &plan.Values{Rows: columns.Batch{Len: 1}} }

func isUnit(n plan.Node) bool {
	values, ok := n.(*plan.Values)
	return ok && len(values.Columns) == 0 && values.Rows.Count() == 1
}

func nullable(columns []plan.Column) []plan.Column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].Nullable = true
	}
	return columns
}

// mayBeNull returns a reference as it is above a join that pads its column.
func mayBeNull(ref *plan.Expr) *plan.Expr {
	padded := *ref
	padded.Nullable = true
	return &padded
}
