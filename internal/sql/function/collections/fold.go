package collections

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/loop"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

var foldFunctions = []function.Function{
	{Name: "exists", Usage: "exists(array, x -> condition)", Doc: "Is the `OR` of the condition for each element.", Total: true,
		Resolve: resolveQuantifier, Kernel: quantifier(true)},
	{Name: "forall", Usage: "forall(array, x -> condition)", Doc: "Is the `AND` of the condition for each element.", Total: true,
		Resolve: resolveQuantifier, Kernel: quantifier(false)},
	{Name: "aggregate", Aliases: []string{"reduce"}, Usage: "aggregate(array, start, (state, x) -> state[, state -> result])",
		Doc: "Folds the elements into a state, from first to last.", Total: true,
		Label:   function.Showing("", "", "", "lambdafunction("+variableLabel+", "+variableLabel+")"),
		Resolve: resolveAggregate, Kernel: stateless(aggregate)},
}

func resolveQuantifier(c function.Call) (*plan.Expr, error) {
	if err := bindKind(c, columns.List, 2, 2); err != nil {
		return nil, err
	}
	lambda, err := c.Lambda(1, 1, elementOf(c.Args[0].Type))
	if err == nil {
		lambda, err = asCondition(c, lambda)
	}
	return c.Result(types.Boolean, c.Args[0], lambda), err
}

// rowsWithValues returns the rows that aren't null.
func rowsWithValues(v *columns.Vector) []int32 {
	return slices.DeleteFunc(columns.Sequence(0, v.Len), func(row int32) bool { return v.IsNull(int(row)) })
}

// elementsAt returns the element at one position of each of some rows' arrays.
func elementsAt(v *columns.Vector, rows []int32, position int) *columns.Vector {
	places := make([]int32, len(rows))
	for i, row := range rows {
		places[i] = v.Offsets[row] + int32(position)
	}
	return elements(v).Take(places)
}

// quantifier goes a position at a time, since the lambda mustn't fail for an element after the one that decides.
func quantifier(decisive bool) function.Preparer {
	return stateless(func(site function.Site, args []*columns.Vector) (*columns.Vector, error) {
		v := args[0]
		decided, unknown, rows := make([]bool, v.Len), make([]bool, v.Len), rowsWithValues(v)
		for position := 0; ; position++ {
			rows = slices.DeleteFunc(rows, func(row int32) bool { return decided[row] || length(v, int(row)) == position })
			if len(rows) == 0 {
				break
			}
			truths, err := site.Lambdas[1](rows, elementsAt(v, rows, position))
			if err != nil {
				return nil, err
			}
			for i, row := range rows {
				unknown[row], decided[row] = unknown[row] || truths.IsNull(i), !truths.IsNull(i) && truths.Bool(i) == decisive
			}
		}
		return loop.Values(types.Boolean, v.Len, v.Valid, func(row int) (bool, error) {
			if unknown[row] && !decided[row] {
				return false, function.ErrNull
			}
			return decided[row] == decisive, nil
		})
	})
}

func resolveAggregate(c function.Call) (*plan.Expr, error) {
	if err := bindKind(c, columns.List, 3, 4); err != nil {
		return nil, err
	}
	start, err := c.Arg(1, function.Any)
	if err != nil {
		return nil, err
	}
	state := columns.Field{Type: types.AllNullable(start.Type), Nullable: true}
	merge, err := c.Lambda(2, 2, state, elementOf(c.Args[0].Type))
	if err != nil {
		return nil, err
	}
	if !sameShape(merge.Type, state.Type) {
		return nil, c.Mismatch("UNEXPECTED_INPUT_TYPE", "starts with %s, and has a lambda that gives %s", types.Name(state.Type), types.Name(merge.Type))
	}
	e := c.Result(state.Type, c.Args[0], start, castLambda(c, merge, state.Type))
	if len(c.Args) == 4 {
		finish, err := c.Lambda(3, 1, state)
		if err != nil {
			return nil, err
		}
		e.Type, e.Args = finish.Type, append(e.Args, finish)
	}
	return e, nil
}

// sameShape reports whether two types are equal but for their fields' names.
func sameShape(a, b columns.Type) bool {
	if !a.Kind.Nested() {
		return a.Equal(b)
	}
	return a.Kind == b.Kind && slices.EqualFunc(a.Fields, b.Fields, func(f, g columns.Field) bool { return sameShape(f.Type, g.Type) })
}

// aggregate goes a position at a time. With the longest arrays first, the rows that end are always the last.
func aggregate(site function.Site, args []*columns.Vector) (_ *columns.Vector, err error) {
	v, rows := args[0], rowsWithValues(args[0])
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(length(v, int(b)), length(v, int(a))) })
	states, finals := args[1].Take(rows), columns.NewBuilder(site.Args[2].Type, len(rows))
	ended, places := make([]int32, 0, len(rows)), slices.Repeat([]int32{-1}, v.Len)
	for position := 0; len(rows) > 0; position++ {
		for last := len(rows) - 1; last >= 0 && length(v, int(rows[last])) == position; last-- {
			places[rows[last]], ended, rows = int32(finals.Len), append(ended, rows[last]), rows[:last]
			finals.AppendFrom(states, last)
		}
		if states, err = apply(site.Lambdas[2], finals.Type, rows, states.Slice(0, len(rows)), elementsAt(v, rows, position)); err != nil {
			return nil, err
		}
	}
	results := finals.Finish()
	if len(args) == 4 {
		if results, err = apply(site.Lambdas[3], site.Type, ended, results); err != nil {
			return nil, err
		}
	}
	return results.Take(places), nil
}
