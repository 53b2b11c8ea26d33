package lab

import (
	"context"
	"fmt"
	"iter"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/prose"
)

var cropYields = compare.DefineGrouping("crop-yields", func(path string) compare.Grouping[farmRow, string, harvest] {
	return compare.Grouping[farmRow, string, harvest]{
		Input:   farmRows(path),
		Map:     func(r farmRow, emit func(string, harvest)) { emit(r.Crop, r.harvest()) },
		Combine: harvest.plus,
		Line:    func(crop string, h harvest) string { return fmt.Sprintf("%s\t%.2f", crop, h.yield()) },
		Answer: func(totals compare.Totals, _ iter.Seq[string]) any {
			return map[string]int64{"rows": totals.Rows, "crops": totals.Lines}
		},
	}
})

type singlePassFindings struct{ comparison }

func singlePass(ctx context.Context, s *session) (findings, error) {
	f := &singlePassFindings{comparison{setup: "The yield of each crop needs one pass over the rows. The engines take turns at it."}}
	return f, f.run(ctx, s, func(app *tandem.App) (*report.Report, error) {
		return cropYields.Compare(ctx, app, s.farm, compare.Options{Repeat: 5})
	})
}

func (f *singlePassFindings) explain() []string {
	jobs, cached := f.Report.Arm(report.MapReduce), f.Report.Arm(report.Cached)
	outcome := map[report.Outcome]string{
		report.TooClose: "The difference is within the spread of the runs.",
		report.Slower:   "The cached engine was the slower. The table of phases shows where it lost.",
		report.Faster:   "The cached engine was the faster, but not by its cache: the table of phases shows where it saved.",
	}[f.Report.Analyse().Gap.Total.Outcome]
	return []string{
		fmt.Sprintf("MapReduce parsed %s, and the cached engine %s. %s", prose.Plural(linesParsed(jobs), "line"), prose.Count(linesParsed(cached)),
			because(linesParsed(jobs) == linesParsed(cached), "A cache saves the second reading of a row, and this job has none.")),
		fmt.Sprintf("The job took %s on MapReduce, and %s on the cached engine. %s", prose.Seconds(jobs.TotalSeconds), prose.Seconds(cached.TotalSeconds), outcome),
	}
}
