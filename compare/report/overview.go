package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// An overview leads the report of a script, with a row for each query or action.
type overview struct {
	Name         string // of a row
	Arms         []string
	Versus       string // heads the ratios, of which one arm has none
	Note         string
	Rows, Totals []overviewRow
}

type overviewRow struct {
	Number, Label, Source string
	Times                 []string // for each arm
	Ratio                 string
	Outcome               Outcome
	Cause                 *cause
}

// Groups lets one template draw the rows and the totals.
func (o *overview) Groups() [][]overviewRow { return [][]overviewRow{o.Rows, o.Totals} }

// Beyond this many actions, the later calls of a line share a row of the overview.
const overviewRows = 500

func (r *Report) overview(a *Analysis) *overview {
	name := r.roundName()
	o := &overview{Name: name.One, Note: "The main cause is the largest phase of the " + name.One + "'s time."}
	for _, arm := range a.Arms {
		o.Arms = append(o.Arms, arm.Name)
	}
	if len(a.Matches) > 0 {
		o.Versus = a.Matches[0].Contender + " against " + a.Matches[0].Baseline
		o.Note = fmt.Sprintf("The ratio sets %s. The main cause is the phase that holds the most of the slower arm's extra time.", o.Versus)
	}
	for _, s := range r.steps(a, r.mostRounds() > overviewRows) {
		row := r.overviewRow(a, s)
		if row.Number = s.Name; s.Calls > 1 {
			row.Number, row.Label = "", s.Label+", "+s.Name
		}
		o.Rows = append(o.Rows, row)
	}
	if len(o.Rows) > 1 {
		o.Totals = append(o.Totals, r.overviewRow(a, r.total(a, "all "+name.Many, func(arm *Arm) *Round { return new(arm.queries()) })))
	}
	o.Totals = append(o.Totals, r.overviewRow(a, r.total(a, "the whole script", func(arm *Arm) *Round { return new(arm.whole()) })))
	if slices.ContainsFunc(slices.Concat(o.Rows, o.Totals), func(row overviewRow) bool { return row.Cause != nil && row.Cause.Share > wholeShare }) {
		o.Note += " A share passes 100% where that arm saves time in another phase."
	}
	if r.Script != "" {
		o.Note += " In the whole script, Python's own time counts as scheduling."
	}
	return o
}

func (r *Report) overviewRow(a *Analysis, s step) overviewRow {
	row := overviewRow{Label: s.Label, Source: s.Source}
	for _, arm := range a.Arms {
		time := "not run"
		if bar := s.bar(arm.Name); bar != nil {
			time = prose.Seconds(bar.Seconds)
		}
		row.Times = append(row.Times, time)
	}
	var causes []cause
	if len(a.Matches) == 0 {
		causes = s.Bars[0].Phases.causes()
	} else if gap := a.Matches[0].gap(); s.bar(gap.Baseline) != nil && s.bar(gap.Contender) != nil {
		b, c := s.bar(gap.Baseline), s.bar(gap.Contender)
		contest := r.contest(b.Seconds, c.Seconds, b.Spread, c.Spread)
		row.Ratio, row.Outcome = contest.ratio(), contest.Outcome
		if e := gap.excess(contest, b.Phases, c.Phases); e != nil {
			causes = e.phases.causes()
		}
	}
	if len(causes) > 0 {
		row.Cause = &causes[0]
	}
	return row
}

// More arms leave the text room for less.
const (
	fewArms  = 4 // Beyond this many, their names take two lines, and causes have no shares.
	manyArms = 6 // Beyond this many, "too close to call" is shortened.
)

func (o *overview) text(page *prose.Page) {
	ratio := ""
	if o.Versus != "" {
		ratio = "ratio"
	}
	header := [][]string{append(slices.Clone(o.Arms), ratio, "main cause")}
	if len(o.Arms) > fewArms {
		above := make([]string, len(header[0]))
		for i, arm := range o.Arms {
			if first, rest, found := strings.Cut(arm, "-"); found {
				above[i], header[0][i] = first+"-", rest
			}
		}
		header = [][]string{above, header[0]}
	}
	labels, rows := make([]string, len(header)), header
	digits := len(slices.MaxFunc(o.Rows, func(a, b overviewRow) int { return len(a.Number) - len(b.Number) }).Number)
	for _, row := range slices.Concat(o.Rows, o.Totals) {
		var cause string
		if row.Cause != nil && len(o.Arms) > fewArms {
			cause = row.Cause.Doing
		} else if row.Cause != nil {
			cause = row.Cause.String()
		}
		if len(o.Arms) > manyArms {
			row.Ratio = strings.TrimSuffix(row.Ratio, " to call")
		}
		labels = append(labels, fmt.Sprintf("%*s  %s", digits, row.Number, row.Label))
		rows = append(rows, append(slices.Clone(row.Times), row.Ratio, cause))
	}
	page.LabelledTable(strings.Repeat("r", len(o.Arms))+"ll", labels, rows)
	page.Say("%s", o.Note)
}
