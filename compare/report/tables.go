package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/tandem/internal/base/prose"
)

// What the text and the page both show.

// emulated returns the emulated disk's speed, or "" if the disk was real.
func (r *Report) emulated() string {
	if r.Settings.EmulatedDiskBandwidth == 0 {
		return ""
	}
	return prose.Bytes(r.Settings.EmulatedDiskBandwidth) + "/s"
}

// subject says in a line what was run on what.
func (r *Report) subject() string {
	paths := r.Input.Paths
	if len(paths) > 3 {
		paths = append(slices.Clone(paths[:2]), prose.Count(len(paths)-2)+" more")
	}
	subject, rounds := cmp.Or(r.Script, r.Workload), prose.Plural(r.mostRounds(), "round")
	if len(paths) > 0 {
		subject += fmt.Sprintf(" on %s (%s)", prose.List(paths), prose.Bytes(r.Input.Bytes))
	}
	if r.isScript() {
		rounds = r.roundName().count(r.mostRounds())
	}
	subject += ", " + rounds + ", " + r.slotsText()
	if r.Settings.Repeat > 1 {
		subject += fmt.Sprintf(", medians of %d runs", r.Settings.Repeat)
	}
	return subject
}

// A titledTable has no header row.
type titledTable struct {
	Title string
	Rows  [][]string
}

// answers returns the one answer, or each arm's if they differ.
func (r *Report) answers() (tables []titledTable) {
	if r.isScript() {
		return nil // It has an answer for each query, which only the JSON has room for.
	}
	for _, arm := range r.Arms {
		rows := answerRows(arm.Answer)
		switch {
		case len(rows) == 0:
		case !r.Agree:
			tables = append(tables, titledTable{"Answer of " + arm.Name, rows})
		case len(r.Arms) > 1:
			return []titledTable{{"Answer, the same on every arm", rows}}
		default:
			return []titledTable{{"Answer", rows}}
		}
	}
	return tables
}

func (s Spread) text() string {
	if s.Min == s.Max {
		return "unknown"
	}
	return prose.Seconds(s.Min) + " – " + prose.Seconds(s.Max)
}

func checkRows(checks []CrossCheck) [][]string {
	rows := [][]string{{"cost of", "arms", "by arms", "by phases", ""}}
	for _, check := range checks {
		outcome := "agree"
		if check.differs() {
			outcome = "differ"
		} else if !check.Agrees || math.Abs(check.WallSeconds) < check.NoiseSeconds {
			outcome = "too noisy"
		}
		rows = append(rows, []string{check.Cost, check.With + " − " + check.Without, prose.Seconds(check.WallSeconds), prose.Seconds(check.PhaseSeconds), outcome})
	}
	return rows
}

// projectionRows is the projection's table, header first.
func (r *Report) projectionRows(p *Projection) [][]string {
	rows := [][]string{{"arm", "round 1", r.typicalName(), "of which fixed", "whole job", "partitions", "in memory"}}
	for _, arm := range p.Arms {
		held, resident := "", ""
		if arm.MemoryBytes > 0 {
			held, resident = prose.Bytes(arm.MemoryBytes), prose.Percent(arm.Resident)
		}
		rows = append(rows, []string{arm.Name, prose.Seconds(arm.FirstSeconds), prose.Seconds(arm.TypicalSeconds),
			prose.Seconds(arm.FixedSeconds), prose.Seconds(arm.TotalSeconds), held, resident})
	}
	return rows
}
