package collections

import (
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var accessors = []function.Function{
	{Name: "get_field", Total: true, Resolve: resolveField, Kernel: getField},
	{Name: "get_item", Peeks: true, Resolve: resolveItem, Kernel: pick(fromZero, true), TotalFor: readsMap},
	{Name: "get", Peeks: true, Usage: "get(array, index)", Doc: "Gives the element at an index from 0, or null if there is none. `array[index]` fails instead.",
		Total: true, Kernel: pick(fromZero, false), Resolve: func(c function.Call) (*plan.Expr, error) {
			if err := bindKind(c, columns.List, 2, 2); err != nil {
				return nil, err
			}
			args, err := c.Bind(function.Any, function.Int)
			if err != nil {
				return nil, err
			}
			c.Args = args
			return resolveItem(c)
		}},
	{Name: "element_at", Peeks: true, Usage: "element_at(collection, key)",
		Doc:     "Gives a map's value for a key, or an array's element at an index from 1. A negative index counts from the end.",
		Resolve: resolveElementAt, Kernel: pick(fromOne, true), TotalFor: readsMap},
	{Name: "try_element_at", Peeks: true, Usage: "try_element_at(collection, key)", Doc: "Is `element_at`, but gives null for an index past the end.",
		Resolve: resolveElementAt, Kernel: pick(fromOne, false), TotalFor: readsMap},
	{Name: "size", Aliases: []string{"cardinality"}, Peeks: true, Usage: "size(collection)", Doc: "Counts an array's elements or a map's entries.", Total: true,
		Resolve: function.Takes(types.Int, function.OneOf(function.Array, function.Map)), Kernel: size},
	{Name: "array_size", Peeks: true, Usage: "array_size(array)", Doc: "Counts an array's elements.", Total: true, Resolve: function.Takes(types.Int, function.Array), Kernel: size},
}

var size = function.TryN(func(args []*columns.Vector, row int) (int32, error) { return int32(length(args[0], row)), nil })

var arrayOrMap = function.Where("an array or a map", types.Null, func(t columns.Type) bool { return t.Kind == columns.List || t.Kind == columns.Map })

func readsMap(e *plan.Expr) bool { return e.Args[0].Type.Kind == columns.Map }

// resolveField gives the call the field's number in place of its name.
func resolveField(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(function.Any, function.String.Constant())
	if err != nil {
		return nil, err
	}
	base, record := args[0], args[0].Type
	if record.Kind == columns.List {
		record = types.Element(record)
	}
	if record.Kind != columns.Struct || args[1].Nullable {
		return nil, c.WrongType(0, "a struct")
	}
	i, err := findField(record.Fields, args[1].Value.Text(0))
	if err != nil {
		return nil, err
	}
	f := record.Fields[i]
	if base.Type.Kind == columns.List {
		f = columns.Field{Type: columns.ListOf(f.Type, f.Nullable || elementOf(base.Type).Nullable)}
	}
	e := c.Result(f.Type, base, function.Literal(int32(i)))
	e.Nullable = base.Nullable || f.Nullable
	return e, nil
}

func findField(fields columns.Schema, name string) (int, error) {
	found := -1
	for i, f := range fields {
		if strings.EqualFold(f.Name, name) {
			if found >= 0 {
				return 0, sqlerr.New("AMBIGUOUS_REFERENCE_TO_FIELDS", "the struct has more than one field `%s`", name)
			}
			found = i
		}
	}
	if found < 0 {
		return 0, sqlerr.New("FIELD_NOT_FOUND", "the struct has no field `%s`%s", name, sqlerr.Nearest(name, fields.Names()))
	}
	return found, nil
}

func getField(site function.Site) (function.Kernel, error) {
	i := intAt(site.Constant(1), 0)
	return func(_ int, args []*columns.Vector) (*columns.Vector, error) {
		if v := args[0]; v.Type.Kind == columns.List {
			return withElements(site.Type, v, field(elements(v), i)), nil
		}
		return field(args[0], i), nil
	}, nil
}

// resolveItem resolves collection[key], which casts the key to the type of a map's.
func resolveItem(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(arrayOrMap, function.Any)
	if err != nil {
		return nil, err
	}
	switch t := args[0].Type; t.Kind {
	case columns.List:
		if args[1], err = c.Arg(1, function.Integral); err != nil {
			return nil, err
		}
		return c.Result(types.Element(t), args[0], c.Cast(args[1], types.Int)), nil
	case columns.Map:
		if args[1], err = c.Arg(1, function.Of(keyOf(t).Type)); err != nil {
			return nil, err
		}
		return c.Result(valueOf(t).Type, args...), c.CheckOrderable(args[1].Type)
	}
	return nil, c.WrongType(0, "an array or a map")
}

// resolveElementAt is stricter than resolveItem: it widens a map's keys or the one that is given, and narrows nothing.
func resolveElementAt(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(arrayOrMap, function.Any)
	if err != nil {
		return nil, err
	}
	if args[0].Type.Kind == columns.Map {
		if c.Args, err = unifyKey(c, types.Tightest); err != nil {
			return nil, err
		}
	} else if args[1].Type.Kind == columns.Int64 {
		return nil, c.WrongType(1, "INT")
	}
	return resolveItem(c)
}

// unifyKey casts a call's map and key, so that the map's keys have the key's type.
func unifyKey(c function.Call, rule func(a, b columns.Type) (columns.Type, bool)) ([]*plan.Expr, error) {
	m, key := c.Args[0], c.Args[1]
	common, found := rule(keyOf(m.Type).Type, key.Type)
	if !found {
		return nil, c.Mismatch("MAP_FUNCTION_DIFF_TYPES", "can't look for %s in %s", types.Name(key.Type), types.Name(m.Type))
	}
	return []*plan.Expr{c.Cast(m, mapOf(common, valueOf(m.Type))), c.Cast(key, common)}, nil
}

// An indexing turns an index into a place among n elements, which may be outside them.
type indexing struct {
	place func(index, n int) (int, error)
	class string // of the error for a place that is outside
}

var (
	fromZero = indexing{func(index, _ int) (int, error) { return index, nil }, "INVALID_ARRAY_INDEX"}
	fromOne  = indexing{func(index, n int) (int, error) {
		switch {
		case index == 0:
			return 0, errIndexZero
		case index < 0:
			return n + index, nil
		}
		return index - 1, nil
	}, "INVALID_ARRAY_INDEX_IN_ELEMENT_AT"}

	errIndexZero = sqlerr.New("INVALID_INDEX_OF_ZERO", "0 isn't an index here: the first element is 1, and the last is -1")
)

// pick returns the Kernel that takes one value from each array or map. A strict one fails for an index that an array lacks.
func pick(by indexing, strict bool) function.Preparer {
	return func(function.Site) (function.Kernel, error) {
		return func(n int, args []*columns.Vector) (*columns.Vector, error) {
			v, key, places := args[0], args[1], make([]int32, n)
			for row := range places {
				places[row] = -1
				if v.IsNull(row) || key.IsNull(row) {
					continue
				}
				start, end := span(v, row)
				if v.Type.Kind == columns.Map {
					places[row] = int32(search(mapKeys(v), start, end, key, row))
					continue
				}
				switch place, err := by.place(intAt(key, row), end-start); {
				case err != nil:
					return nil, err
				case 0 <= place && place < end-start:
					places[row] = int32(start + place)
				case strict:
					return nil, sqlerr.New(by.class, "an array of length %d has no index %d; get and try_element_at give null instead", end-start, intAt(key, row))
				}
			}
			if v.Type.Kind == columns.Map {
				return mapValues(v).Take(places), nil
			}
			return elements(v).Take(places), nil
		}, nil
	}
}

// search returns the first place from start up to end at which all has value j of wanted, or -1.
func search(all *columns.Vector, start, end int, wanted *columns.Vector, j int) int {
	for i := start; i < end; i++ {
		if keys.Compare(all, i, wanted, j) == 0 {
			return i
		}
	}
	return -1
}
