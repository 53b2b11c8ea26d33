package table

import (
	"cmp"
	"slices"
)

// A Summary is documented as formats.Layout.
type Summary struct {
	Separator string
	Decimal   string
	Header    []string
	Columns   []Column
}

// A Column is one of a table's columns.
type Column struct {
	Number int    // counted from 1
	Name   string // from the header, or else the field's; empty if there is neither
}

var separatorNames = map[byte]string{',': "comma", ';': "semicolon", '\t': "tab", '|': "|", ' ': "space", hiveSeparator: "hive"}

// Summary says how the input's first file is read, in the words that Options take.
func (c *Conventions) Summary() Summary {
	l := c.first
	if l == nil {
		return Summary{}
	}
	s := Summary{Separator: separatorNames[l.separator], Decimal: "point", Header: slices.Clone(l.header)}
	if cmp.Or(l.table.decimal, c.decimal) == ',' {
		s.Decimal = "comma"
	}
	for i, column := range l.columns {
		if column.kind == kindUnused || column.unread || l.anyLength() {
			continue
		}
		name := column.own
		if i < len(l.header) {
			name = l.header[i]
		}
		s.Columns = append(s.Columns, Column{i + 1, name})
	}
	slices.SortFunc(s.Columns, func(a, b Column) int {
		return cmp.Compare(l.columns[a.Number-1].offset, l.columns[b.Number-1].offset)
	})
	return s
}
