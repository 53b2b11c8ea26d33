package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tandem/internal/base/prose"
)

// A program's rounds are its actions, and each is labelled with its line. The calls of one line,
// as a loop makes them, are alike. So the first can be set against the later ones.

// outside adds up what the arm did outside its rounds.
func (a *Arm) outside() (sum Round) {
	for _, part := range []*Round{a.Prepare, a.Finish} {
		if part != nil {
			sum = sum.Plus(*part)
		}
	}
	return sum
}

// calls returns the arm's rounds by their labels.
func (a *Arm) calls() map[string][]Round {
	calls := map[string][]Round{}
	for _, round := range a.Rounds {
		calls[round.Label] = append(calls[round.Label], round)
	}
	return calls
}

// meanOf returns the mean of the figures that a report shows of some rounds.
func meanOf(rounds []Round) Round {
	sum, n := (&Arm{Rounds: rounds}).queries(), int64(len(rounds))
	return Round{
		Seconds: sum.Seconds / float64(n), Spread: Spread{sum.Spread.Min / float64(n), sum.Spread.Max / float64(n)},
		Phases:         Phases{}.plus(1/float64(n), sum.Phases),
		InputBytesRead: sum.InputBytesRead / n, RecordsParsed: sum.RecordsParsed / n,
		ShuffleBytes: sum.ShuffleBytes / n, OutputBytesWritten: sum.OutputBytesWritten / n,
	}
}

// actionSteps has a step for each call or, folded, for each line's first call and for the mean of its later
// ones. Calls are matched by their lines, so the steps are right even if the arms ran different actions.
func (r *Report) actionSteps(a *Analysis, folded bool) (steps []step) {
	type call struct {
		label string
		nth   int
	}
	places := map[call]int{}
	for _, summary := range a.Arms {
		arm, seen := r.Arm(summary.Name), map[string]int{}
		calls := arm.calls()
		for i, round := range arm.Rounds {
			c, figures := call{round.Label, seen[round.Label]}, round
			s := step{Name: fmt.Sprint(i + 1), Label: round.Label, Source: round.Source}
			seen[round.Label]++
			if later := calls[c.label][1:]; folded && c.nth > 1 {
				continue
			} else if folded && c.nth == 1 && len(later) > 1 {
				s.Name, s.Calls, figures = "mean of "+prose.Count(len(later))+" more", len(later), meanOf(later)
			}
			if _, known := places[c]; !known {
				places[c] = len(steps)
				steps = append(steps, s)
			}
			steps[places[c]].Bars = append(steps[places[c]].Bars, stepBar{Round: figures, Arm: arm.Name})
		}
	}
	return steps
}

func (r *Report) explainActions(a *Analysis) {
	find := func(format string, args ...any) { a.Findings = append(a.Findings, fmt.Sprintf(format, args...)) }
	for i, m := range a.Matches {
		baseline, contender, gap := r.Arm(m.Baseline), r.Arm(m.Contender), m.gap()
		b, c := baseline.queries(), contender.queries()
		outcome := "In the script's actions, " + gap.sentence(m.Queries, b.Seconds, c.Seconds)
		details := m.tally(r.roundName()) + m.splitGap(b.Phases, c.Phases)
		if i > 0 {
			find("%s%s", outcome, details)
			continue
		}
		a.Verdict = outcome
		if loop := explainLoop(baseline, contender); loop != "" {
			find("%s", loop)
		}
		if details != "" {
			find("%s", details[1:])
		}
		find("Over the whole script, %s That counts Python's start and the script's own work: %s on %s, and %s on %s.",
			gap.sentence(m.Total, baseline.TotalSeconds, contender.TotalSeconds),
			prose.Seconds(contender.outside().Seconds), m.Contender, prose.Seconds(baseline.outside().Seconds), m.Baseline)
	}
}

// explainLoop tells of the line that was called most often, if any was called twice.
func explainLoop(baseline, contender *Arm) string {
	calls := baseline.calls()
	most := slices.MaxFunc(baseline.Rounds, func(a, b Round) int { return cmp.Compare(len(calls[a.Label]), len(calls[b.Label])) })
	b, c := calls[most.Label], contender.calls()[most.Label]
	if len(b) < 2 || len(b) != len(c) {
		return ""
	}
	told := fmt.Sprintf("%s ran %s times.", most.Label, prose.Count(len(b)))
	if b[0].InputBytesRead+meanOf(b[1:]).InputBytesRead > 0 {
		told += fmt.Sprintf(" %s %s, and %s %s.", baseline.Name, reading(b), contender.Name, reading(c))
	}
	told += fmt.Sprintf(" After the first, a call took %s on %s against %s on %s.",
		prose.Seconds(meanOf(c[1:]).Seconds), contender.Name, prose.Seconds(meanOf(b[1:]).Seconds), baseline.Name)
	if contender.Name == Cached && contender.MemoryBytes+contender.DiskBytes == 0 && c[len(c)-1].InputBytesRead > 0 {
		told += " The script keeps nothing in memory, as cache() would."
	}
	return told
}

// reading says when some calls read input.
func reading(calls []Round) string {
	readers := slices.DeleteFunc(slices.Clone(calls), func(call Round) bool { return call.InputBytesRead == 0 })
	total := prose.Bytes((&Arm{Rounds: calls}).queries().InputBytesRead)
	switch {
	case len(readers) == 0:
		return "read no input for it"
	case len(readers) == len(calls):
		return "read input every time (" + total + " in all)"
	case len(readers) == 1 && calls[0].InputBytesRead > 0:
		return "read input only the first time (" + total + ")"
	}
	return fmt.Sprintf("read input for %s of them (%s in all)", prose.Count(len(readers)), total)
}

// textSources lists the lines of the program that the actions' labels name.
func textSources(page *prose.Page, steps []step) {
	var lines [][]string
	listed := map[string]bool{}
	for _, s := range steps {
		if !listed[s.Label] {
			lines = append(lines, []string{shorten(s.Label, 30), shorten(s.Source, 64)})
		}
		listed[s.Label] = true
	}
	page.Heading("The actions' lines")
	page.Table("ll", lines)
}
