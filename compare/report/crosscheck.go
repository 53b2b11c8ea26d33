package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/tandem/internal/base/prose"
)

// A CrossCheck measures one cost in two ways: by the driver's clock, as the
// difference between two arms that differ only in it, and by the tasks' clocks, in
// the phases where it should show. It needs a later round: in the first, arms also store.
type CrossCheck struct {
	Cost        string   `json:"cost"`
	With        string   `json:"with"`
	Without     string   `json:"without"`
	Phases      []string `json:"phases"`
	WallSeconds float64  `json:"wall_seconds"`
	// PhaseSeconds is from the rounds' WallPhases.
	PhaseSeconds float64 `json:"phase_seconds"`
	// NoiseSeconds is half of each arm's spread, added up.
	NoiseSeconds float64 `json:"noise_seconds"`
	// Agrees says that the two are within a quarter of the larger.
	Agrees bool `json:"agrees"`

	elsewhere Phases // the differences in the phases that shouldn't hold the cost
}

var (
	diskCheck     = CrossCheck{Cost: "disk in place of memory", With: CachedDisk, Without: CachedEncoded, Phases: []string{"read", "parse"}}
	decodingCheck = CrossCheck{Cost: "decoding", With: CachedEncoded, Without: Cached, Phases: []string{"parse"}}

	rowChecks = []CrossCheck{
		{Cost: "text in place of binary", With: MapReduce, Without: MapReduceBinary, Phases: []string{"read", "parse"}},
		{Cost: "a whole job per round", With: MapReduce, Without: Uncached, Phases: []string{"spill", "shuffle", "write", "schedule"}},
		{Cost: "reading and parsing again", With: Uncached, Without: Cached, Phases: []string{"read", "parse"}},
		diskCheck, decodingCheck,
	}
	// MapReduce builds a graph once, and then writes all of it in each round, in the form that it
	// reads. The uncached arm builds it again from the edges, which takes a shuffle.
	graphChecks = []CrossCheck{
		{Cost: "text in place of binary", With: MapReduce, Without: MapReduceBinary, Phases: []string{"read", "parse", "write"}},
		{Cost: "building the graph again", With: Uncached, Without: Cached, Phases: []string{"read", "parse", "compute", "spill", "shuffle"}},
		diskCheck, decodingCheck,
	}
)

// crossCheck makes the checks whose arms both ran, and notes what their table can't say.
func (r *Report) crossCheck(a *Analysis) {
	if r.mostRounds() < 2 {
		return
	}
	checks := rowChecks
	if r.Graph {
		checks = graphChecks
	}
	for _, check := range checks {
		with, without := r.Arm(check.With), r.Arm(check.Without)
		if with == nil || without == nil {
			continue
		}
		check = check.measure(with, without)
		a.Checks = append(a.Checks, check)
		if check.differs() {
			a.CheckNotes = append(a.CheckNotes, check.explain()+unequalTasks(with, without))
		}
	}
	if a.CheckNotes != nil && r.Settings.Repeat < 2 {
		a.CheckNotes = append(a.CheckNotes, "Each arm ran once, so a change in the machine's load between them would do that too. --repeat 5 would show it.")
	}
	if r.Graph && r.Arm(MapReduce) != nil && r.Arm(Uncached) != nil {
		a.CheckNotes = append(a.CheckNotes, "On a graph, no two arms differ only in running a whole job per round: "+
			"mapreduce builds the graph once and rewrites it in each round, while uncached builds it from the edges in every round.")
	}
}

func (c CrossCheck) measure(with, without *Arm) CrossCheck {
	more, less := with.Typical(), without.Typical()
	c.Phases = slices.Clone(c.Phases)
	c.WallSeconds = more.Seconds - less.Seconds
	// A round that was saved without WallPhases has only the slots' averages.
	c.elsewhere = cmp.Or(more.WallPhases, more.Phases).plus(-1, cmp.Or(less.WallPhases, less.Phases))
	for i, seconds := range c.elsewhere.fields() {
		if slices.Contains(c.Phases, phases[i].Name) {
			c.PhaseSeconds += *seconds
			*seconds = 0
		}
	}
	a, b := with.typicalSpread(), without.typicalSpread()
	c.NoiseSeconds = (a.Max - a.Min + b.Max - b.Min) / 2
	c.Agrees = c.discrepancy() <= max(math.Abs(c.WallSeconds), math.Abs(c.PhaseSeconds))/4
	return c
}

func (c CrossCheck) discrepancy() float64 { return math.Abs(c.WallSeconds - c.PhaseSeconds) }

// differs reports whether the two disagree by more than noise explains.
func (c CrossCheck) differs() bool { return !c.Agrees && c.discrepancy() > c.NoiseSeconds }

// undermines reports whether the check fails on one of the verdict's arms, by so much that
// the largest part of their gap may not be where the phases put it.
func (c CrossCheck) undermines(gap *Gap) bool {
	featured := func(arm string) bool { return arm == gap.Baseline || arm == gap.Contender }
	return c.differs() && (featured(c.With) || featured(c.Without)) &&
		gap.Round.Outcome != TooClose && c.discrepancy() > math.Abs(gap.Round.Saved)/2
}

// explain says how a check failed, and which other phase differs the most.
func (c CrossCheck) explain() string {
	told := fmt.Sprintf("The cost of %s is uncertain: %s less %s is %s, but %s by %s.", c.Cost, c.With, c.Without,
		prose.Seconds(c.WallSeconds), c.phasesDiffer(), prose.Seconds(c.PhaseSeconds))
	others := c.elsewhere.list()
	most := slices.MaxFunc(others, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	if math.Abs(most) < c.discrepancy()/4 {
		return told
	}
	return told + fmt.Sprintf(" The two arms also differ in %s, by %s.", phases[slices.Index(others, most)].Name, prose.Seconds(most))
}

// unequalTasks names a second difference between the two arms of MapReduce, if their files' sizes have made one.
func unequalTasks(with, without *Arm) string {
	a, b := with.Typical().Tasks, without.Typical().Tasks
	if without.Name != MapReduceBinary || a == b {
		return ""
	}
	return fmt.Sprintf(" Their rounds have %d tasks and %d, since the size of the input chooses the splits and the reducers. "+
		"--reducers would give both as many reducers.", a, b)
}

func (c CrossCheck) phasesDiffer() string {
	if len(c.Phases) == 1 {
		return "the phase " + c.Phases[0] + " differs"
	}
	return "the phases " + prose.List(c.Phases) + " differ"
}
