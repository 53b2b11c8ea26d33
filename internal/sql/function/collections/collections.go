// Package collections has the functions of arrays, maps and structs, and those that make rows of them.
package collections

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/sqlerr"
)

// Families are the package's functions.
var Families = []function.Family{
	{Title: "Arrays, maps and structs", Functions: slices.Concat(constructors, accessors)},
	{Title: "Generators", Functions: generators},
}

// maxElements is the most elements that a function makes for one batch of rows, where they outnumber its arguments'.
const maxElements = 1 << 27

// checkRoom returns an error unless more elements may be added to a builder of arrays.
func checkRoom(out *columns.Builder, more uint64) error {
	if more > maxElements || uint64(out.Child(0).Len)+more > maxElements {
		return sqlerr.New(sqlerr.LimitExceeded, "the arrays of one batch of rows would have over %d elements", maxElements)
	}
	return nil
}

// span returns where the elements of an array or the entries of a map are in its child. A null has none.
func span(v *columns.Vector, row int) (start, end int) {
	if v.IsNull(row) {
		return 0, 0
	}
	return int(v.Offsets[row]), int(v.Offsets[row+1])
}

func length(v *columns.Vector, row int) int {
	start, end := span(v, row)
	return end - start
}

// elements returns those of all of a vector's arrays, or the entries of all its maps.
func elements(v *columns.Vector) *columns.Vector { return v.Children[0] }

func mapKeys(v *columns.Vector) *columns.Vector   { return elements(v).Children[0] }
func mapValues(v *columns.Vector) *columns.Vector { return elements(v).Children[1] }

// elementOf describes the elements of a type of arrays, and keyOf and valueOf the parts of a type of maps.
func elementOf(t columns.Type) columns.Field { return t.Fields[0] }
func keyOf(t columns.Type) columns.Field     { return t.Fields[0].Type.Fields[0] }
func valueOf(t columns.Type) columns.Field   { return t.Fields[0].Type.Fields[1] }

func listOf(f columns.Field) columns.Type { return columns.ListOf(f.Type, f.Nullable) }

func intAt(v *columns.Vector, row int) int { return int(columns.Values[int32](v)[row]) }

// withElements returns arrays or maps that have the lengths and the nulls of v, and other elements.
func withElements(t columns.Type, v, elements *columns.Vector) *columns.Vector {
	return &columns.Vector{Type: t, Len: v.Len, Valid: v.Valid, Offsets: v.Offsets, Children: []*columns.Vector{elements}}
}

// structs returns n structs, none of them null, that have the given fields.
func structs(t columns.Type, n int, fields ...*columns.Vector) *columns.Vector {
	return &columns.Vector{Type: t, Len: n, Children: slices.Clone(fields)}
}

// field returns one field of a vector of structs. It is null where they are.
func field(v *columns.Vector, i int) *columns.Vector {
	if v.Valid == nil {
		return v.Children[i]
	}
	out := *v.Children[i]
	out.Valid = columns.ValidInAll(v, &out)
	return &out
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
