package optimize

import (
	"fmt"
	"slices"

	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// splitDistinct turns an aggregate with DISTINCT calls into two. The lower one removes repeats by
// grouping on the calls' arguments too, and the upper one makes the calls.
func (o *optimizer) splitDistinct(root plan.Node) plan.Node {
	return bottomUp(root, func(n *plan.Aggregate) plan.Node {
		calls := slices.Clone(n.Calls)
		for i, call := range calls {
			calls[i].Distinct = call.Distinct && call.Call.Name != "min" && call.Call.Name != "max"
		}
		sets, plain := o.distinctSets(calls)
		upper := &plan.Aggregate{Input: n.Input, Keys: n.Keys, Calls: calls}
		switch {
		case len(sets) == 0:
			return upper
		case len(sets) > 1 || len(plain) > 0:
			return o.expandDistinct(upper, sets, plain)
		}
		set := sets[0]
		upper.Input = distinct(extend(n.Input, n.Keys, set.columns, set.exprs...))
		return upper
	})
}

// A distinctSet is the arguments and the filter that some DISTINCT calls share, as columns.
type distinctSet struct {
	columns []plan.Column
	exprs   []*plan.Expr
	calls   []*plan.AggregateCall
}

// distinctSets makes the DISTINCT calls into plain ones that read their sets' columns. It also returns the other calls.
func (o *optimizer) distinctSets(calls []plan.AggregateCall) (sets []*distinctSet, plain []*plan.AggregateCall) {
	byArguments := map[string]*distinctSet{}
	for i := range calls {
		call := &calls[i]
		if !call.Distinct {
			plain = append(plain, call)
			continue
		}
		var guard []*plan.Expr
		if call.Filter != nil {
			guard = append(guard, call.Filter)
		}
		// An argument that is a literal stays one.
		arguments := slices.DeleteFunc(slices.Clone(call.Call.Args), func(e *plan.Expr) bool { return e.Kind == plan.Literal })
		key := o.listKey(arguments) + o.listKey(guard)
		if byArguments[key] == nil {
			byArguments[key] = o.newDistinctSet(arguments, guard)
			sets = append(sets, byArguments[key])
		}
		byArguments[key].add(call)
	}
	return sets, plain
}

func (o *optimizer) listKey(exprs []*plan.Expr) string {
	numbers := make([]int, len(exprs))
	for i, e := range exprs {
		numbers[i] = o.number(e)
	}
	return fmt.Sprint(numbers)
}

// newDistinctSet always has a column, so that grouping on them makes no row from an empty input.
func (o *optimizer) newDistinctSet(arguments, guard []*plan.Expr) *distinctSet {
	set := &distinctSet{}
	for _, argument := range arguments {
		set.exprs = append(set.exprs, guarded(guard, argument))
	}
	if len(guard) > 0 || len(arguments) == 0 {
		set.exprs = append(set.exprs, holds(guard))
	}
	for _, e := range set.exprs {
		set.columns = append(set.columns, o.columnFor(e))
	}
	set.columns = nullable(set.columns)
	return set
}

func (s *distinctSet) add(call *plan.AggregateCall) {
	next := s.columns
	call.Distinct = false
	call.Call = mapArgs(call.Call, func(e *plan.Expr) *plan.Expr {
		if e.Kind != plan.Literal {
			e, next = next[0].Ref(), next[1:]
		}
		return e
	})
	if call.Filter != nil {
		call.Filter = next[0].Ref()
	}
	s.calls = append(s.calls, call)
}

// expandDistinct repeats each row for every set, with nulls for the others' columns, and once more for
// the plain calls. The lower aggregate makes those calls, and the upper one picks out their results.
func (o *optimizer) expandDistinct(upper *plan.Aggregate, sets []*distinctSet, plain []*plan.AggregateCall) plan.Node {
	which := o.ids.New("set", types.Int, false)
	in := func(set int) *plan.Expr { return plan.Predicate(plan.Equal, which.Ref(), integer(set)) }
	own := []plan.Column{which}
	for i, set := range sets {
		own = append(own, set.columns...)
		for _, call := range set.calls {
			call.Filter = both(in(i+1), call.Filter)
		}
	}
	lower := &plan.Aggregate{Keys: slices.Concat(upper.Keys, own)}
	results, values := upper.Output(), refs(upper.Output())
	places := make(map[plan.ColumnID]int, len(results))
	for i, result := range results {
		places[result.ID] = i
	}
	for _, call := range plain {
		result := call.Result
		partial, picked := o.ids.New(result.Name, result.Type, true), o.ids.New(result.Name, result.Type, true)
		lower.Calls = append(lower.Calls, plan.AggregateCall{Result: partial, Call: call.Call, Filter: both(in(0), call.Filter)})
		values[places[result.ID]] = o.orEmpty(picked.Ref(), call.Call)
		*call = plan.AggregateCall{Result: picked, Call: o.call("first", partial.Ref()), Filter: in(0)}
	}
	passed := slices.Concat(upper.Keys, setOf(lower.Keys).without(columnsRead(exprsOf(lower)...)))
	lower.Input = &plan.Expand{Input: upper.Input, Columns: slices.Concat(passed, own), Rows: setRows(refs(passed), sets, len(plain) > 0)}
	upper.Input = lower
	return &plan.Project{Input: upper, Columns: results, Exprs: values}
}

// setRows returns an Expand's rows: the passed columns, a set's number, and the columns of all the sets.
func setRows(passed []*plan.Expr, sets []*distinctSet, withPlain bool) (rows [][]*plan.Expr) {
	var nulls []*plan.Expr
	for _, set := range sets {
		for _, c := range set.columns {
			nulls = append(nulls, plan.Null(c.Type))
		}
	}
	row := func(set int) []*plan.Expr { return slices.Concat(passed, []*plan.Expr{integer(set)}, nulls) }
	if withPlain {
		rows = append(rows, row(0))
	}
	start := len(passed) + 1
	for i, set := range sets {
		rows = append(rows, row(i+1))
		start += copy(rows[len(rows)-1][start:], set.exprs)
	}
	return rows
}

func distinct(n plan.Node) plan.Node { return &plan.Aggregate{Input: n, Keys: output(n)} }

// both joins two conditions, the second of which may be nil.
func both(first, second *plan.Expr) *plan.Expr {
	if second == nil {
		return first
	}
	return plan.Connect(plan.And, first, second)
}
