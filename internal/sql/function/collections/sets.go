package collections

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/loop"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

var setFunctions = []function.Function{
	{Name: "array_distinct", Usage: "array_distinct(array)", Doc: "Keeps the first of each value.", Total: true,
		Resolve: comparing(giving(same, function.Array)), Kernel: combining(union)},
	{Name: "array_union", Usage: "array_union(a, b)", Doc: "Gives the values that are in either array, once each.", Total: true,
		Resolve: resolveTwoArrays(same), Kernel: combining(union)},
	{Name: "array_intersect", Usage: "array_intersect(a, b)", Doc: "Gives the values that are in both arrays, once each.", Total: true,
		Resolve: resolveTwoArrays(same), Kernel: combining(keepingFirst((*set).remove))},
	{Name: "array_except", Usage: "array_except(a, b)", Doc: "Gives the values of a that aren't in b, once each.", Total: true,
		Resolve: resolveTwoArrays(same), Kernel: combining(keepingFirst((*set).add))},
	{Name: "arrays_overlap", Usage: "arrays_overlap(a, b)", Doc: "Tests whether two arrays share a value. If they don't, a null in either gives null, unless one is empty.",
		Total: true, Resolve: orNull(resolveTwoArrays(func(columns.Type) columns.Type { return types.Boolean })), Kernel: stateless(overlap)},
}

// comparing returns a Resolve that also checks that the first argument's elements can be compared.
func comparing(resolve resolver) resolver {
	return func(c function.Call) (*plan.Expr, error) {
		e, err := resolve(c)
		if err != nil {
			return nil, err
		}
		return e, c.CheckOrderable(e.Args[0].Type)
	}
}

// orNull returns a Resolve whose result may be null for any arguments.
func orNull(resolve resolver) resolver {
	return func(c function.Call) (*plan.Expr, error) {
		e, err := resolve(c)
		if err == nil {
			e.Nullable = true
		}
		return e, err
	}
}

func resolveTwoArrays(result func(columns.Type) columns.Type) resolver {
	return comparing(func(c function.Call) (*plan.Expr, error) {
		args, err := c.Bind(function.Any, function.Any)
		if err != nil {
			return nil, err
		}
		a, b := args[0].Type, args[1].Type
		common, found := types.Tightest(a, b)
		if a.Kind != columns.List || b.Kind != columns.List || !found {
			return nil, c.Mismatch("BINARY_ARRAY_DIFF_TYPES", "needs two arrays of one type, and has %s and %s", types.Name(a), types.Name(b))
		}
		return c.Strict(result(common), c.Cast(args[0], common), c.Cast(args[1], common)), nil
	})
}

func setOfElements(arrays []*columns.Vector) *set {
	all := make([]*columns.Vector, len(arrays))
	for i, v := range arrays {
		if all[i] = elements(v); all[i].Type.Kind.Float() {
			all[i] = floatBits(all[i])
		}
	}
	return newSet(all...)
}

// floatBits tells -0.0 from 0.0, as Spark's functions of sets do, unlike its comparisons.
func floatBits(v *columns.Vector) *columns.Vector {
	all := make([]int64, v.Len)
	for i, f := range loop.Floats(v) {
		if math.IsNaN(f) {
			f = math.NaN()
		}
		all[i] = int64(math.Float64bits(f))
	}
	return loop.Write(types.Bigint, all, v.Valid)
}

// A combination adds the elements of one row's result. Its set is empty at first.
type combination func(out *columns.Builder, seen *set, arrays []*columns.Vector, row int)

func combining(combine combination) function.Preparer {
	return stateless(func(site function.Site, args []*columns.Vector) (*columns.Vector, error) {
		seen, out, valid := setOfElements(args), columns.NewBuilder(site.Type, args[0].Len), columns.ValidInAll(args...)
		for row := range args[0].Len {
			if valid != nil && !valid.Get(row) {
				out.AppendNull()
				continue
			}
			seen.clear()
			combine(out.Child(0), seen, args, row)
			out.End()
		}
		return out.Finish(), nil
	})
}

func union(out *columns.Builder, seen *set, arrays []*columns.Vector, row int) {
	for which, v := range arrays {
		for i, end := span(v, row); i < end; i++ {
			if seen.add(which, i) {
				out.AppendFrom(elements(v), i)
			}
		}
	}
}

// keepingFirst fills the set from the second array, and keeps those of the first array's elements that then change it.
func keepingFirst(change func(s *set, vector, i int) bool) combination {
	return func(out *columns.Builder, seen *set, arrays []*columns.Vector, row int) {
		for i, end := span(arrays[1], row); i < end; i++ {
			seen.add(1, i)
		}
		for i, end := span(arrays[0], row); i < end; i++ {
			if change(seen, 0, i) {
				out.AppendFrom(elements(arrays[0]), i)
			}
		}
	}
}

func overlap(_ function.Site, args []*columns.Vector) (*columns.Vector, error) {
	seen := setOfElements(args)
	return loop.Values(types.Boolean, args[0].Len, columns.ValidInAll(args...), func(row int) (bool, error) {
		seen.clear()
		hasNull := false
		for which, v := range args {
			for i, end := span(v, row); i < end; i++ {
				switch {
				case elements(v).IsNull(i):
					hasNull = true
				case which == 0:
					seen.add(which, i)
				case seen.remove(which, i):
					return true, nil
				}
			}
		}
		if hasNull && length(args[0], row) > 0 && length(args[1], row) > 0 {
			return false, function.ErrNull
		}
		return false, nil
	})
}

// A set has some of the values of a few vectors of one type. Emptying it takes no time, so one serves all of a batch's rows.
type set struct {
	numbers [][]int32 // for each value of each vector; equal values have the same
	marks   []int32   // for each number, the generation in which it was added
	now     int32
}

func newSet(vectors ...*columns.Vector) *set {
	s, table := &set{now: 1}, keys.NewTable([]columns.Type{vectors[0].Type}, 0)
	for _, v := range vectors {
		s.numbers = append(s.numbers, table.Insert([]*columns.Vector{v}, v.Len, nil))
	}
	s.marks = make([]int32, table.Len())
	return s
}

func (s *set) clear() { s.now++ }

// add adds value i of a vector, and reports whether it is new.
func (s *set) add(vector, i int) bool {
	mark := &s.marks[s.numbers[vector][i]]
	isNew := *mark != s.now
	*mark = s.now
	return isNew
}

// remove removes value i of a vector, and reports whether it was there.
func (s *set) remove(vector, i int) bool {
	mark := &s.marks[s.numbers[vector][i]]
	was := *mark == s.now
	*mark = 0
	return was
}
