package session

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/function/builtin"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// A listing is a result that the driver makes by itself.
type listing struct {
	schema   columns.Schema
	builders []*columns.Builder
}

// newListing returns one with columns of text.
func newListing(names ...string) *listing {
	l := &listing{}
	for _, name := range names {
		l.addColumn(name, types.String)
	}
	return l
}

func (l *listing) addColumn(name string, t columns.Type) {
	l.schema, l.builders = append(l.schema, columns.Field{Name: name, Type: t, Nullable: true}), append(l.builders, columns.NewBuilder(t, 0))
}

// add takes a row of strings, bools and nils.
func (l *listing) add(row ...any) {
	for i, value := range row {
		switch value := value.(type) {
		case string:
			l.builders[i].AppendText(value)
		case bool:
			l.builders[i].AppendBool(value)
		default:
			l.builders[i].AppendNull()
		}
	}
}

func (l *listing) result() *Result {
	batch := columns.Batch{Len: l.builders[0].Len}
	for _, b := range l.builders {
		batch.Columns = append(batch.Columns, b.Finish())
	}
	return &Result{l.schema, columns.StreamOf(batch)}
}

// listOf returns one column, of those of the names that match.
func listOf(column string, names []string, matches func(string) bool) *Result {
	list := newListing(column)
	for _, name := range names {
		if matches(name) {
			list.add(name)
		}
	}
	return list.result()
}

// matcher reads SHOW's patterns, in which * is any text and | parts the choices.
func matcher(pattern *string) func(string) bool {
	if pattern == nil {
		return func(string) bool { return true }
	}
	choices := strings.NewReplacer(`\*`, ".*", `\|`, "|").Replace(regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(*pattern), "")))
	compiled, err := regexp.Compile("(?i)^(?:" + choices + ")$")
	return func(name string) bool { return err == nil && compiled.MatchString(name) }
}

func (a *analysis) show(s *syntax.Show) (*Result, error) {
	in, err := spaceOf(s.Database)
	if err != nil {
		return nil, err
	}
	matches := matcher(s.Pattern)
	switch s.Kind {
	case syntax.ShowTables:
		return a.showRelations("tableName", in, func(r *relation) bool { return matches(r.key.name) }), nil
	case syntax.ShowViews:
		return a.showRelations("viewName", in, func(r *relation) bool { return !r.isTable() && matches(r.key.name) }), nil
	case syntax.ShowDatabases:
		return listOf("namespace", []string{string(database)}, matches), nil
	case syntax.ShowFunctions:
		return listOf("function", functionNames(), matches), nil
	case syntax.ShowUserFunctions:
		return listOf("function", nil, matches), nil
	case syntax.ShowPartitions:
		return a.showPartitions(s)
	}
	schema, err := a.schemaOf(&syntax.Table{Name: s.Table})
	return listOf("col_name", schema.Names(), matches), err
}

func (s *Session) showRelations(column string, in space, wanted func(*relation) bool) *Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := newListing("namespace", column)
	list.addColumn("isTemporary", types.Boolean)
	for _, r := range s.within(in, temporary) {
		if wanted(r) {
			list.add(string(r.key.space), r.key.name, r.key.space != database)
		}
	}
	return list.result()
}

func functionNames() (names []string) {
	for _, family := range builtin.Families() {
		for _, f := range family.Functions {
			if f.Usage != "" {
				names = append(append(names, f.Name), f.Aliases...)
			}
		}
	}
	slices.Sort(names)
	return names
}

func (a *analysis) showPartitions(s *syntax.Show) (*Result, error) {
	if s.Partition != nil {
		return nil, sqlerr.Refuse("SHOW PARTITIONS with a PARTITION clause")
	}
	r, err := a.named(s.Table)
	if err != nil {
		return nil, err
	}
	if r.query != nil {
		return nil, sqlerr.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "`%s` is a view, which has no partitions", r.name)
	}
	table, err := a.open(r)
	if err != nil {
		return nil, err
	}
	if len(table.Files.PartitionBy) == 0 {
		return nil, sqlerr.New("INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY", "the table `%s` isn't partitioned", r.name)
	}
	files, err := a.fs().Expand(r.files.Paths...)
	folders := map[string]bool{}
	for _, file := range files {
		var levels []string
		for _, level := range file.Partition() {
			if !level.Above {
				levels = append(levels, string(filesys.AppendPartition(nil, level.Column, []byte(level.Text))))
			}
		}
		folders[strings.Join(levels, "/")] = true
	}
	return listOf("partition", slices.Sorted(maps.Keys(folders)), matcher(nil)), err
}
