package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// Later rounds lower than this share of the common scale are drawn again, magnified.
const magnifyBelow = 0.2

func phaseStacking() stacking {
	s := stacking{text: prose.Seconds, figures: func(r Round) []float64 {
		if r.Phases.Total() == 0 {
			return append(r.Phases.list(), r.Seconds)
		}
		return append(r.Phases.list(), 0)
	}}
	for _, phase := range phases {
		s.keys = append(s.keys, key{phase.Name, phase.Name})
	}
	s.keys = append(s.keys, key{"whole", "wall time"})
	return s
}

var byteStacking = stacking{
	keys: []key{{"read", "input read"}, {"parse", "local disk read"}, {"spill", "local disk written"}, {"shuffle", "shuffled"}, {"write", "output written"}},
	text: bytesText,
	figures: func(r Round) []float64 {
		return []float64{float64(r.InputBytesRead), float64(r.LocalBytesRead), float64(r.LocalBytesWritten), float64(r.ShuffleBytes), float64(r.OutputBytesWritten)}
	},
}

// roundPlots puts every arm on one scale, which shows the gap, and then the arms
// that all but vanish there on scales of their own, which show their phases.
func (r *Report) roundPlots(all []*Arm) (common, magnified []plot) {
	s, groups := phaseStacking(), groupRounds(r.mostRounds(), columnLimit)
	var arms []*Arm
	for _, arm := range all {
		if arm.Name != Hadoop || len(all) <= 2 { // Hadoop has no phases to show, and would dwarf the rest.
			arms = append(arms, arm.preparedInRoundOne())
		}
	}
	y := s.commonAxis(arms, groups)
	for _, arm := range arms {
		p := s.columns(arm, groups, y, secondsTick)
		if len(arm.Rounds) > 1 {
			p.Note = "median " + prose.Seconds(arm.Typical().Seconds)
		}
		common = append(common, p)
		if later := groups[min(1, len(groups)):]; len(later) > 0 && s.tallest(arm, later) < magnifyBelow*y.top {
			own := newAxis(s.tallest(arm, later))
			p := s.columns(arm, later, own, secondsTick)
			p.Note = "magnified " + prose.Times(y.top/own.top)
			magnified = append(magnified, p)
		}
	}
	return common, magnified
}

// preparedInRoundOne keeps a chart of rounds from hiding what came before them.
func (a *Arm) preparedInRoundOne() *Arm {
	if a.Prepare == nil || len(a.Rounds) == 0 {
		return a
	}
	arm := *a
	arm.Rounds = slices.Clone(a.Rounds)
	arm.Rounds[0].Seconds += a.Prepare.Seconds
	arm.Rounds[0].Phases = arm.Rounds[0].Phases.plus(1, a.Prepare.Phases)
	return &arm
}

func (s stacking) commonAxis(arms []*Arm, groups []group) axis {
	var most float64
	for _, arm := range arms {
		most = max(most, s.tallest(arm, groups))
	}
	return newAxis(most)
}

func (r *Report) bytePlots(arms []*Arm) (plots []plot) {
	groups := groupRounds(r.mostRounds(), columnLimit)
	y := byteStacking.commonAxis(arms, groups)
	for _, arm := range arms {
		if byteStacking.tallest(arm, groups) > 0 {
			plots = append(plots, byteStacking.columns(arm, groups, y, func(n float64) string { return terse(bytesText(n)) }))
		}
	}
	return plots
}

func byteRows(arms []Summary) [][]string {
	rows := [][]string{{"arm", "input read", "from the device", "lines parsed", "local read", "local written", "shuffled", "output"}}
	for _, arm := range arms {
		round, device := arm.Typical, "unknown"
		if round.Phases.Total() == 0 {
			continue
		}
		if round.DeviceBytesRead != nil {
			device = prose.Bytes(*round.DeviceBytesRead)
		}
		rows = append(rows, []string{arm.Name, prose.Bytes(round.InputBytesRead), device, prose.Count(round.RecordsParsed), prose.Bytes(round.LocalBytesRead),
			prose.Bytes(round.LocalBytesWritten), prose.Bytes(round.ShuffleBytes), prose.Bytes(round.OutputBytesWritten)})
	}
	return rows
}

// cumulativePlot draws each arm's time so far against the round.
func (r *Report) cumulativePlot(arms []*Arm) (plot, []key) {
	var most float64
	for _, arm := range arms {
		most = max(most, slices.Max(arm.cumulative()))
	}
	rounds := r.mostRounds()
	y, x := newAxis(most), axis{top: float64(rounds)}
	p := plot{Title: "time so far", Note: "by round, with any preparation before round 1", Height: 280, Y: y.upward(secondsTick)}
	for round := 0; round <= rounds; round += max(1, int(newAxis(x.top).step)) {
		p.X = append(p.X, tick{x.at(float64(round)), fmt.Sprint(round)})
	}
	var keys []key
	for _, arm := range arms {
		var points strings.Builder
		sums := arm.cumulative()
		for round, seconds := range sums {
			fmt.Fprintf(&points, "%.2f,%.2f ", float64(x.at(float64(round))), float64(100-y.at(seconds)))
		}
		class, label := fmt.Sprint("arm", rank(arm.Name)), arm.Name+", "+prose.Seconds(sums[len(sums)-1])
		p.Lines, keys = append(p.Lines, line{points.String(), class, label}), append(keys, key{class, label})
	}
	return p, keys
}

// A gapRow is one phase's part of the gap. Its bar points left where the contender lost.
type gapRow struct {
	phase
	Baseline, Contender, Gap, Share string
	Bar                             box
}

func gapRows(a *Analysis) (rows []gapRow) {
	if a.Gap == nil || a.Gap.Phases == nil {
		return nil
	}
	pair, gaps := a.featured(), a.Gap.Phases.list()
	least := min(0, slices.Min(gaps))
	x := axis{top: max(slices.Max(gaps)-least, 1e-9)}
	for i, gap := range gaps {
		row := gapRow{
			phase: phases[i], Gap: prose.Seconds(gap),
			Baseline: prose.Seconds(pair[0].Typical.Phases.list()[i]), Contender: prose.Seconds(pair[1].Typical.Phases.list()[i]),
			Bar: box{x.at(min(gap, 0) - least), 0, x.at(math.Abs(gap)), 100, phases[i].Name, prose.Seconds(gap)},
		}
		if a.Gap.Round.Outcome != TooClose { // Shares of a gap near zero mean nothing.
			row.Share = prose.Percent(prose.Ratio(gap, a.Gap.Phases.Total()))
		}
		rows = append(rows, row)
	}
	return rows
}

// A ladderChart places the arms on a logarithmic scale, on which equal steps are equal ratios.
type ladderChart struct {
	Ticks []tick
	Rows  []ladderRow
}

type ladderRow struct {
	Summary
	Source, Spread             string
	First, Middle, Least, Most percent
	Phases                     []box
}

func newLadder(arms []Summary) (chart ladderChart) {
	exponent := func(seconds float64) float64 { return math.Log10(max(seconds, 1e-6)) }
	low, high := math.Inf(1), math.Inf(-1)
	for _, arm := range arms {
		low = min(low, math.Floor(exponent(min(arm.TypicalSpread.Min, arm.FirstSeconds))))
		high = max(high, exponent(max(arm.TypicalSpread.Max, arm.FirstSeconds))+0.1)
	}
	high = max(high, low+1)
	at := func(seconds float64) percent { return percent(100 * (exponent(seconds) - low) / (high - low)) }
	for e := low; e <= high; e++ {
		chart.Ticks = append(chart.Ticks, tick{at(math.Pow(10, e)), secondsTick(math.Pow(10, e))})
	}
	for _, arm := range arms {
		row := ladderRow{
			Summary: arm, Spread: arm.TypicalSpread.text(), Phases: arm.Typical.Phases.strip(0, 0, 100, 100, ""),
			First: at(arm.FirstSeconds), Middle: at(arm.Typical.Seconds), Least: at(arm.TypicalSpread.Min), Most: at(arm.TypicalSpread.Max),
		}
		if i := rank(arm.Name); i >= 0 {
			row.Source = ladder[i].source
		}
		chart.Rows = append(chart.Rows, row)
	}
	return chart
}
