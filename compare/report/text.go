package report

import (
	"io"
	"slices"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// textRows is the most rows of rounds. Beyond it, rounds share rows.
const textRows = 30

// WriteText writes the report as plain text, 100 columns wide. The answer and the
// verdict come last, where a terminal leaves them in view.
func (r *Report) WriteText(w io.Writer) error {
	a := r.Analyse()
	var page prose.Page
	page.Say("%s", r.subject())
	if layout := r.Input.Layout.sentences(); layout != "" {
		page.Say("%s", layout)
	}
	if r.isScript() {
		r.textScript(&page, &a)
	} else if a.Gap != nil {
		if r.mostRounds() > 1 {
			r.textRoundsOfPair(&page, a.Gap)
		}
		r.textLadder(&page, &a)
		r.textGap(&page, &a)
		r.textChecks(&page, &a)
	} else if len(r.Arms) > 0 {
		r.textRoundsByPhase(&page, &r.Arms[0])
	}
	if p := a.Projection; p != nil {
		page.Heading(r.label("A model, not a measurement: " + p.title()))
		page.Table("lrrrrrr", r.projectionRows(p))
		page.Say("%s It assumes:", strings.Join(p.Findings, " "))
		page.Items("  -", p.Assumptions...)
	}
	for _, answer := range r.answers() {
		page.Heading(answer.Title)
		if c := a.Convergence; c != nil {
			page.Say("%s. %s", c.Headline, c.Text)
		}
		page.Table("ll", answer.Rows)
	}
	if a.Gap != nil || r.isScript() {
		page.Heading("Verdict")
	}
	page.Say("%s", a.Verdict)
	page.Items("  -", a.Findings...)
	page.Items("  !", a.Cautions...)
	return page.Print(w)
}

// label marks the heading of anything that shows times.
func (r *Report) label(heading string) string {
	if r.emulated() == "" {
		return heading
	}
	return heading + " (emulated disk, " + r.emulated() + ")"
}

// A timeRow is a round, a group of rounds, or the work before or after them.
type timeRow struct {
	label   string
	figures []float64 // as wallAndPhases gives them
}

// timeRows returns the same rows for every arm of a report.
func (r *Report) timeRows(arm *Arm) []timeRow {
	outside := func(label string, round *Round) timeRow {
		if round == nil {
			round = &Round{}
		}
		return timeRow{label, wallAndPhases(*round)}
	}
	rows := []timeRow{outside("prepare", arm.Prepare)}
	for _, g := range groupRounds(r.mostRounds(), textRows) {
		rows = append(rows, timeRow{g.String(), g.mean(arm, wallAndPhases)})
	}
	return append(rows, outside("finish", arm.Finish))
}

func longest(rows []timeRow) (seconds float64) {
	for _, row := range rows {
		seconds = max(seconds, row.figures[0])
	}
	return seconds
}

func (r *Report) roundsHeading() string {
	if r.mostRounds() > textRows {
		return r.label("Time per round, as the mean of each row's rounds")
	}
	return r.label("Time per round")
}

func (r *Report) textRoundsByPhase(page *prose.Page, arm *Arm) {
	header := []string{"round", "time"}
	for _, phase := range phases {
		header = append(header, phase.Name)
	}
	table, rows := [][]string{append(header, "")}, r.timeRows(arm)
	for _, row := range rows {
		if row.figures[0] == 0 {
			continue
		}
		cells := []string{row.label}
		for _, seconds := range row.figures {
			cells = append(cells, prose.Seconds(seconds))
		}
		table = append(table, append(cells, prose.Bar(row.figures[0], longest(rows), 12)))
	}
	page.Heading(r.roundsHeading())
	page.Table("rrrrrrrrrl", table)
}

func (r *Report) textRoundsOfPair(page *prose.Page, gap *Gap) {
	left, right := r.timeRows(r.Arm(gap.Baseline)), r.timeRows(r.Arm(gap.Contender))
	full := max(longest(left), longest(right))
	table := [][]string{{"round", gap.Baseline, "", gap.Contender, ""}}
	for i, row := range left {
		if b, c := row.figures[0], right[i].figures[0]; b+c > 0 {
			table = append(table, []string{row.label, prose.Seconds(b), prose.Bar(b, full, 25), prose.Seconds(c), prose.Bar(c, full, 25)})
		}
	}
	page.Heading(r.roundsHeading())
	page.Table("rrlrl", table)
}

func (r *Report) textLadder(page *prose.Page, a *Analysis) {
	var full float64
	for _, arm := range a.Arms {
		full = max(full, arm.TotalSeconds)
	}
	table := [][]string{{"arm", "round 1", r.typicalName(), "spread", "whole job", ""}}
	for _, arm := range a.Arms {
		table = append(table, []string{arm.Name, prose.Seconds(arm.FirstSeconds), prose.Seconds(arm.Typical.Seconds),
			arm.TypicalSpread.text(), prose.Seconds(arm.TotalSeconds), prose.Bar(arm.TotalSeconds, full, 22)})
	}
	align := "lrrrrl"
	if r.mostRounds() < 2 { // The only pass is round 1.
		for i := range table {
			table[i] = slices.Delete(table[i], 1, 2)
		}
		align = "lrrrl"
	}
	page.Heading(r.label("The arms"))
	page.Table(align, table)
}

func (r *Report) textGap(page *prose.Page, a *Analysis) {
	if a.Gap.Phases == nil {
		return
	}
	wall, byPhase, told := a.Gap.slowerLessFaster()
	pair, gaps := a.featured(), byPhase.list()
	baseline, contender := pair[0].Typical, pair[1].Typical
	table := [][]string{{"phase", pair[0].Name, pair[1].Name, "gap", ""}}
	for i, phase := range phases {
		table = append(table, []string{phase.Name, prose.Seconds(baseline.Phases.list()[i]), prose.Seconds(contender.Phases.list()[i]),
			prose.Seconds(gaps[i]), prose.Bar(gaps[i], slices.Max(gaps), 36)})
	}
	table = append(table,
		[]string{"wall time", prose.Seconds(baseline.Seconds), prose.Seconds(contender.Seconds), prose.Seconds(wall), ""},
		[]string{"input read", prose.Bytes(baseline.InputBytesRead), prose.Bytes(contender.InputBytesRead), "", ""},
		[]string{"lines parsed", prose.Count(baseline.RecordsParsed), prose.Count(contender.RecordsParsed), "", ""})
	page.Heading(r.label("Where a " + r.typicalName() + " goes"))
	page.Table("lrrrl", table)
	if told != "" {
		page.Say("%s", told)
	}
}

func (r *Report) textChecks(page *prose.Page, a *Analysis) {
	if len(a.Checks)+len(a.CheckNotes) == 0 {
		return
	}
	page.Heading(r.label("The same costs, from the differences between arms"))
	if len(a.Checks) > 0 {
		page.Table("llrrl", checkRows(a.Checks))
	}
	page.Items("  -", a.CheckNotes...)
}
