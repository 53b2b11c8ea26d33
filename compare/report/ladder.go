package report

import (
	"fmt"
	"math"

	"example.com/tandem/internal/base/prose"
)

// A ladderChart places the arms on a logarithmic scale, on which equal steps are equal ratios.
type ladderChart struct {
	Ticks []tick
	Rows  []ladderRow
}

type ladderRow struct {
	Summary
	Source, Spread             string
	First, Middle, Least, Most percent
	Pie                        []wedge
	Causes                     []cause // the two largest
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
		causes := arm.Typical.Phases.causes()
		row := ladderRow{
			Summary: arm, Spread: arm.TypicalSpread.text(), Pie: arm.Typical.Phases.pie(), Causes: causes[:min(len(causes), 2)],
			First: at(arm.FirstSeconds), Middle: at(arm.Typical.Seconds), Least: at(arm.TypicalSpread.Min), Most: at(arm.TypicalSpread.Max),
		}
		if i := rank(arm.Name); i >= 0 {
			row.Source = ladder[i].source
		}
		chart.Rows = append(chart.Rows, row)
	}
	return chart
}

// A wedge is a phase's share of a circle around the origin. Its radius is 20 pixels, so that hatching keeps its size.
type wedge struct{ Path, Class, Tip string }

// pie draws the phases' shares. Bars would be read as times, beside the ladder's scale.
func (p Phases) pie() (wedges []wedge) {
	rim := func(turns float64) string {
		sin, cos := math.Sincos(2 * math.Pi * turns)
		return fmt.Sprintf("%.2f,%.2f", 20*sin, -20*cos)
	}
	var from float64
	for i, seconds := range p.list() {
		if share := prose.Ratio(seconds, p.Total()); share > 0 {
			// One arc can't make a whole circle, so each wedge has two.
			path := fmt.Sprintf("M0,0 L%s A20,20 0 0 1 %s A20,20 0 0 1 %s Z", rim(from), rim(from+share/2), rim(from+share))
			wedges = append(wedges, wedge{path, phases[i].Name, cause{phases[i], share}.String()})
			from += share
		}
	}
	return wedges
}
