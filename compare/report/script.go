package report

import (
	"fmt"
	"slices"

	"example.com/tandem/internal/base/prose"
)

// A script's rounds are different queries. They can be added up, and each can be set against
// itself on another arm, but no one of them is typical, and none tells what the next would cost.

func (r *Report) isScript() bool {
	return len(r.Arms) > 0 && len(r.Arms[0].Rounds) > 0 && r.Arms[0].Rounds[0].Label != ""
}

// A Match sets two arms of a script against each other.
type Match struct {
	Baseline  string    `json:"baseline"`
	Contender string    `json:"contender"`
	Total     Contest   `json:"total"`
	Queries   Contest   `json:"queries"` // all the rounds, without the work before and after them
	Rounds    []Contest `json:"rounds"`
	// Causes has, for each round, the phase that holds the most of the slower arm's extra time, or "".
	Causes []string `json:"causes"`
}

func (m Match) gap() *Gap { return &Gap{Baseline: m.Baseline, Contender: m.Contender, Total: m.Total} }

// analyseScript matches the two ends of the ladder, and then each arm with the next.
func (r *Report) analyseScript(a *Analysis) {
	for i, arm := range a.Arms {
		a.Arms[i] = Summary{Name: arm.Name, TotalSeconds: arm.TotalSeconds, ColdShare: arm.ColdShare}
	}
	if len(a.Arms) > 1 {
		a.Matches = append(a.Matches, r.match(r.pair(a.Arms)))
	}
	for i := 1; i < len(a.Arms); i++ {
		if m := r.match(r.Arm(a.Arms[i-1].Name), r.Arm(a.Arms[i].Name)); m.Baseline != a.Matches[0].Baseline || m.Contender != a.Matches[0].Contender {
			a.Matches = append(a.Matches, m)
		}
	}
}

func (r *Report) match(baseline, contender *Arm) Match {
	between := func(b, c Round) Contest { return r.contest(b.Seconds, c.Seconds, b.Spread, c.Spread) }
	m := Match{
		Baseline: baseline.Name, Contender: contender.Name,
		Total:   r.contest(baseline.TotalSeconds, contender.TotalSeconds, baseline.TotalSpread, contender.TotalSpread),
		Queries: between(baseline.queries(), contender.queries()),
	}
	for i := range min(len(baseline.Rounds), len(contender.Rounds)) {
		b, c := baseline.Rounds[i], contender.Rounds[i]
		contest, cause := between(b, c), ""
		if e := m.gap().excess(contest, b.Phases, c.Phases); e != nil {
			cause = e.phases.causes()[0].Name
		}
		m.Rounds, m.Causes = append(m.Rounds, contest), append(m.Causes, cause)
	}
	return m
}

// queries adds up the arm's rounds.
func (a *Arm) queries() (sum Round) {
	for _, round := range a.Rounds {
		sum = sum.Plus(round)
	}
	return sum
}

func (r *Report) longestRound() (seconds float64) {
	for _, arm := range r.Arms {
		for _, round := range arm.Rounds {
			seconds = max(seconds, round.Seconds)
		}
	}
	return seconds
}

// A noun is what a report calls its rounds.
type noun struct{ One, Many string }

func (r *Report) roundName() noun {
	switch {
	case !r.isScript():
		return noun{"round", "rounds"}
	case r.Script != "":
		return noun{"action", "actions"}
	}
	return noun{"query", "queries"}
}

func (n noun) count(rounds int) string {
	if rounds == 1 {
		return "1 " + n.One
	}
	return prose.Count(rounds) + " " + n.Many
}

func (r *Report) explainScript(a *Analysis) {
	find := func(format string, args ...any) { a.Findings = append(a.Findings, fmt.Sprintf(format, args...)) }
	name := r.roundName()
	if len(a.Matches) == 0 {
		arm := &r.Arms[0]
		a.Verdict = fmt.Sprintf("The script of %s took %s on %s.", name.count(len(arm.Rounds)), prose.Seconds(arm.TotalSeconds), arm.Name)
		if phases := arm.queries().Phases; phases.Total() > 0 {
			find("The time of the %s goes on %s.", name.Many, largestPhases(phases))
		}
		return
	}
	if r.Script != "" {
		r.explainActions(a)
	} else {
		r.explainQueries(a)
	}
	if r.Agree {
		find("The answers agree on every arm.%s", r.onlyCounted())
	}
}

func (r *Report) explainQueries(a *Analysis) {
	find := func(format string, args ...any) { a.Findings = append(a.Findings, fmt.Sprintf(format, args...)) }
	for i, m := range a.Matches {
		baseline, contender, gap := r.Arm(m.Baseline), r.Arm(m.Contender), m.gap()
		b, c := baseline.queries(), contender.queries()
		if i == 0 {
			a.Verdict = "Over the whole script, " + gap.sentence(m.Total, baseline.TotalSeconds, contender.TotalSeconds)
			find("The whole script counts the work before the first query, such as filling a cache: %s on %s, and %s on %s.",
				prose.Seconds(contender.cumulative()[0]), m.Contender, prose.Seconds(baseline.cumulative()[0]), m.Baseline)
			if e := gap.excess(m.Total, baseline.whole().Phases, contender.whole().Phases); e != nil {
				a.Findings[0] += fmt.Sprintf(" In all, the extra %s of %s goes on %s.", prose.Seconds(e.seconds), e.arm, largestPhases(e.phases))
			}
		}
		find("In the queries alone, %s%s%s", gap.sentence(m.Queries, b.Seconds, c.Seconds), m.tally(r.roundName()), m.splitGap(b.Phases, c.Phases))
	}
	if cached := r.Arm(Cached); cached != nil {
		if read := cached.queries().InputBytesRead; read > 0 {
			find("The queries of cached read %s of input, so not all that they needed was in memory.", prose.Bytes(read))
		}
	}
}

// onlyCounted names the queries whose rows weren't compared, if there are any.
func (r *Report) onlyCounted() string {
	var counted []string
	for i, round := range r.Arms[0].Rounds {
		name := fmt.Sprint("query ", i+1)
		if r.Script != "" {
			name = round.Label
		}
		if round.OnlyCounted && !slices.Contains(counted, name) {
			counted = append(counted, name)
		}
	}
	if counted == nil {
		return ""
	}
	return fmt.Sprintf(" Of %s only the number of rows was checked, since other rows would be right too.", prose.List(counted))
}

func (m Match) tally(name noun) string {
	if len(m.Rounds) < 2 {
		return ""
	}
	count := func(outcome Outcome) int {
		return len(slices.DeleteFunc(slices.Clone(m.Rounds), func(c Contest) bool { return c.Outcome != outcome }))
	}
	return fmt.Sprintf(" Of %s, %s was faster in %d, slower in %d, and too close to call in %d.",
		name.count(len(m.Rounds)), m.Contender, count(Faster), count(Slower), count(TooClose))
}

func (m Match) splitGap(baseline, contender Phases) string {
	e := m.gap().excess(m.Queries, baseline, contender)
	if e == nil {
		return ""
	}
	return fmt.Sprintf(" The extra time of %s goes on %s.", e.arm, largestPhases(e.phases))
}
