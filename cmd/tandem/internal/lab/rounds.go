package lab

import (
	"context"
	"fmt"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/workloads"
)

// A comparison is the findings of a lesson that is a run of the harness.
type comparison struct {
	Report *report.Report `json:"report"`
	setup  string
}

func (c *comparison) run(ctx context.Context, s *session, job func(*tandem.App) (*report.Report, error)) error {
	return s.withApp(ctx, func(app *tandem.App) (err error) {
		c.Report, err = job(app)
		if err == nil {
			c.Report.Input.Paths = []string{"generated farm records"} // The file won't outlast the lesson.
		}
		return err
	})
}

func (c *comparison) show(d *document) {
	d.say("%s", c.setup)
	d.add(wholeReport{c.Report})
}

func (s *session) yield() workloads.Yield {
	return workloads.Yield{Files: workloads.Files{Paths: []string{s.farm}}}
}

func linesParsed(arm *report.Arm) (lines int64) {
	for _, round := range arm.Rounds {
		lines += round.RecordsParsed
	}
	return lines
}

type roundsFindings struct{ comparison }

func rounds(ctx context.Context, s *session) (findings, error) {
	f := &roundsFindings{comparison{setup: "A model of wheat's yield on rain and year is fitted by gradient descent. Each round needs every row. " +
		"MapReduce runs a job a round, and the cached engine keeps the parsed rows in memory."}}
	return f, f.run(ctx, s, func(app *tandem.App) (*report.Report, error) { return s.yield().Compare(ctx, app, compare.Options{}) })
}

func (f *roundsFindings) explain() []string {
	jobs, cached := f.Report.Arm(report.MapReduce), f.Report.Arm(report.Cached)
	round := jobs.Typical()
	inFiles := round.Phases.InFiles()
	return []string{
		fmt.Sprintf("Over %s, MapReduce parsed %s and the cached engine %s. %s", prose.Plural(len(jobs.Rounds), "round"),
			prose.Plural(linesParsed(jobs), "line"), prose.Count(linesParsed(cached)),
			because(linesParsed(cached) < linesParsed(jobs), "Only the model changes from round to round, yet a job has no place but the file system to find the rows.")),
		fmt.Sprintf("The model's own arithmetic was %s of a later MapReduce round, and parsing was %s. Had its files cost no time at all, that round would have taken %s as the cached one.",
			prose.Percent(prose.Ratio(round.Phases.Compute, round.Seconds)), prose.Percent(prose.Ratio(round.Phases.Parse, round.Seconds)),
			prose.Seconds(round.Seconds-inFiles)+", or "+prose.Times(prose.Ratio(round.Seconds-inFiles, cached.Typical().Seconds))+" as long"),
	}
}
