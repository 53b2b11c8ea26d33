package pages_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"example.com/tandem/dataframe"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/browsertest"
	"example.com/tandem/internal/testkit/clustertest"
)

func TestABrowserShowsAQuerysTextPlanAndLine_Long(t *testing.T) {
	cluster := clustertest.Start(t, 1)
	app, browser := cluster.App(), signIn(t, cluster)
	var jobs []wire.JobID
	ctx := driver.Observe(t.Context(), func(job *driver.Result) { jobs = append(jobs, job.Job.ID) })
	made := func(parts, operator, rows string) {
		t.Helper()
		browser.Await(fmt.Sprintf(`[...document.querySelectorAll("#plan %s li")].some(line =>
			line.querySelector("b")?.textContent == %q && line.querySelector(".rows")?.textContent.replace(/\s/g, " ") == %q)`, parts, operator, rows))
	}

	onMapReduce := dataframe.NewSession(app, dataframe.MapReduce)
	must(t, onMapReduce.Exec(ctx, "SET spark.sql.shuffle.partitions = 2"))
	groups := onMapReduce.SQL("SELECT id % 7 AS k FROM range(0, 3000, 1, 2)\nWHERE id % 3 = 0 AND string(id) NOT IN ('" + markup + "', 's3a://me:hunter2@b/a') GROUP BY k")
	_, _, line, _ := runtime.Caller(0)
	_, err := groups.Count(ctx)
	must(t, err)
	browser.Visit(address(cluster, "/jobs/"+string(jobs[0])))
	browser.Shows("h1", fmt.Sprintf("Count at query_test.go:%d, action 1, job 1 of 2", line+1))
	browser.Shows("#site", fmt.Sprint("query_test.go:", line+1))
	browser.Shows("#text", markup)
	browser.Shows("#plan .own summary", "Job 1")
	made(".own", "Range", "3,000 rows")
	made(".own", "Filter", "1,000 rows")
	made("details:not(.own)", "Aggregate", "1 row")
	if page := browsertest.Eval[string](browser, "document.body.innerHTML"); strings.Contains(page, "hunter2") {
		t.Error("the page shows a password")
	}
	browser.Inspect("query-on-mapreduce")
	browser.Follow("#query-jobs a")
	browser.Shows("#plan .own summary", "Job 2")
	made("details:not(.own)", "Range", "3,000 rows")

	// Each of these queries finishes its small side first. Then one fails, and the other runs until it is stopped.
	cached := dataframe.NewSession(app, dataframe.Cached)
	const join = "SELECT /*+ BROADCAST(few) */ sum(%s) FROM range(0, 1000000000000000, 1, 2) many JOIN range(0, 1234, 1, 2) few ON many.id %% 5000 = few.id"
	if _, err := dataframe.Collect[float64](ctx, cached.SQL(fmt.Sprintf(join, "1 / many.id"))); dataframe.ErrorClass(err) != "DIVIDE_BY_ZERO" {
		t.Fatal(err)
	}
	browser.Visit(address(cluster, "/jobs/"+string(jobs[len(jobs)-1])))
	browser.Shows("#plan h2", "the tasks that have finished")
	made("", "Range", "1,234 rows")
	if n := browsertest.Eval[int](browser, `document.querySelectorAll("#plan .rows").length`); n != 1 {
		t.Errorf("%d operators have figures, so a failed attempt's are among them", n)
	}

	running, ended := make(chan wire.JobID, 1), make(chan error, 1)
	ctx, stop := context.WithCancel(driver.Follow(t.Context(), func(job *wire.Job, _ wire.JobStatus) {
		if len(running) == 0 {
			running <- job.ID
		}
	}))
	go func() { ended <- cached.Exec(ctx, fmt.Sprintf(join, "few.id")) }()
	defer func() {
		stop()
		if err := <-ended; err == nil {
			t.Error("the endless query has ended")
		}
	}()
	browser.Visit(address(cluster, "/jobs/"+string(<-running)))
	made("", "Range", "1,234 rows")
	browser.Shows("h1", "running")
}
