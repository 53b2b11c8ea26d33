package report

import (
	"fmt"
	"math"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// explain puts the figures of a into words.
func (r *Report) explain(a *Analysis) {
	find := func(sentence string) {
		if sentence != "" {
			a.Findings = append(a.Findings, sentence)
		}
	}
	switch {
	case len(a.Arms) == 0:
		a.Verdict = "Nothing was measured."
		return
	case r.isScript():
		r.explainScript(a)
	case a.Gap == nil:
		a.Verdict = r.singleArmVerdict(a.Arms[0])
		if typical := a.Arms[0].Typical.Phases; typical.Total() > 0 {
			find(fmt.Sprintf("The time of a %s goes on %s.", r.typicalName(), largestPhases(typical)))
		}
	default:
		a.Verdict = r.pairVerdict(a)
		find(r.wholeJob(a))
		find(r.splitGap(a))
		find(r.againstOneThread(a))
	}
	find(r.coldness(a))
	find(r.olderSpill())
	if r.emulated() != "" {
		a.Verdict = strings.TrimSuffix(a.Verdict, ".") + ", on an emulated disk of " + r.emulated() + "."
	}
	if !r.Agree {
		a.Verdict = "The answers differ, so these times don't compare like with like. " + a.Verdict
	}
	r.caution(a)
}

func (r *Report) singleArmVerdict(arm Summary) string {
	if r.mostRounds() < 2 {
		return fmt.Sprintf("One round took %s on %s.", prose.Seconds(arm.TotalSeconds), arm.Name)
	}
	return fmt.Sprintf("%s took %s on %s: %s for round 1, and %s for the median later round.", prose.Plural(r.mostRounds(), "round"),
		prose.Seconds(arm.TotalSeconds), arm.Name, prose.Seconds(arm.FirstSeconds), prose.Seconds(arm.Typical.Seconds))
}

func (r *Report) pairVerdict(a *Analysis) string {
	baseline, contender := a.summary(a.Gap.Baseline), a.summary(a.Gap.Contender)
	if r.mostRounds() < 2 {
		return "In a job of one round, " + a.Gap.sentence(a.Gap.Total, baseline.TotalSeconds, contender.TotalSeconds)
	}
	return "After round 1, " + a.Gap.sentence(a.Gap.Round, baseline.Typical.Seconds, contender.Typical.Seconds)
}

// sentence describes a contest, to follow an opening such as "Over all 20 rounds, ".
func (g *Gap) sentence(c Contest, baseline, contender float64) string {
	times := prose.Seconds(contender) + " against " + prose.Seconds(baseline)
	switch c.Outcome {
	case Faster:
		return fmt.Sprintf("%s ran %s as fast as %s: %s.", g.Contender, prose.Times(c.Speedup), g.Baseline, times)
	case Slower:
		return fmt.Sprintf("%s lost, taking %s as long as %s: %s.", g.Contender, prose.Times(prose.Ratio(contender, baseline)), g.Baseline, times)
	default:
		return fmt.Sprintf("%s and %s were too close to call: %s, a difference that chance could make.", g.Contender, g.Baseline, times)
	}
}

func (r *Report) wholeJob(a *Analysis) string {
	gap := a.Gap
	if r.mostRounds() < 2 {
		return r.oneRound(gap)
	}
	baseline, contender := a.summary(gap.Baseline), a.summary(gap.Contender)
	told := fmt.Sprintf("Over all %s, %s Round 1, in which both start from the input, took %s against %s.", prose.Plural(r.mostRounds(), "round"),
		gap.sentence(gap.Total, baseline.TotalSeconds, contender.TotalSeconds), prose.Seconds(contender.FirstSeconds), prose.Seconds(baseline.FirstSeconds))
	switch {
	case gap.Round.Outcome != Faster:
		return told
	case gap.BreakEven > 0:
		return told + fmt.Sprintf(" From the end of round %d, %s stayed ahead.", gap.BreakEven, gap.Contender)
	default:
		rounds := min(len(r.Arm(gap.Baseline).Rounds), len(r.Arm(gap.Contender).Rounds))
		behind := r.Arm(gap.Contender).cumulative()[rounds] - r.Arm(gap.Baseline).cumulative()[rounds]
		return told + fmt.Sprintf(" At this rate %s would break even in round %.0f.", gap.Contender,
			float64(rounds)+math.Floor(prose.Ratio(behind, gap.Round.Saved))+1)
	}
}

// oneRound tells whether there was anything for a cache to save. Even one round may
// make a second pass, to score its model or after building its graph.
func (r *Report) oneRound(gap *Gap) string {
	baseline, contender := r.Arm(gap.Baseline).inputBytesRead(), r.Arm(gap.Contender).inputBytesRead()
	switch ratio := prose.Ratio(baseline, contender); {
	case ratio > 1.05:
		return fmt.Sprintf("Even so short a job reads some records twice: %s read %s of input, and %s %s.", gap.Baseline, prose.Bytes(baseline), gap.Contender, prose.Bytes(contender))
	case ratio > 0.95:
		return fmt.Sprintf("Each read about %s of input, so no difference comes from keeping records in memory.", prose.Bytes(baseline))
	}
	return ""
}

// splitGap divides the verdict's gap among the phases, which says what disk costs.
func (r *Report) splitGap(a *Analysis) string {
	gap, contest, baseline, contender := r.headline(a)
	e := gap.excess(contest, baseline.Phases, contender.Phases)
	if e == nil {
		return ""
	}
	work, extra := "a later round", e.phases
	if r.mostRounds() < 2 {
		work = "the job"
	}
	told := fmt.Sprintf("The extra %s of %s on %s goes on %s.", prose.Seconds(e.seconds), work, e.arm, largestPhases(extra))
	if extra.InFiles() <= 0 {
		return told + " None of it goes on files."
	}
	return told + fmt.Sprintf(" The phases that touch files (reading, spilling, shuffling and writing) make %s of it, or %s.",
		prose.Seconds(extra.InFiles()), prose.Percent(prose.Ratio(extra.InFiles(), extra.Total())))
}

func (r *Report) againstOneThread(a *Analysis) string {
	if r.Arm(SingleThread) == nil || a.Gap.Contender == SingleThread {
		return ""
	}
	loop := a.summary(SingleThread)
	against := r.measureGap(r.Arm(SingleThread), r.Arm(a.Gap.Contender))
	return fmt.Sprintf("In a %s, %s", r.typicalName(),
		against.sentence(against.Round, loop.Typical.Seconds, a.summary(a.Gap.Contender).Typical.Seconds))
}

// olderSpill explains spill with no bytes in a report from before rounds had their Slots.
func (r *Report) olderSpill() string {
	for _, arm := range r.Arms {
		for _, round := range arm.everyRound() {
			if round.Slots == 0 && round.Phases.Spill > 0 && round.LocalBytesWritten == 0 {
				return "An earlier tandem measured this, and counted sorting and keeping records in memory as spill. That is why " + arm.Name + " has spill with nothing written to disk."
			}
		}
	}
	return ""
}

// The shares of device bytes from which reads count as cold, and up to which as warm.
const (
	coldFrom = 0.9
	warmUpTo = 0.1
)

// coldRange returns the least and the most ColdShare of the featured arms.
func (a *Analysis) coldRange() (least, most float64, known bool) {
	least = 1
	for _, arm := range a.featured() {
		if arm.ColdShare != nil {
			least, most, known = min(least, *arm.ColdShare), max(most, *arm.ColdShare), true
		}
	}
	return least, most, known
}

func (r *Report) coldness(a *Analysis) string {
	least, most, known := a.coldRange()
	share := prose.Percent(least)
	if prose.Percent(most) != share {
		share += " to " + prose.Percent(most)
	}
	switch {
	case !known:
		return "Whether reads came from the device or the page cache can't be known here."
	case least >= coldFrom:
		return "Reads were cold: the device delivered " + share + " of the input bytes asked for."
	case most <= warmUpTo:
		return "Reads were warm: the device delivered " + share + " of the input bytes asked for, and memory the rest."
	default:
		return "Reads were only partly cold: the device delivered " + share + " of the input bytes asked for."
	}
}
