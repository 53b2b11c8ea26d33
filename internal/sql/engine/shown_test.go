package engine_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/tandemtest"
)

// askFrom runs a statement as one that came from a file.
func (a *analyst) askFrom(statement string) {
	a.t.Helper()
	ctx := engine.WithOrigin(a.t.Context(), engine.Origin{Text: statement, Site: "q.sql:3"})
	if err := a.stream(ctx, statement, discard); err != nil {
		a.t.Fatal(err)
	}
}

// rowsMade returns the rows that the last jobs' winners counted, by the first word of each line of their plan.
func (a *analyst) rowsMade() map[string]int64 {
	figures, rows := meter.Operators{}, map[string]int64{}
	for _, job := range a.jobs {
		for _, winner := range job.Winners {
			figures.Add(winner.Meter.Operators)
		}
	}
	for _, part := range a.jobs[0].Job.Query.Plan {
		for _, line := range part.Lines {
			if f, ran := figures[line.Operator]; ran {
				rows[strings.Fields(line.Text)[0]] += f.Rows
			}
		}
	}
	return rows
}

func (a *analyst) expectRows(want map[string]int64) {
	a.t.Helper()
	got := a.rowsMade()
	for operator, rows := range want {
		if got[operator] != rows {
			a.t.Errorf("%s made %d rows, not %d: %v", operator, got[operator], rows, got)
		}
	}
}

func TestAnOrdinaryRunCountsEachRowOnceAndNamesEachJob(t *testing.T) {
	onBothEngines(t, driver.Of(tandemtest.App(t)), func(t *testing.T, a *analyst) {
		a.table("farms", "SELECT id % 10 AS district, id AS tonnes FROM range(1000)")
		a.ask("SET spark.sql.shuffle.partitions = 2")
		const statement = "SELECT district, sum(tonnes) AS total FROM farms WHERE tonnes % 2 = 0 GROUP BY district ORDER BY total"
		a.askFrom(statement)
		a.expectRows(map[string]int64{"Scan": 1000, "Filter": 500, "Sort": 5}) // The sort's input is sampled too.
		names := map[string]bool{}
		for _, job := range a.jobs {
			q := job.Job.Query
			if names[job.Job.Name] || !strings.HasPrefix(job.Job.Name, fmt.Sprintf("query %d at q.sql:3", a.jobs[0].Job.Query.Number)) || q.Text != statement {
				t.Errorf("after %v came the job %q of %q", names, job.Job.Name, q.Text)
			}
			names[job.Job.Name] = true
		}
		if counters := slices.Collect(maps.Keys(a.counters)); len(names) < 2 || strings.ContainsAny(strings.Join(counters, ""), "0123456789") {
			t.Errorf("the jobs are %v, and their counters are %v", names, counters)
		}
	})
}

func TestThePlanHasACachedTablesOwnWhileItIsFilled(t *testing.T) {
	a := newAnalyst(t, driver.Of(tandemtest.App(t)), engine.Cached)
	a.ask("CACHE LAZY TABLE evens AS SELECT id FROM range(1000) WHERE id %% 2 = 0")
	a.askFrom("SELECT max(id) FROM evens")
	a.expectRows(map[string]int64{"Range": 1000, "Scan": 500})
	if last := a.jobs[len(a.jobs)-1].Job; !strings.HasSuffix(last.Name, "job 2 (the cache's statistics)") || len(last.Query.Plan) > 0 {
		t.Errorf("the job that measures the table is %q, with the plan %v", last.Name, last.Query.Plan)
	}
	a.askFrom("SELECT min(id) FROM evens")
	a.expectRows(map[string]int64{"Range": 0, "Scan": 500})
}

func TestAJobCarriesNoCredentialAndNoLongQuery(t *testing.T) {
	onBothEngines(t, driver.Of(tandemtest.App(t)), func(t *testing.T, a *analyst) {
		a.askFrom("SELECT /* SET fs.s3a.secret.key = hunter2\n */ count(*) FROM range(10) WHERE string(id) != 's3a://me:hunter2@bucket/a'")
		if sent := must(json.Marshal(a.jobs[0].Job.Query)); strings.Contains(string(sent), "hunter2") || strings.Count(string(sent), "s3a://***@bucket/a") != 2 {
			t.Errorf("the job has %s", sent)
		}

		branch := "SELECT id + 1 AS `" + strings.Repeat("é", 400) + "` FROM VALUES 1, 2 AS t(id) WHERE rand() < 2"
		a.askFrom("SELECT DISTINCT * FROM (" + branch + strings.Repeat(" UNION ALL "+branch, 99) + ")")
		for _, job := range a.jobs {
			q := job.Job.Query
			if size := len(must(json.Marshal(q))); size > 80<<10 || !q.PlanCut || len(q.Plan) == 0 || !strings.HasSuffix(q.Text, " bytes more]") {
				t.Errorf("%s has a query of %d bytes, with %d parts, that ends %q", job.Job.Name, size, len(q.Plan), q.Text[len(q.Text)-40:])
			}
		}
	})
}
