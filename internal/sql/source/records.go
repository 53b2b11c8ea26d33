package source

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/types"
)

// Adapt returns SQL's columns for those that hold Go's records, which may be unsigned or have
// other units of time, and what converts their vectors in place.
func Adapt(stored columns.Schema) (columns.Schema, func([]*columns.Vector) ([]*columns.Vector, error), error) {
	schema := sqlType(types.Struct(stored...)).Fields
	adapters, err := adaptFields(stored, schema, "")
	return schema, func(vectors []*columns.Vector) ([]*columns.Vector, error) { return convertAll(adapters, vectors) }, err
}
