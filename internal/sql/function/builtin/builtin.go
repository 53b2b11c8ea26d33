// Package builtin has the table of all SQL's functions.
package builtin

import (
	"slices"
	"sync"

	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/function/aggregates"
	"example.com/tandem/internal/sql/function/collections"
	"example.com/tandem/internal/sql/function/conditions"
	"example.com/tandem/internal/sql/function/dates"
	"example.com/tandem/internal/sql/function/numbers"
	"example.com/tandem/internal/sql/function/operators"
	"example.com/tandem/internal/sql/function/text"
	"example.com/tandem/internal/sql/function/textformats"
	"example.com/tandem/internal/sql/function/windows"
)

// Families returns the functions in the manual's order.
func Families() []function.Family {
	return slices.Concat[[]function.Family](
		// Each package of functions has a line here.
		operators.Families,
		conditions.Families,
		numbers.Families,
		text.Families,
		dates.Families,
		collections.Families,
		textformats.Families,
		aggregates.Families,
		windows.Families,
	)
}

// Find returns the function that has a name or an alias, which must be in lower case, or nil.
func Find(name string) *function.Function { return byName()[name] }

var byName = sync.OnceValue(func() map[string]*function.Function {
	table := map[string]*function.Function{}
	for _, family := range Families() {
		for i, f := range family.Functions {
			table[f.Name] = &family.Functions[i]
			for _, alias := range f.Aliases {
				table[alias] = &family.Functions[i]
			}
		}
	}
	return table
})
