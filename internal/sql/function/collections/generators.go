package collections

import (
	"fmt"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var generators = []function.Function{
	{Name: "explode", Aliases: []string{"explode_outer"}, Kind: function.Generator, Usage: "explode(collection)",
		Doc:   "Makes a row of each element of an array, or each entry of a map. An `_outer` form makes a row of nulls where there are none.",
		Total: true, Resolve: resolveExplode(), Kernel: explode},
	{Name: "posexplode", Aliases: []string{"posexplode_outer"}, Kind: function.Generator, Usage: "posexplode(collection)",
		Doc:   "Is `explode` with a first column of positions, from 0.",
		Total: true, Resolve: resolveExplode(columns.Field{Name: "pos", Type: types.Int}), Kernel: explode},
	{Name: "inline", Aliases: []string{"inline_outer"}, Kind: function.Generator, Usage: "inline(array)",
		Doc: "Makes a row of each struct in an array, with a column for each field.",
		Resolve: func(c function.Call) (*plan.Expr, error) {
			args, err := c.Bind(function.Any)
			if err != nil {
				return nil, err
			}
			if t := args[0].Type; t.Kind != columns.List || types.Element(t).Kind != columns.Struct {
				return nil, c.WrongType(0, "an array of structs")
			}
			return args[0], nil
		}},
	{Name: "stack", Kind: function.Generator, Usage: "stack(n, value, …)", Doc: "Divides the values into n rows.", Resolve: resolveStack},
}

// resolveExplode returns the Resolve of a generator whose columns are some first ones, and then those of an element.
func resolveExplode(first ...columns.Field) func(function.Call) (*plan.Expr, error) {
	return func(c function.Call) (*plan.Expr, error) {
		args, err := c.Bind(arrayOrMap)
		if err != nil {
			return nil, err
		}
		if args[0].Type.Kind == columns.Null {
			return nil, c.WrongType(0, "an array or a map")
		}
		element := elementOf(args[0].Type)
		fields := columns.Schema{{Name: "col", Type: element.Type, Nullable: element.Nullable}}
		if args[0].Type.Kind == columns.Map {
			fields = columns.Schema{keyOf(args[0].Type), valueOf(args[0].Type)}
			fields[0].Name, fields[1].Name = "key", "value"
		}
		return c.Strict(columns.ListOf(types.Struct(slices.Concat(first, fields)...), false), args...), nil
	}
}

func explode(site function.Site) (function.Kernel, error) {
	row := types.Element(site.Type)
	return func(_ int, args []*columns.Vector) (*columns.Vector, error) {
		v := args[0]
		fields := v.Children
		if v.Type.Kind == columns.Map {
			fields = elements(v).Children
		}
		if len(row.Fields) > len(fields) {
			fields = append([]*columns.Vector{positions(v)}, fields...)
		}
		return withElements(site.Type, v, structs(row, elements(v).Len, fields...)), nil
	}, nil
}

// positions returns the place of each element in its own array.
func positions(v *columns.Vector) *columns.Vector {
	places := make([]int32, elements(v).Len)
	for row := range v.Len {
		start, end := span(v, row)
		for i := start; i < end; i++ {
			places[i] = int32(i - start)
		}
	}
	return columns.Of(types.Int, places...)
}

// resolveStack writes the call as an array of structs.
func resolveStack(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(function.Any, function.Any, function.Any.Repeated())
	if err != nil {
		return nil, err
	}
	n, err := stackHeight(c)
	if err != nil {
		return nil, err
	}
	values := args[1:]
	fields := make(columns.Schema, (len(values)+n-1)/n)
	for i, value := range values {
		f := &fields[i%len(fields)]
		if f.Type.Kind != columns.Null && value.Type.Kind != columns.Null && !f.Type.Equal(value.Type) {
			return nil, c.Mismatch("STACK_COLUMN_DIFF_TYPES", "has both %s and %s in column %d", types.Name(f.Type), types.Name(value.Type), i%len(fields)+1)
		}
		common, _ := types.Common(f.Type, value.Type)
		*f = columns.Field{Name: fmt.Sprint("col", i%len(fields)), Type: common, Nullable: true}
	}
	rows := make([]*plan.Expr, n)
	for i := range rows {
		rows[i] = &plan.Expr{Kind: plan.Call, Name: "named_struct", Type: types.Struct(fields...)}
		for j, f := range fields {
			value := plan.Null(f.Type)
			if place := i*len(fields) + j; place < len(values) {
				value = c.Cast(values[place], f.Type)
			}
			rows[i].Args = append(rows[i].Args, value)
		}
	}
	return c.Apply("array", rows...)
}

func stackHeight(c function.Call) (int, error) {
	if c.Args[0].Type.Kind != columns.Int32 {
		return 0, c.WrongType(0, "INT")
	}
	height, err := c.Arg(0, function.Int.Constant())
	if err != nil {
		return 0, err
	}
	n := intAt(height.Value, 0)
	if height.Nullable || n < 1 {
		return 0, c.Mismatch("VALUE_OUT_OF_RANGE", "needs a positive number of rows")
	}
	const mostRows = 100_000
	if n > mostRows {
		return 0, sqlerr.New(sqlerr.LimitExceeded, "stack is asked for %d rows, and the limit is %d", n, mostRows)
	}
	return n, nil
}
