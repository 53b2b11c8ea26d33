package report

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// A phase is how reports name one field of Phases.
type phase struct{ Name, Doing, Meaning string }

// phases is in the order of Phases.list.
var phases = []phase{
	{"read", "reading", "getting bytes from input files or stored partitions"},
	{"parse", "parsing", "turning those bytes into records"},
	{"compute", "computing", "the job's own functions, and other work in memory"},
	{"spill", "spilling", "sorting, encoding and writing to local disk"},
	{"shuffle", "shuffling", "fetching and merging map output"},
	{"write", "writing", "formatting, writing and committing output"},
	{"schedule", "scheduling", "time in which a slot ran no task"},
}

func (p Phases) list() []float64 {
	return []float64{p.Read, p.Parse, p.Compute, p.Spill, p.Shuffle, p.Write, p.Schedule}
}

// fields is in the order of list.
func (p *Phases) fields() []*float64 {
	return []*float64{&p.Read, &p.Parse, &p.Compute, &p.Spill, &p.Shuffle, &p.Write, &p.Schedule}
}

// Total is the sum of the phases. It is 0 for an arm that can't measure them.
func (p Phases) Total() float64 {
	return p.Read + p.Parse + p.Compute + p.Spill + p.Shuffle + p.Write + p.Schedule
}

// InFiles is the sum of the phases that touch files. They include sorting, merging
// and formatting, so it is more than the time for which tasks waited for a disk.
func (p Phases) InFiles() float64 { return p.Read + p.Spill + p.Shuffle + p.Write }

// plus returns p + weight × q.
func (p Phases) plus(weight float64, q Phases) Phases {
	return Phases{
		p.Read + weight*q.Read, p.Parse + weight*q.Parse, p.Compute + weight*q.Compute, p.Spill + weight*q.Spill,
		p.Shuffle + weight*q.Shuffle, p.Write + weight*q.Write, p.Schedule + weight*q.Schedule,
	}
}

// Plus adds up the figures of two parts of an arm's work. The sum has no number and no label.
func (r Round) Plus(s Round) Round {
	a, b := r.Spread.around(r.Seconds), s.Spread.around(s.Seconds)
	sum := Round{
		Seconds: r.Seconds + s.Seconds, Spread: Spread{a.Min + b.Min, a.Max + b.Max}, Phases: r.Phases.plus(1, s.Phases),
		WallPhases: r.WallPhases.plus(1, s.WallPhases), Slots: max(r.Slots, s.Slots),
		Tasks: r.Tasks + s.Tasks, RecordsParsed: r.RecordsParsed + s.RecordsParsed, InputBytesRead: r.InputBytesRead + s.InputBytesRead,
		LocalBytesRead: r.LocalBytesRead + s.LocalBytesRead, LocalBytesWritten: r.LocalBytesWritten + s.LocalBytesWritten,
		ShuffleBytes: r.ShuffleBytes + s.ShuffleBytes, OutputBytesWritten: r.OutputBytesWritten + s.OutputBytesWritten,
	}
	var delivered int64
	for _, part := range []Round{r, s} {
		if part.DeviceBytesRead != nil {
			delivered += *part.DeviceBytesRead
			sum.DeviceBytesRead = &delivered
		}
	}
	return sum
}

// Arm returns the arm of that name, or nil.
func (r *Report) Arm(name string) *Arm {
	if i := slices.IndexFunc(r.Arms, func(arm Arm) bool { return arm.Name == name }); i >= 0 {
		return &r.Arms[i]
	}
	return nil
}

// Typical returns the arm's median round after the first, or the first if there is
// no other. It is one real round, so its phases add up.
func (a *Arm) Typical() Round {
	later := slices.SortedFunc(slices.Values(a.later()), func(x, y Round) int { return cmp.Compare(x.Seconds, y.Seconds) })
	if len(later) == 0 {
		return Round{}
	}
	return later[(len(later)-1)/2]
}

// later returns the rounds from which Typical chooses.
func (a *Arm) later() []Round {
	if len(a.Rounds) < 2 {
		return a.Rounds
	}
	return a.Rounds[1:]
}

// typicalSpread is the middle half of the later rounds, each taken at its least and
// its most over the repeats. One stalled round in twenty doesn't widen it.
func (a *Arm) typicalSpread() Spread {
	var least, most []float64
	for _, round := range a.later() {
		spread := round.Spread.around(round.Seconds)
		least, most = append(least, spread.Min), append(most, spread.Max)
	}
	if len(least) == 0 {
		return Spread{}
	}
	slices.Sort(least)
	slices.Sort(most)
	quarter := len(least) / 4
	return Spread{least[quarter], most[len(most)-1-quarter]}
}

// around returns the spread, or just the given seconds if none was recorded.
func (s Spread) around(seconds float64) Spread {
	if s == (Spread{}) {
		return Spread{seconds, seconds}
	}
	return s
}

// everyRound yields all of an arm's work in order, as "prepare", "round" or "finish".
func (a *Arm) everyRound() iter.Seq2[string, Round] {
	return func(yield func(string, Round) bool) {
		if a.Prepare != nil && !yield("prepare", *a.Prepare) {
			return
		}
		for _, round := range a.Rounds {
			if !yield("round", round) {
				return
			}
		}
		if a.Finish != nil {
			yield("finish", *a.Finish)
		}
	}
}

func (a *Arm) inputBytesRead() (n int64) {
	for _, round := range a.everyRound() {
		n += round.InputBytesRead
	}
	return n
}

// cumulative returns the seconds spent before round 1, and by the end of each round.
func (a *Arm) cumulative() []float64 {
	sums := make([]float64, len(a.Rounds)+1)
	if a.Prepare != nil {
		sums[0] = a.Prepare.Seconds
	}
	for i, round := range a.Rounds {
		sums[i+1] = sums[i] + round.Seconds
	}
	return sums
}

// A group is consecutive rounds that share a row of a table or a column of a chart.
type group struct{ from, to int } // indexes of Arm.Rounds, to being past the end

// groupRounds divides n rounds into at most limit groups. Round 1 stays alone.
func groupRounds(n, limit int) []group {
	if n == 0 {
		return nil
	}
	groups := []group{{0, 1}}
	size := (n + limit - 3) / (limit - 1)
	for from := 1; from < n; from += size {
		groups = append(groups, group{from, min(from+size, n)})
	}
	return groups
}

func (g group) String() string {
	if g.to == g.from+1 {
		return fmt.Sprint(g.to)
	}
	return fmt.Sprint(g.from+1, "–", g.to)
}

// mean averages figures over those of the group's rounds that the arm ran.
func (g group) mean(arm *Arm, figures func(Round) []float64) []float64 {
	rounds := arm.Rounds[min(g.from, len(arm.Rounds)):min(g.to, len(arm.Rounds))]
	means := make([]float64, len(figures(Round{})))
	for _, round := range rounds {
		for i, figure := range figures(round) {
			means[i] += figure / float64(len(rounds))
		}
	}
	return means
}

// wallAndPhases lists a round's wall time, and then its phases.
func wallAndPhases(r Round) []float64 { return append([]float64{r.Seconds}, r.Phases.list()...) }

func (r *Report) mostRounds() (n int) {
	for _, arm := range r.Arms {
		n = max(n, len(arm.Rounds))
	}
	return n
}

// typicalName is what sentences and headings call Arm.Typical.
func (r *Report) typicalName() string {
	if r.mostRounds() > 1 {
		return "later round"
	}
	return "pass"
}
