package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// A typical round shorter than this on both arms mostly measures fixed costs.
const briefRound = 0.05

// caution lists the reasons not to take the verdict at its word.
func (r *Report) caution(a *Analysis) {
	warn := func(format string, args ...any) { a.Cautions = append(a.Cautions, fmt.Sprintf(format, args...)) }
	if !r.Agree {
		warn("The answers differ: %s.", strings.TrimSuffix(cmp.Or(r.Disagreement, "the report doesn't say how"), "."))
	}
	a.Cautions = append(a.Cautions, r.cautionOfTrackers()...)
	if r.emulated() != "" {
		warn("The disk was emulated: file and spill I/O was slowed to %s per tracker. No time here is this machine's own.", r.emulated())
	}
	if least, _, known := a.coldRange(); known && least < coldFrom && r.Settings.PageCache == "cold" && r.emulated() == "" {
		warn("Cold reads were asked for, but memory delivered up to %s of the bytes. Reading them from a disk would cost more than is shown.", prose.Percent(1-least))
	}
	for _, arm := range r.Arms {
		for _, note := range arm.Notes {
			if len(r.Arms) == 1 || slices.ContainsFunc(r.Arms, func(other Arm) bool { return !slices.Contains(other.Notes, note) }) {
				warn("On %s: %s.", arm.Name, strings.TrimSuffix(note, "."))
			} else if arm.Name == r.Arms[0].Name {
				warn("On every arm: %s.", strings.TrimSuffix(note, "."))
			}
		}
		if worst := arm.leastAccountedFor(); worst.unaccounted() > 0.1 {
			warn("On %s, the phases add up to %s of one %s of %s.", arm.Name, prose.Percent(worst.Phases.Total()/worst.Seconds), r.roundName().One, prose.Seconds(worst.Seconds))
		}
	}
	for _, check := range a.Checks {
		if check.undermines(a.Gap) {
			warn("The gap may not lie in the phases shown: the two measures of the cost of %s are %s apart, in a gap of %s.",
				check.Cost, prose.Seconds(check.discrepancy()), prose.Seconds(math.Abs(a.Gap.Round.Saved)))
		}
	}
	if len(r.Arms) > 1 && r.Settings.Repeat < 2 && (r.mostRounds() < 3 || r.isScript()) {
		warn("Each time was measured once, so its spread is unknown. --repeat 5 would show it.")
	}
	if len(a.Matches) > 0 && r.longestRound() < briefRound {
		name := r.roundName().Many
		warn("%s this short mostly measure fixed costs. A larger input would say more about the data's.", strings.ToUpper(name[:1])+name[1:])
	}
	if a.Gap == nil {
		return
	}
	if pair := a.featured(); max(pair[0].Typical.Seconds, pair[1].Typical.Seconds) < briefRound {
		warn("Rounds this short mostly measure fixed costs. A larger input would say more about the data's.")
	}
}

// unaccounted is the share by which a round's phases miss its wall time. It is 0 for
// a round that has none, or is too short to judge.
func (r Round) unaccounted() float64 {
	if r.Seconds <= 1 || r.Phases.Total() == 0 {
		return 0
	}
	return math.Abs(r.Phases.Total()/r.Seconds - 1)
}

func (a *Arm) leastAccountedFor() (worst Round) {
	for _, round := range a.everyRound() {
		if round.unaccounted() > worst.unaccounted() {
			worst = round
		}
	}
	return worst
}
