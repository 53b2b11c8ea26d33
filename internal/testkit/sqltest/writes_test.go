package sqltest

import (
	"fmt"
	"strings"
	"testing"

	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

func (c client) wantError(statement, words string) {
	c.t.Helper()
	if err := c.ask(statement).err; err == nil || !strings.Contains(err.Error(), words) {
		c.t.Errorf("%s gave %v; want an error with %q", statement, err, words)
	}
}

func TestOnlyATableThatIsAFolderIsWritten(t *testing.T) {
	c, dir := newClient(t, tandemtest.App(t), engine.Cached), testenv.Folder(t, map[string]string{"a.csv": "1\n"})
	for name, location := range map[string]string{"one": "a.csv", "many": "*.csv"} {
		c.must(fmt.Sprintf("CREATE TABLE %s (n int) USING csv LOCATION '%s/%s'", name, dir, location))
		c.wantError("INSERT INTO "+name+" VALUES (2)", "LOCATION is a folder")
		c.wantRows("FROM "+name, "1")
	}
	c.wantError(fmt.Sprintf("CREATE TABLE later (n int) USING csv LOCATION '%s/b*.csv'", dir), "matches nothing")
}

func TestAnOverwriteLeavesNoOldRowsUnderAnotherSpelling(t *testing.T) {
	c := newClient(t, tandemtest.App(t), engine.Cached)
	dir := testenv.Folder(t, map[string]string{"month=01/a.csv": "1\n", "month=10/a.csv": "20\n"})
	c.must(fmt.Sprintf("CREATE TABLE sales (n int, month int) USING csv PARTITIONED BY (month) LOCATION '%s'", dir))
	c.wantError("INSERT OVERWRITE sales PARTITION (month = 1) VALUES (3)", "month=01")
	c.must("INSERT OVERWRITE sales PARTITION (month = 10) VALUES (40)")
	c.must("SET spark.sql.sources.partitionOverwriteMode=dynamic")
	c.wantError("INSERT OVERWRITE sales VALUES (3, 1)", "month=01")
	c.must(fmt.Sprintf("CREATE TABLE spelled (n int, month string) USING csv PARTITIONED BY (month) LOCATION '%s'", dir))
	c.must("INSERT OVERWRITE spelled VALUES (3, '01')")
	c.wantRows("SELECT sum(n) FROM sales", "43")
}

func TestWhenAnOverwriteIsDynamic(t *testing.T) {
	c := newClient(t, tandemtest.App(t), engine.Cached)
	for _, test := range []struct{ option, setting, statement, left string }{
		{"dynamic", "static", "INSERT OVERWRITE t VALUES (4, 1)", "6"},
		{"dynamic", "static", "TRUNCATE TABLE t", "0"},
		{"dynamic", "static", "TRUNCATE TABLE t PARTITION (k = 1)", "2"},
		{"static", "dynamic", "INSERT OVERWRITE t VALUES (4, 1)", "4"},
		{"dynamic", "dynamic", "INSERT OVERWRITE t SELECT 4, 1 WHERE false", "3"},
		{"dynamic", "dynamic", "INSERT OVERWRITE t PARTITION (k = 1) SELECT 4 WHERE false", "2"},
	} {
		c.must("SET spark.sql.sources.partitionOverwriteMode=" + test.setting)
		c.must("CREATE TABLE t USING csv OPTIONS (partitionOverwriteMode '" + test.option + "') PARTITIONED BY (k) AS VALUES (1, 1), (2, 2) AS given(n, k)")
		c.must(test.statement)
		c.wantRows("SELECT coalesce(sum(n), 0) FROM t -- after "+test.statement, test.left)
		c.must("DROP TABLE t")
	}
	c.wantError("CREATE TABLE t (n int) USING csv OPTIONS (partitionOverwriteMode 'dinamic')", "dinamic")
}
