package report

import (
	"cmp"
	"math"
	"slices"

	"example.com/tandem/internal/base/prose"
)

// An Analysis is what follows from a report's figures.
type Analysis struct {
	Verdict  string   `json:"verdict"`
	Findings []string `json:"findings"`
	// Cautions are reasons not to take the verdict at its word.
	Cautions []string `json:"cautions"`

	// Convergence is nil unless the job judged its answer.
	Convergence *ConvergenceSummary `json:"convergence,omitempty"`

	Arms       []Summary    `json:"arms"`          // from the most work per round to the least
	Gap        *Gap         `json:"gap,omitempty"` // nil with one arm
	Checks     []CrossCheck `json:"cross_checks,omitempty"`
	CheckNotes []string     `json:"cross_check_notes,omitempty"` // on a check that failed, or can't be made
	Projection *Projection  `json:"projection,omitempty"`
	// Matches take the place of Gap and Checks for a script, which has no typical round.
	Matches []Match `json:"matches,omitempty"`
}

// A Summary is one arm in a few figures. That of a script has no first or typical round.
type Summary struct {
	Name         string  `json:"name"`
	TotalSeconds float64 `json:"total_seconds"`
	// FirstSeconds is round 1 with any preparation.
	FirstSeconds float64 `json:"first_round_seconds,omitzero"`
	// Typical is Arm.Typical. TypicalSpread is the middle half of the later rounds,
	// each taken at its least and its most over the repeats.
	Typical       Round  `json:"typical_round,omitzero"`
	TypicalSpread Spread `json:"typical_spread,omitzero"`
	// ColdShare is how much of the input that it read came from the device. It is
	// nil if that can't be known.
	ColdShare *float64 `json:"cold_share"`
}

// A Gap sets the arm that keeps its records nearest (the contender, usually cached)
// against the one that keeps them furthest (the baseline, usually mapreduce).
type Gap struct {
	Baseline  string  `json:"baseline"`
	Contender string  `json:"contender"`
	Round     Contest `json:"typical_round"`
	Total     Contest `json:"total"`
	// Phases is the baseline's typical round less the contender's. It is nil if
	// either has no phases.
	Phases *Phases `json:"phase_seconds"`
	// BreakEven is the round from whose end the contender stayed ahead, or 0.
	BreakEven int `json:"break_even_round"`
}

// A Contest compares two times.
type Contest struct {
	Saved   float64 `json:"seconds_saved"` // the baseline's less the contender's
	Speedup float64 `json:"speedup"`       // the baseline's over the contender's
	Outcome Outcome `json:"outcome"`
}

// An Outcome says how the contender did.
type Outcome string

// The outcomes. Two times are too close if their spreads overlap or, with fewer
// than five runs of each arm, if they differ by less than a tenth.
const (
	Faster   Outcome = "faster"
	Slower   Outcome = "slower"
	TooClose Outcome = "too-close"
)

// An armSource says where an arm's records come from. The ladder lists the arms from
// the furthest source to the nearest.
type armSource struct{ name, source string }

var ladder = []armSource{
	{Hadoop, "text files, on Apache Hadoop"},
	{MapReduce, "text files, a whole job per round"},
	{MapReduceBinary, "a binary file, a whole job per round"},
	{Uncached, "text files, in the cached engine"},
	{CachedDisk, "encoded partitions on local disk"},
	{CachedEncoded, "encoded partitions in memory"},
	{Cached, "parsed partitions in memory"},
	{SingleThread, "a slice in one loop, with no cluster"},
}

func rank(name string) int {
	return slices.IndexFunc(ladder, func(arm armSource) bool { return arm.name == name })
}

// Analyse explains the report.
func (r *Report) Analyse() Analysis {
	a := Analysis{Findings: []string{}, Cautions: []string{}, Convergence: r.summariseConvergence()}
	for _, arm := range r.Arms {
		a.Arms = append(a.Arms, summarise(&arm))
	}
	slices.SortStableFunc(a.Arms, func(x, y Summary) int { return cmp.Compare(rank(x.Name), rank(y.Name)) })
	if r.isScript() {
		r.analyseScript(&a)
	} else {
		r.analyseRounds(&a)
	}
	r.explain(&a)
	if r.ProjectTo != nil {
		var err error
		if a.Projection, err = r.Project(*r.ProjectTo); err != nil {
			a.Cautions = append(a.Cautions, "There is no projection: "+err.Error()+".")
		}
	}
	return a
}

func (r *Report) analyseRounds(a *Analysis) {
	if len(a.Arms) > 1 {
		a.Gap = r.measureGap(r.pair(a.Arms))
	}
	r.crossCheck(a)
}

// pair chooses the two ends of the ladder, leaving out the arms that aren't
// tandem's engines for as long as two others remain.
func (r *Report) pair(arms []Summary) (baseline, contender *Arm) {
	for _, outsider := range []string{SingleThread, Hadoop} {
		if len(arms) > 2 {
			arms = slices.DeleteFunc(slices.Clone(arms), func(s Summary) bool { return s.Name == outsider })
		}
	}
	return r.Arm(arms[0].Name), r.Arm(arms[len(arms)-1].Name)
}

func summarise(arm *Arm) Summary {
	s := Summary{
		Name: arm.Name, TotalSeconds: arm.TotalSeconds, FirstSeconds: arm.cumulative()[min(1, len(arm.Rounds))],
		Typical: arm.Typical(), TypicalSpread: arm.typicalSpread(),
	}
	var asked, delivered int64
	for _, round := range arm.everyRound() {
		if round.DeviceBytesRead != nil {
			asked += round.InputBytesRead
			// Read-ahead in one round must not make up for another round that was warm.
			delivered += min(*round.DeviceBytesRead, round.InputBytesRead)
		}
	}
	if asked > 0 {
		s.ColdShare = new(prose.Ratio(delivered, asked))
	}
	return s
}

func (r *Report) measureGap(baseline, contender *Arm) *Gap {
	b, c := baseline.Typical(), contender.Typical()
	gap := &Gap{
		Baseline: baseline.Name, Contender: contender.Name,
		Round: r.contest(b.Seconds, c.Seconds, baseline.typicalSpread(), contender.typicalSpread()),
		Total: r.contest(baseline.TotalSeconds, contender.TotalSeconds, baseline.TotalSpread, contender.TotalSpread),
	}
	if b.Phases.Total() > 0 && c.Phases.Total() > 0 {
		gap.Phases = new(b.Phases.plus(-1, c.Phases))
	}
	behind, ahead := baseline.cumulative(), contender.cumulative()
	for round := min(len(behind), len(ahead)) - 1; round > 0 && ahead[round] < behind[round]; round-- {
		gap.BreakEven = round
	}
	return gap
}

// With fewer runs than this, the spreads of two equal arms often fail to overlap: one
// time in three with two runs, and one in ten with three.
const enoughRuns = 5

func (r *Report) contest(baseline, contender float64, b, c Spread) Contest {
	b, c = b.around(baseline), c.around(contender)
	result := Contest{Saved: baseline - contender, Speedup: prose.Ratio(baseline, contender), Outcome: TooClose}
	switch {
	case r.Settings.Repeat < enoughRuns && math.Abs(result.Saved) < max(baseline, contender)/10:
	case c.Max < b.Min:
		result.Outcome = Faster
	case b.Max < c.Min:
		result.Outcome = Slower
	}
	return result
}

// summary returns the Summary of the named arm, which must exist.
func (a *Analysis) summary(name string) Summary {
	return a.Arms[slices.IndexFunc(a.Arms, func(s Summary) bool { return s.Name == name })]
}

// featured returns the arms that the verdict is about.
func (a *Analysis) featured() []Summary {
	if a.Gap == nil {
		return a.Arms
	}
	return []Summary{a.summary(a.Gap.Baseline), a.summary(a.Gap.Contender)}
}
