package wire_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
)

func TestJobSearch(t *testing.T) {
	jobs := []wire.JobInfo{
		{ID: "a7-7", App: "a7", AppName: "compare yield", Name: "yield, cached, round 6", State: wire.Succeeded},
		{ID: "a7-8", App: "a7", AppName: "compare yield", Name: "yield, cached, round 7", State: wire.Failed, RetriedAs: "a7-9"},
		{ID: "a7-18", App: "a7", AppName: "compare yield", Name: "yield, uncached, round 17", State: wire.Running},
		{ID: "b-1", App: "b", AppName: "etl.py", Name: "query 1", State: wire.Failed, Failure: "Traceback\nValueError: Ölrettich"},
	}
	queries := map[wire.JobID]*wire.Query{"b-1": {Text: "SELECT *\n  FROM sales_2024", Site: "load.py:14", Source: "rows.count()"}}
	for search, want := range map[wire.JobSearch]string{
		{}:                                "a7-7 a7-8 a7-18 b-1",
		{Words: `  "" `}:                  "a7-7 a7-8 a7-18 b-1",
		{Words: "ROUND 7"}:                "a7-8",
		{Words: "yield, cached, round 6"}: "a7-7",
		{Words: "round\u00a07, yield"}:    "a7-8",
		{Words: "round 1"}:                "",
		{Words: "cached"}:                 "a7-7 a7-8",
		{Words: "unc"}:                    "a7-18",
		{Words: "a7-1"}:                   "",
		{Words: "İ\xff"}:                  "",
		{Words: "-7"}:                     "a7-7",
		{Words: "a7-18"}:                  "a7-18",
		{Words: `compare ", cached"`}:     "a7-7 a7-8",
		{Words: "öLRETTICH error etl"}:    "b-1",
		{Words: `2024 sales "* from`}:     "b-1",
		{Words: "load.py:14 count()"}:     "b-1",
		{Words: "yield sales"}:            "",
		{State: wire.Failed}:              "b-1",
		{State: wire.Retried}:             "a7-8",
		{App: "a7", State: wire.Running}:  "a7-18",
		{App: "a", Words: "yield"}:        "",
	} {
		var found []string
		for _, job := range search.Filter(slices.Clone(jobs), queries) {
			found = append(found, string(job.ID))
		}
		if got := strings.Join(found, " "); got != want {
			t.Errorf("%+v found %q, want %q", search, got, want)
		}
	}
}
