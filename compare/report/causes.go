package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tandem/internal/base/prose"
)

// Sentences, tiles and rows all take their causes from here, so they can't contradict one another.

// A cause is a phase with its share of some time. In a gap, the shares can pass 1,
// since the slower arm may win time back in another phase.
type cause struct {
	phase
	Share float64
}

func (c cause) String() string { return fmt.Sprintf("%s (%s)", c.Doing, prose.Percent(c.Share)) }

const (
	leastCause = 0.05  // A phase with a smaller share goes unmentioned.
	wholeShare = 1.005 // A larger share is written as over 100%.
)

// causes lists the phases that make up most of p, largest first. It is empty if p adds up to no time.
func (p Phases) causes() (causes []cause) {
	for i, seconds := range p.list() {
		if share := prose.Ratio(seconds, p.Total()); share >= leastCause && p.Total() > 0 {
			causes = append(causes, cause{phases[i], share})
		}
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return cmp.Compare(b.Share, a.Share) })
	return causes
}

// savings lists the phases in which the slower arm wins time back.
func (p Phases) savings() (savings []cause) {
	for i, seconds := range p.list() {
		if share := prose.Ratio(-seconds, p.Total()); share >= leastCause {
			savings = append(savings, cause{phases[i], share})
		}
	}
	return savings
}

// largestPhases puts p's causes into words, with what offsets them.
func largestPhases(p Phases) string {
	list := func(causes []cause) string {
		var parts []string
		for _, c := range causes {
			parts = append(parts, c.String())
		}
		return prose.List(parts)
	}
	if savings := p.savings(); savings != nil {
		return list(p.causes()) + ", less what it saves on " + list(savings)
	}
	return list(p.causes())
}

// An excess is what the slower arm of a contest spent beyond the faster.
type excess struct {
	arm     string
	seconds float64 // of wall time
	phases  Phases
}

// excess divides a contest's gap among the phases. It is nil if the contest was too
// close to call, or if the phases don't show the gap.
func (g *Gap) excess(c Contest, baseline, contender Phases) *excess {
	e := excess{g.Baseline, c.Saved, baseline.plus(-1, contender)}
	if c.Outcome == Slower {
		e = excess{g.Contender, -c.Saved, contender.plus(-1, baseline)}
	}
	if c.Outcome == TooClose || baseline.Total() == 0 || contender.Total() == 0 || e.phases.Total() <= 0 {
		return nil
	}
	return &e
}

// slowerLessFaster returns a typical round's gap so that its causes are positive. If that
// isn't the baseline less the contender, as the tables' columns suggest, a sentence says so.
func (g *Gap) slowerLessFaster() (seconds float64, byPhase Phases, told string) {
	if g.Round.Outcome == Slower {
		return -g.Round.Saved, Phases{}.plus(-1, *g.Phases), fmt.Sprintf("The gap is %s less %s.", g.Contender, g.Baseline)
	}
	return g.Round.Saved, *g.Phases, ""
}

// headline returns the contest that the verdict states, and the work of each arm that it covers.
func (r *Report) headline(a *Analysis) (gap *Gap, c Contest, baseline, contender Round) {
	gap = a.Gap
	if len(a.Matches) > 0 {
		gap = a.Matches[0].gap()
	}
	first, second := r.Arm(gap.Baseline), r.Arm(gap.Contender)
	switch {
	case r.isScript() && r.Script != "":
		return gap, a.Matches[0].Queries, first.queries(), second.queries()
	case !r.isScript() && r.mostRounds() > 1:
		return gap, gap.Round, first.Typical(), second.Typical()
	}
	return gap, gap.Total, first.whole(), second.whole()
}

// whole adds up all of the arm's work.
func (a *Arm) whole() Round {
	sum := a.queries().Plus(a.outside())
	sum.Seconds, sum.Spread = a.TotalSeconds, a.TotalSpread
	return sum
}
