package textformats

import (
	"fmt"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/jsonvalue"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

var pathFunctions = []function.Function{
	{Name: "get_json_object", Usage: "get_json_object(json, path)", Doc: "Gives the text at a path such as `'$.a[0].b'` or `'$.a[*].b'`, or null.",
		Total: true, Resolve: function.TakesOrNull(types.String, text, text), Kernel: getObject},
	{Name: "json_tuple", Kind: function.Generator, Usage: "json_tuple(json, name, …)", Doc: "Makes one row, with the text of each of an object's named members.",
		Total: true, Resolve: resolveTuple, Kernel: tuple},
	{Name: "json_array_length", Usage: "json_array_length(json)", Doc: "Counts an array's elements, or gives null.", Total: true,
		Resolve: function.TakesOrNull(types.Int, text), Kernel: reading(func(out *columns.Builder, r *jsonvalue.Reader) bool {
			n, isArray := r.Length()
			if isArray {
				columns.Append(out, int32(n))
			}
			return isArray
		})},
	{Name: "json_object_keys", Usage: "json_object_keys(json)", Doc: "Gives the names of an object's members, or null.", Total: true,
		Resolve: function.TakesOrNull(columns.ListOf(types.String, true), text), Kernel: reading(func(out *columns.Builder, r *jsonvalue.Reader) bool {
			isObject := r.AddNames(out.Child(0))
			if isObject {
				out.End()
			}
			return isObject
		})},
}

var text = function.String.Exactly()

// reading returns the Kernel of a function that adds a value for sound JSON, or reports that it gives null.
func reading(add func(*columns.Builder, *jsonvalue.Reader) bool) function.Preparer {
	return func(site function.Site) (function.Kernel, error) {
		var r jsonvalue.Reader
		return function.Build(func(out *columns.Builder, args []*columns.Vector, row int) error {
			if !r.Read(args[0].Text(row)) || !add(out, &r) {
				return function.ErrNull
			}
			return nil
		})(site)
	}
}

func getObject(site function.Site) (function.Kernel, error) {
	var (
		r          jsonvalue.Reader
		written    string
		path       jsonvalue.Path
		wellFormed bool
	)
	return function.Text2(func(dst []byte, json, pathText string) ([]byte, error) {
		if pathText != written {
			written = pathText
			path, wellFormed = jsonvalue.ParsePath(pathText)
		}
		if wellFormed && r.Read(json) {
			if dst, found := r.AppendPath(dst, path); found {
				return dst, nil
			}
		}
		return nil, function.ErrNull
	})(site)
}

func resolveTuple(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(function.Any, function.Any, function.Any.Repeated())
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(args, func(e *plan.Expr) bool { return e.Type.Kind != columns.String }) {
		return nil, c.Mismatch("NON_STRING_TYPE", "takes only strings")
	}
	fields := make(columns.Schema, len(args)-1)
	for i := range fields {
		fields[i] = columns.Field{Name: fmt.Sprint("c", i), Type: types.String, Nullable: true}
	}
	return c.Result(columns.ListOf(types.Struct(fields...), false), args...), nil
}

func tuple(site function.Site) (function.Kernel, error) {
	var r jsonvalue.Reader
	return function.BuildWithNulls(func(out *columns.Builder, args []*columns.Vector, row int) error {
		sound, record := !args[0].IsNull(row) && r.Read(args[0].Text(row)), out.Child(0)
		for i, name := range args[1:] {
			field, found := record.Child(i), false
			if sound && !name.IsNull(row) {
				field.Data, found = r.AppendMember(field.Data, name.Text(row))
			}
			if found {
				field.End()
			} else {
				field.AppendNull()
			}
		}
		record.End()
		out.End()
		return nil
	})(site)
}
