package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// A line is an arm's curve. It ends at End, and its name stands beside the chart at NameAt.
type line struct {
	Points, Class string
	Name, Total   string
	End, NameAt   percent
}

// nameHeight is the pixels that a line's name needs.
const nameHeight = 19

func (a *Arm) secondsOfRounds() float64 { return a.cumulative()[len(a.Rounds)] }

// cumulativePlots draws every arm's time so far against the round. For as long as
// several arms lie together at a chart's foot, another chart shows those alone.
func (r *Report) cumulativePlots(arms []*Arm) (plots []plot, keys []key) {
	arms = slices.SortedStableFunc(slices.Values(arms), func(a, b *Arm) int { return cmp.Compare(b.secondsOfRounds(), a.secondsOfRounds()) })
	for _, arm := range arms {
		keys = append(keys, key{armClass(arm), arm.Name + ", " + prose.Seconds(arm.secondsOfRounds())})
	}
	common := newAxis(arms[0].secondsOfRounds())
	for len(arms) > 0 {
		y := newAxis(arms[0].secondsOfRounds())
		p := r.cumulativePlot(arms, y)
		p.Title, p.Note = "time so far", "by round, with any preparation before round 1"
		if len(plots) > 0 {
			p.Title, p.Note = "the fastest "+prose.Plural(len(arms), "arm"), "magnified "+prose.Times(common.top/y.top)
		}
		plots, arms = append(plots, p), crowded(arms)
	}
	return plots, keys
}

// crowded returns the arms from the first that ends close to the next, in the lower half of their chart.
func crowded(arms []*Arm) []*Arm {
	slowest := arms[0].secondsOfRounds()
	for i := 1; i+1 < len(arms); i++ {
		if end := arms[i].secondsOfRounds(); end < slowest/2 && end-arms[i+1].secondsOfRounds() < slowest/10 {
			return arms[i:]
		}
	}
	return nil
}

func armClass(arm *Arm) string { return fmt.Sprint("arm", rank(arm.Name)) }

// cumulativePlot draws arms, of which the slowest is first.
func (r *Report) cumulativePlot(arms []*Arm, y axis) plot {
	rounds := r.mostRounds()
	x := axis{top: float64(rounds)}
	p := plot{Height: max(260, nameHeight*len(arms)), Y: y.upward(secondsTick)}
	for round := 0; round <= rounds; round += max(1, int(newAxis(x.top).step)) {
		p.X = append(p.X, tick{x.at(float64(round)), fmt.Sprint(round)})
	}
	for _, arm := range arms {
		var points strings.Builder
		for round, seconds := range arm.cumulative() {
			fmt.Fprintf(&points, "%.2f,%.2f ", float64(x.at(float64(round))), float64(100-y.at(seconds)))
		}
		p.Lines = append(p.Lines, line{
			Points: points.String(), Class: armClass(arm), Name: shorten(arm.Name, 16),
			Total: prose.Seconds(arm.secondsOfRounds()), End: 100 - y.at(arm.secondsOfRounds()),
		})
	}
	placeNames(p.Lines, 100*nameHeight/percent(p.Height))
	return p
}

// placeNames moves names down until none covers another, and then up until all are beside the chart.
func placeNames(lines []line, pitch percent) {
	free := percent(0)
	for i := range lines {
		lines[i].NameAt = max(lines[i].End, free)
		free = lines[i].NameAt + pitch
	}
	free = 100
	for i := range slices.Backward(lines) {
		lines[i].NameAt = min(lines[i].NameAt, free)
		free = lines[i].NameAt - pitch
	}
}
