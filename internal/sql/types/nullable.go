package types

import (
	"slices"

	"example.com/tandem/internal/data/columns"
)

// AllNullable returns a type in which any part may be null, but for a map's entries and keys.
func AllNullable(t columns.Type) columns.Type {
	if t.Kind == columns.Map {
		key, value := Entry(t)
		return columns.MapOf(AllNullable(key), AllNullable(value), true)
	}
	t.Fields = slices.Clone(t.Fields)
	for i, f := range t.Fields {
		t.Fields[i].Type, t.Fields[i].Nullable = AllNullable(f.Type), true
	}
	return t
}
