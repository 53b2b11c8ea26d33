package aggregates

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var collections = []function.Function{
	{
		Name: "collect_list", Aliases: []string{"array_agg"}, Usage: "collect_list(x)", Doc: "An array of the values that aren't null.",
		Resolve: resolveCollect,
		Accumulation: function.Accumulation{
			Caption: func(c function.Call, _ []string) string { return spell(c, c.Function.Name, c.Labels...) },
			Accumulator: func(call *plan.Expr) function.Accumulator {
				return &lists{kept: newEntries(call.Args), finish: appendArray}
			},
		},
	},
	{
		Name: "collect_set", Usage: "collect_set(x)", Doc: "An array of the distinct values that aren't null.",
		Resolve:      resolveCollectSet,
		Accumulation: by(func(call *plan.Expr) function.Accumulator { return newTally(call.Args[0], appendArray) }),
	},
	{
		Name: "listagg", Aliases: []string{"string_agg"}, Usage: "listagg(x[, separator]) [WITHIN GROUP (ORDER BY …)]",
		Doc:          "Joins the strings or binary values that aren't null.",
		Resolve:      resolveListagg,
		Accumulation: function.Accumulation{TakesWithinGroup: true, WholePartition: true, Caption: listaggCaption, Accumulator: newListagg},
	},
	{
		Name: "mode", Usage: "mode(x[, deterministic]), mode() WITHIN GROUP (ORDER BY x)",
		Doc:          "The most frequent value. Of several, it is the least, or the first in the given order.",
		Resolve:      resolveMode,
		Accumulation: function.Accumulation{TakesWithinGroup: true, Caption: modeCaption, Accumulator: newMode},
	},
}

func resolveCollect(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(function.Any)
	if err != nil {
		return nil, err
	}
	return neverNull(c.Result(columns.ListOf(args[0].Type, false), args...)), nil
}

func resolveCollectSet(c function.Call) (*plan.Expr, error) {
	e, err := resolveCollect(c)
	if err == nil && types.Contains(e.Type, columns.Map) {
		return nil, c.Mismatch("UNSUPPORTED_INPUT_TYPE", "can't take a value that has a map")
	}
	return e, err
}

func appendArray(out *columns.Builder, l *lists, group []int32) {
	out.Child(0).AppendRows(l.values(), group)
	out.End()
}

// resolveListagg gives the call these arguments: the value, the keys of its order, the separator,
// and for each key whether it descends and whether nulls come first.
func resolveListagg(c function.Call) (*plan.Expr, error) {
	text := function.OneOf(function.String, function.Binary)
	separator := function.OneOf(function.Where("null", types.Null, func(t columns.Type) bool { return t.Kind == columns.Null }), text)
	args, err := c.Bind(text, separator.Constant().Default(plan.Null(types.Null)))
	if err != nil {
		return nil, err
	}
	if kind := args[1].Type.Kind; kind != columns.Null && kind != args[0].Type.Kind {
		return nil, c.Mismatch("DATA_DIFF_TYPES", "needs a separator of type %s", types.Name(args[0].Type))
	}
	kept, settings := []*plan.Expr{args[0]}, []*plan.Expr{c.Cast(args[1], args[0].Type)}
	for _, key := range c.WithinGroup {
		if c.Distinct && !reflect.DeepEqual(key.Expr, c.Args[0]) {
			return nil, badWithinGroup(c, "MISMATCH_WITH_DISTINCT_INPUT", "with DISTINCT can only be ordered by its own argument")
		}
		if err := c.CheckOrderable(key.Expr.Type); err != nil {
			return nil, err
		}
		kept, settings = append(kept, key.Expr), append(settings, function.Literal(key.Descending), function.Literal(key.NullsFirst))
	}
	return c.Result(args[0].Type, append(kept, settings...)...), nil
}

func listaggCaption(c function.Call, withinGroup []string) string {
	name := withDefault(2, "NULL")(c, nil)
	if len(withinGroup) == 0 {
		return name
	}
	order := make([]string, len(withinGroup))
	for i, key := range c.WithinGroup {
		order[i] = withinGroup[i] + map[bool]string{false: " ASC", true: " DESC"}[key.Descending] +
			map[bool]string{true: " NULLS FIRST", false: " NULLS LAST"}[key.NullsFirst]
	}
	return name + orderedBy(strings.Join(order, ", "), false)
}

func newListagg(call *plan.Expr) function.Accumulator {
	n := (len(call.Args) - 2) / 3
	order := make(keys.Order, n)
	for i := range order {
		order[i] = keys.Direction{Descending: flag(call, n+2+2*i), NullsFirst: flag(call, n+3+2*i)}
	}
	var separator string
	if v := call.Args[n+1].Value; !v.IsNull(0) {
		separator = v.Text(0)
	}
	return &lists{kept: newEntries(call.Args[:n+1]), finish: func(out *columns.Builder, l *lists, group []int32) {
		if len(group) == 0 {
			out.AppendNull()
			return
		}
		sortEntries(group, l.kept[1:], order)
		for i, entry := range group {
			if i > 0 {
				out.Data = append(out.Data, separator...)
			}
			out.Data = append(out.Data, l.values().Text(int(entry))...)
		}
		out.End()
	}}
}

// sortEntries keeps those with equal keys in the order of adding.
func sortEntries(group []int32, by entries, order keys.Order) {
	slices.SortFunc(group, func(a, b int32) int {
		for i, direction := range order {
			if sign := direction.Compare(&by[i].Vector, int(a), &by[i].Vector, int(b)); sign != 0 {
				return sign
			}
		}
		return cmp.Compare(a, b)
	})
}

// resolveMode gives the call a second argument, which says whether the greatest value wins a tie.
func resolveMode(c function.Call) (*plan.Expr, error) {
	if len(c.Args) == 0 || c.Distinct {
		key, err := onlyOrdering(c)
		if err != nil {
			return nil, err
		}
		return c.Result(key.Expr.Type, key.Expr, function.Literal(key.Descending)), nil
	}
	args, err := c.Bind(function.Any, function.Any.Default(function.Literal(false)))
	if err != nil {
		return nil, err
	}
	deterministic, err := c.Fold(args[1])
	switch {
	case err != nil:
		return nil, err
	case deterministic == nil:
		return nil, sqlerr.New("NON_FOLDABLE_ARGUMENT", "mode needs a constant as argument 2")
	case deterministic.IsNull(0):
		return nil, c.Mismatch("UNEXPECTED_NULL", "needs an argument 2 that isn't null")
	case deterministic.Type.Kind != columns.Bool:
		return nil, sqlerr.New("UNEXPECTED_INPUT_TYPE", "mode needs TRUE or FALSE as argument 2")
	case len(c.WithinGroup) > 0:
		return nil, badWithinGroup(c, "WRONG_NUM_ORDERINGS", "takes either an argument or WITHIN GROUP")
	}
	return c.Result(args[0].Type, args[0], function.Literal(false)), nil
}

// modeCaption names the opposite direction to the one that was asked for, as Spark does.
func modeCaption(c function.Call, withinGroup []string) string {
	if len(withinGroup) > 0 {
		return "mode()" + orderedBy(withinGroup[0], !c.WithinGroup[0].Descending)
	}
	if len(c.Args) == 2 {
		if deterministic, _ := c.Fold(c.Args[1]); deterministic.Bool(0) {
			return "mode()" + orderedBy(c.Labels[0], true)
		}
	}
	return firstOnly(c, nil)
}

func newMode(call *plan.Expr) function.Accumulator {
	greatestWins := flag(call, 1)
	return newTally(call.Args[0], func(out *columns.Builder, l *lists, group []int32) {
		if len(group) == 0 {
			out.AppendNull()
			return
		}
		if greatestWins {
			slices.Reverse(group)
		}
		mode := slices.MaxFunc(group, func(a, b int32) int { return cmp.Compare(l.counts[a], l.counts[b]) })
		out.AppendFrom(l.values(), int(mode))
	})
}
