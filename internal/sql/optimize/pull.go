package optimize

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// pull takes the correlated conditions out of a plan, which then serves every outer row and also
// has the columns that they read. It returns nil if the plan reads the outer row in another way,
// or if those conditions guard something that can fail.
func (u *unnester) pull(n plan.Node) (_ plan.Node, links []*plan.Expr) {
	if !u.correlated(n) {
		return n, nil
	}
	switch n := n.(type) {
	case *plan.Filter:
		return u.pullFilter(n)
	case *plan.Join:
		return u.pullJoin(n)
	case *plan.Aggregate:
		if len(n.Keys) > 0 {
			if groups, links := u.pullAggregate(n); groups != nil {
				return groups, links
			}
		}
	case *plan.Project:
		if input, links := u.pullInput(n); input != nil {
			return passing(n, input, u.outer.without(columnsRead(links...))), links
		}
	case *plan.Sort, *plan.Generate, *plan.Repartition:
		if input, links := u.pullInput(n); input != nil {
			return n.WithInputs(input), links
		}
	case *plan.Window:
		if input, keys, links := u.pullKeys(n); input != nil {
			return partitioned(n, input, keys), links
		}
	case *plan.Limit:
		ordered, order := exposeOrder(n.Input)
		if input, keys, links := u.pullKeys(n.WithInputs(ordered)); input != nil {
			return u.limitEach(n, input, keys, order), links
		}
	}
	return nil, nil
}

// pullInput pulls from the input of a node that can run on the rows of all the outer rows at once.
func (u *unnester) pullInput(n plan.Node) (plan.Node, []*plan.Expr) {
	if u.readsOuter(n) || !all(exprsOf(n), total) {
		return nil, nil
	}
	return u.pull(n.Inputs()[0])
}

func (u *unnester) pullFilter(n *plan.Filter) (plan.Node, []*plan.Expr) {
	input, links := u.pull(n.Input)
	if input == nil {
		return nil, nil
	}
	own, links := u.divideCorrelated(n.Conditions, links)
	return filter(input, own), links
}

// divideCorrelated adds to the links the conditions that read the outer row, and those that the links guard.
func (u *unnester) divideCorrelated(conditions, links []*plan.Expr) (own, _ []*plan.Expr) {
	for _, condition := range operands(plan.And, conditions...) {
		if u.outer.touches(condition) || len(links) > 0 && !total(condition) {
			links = append(slices.Clip(links), condition)
		} else {
			own = append(own, condition)
		}
	}
	return own, links
}

func (u *unnester) pullJoin(n *plan.Join) (plan.Node, []*plan.Expr) {
	left, links := u.pull(n.Left)
	right, rightLinks := u.pull(n.Right)
	if left == nil || right == nil {
		return nil, nil
	}
	joined := n.WithInputs(left, right).(*plan.Join)
	if n.Kind == plan.Inner {
		joined.Conditions, links = u.divideCorrelated(n.Conditions, slices.Concat(links, rightLinks))
		return joined, links
	}
	// A Single join would fail for rows that no outer row asks for.
	if len(rightLinks) > 0 || u.readsOuter(n) || padsWithNulls(n.Kind, plan.Left) || n.Kind == plan.Single || !all(n.Conditions, total) {
		return nil, nil
	}
	return joined, links
}

func (u *unnester) pullAggregate(n *plan.Aggregate) (*plan.Aggregate, []*plan.Expr) {
	input, keys, links := u.pullKeys(n)
	if input == nil {
		return nil, nil
	}
	return &plan.Aggregate{Input: input, Keys: slices.Concat(n.Keys, setOf(n.Keys).without(keys)), Calls: n.Calls}, links
}

// pullKeys is pullInput for a node that works on groups of rows. Each outer row's rows must be those
// with one value of the keys, so every link must be an equality, or read only the outer row.
func (u *unnester) pullKeys(n plan.Node) (input plan.Node, keys []plan.Column, links []*plan.Expr) {
	input, pulled := u.pullInput(n)
	if input == nil {
		return nil, nil, nil
	}
	inner, computed := outputSet(input), u.newProjection()
	for i, link := range pulled {
		if !inner.touches(link) && !volatile(link) {
			links = append(links, link)
			continue
		}
		outside, inside := u.sidesOf(link, inner)
		if inside == nil || volatile(link) || i > 0 && !total(inside) {
			return nil, nil, nil
		}
		links = append(links, withArgs(link, outside, computed.column(inside).Ref()))
	}
	input = computed.over(input)
	return input, outputSet(input).among(columnsRead(links...)), links
}

// sidesOf returns the sides of an equality between the outer row and the inner one, or nils.
func (u *unnester) sidesOf(link *plan.Expr, inner columnSet) (outside, inside *plan.Expr) {
	for i := 0; i < 2 && isEquality(link); i++ {
		if outside, inside := link.Args[i], link.Args[1-i]; !inner.touches(outside) && !u.outer.touches(inside) {
			return outside, inside
		}
	}
	return nil, nil
}

func partitioned(n *plan.Window, input plan.Node, keys []plan.Column) plan.Node {
	keys = slices.Concat(n.PartitionBy, setOf(n.PartitionBy).without(keys))
	return &plan.Window{Input: input, PartitionBy: keys, OrderBy: n.OrderBy, Calls: n.Calls}
}

// exposeOrder returns the order of a plan's rows, and the plan with the columns of that order among its own.
func exposeOrder(n plan.Node) (plan.Node, []plan.SortKey) {
	switch n := n.(type) {
	case *plan.Sort:
		return n, n.Keys
	case *plan.Project:
		input, order := exposeOrder(n.Input)
		return passing(n, input, columnsRead(refs(keysOf(&plan.Sort{Keys: order}))...)), order
	case *plan.Filter, *plan.Limit, *plan.Generate:
		input, order := exposeOrder(n.Inputs()[0])
		return n.WithInputs(input), order
	}
	return n, nil
}

// limitEach applies a limit to each group of rows with equal keys.
func (o *optimizer) limitEach(limit *plan.Limit, input plan.Node, keys []plan.Column, order []plan.SortKey) plan.Node {
	place := o.ids.New("row_number", types.Int, false)
	numbered := &plan.Window{Input: input, PartitionBy: keys, OrderBy: order, Calls: []plan.WindowCall{{
		Result: place,
		Call:   &plan.Expr{Kind: plan.Call, Type: types.Int, Name: "row_number"},
		Frame:  plan.Frame{Start: plan.Bound{Unbounded: true}},
	}}}
	compare := func(sign string, bound int64) *plan.Expr {
		wide := &plan.Expr{Kind: plan.Cast, Type: types.Bigint, Args: []*plan.Expr{place.Ref()}}
		return plan.Predicate(sign, wide, plan.Constant(columns.Of(types.Bigint, bound)))
	}
	var conditions []*plan.Expr
	if limit.Offset > 0 {
		conditions = append(conditions, compare(plan.Greater, limit.Offset))
	}
	if end, limited := endOf(limit); limited {
		conditions = append(conditions, compare(plan.LessOrEqual, end))
	}
	return filter(numbered, conditions)
}
