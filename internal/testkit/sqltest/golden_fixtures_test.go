package sqltest

import (
	"fmt"
	"path/filepath"

	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/testkit/testenv"
)

// A fixture is a table that Spark's suite has before any golden file runs. It is the rows of
// a query, or else a file of the jar.
type fixture struct{ query, file, columns string }

const benchmarkColumns = `unique1 int, unique2 int, two int, four int, ten int, twenty int, hundred int, thousand int, twothousand int,
	fivethous int, tenthous int, odd int, even int, stringu1 string, stringu2 string, string4 string`

var fixtures = map[string]fixture{
	"testdata":  {query: "SELECT CAST(id AS int) AS key, CAST(id AS string) AS value FROM range(1, 101, 1, 1)"},
	"arraydata": {query: "VALUES (array(1, 2, 3), array(array(1, 2, 3))), (array(2, 3, 4), array(array(2, 3, 4))) AS t(arraycol, nestedarraycol)"},
	"mapdata": {query: `VALUES map(1, 'a1', 2, 'b1', 3, 'c1', 4, 'd1', 5, 'e1'), map(1, 'a2', 2, 'b2', 3, 'c2', 4, 'd2'),
		map(1, 'a3', 2, 'b3', 3, 'c3'), map(1, 'a4', 2, 'b4'), map(1, 'a5') AS t(mapcol)`},
	"aggtest": {file: "agg.data", columns: "a int, b float"},
	"onek":    {file: "onek.data", columns: benchmarkColumns},
	"tenk1":   {file: "tenk.data", columns: benchmarkColumns},
}

// askWithFixtures makes a fixture only once a query has missed it, since few files need any.
func (j judge) askWithFixtures(query string) answer {
	got := j.ask(query)
	if got.err == nil || sqlerr.Class(got.err) != missingTable {
		return got
	}
	for _, name := range words(query) {
		if f, isFixture := fixtures[name]; isFixture && !j.fixtures[name] {
			j.fixtures[name] = true
			if err := j.ask(j.creation(name, f)).err; err != nil {
				j.t.Errorf("making the table %s: %v", name, err)
			}
		}
	}
	return j.ask(query)
}

func (j judge) creation(name string, f fixture) string {
	if f.query != "" {
		return fmt.Sprintf("CREATE TABLE %s USING parquet AS %s", name, f.query)
	}
	dir := testenv.Folder(j.t, map[string]string{f.file: j.jar.Read(j.t, "test-data/postgresql/"+f.file)})
	return fmt.Sprintf(`CREATE TABLE %s (%s) USING csv OPTIONS (sep '\t', header false) LOCATION %q`, name, f.columns, filepath.Join(dir, f.file))
}
