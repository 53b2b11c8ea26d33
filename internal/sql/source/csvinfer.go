package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// usualCell is the bytes that a cell of CSV is taken to have, where the rows haven't been counted.
const usualCell = 8

func (c *csvFormat) inspect(in *inspection, schema columns.Schema) (_ columns.Schema, _ plan.Statistics, err error) {
	var rows int64
	if schema == nil && len(in.files) > 0 {
		if schema, err = c.firstRowColumns(in); schema != nil && c.inferSchema {
			rows, err = c.inferTypes(in, schema)
		}
	}
	if err = cmp.Or(err, checkCSVTypes(schema), c.malformed.check(schema)); err == nil {
		_, err = c.Parsers(schema)
	}
	return schema, textStatistics(in.files, schema, rows, usualCell), err
}

// firstRowColumns returns a column of strings for each cell of the first row, or nil if there is none.
func (c *csvFormat) firstRowColumns(in *inspection) (schema columns.Schema, _ error) {
	text, found, err := firstRecord(in, c.rows(in.table.Paths), c.isRow)
	if !found {
		return nil, err
	}
	d := c.Reading
	names, _, _ := d.Split(nil, strings.ToValidUTF8(text, "\ufffd"))
	for i := range names {
		if !c.header || names[i] == d.Null {
			names[i] = ""
		}
	}
	for _, name := range distinctNames(names) {
		schema = append(schema, columns.Field{Name: name, Type: types.String, Nullable: true})
	}
	return schema, nil
}

// distinctNames calls a column with no name _c and its place, and puts its place after a name
// that is repeated, as Spark does. It then adds underscores to any that is still taken.
func distinctNames(given []string) []string {
	counts := map[string]int{}
	for _, name := range given {
		counts[strings.ToLower(name)]++
	}
	names := slices.Clone(given)
	for i, name := range given {
		if name != "" && counts[strings.ToLower(name)] == 1 {
			continue
		}
		name = cmp.Or(name, "_c") + strconv.Itoa(i)
		for counts[strings.ToLower(name)] > 0 {
			name += "_"
		}
		names[i], counts[strings.ToLower(name)] = name, 1
	}
	return names
}

// inferTypes reads all of the files, and gives each column the first of Spark's types that holds its cells.
func (c *csvFormat) inferTypes(in *inspection, schema columns.Schema) (rows int64, _ error) {
	input := c.rows(in.table.Paths)
	splits, err := allSplits(in, input)
	if err != nil {
		return 0, err
	}
	found := make([]columns.Type, len(splits)*len(schema))
	var count atomic.Int64
	err = survey(in, input, splits, func(split int, span filesys.Span) func([]string, func(int, error) error) error {
		from, soFar := c.rowsOf(span), found[split*len(schema):][:len(schema)]
		return func(texts []string, _ func(int, error) error) error {
			count.Add(int64(len(texts)))
			typer, err := c.NewTyper()
			if err != nil {
				return err
			}
			for _, text := range texts {
				if from.cut(text) {
					typer.Widen(soFar, from.cells)
				}
			}
			return nil
		}
	})
	for i := range schema {
		t := types.Null
		for split := range splits {
			t = c.WiderType(t, found[split*len(schema)+i])
		}
		if t.Kind != columns.Null {
			schema[i].Type = t
		}
	}
	return count.Load(), err
}
