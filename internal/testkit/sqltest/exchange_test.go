package sqltest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/testkit/judgetest"
	"example.com/tandem/tandemtest"
)

// These rows have old dates, the gap and the overlap of a zone, and partitions that need escaping.
const exchanged = `SELECT * FROM VALUES
	(DATE'1500-03-01', TIMESTAMP'1500-03-01 01:02:03.000004Z', TIMESTAMP_NTZ'0001-01-01 00:00:00', INTERVAL '1' YEAR, 1e7D, 0.0000000001BD, ' "a",\\ ', 'a/b'),
	(DATE'1582-10-04', TIMESTAMP'2021-03-14 02:30:00', TIMESTAMP_NTZ'2021-03-14 02:30:00', NULL, double('NaN'), -1.5BD, '', 'a=b'),
	(DATE'1582-10-15', TIMESTAMP'2021-11-07 01:30:00-05:00', NULL, INTERVAL '-2' YEAR, 1.0E-4D, NULL, 'é\n', '5%25 off'),
	(DATE'9999-12-31', TIMESTAMP'1969-12-31 23:59:59.999999', NULL, NULL, NULL, 0BD, '#', 'a:b*?'),
	(NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL) AS t(d, at, local, i, x, n, s, p)`

func TestF49F50FilesAreTradedWithSpark_Long(t *testing.T) {
	c, dir := newClient(t, tandemtest.App(t), engine.Cached), t.TempDir()
	c.must("SET TIME ZONE 'America/New_York'")
	c.must("CREATE TEMPORARY VIEW exchanged AS " + exchanged)
	for _, format := range []string{"parquet", "csv", "json"} {
		c.must(fmt.Sprintf("CREATE TABLE in_%s USING %[1]s PARTITIONED BY (p) LOCATION '%s/ours/%[1]s' AS TABLE exchanged", format, dir))
	}
	c.must("INSERT OVERWRITE DIRECTORY '" + dir + "/ours/empty' USING parquet SELECT * FROM exchanged WHERE false")
	script, err := filepath.Abs("testdata/exchange.py")
	if err != nil {
		t.Fatal(err)
	}
	judgetest.Python(t, script, dir, exchanged)

	want := c.ask("TABLE exchanged")
	for _, name := range []string{"parquet", "legacy"} {
		got := c.ask("SELECT * FROM parquet.`" + dir + "/theirs/" + name + "`")
		slices.Sort(got.rows)
		if got.err != nil || got.schema.String() != want.schema.String() || !slices.Equal(got.rows, slices.Sorted(slices.Values(want.rows))) {
			t.Errorf("Spark's %s table is %v %q, %v; want %v %q", name, got.schema, got.rows, got.err, want.schema, want.rows)
		}
	}
	for _, format := range []string{"csv", "json"} {
		if ours, theirs := textByFolder(t, dir+"/ours/"+format), textByFolder(t, dir+"/theirs/"+format); len(ours) != 5 || !maps.Equal(ours, theirs) {
			t.Errorf("tandem wrote %q, and Spark %q", ours, theirs)
		}
	}
}

func textByFolder(t *testing.T, dir string) map[string]string {
	paths, _ := filepath.Glob(dir + "/*/part-*") // The pattern is sound.
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.Base(filepath.Dir(path))] += string(text)
	}
	return texts
}
