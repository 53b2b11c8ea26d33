package report

import (
	"math"
	"slices"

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

// phaseKeys is the legend of the phases. It has wall time too, if an arm has no phases.
func (r *Report) phaseKeys() []key {
	keys := phaseStacking().keys
	if slices.ContainsFunc(r.Arms, func(arm Arm) bool { return arm.queries().Phases.Total() == 0 }) {
		return keys
	}
	return keys[:len(phases)]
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

// A gapRow is one phase's part of the gap. Its bar points left where the slower arm won time back.
type gapRow struct {
	phase
	Baseline, Contender, Gap, Share string
	Bar                             box
}

func gapRows(a *Analysis) (rows []gapRow, told string) {
	if a.Gap == nil || a.Gap.Phases == nil {
		return nil, ""
	}
	_, byPhase, told := a.Gap.slowerLessFaster()
	pair, gaps := a.featured(), byPhase.list()
	least := min(0, slices.Min(gaps))
	x := axis{top: max(slices.Max(gaps)-least, 1e-9)}
	for i, gap := range gaps {
		row := gapRow{
			phase: phases[i], Gap: prose.Seconds(gap),
			Baseline: prose.Seconds(pair[0].Typical.Phases.list()[i]), Contender: prose.Seconds(pair[1].Typical.Phases.list()[i]),
			Bar: box{x.at(min(gap, 0) - least), 0, x.at(math.Abs(gap)), 100, phases[i].Name, prose.Seconds(gap)},
		}
		if a.Gap.Round.Outcome != TooClose { // Shares of a gap near zero mean nothing.
			row.Share = prose.Percent(prose.Ratio(gap, byPhase.Total()))
		}
		rows = append(rows, row)
	}
	return rows, told
}
