package engine_test

import (
	"strings"
	"testing"

	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/testkit/minidfstest"
	"example.com/tandem/internal/testkit/s3test"
	"example.com/tandem/tandemtest"
)

func TestFilesBetweenJobsOnS3_Long(t *testing.T) {
	scratch := s3test.Dir(t)
	a := newAnalyst(t, driver.Of(tandemtest.App(t)), engine.MapReduce)
	a.ask("SET spark.sql.shuffle.partitions = 2; SET spark.tandem.scratch.dir = %s", scratch)
	var rows []string
	seen := 0
	ctx := driver.Observe(t.Context(), func(*driver.Result) { seen += len(s3test.Objects(t, scratch)) })
	must(0, a.stream(ctx, "SELECT DISTINCT id % 3 AS k FROM range(100) ORDER BY k", collect(&rows)))
	// The scratch folder's own marker, whose name is empty, stays.
	if left := strings.Join(s3test.Objects(t, scratch), ""); strings.Join(rows, " ") != "0 1 2" || seen < 2 || left != "" {
		t.Errorf("the rows are %v, %d files were seen, and %q is left", rows, seen, left)
	}
}

func TestFilesBetweenJobsGoToTheInputsHDFS_Long(t *testing.T) {
	app := driver.Of(tandemtest.App(t))
	dir, remove, err := mapred.MakeWorkDir(t.Context(), app, "", minidfstest.Dir(t)+"/input")
	if err != nil || !strings.HasPrefix(dir, minidfstest.Shared(t).URL+"/tmp/") || !must(app.FS().Exists(dir)) {
		t.Fatal(dir, err)
	}
	if remove(); must(app.FS().Exists(dir)) {
		t.Error("it is still there")
	}
}
