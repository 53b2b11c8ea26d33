package cast

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/sqlerr"
)

// A Func casts a vector.
type Func func(*columns.Vector) (*columns.Vector, error)

// Kernel prepares an allowed cast. With try, a value that can't be cast becomes null.
func Kernel(from, to columns.Type, zone string, try bool) (Func, error) {
	return nil, sqlerr.Refuse("casts from %v to %v", from, to)
}

// Text returns the strings that a table shows for a vector's values. A null stays null.
func Text(v *columns.Vector, zone string) (*columns.Vector, error) {
	return nil, sqlerr.Refuse("showing %v", v.Type)
}

// A Parser adds the value that text spells to a builder. If it spells none, it adds nothing and returns false.
type Parser func(out *columns.Builder, text string) bool

// NewParser returns the parser that reads text as a cast to a type does. The type must not be nested.
func NewParser(to columns.Type, zone string) (Parser, error) {
	return nil, sqlerr.Refuse("reading %v", to)
}
