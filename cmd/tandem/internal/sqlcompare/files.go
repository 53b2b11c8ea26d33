package sqlcompare

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/tandem/cmd/tandem/internal/console"
	"example.com/tandem/compare"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

// scriptFiles are the paths that a script names.
type scriptFiles struct {
	fs      *filesys.FS
	inputs  []string
	outputs []target
}

// A target is a folder that the script writes. Each run has another in its place.
type target struct {
	dir  string // resolved
	from int    // the first statement that means the run's own
}

// surveyFiles finds what a script reads and writes. It refuses one that would change a table which exists.
func surveyFiles(fs *filesys.FS, work *console.Work) (*scriptFiles, error) {
	f := &scriptFiles{fs: fs}
	for _, table := range work.Tables {
		f.inputs = append(f.inputs, table.Paths...)
	}
	inserted := insertedTables(work.Statements)
	for i, statement := range work.Statements {
		if err := f.addTarget(i, statement, inserted); err != nil {
			return nil, work.Locate(statement, err)
		}
		rewritePaths(statement, func(given string) string {
			if at, _ := f.find(i, given); at < 0 && !slices.Contains(f.inputs, given) && f.hasFiles(given) {
				f.inputs = append(f.inputs, given)
			}
			return given
		})
	}
	return f, nil
}

// insertedTables returns whether the script may insert into a table. A computed name may be any.
func insertedTables(statements []syntax.Statement) func(syntax.Name) bool {
	names := map[string]bool{}
	for _, statement := range statements {
		if insert, isInsert := statement.(*syntax.Insert); isInsert {
			names[lastPart(insert.Table)] = true
		}
	}
	return func(name syntax.Name) bool {
		return names[""] || names[lastPart(name)] || name.Computed != nil && len(names) > 0
	}
}

func lastPart(name syntax.Name) string {
	if name.Computed != nil {
		return ""
	}
	return strings.ToLower(name.Parts[len(name.Parts)-1])
}

func (f *scriptFiles) hasFiles(given string) bool {
	files, err := f.fs.Expand(given)
	return err == nil && len(files) > 0
}

func locationOf(s syntax.Storage) string { return cmp.Or(s.Location, s.Options["path"]) }

func (f *scriptFiles) addTarget(i int, statement syntax.Statement, inserted func(syntax.Name) bool) error {
	given, appends := "", false
	switch s := statement.(type) {
	case *syntax.InsertDirectory:
		given = locationOf(s.Storage)
	case *syntax.CreateTable:
		if appends = s.Query == nil; !appends || inserted(s.Name) {
			given = locationOf(s.Storage)
		}
	}
	if at, _ := f.find(i, given); given == "" || at >= 0 {
		return nil
	}
	if appends && f.hasFiles(given) {
		return sqlerr.Refuse("comparing a script that inserts into %s, since each arm would change the files that are there; copy the table with CREATE TABLE … AS", given)
	}
	dir, err := f.fs.Resolve(given)
	f.outputs = append(f.outputs, target{dir, i})
	return err
}

// find returns the target that holds a path of a statement, or -1, and the rest of the path.
func (f *scriptFiles) find(statement int, given string) (at int, rest string) {
	resolved, err := f.fs.Resolve(given)
	for i, output := range slices.Backward(f.outputs) {
		if rest, found := strings.CutPrefix(resolved+"/", output.dir+"/"); found && err == nil && output.from <= statement {
			return i, rest
		}
	}
	return -1, ""
}

// redirect returns copies of the statements in which each target is a folder of the run's.
func (f *scriptFiles) redirect(work *console.Work, run *compare.ScriptRun) (statements []syntax.Statement, err error) {
	dirs := make([]string, len(f.outputs))
	for i, output := range f.outputs {
		if dirs[i], err = run.Folder(fmt.Sprintf("output-%d-%s", i+1, strings.Map(plainLetter, path.Base(output.dir)))); err != nil {
			return nil, err
		}
	}
	for len(statements) < len(work.Statements) { // Each text is parsed again, for trees that may be changed.
		parsed, err := parse.Script(work.Statements[len(statements)].Place().Text)
		if err != nil {
			return nil, err
		}
		statements = append(statements, parsed...)
	}
	for i, statement := range statements {
		rewritePaths(statement, func(given string) string {
			if at, rest := f.find(i, given); at >= 0 {
				return strings.TrimSuffix(dirs[at]+"/"+rest, "/")
			}
			return given
		})
	}
	return statements, nil
}

// plainLetter keeps a folder's name from being read as a pattern or a partition.
func plainLetter(r rune) rune {
	if strings.ContainsRune(`*?[]{}\=:`, r) {
		return '_'
	}
	return r
}

// rewritePaths puts what change returns in the place of each path in a statement.
func rewritePaths(statement syntax.Statement, change func(string) string) {
	storage := func(s *syntax.Storage) {
		if given := locationOf(*s); given != "" {
			s.Location = change(given)
		}
	}
	syntax.Rewrite(statement, func(node syntax.Node) syntax.Node {
		switch n := node.(type) {
		case *syntax.CreateView:
			storage(&n.Storage)
		case *syntax.CreateTable:
			storage(&n.Storage)
		case *syntax.InsertDirectory:
			storage(&n.Storage)
		case *syntax.Table:
			if parts := n.Name.Parts; len(parts) == 2 && slices.Contains([]string{"parquet", "csv", "json", "text"}, strings.ToLower(parts[0])) {
				parts[1] = change(parts[1])
			}
		}
		return node
	})
}
