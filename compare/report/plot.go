package report

import (
	"fmt"
	"math"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// A plot is a chart, ready for the template. Positions are percentages of its area
// from the top left, so it fits any width while its text and hatching keep their size.
type plot struct {
	Title, Note string
	Height      int // in pixels
	X, Y        []tick
	Boxes       []box
	Lines       []line
}

type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

type tick struct {
	At    percent
	Label string
}

// A box is a rectangle. Its Class is its colour, and its Tip shows under the pointer.
type box struct {
	X, Y, Width, Height percent
	Class, Tip          string
}

// A box thinner than this is left out. It can't be seen, and its hatching makes a printed page large and slow.
const hairline percent = 0.1

// A key is an entry of a legend.
type key struct{ Class, Label string }

// An axis runs from 0 to a round number.
type axis struct{ step, top float64 }

// newAxis returns one that reaches most in three to five steps.
func newAxis(most float64) axis {
	most = max(most, 1e-6)
	step := math.Pow(10, math.Floor(math.Log10(most/5)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor*5 >= most {
			step *= factor
			break
		}
	}
	return axis{step, math.Ceil(most/step) * step}
}

func (a axis) at(value float64) percent { return percent(100 * value / a.top) }

func (a axis) ticks(label func(float64) string) (ticks []tick) {
	for i := range int(math.Round(a.top/a.step)) + 1 {
		ticks = append(ticks, tick{a.at(float64(i) * a.step), label(float64(i) * a.step)})
	}
	return ticks
}

// upward returns ticks for the vertical side.
func (a axis) upward(label func(float64) string) []tick {
	ticks := a.ticks(label)
	for i := range ticks {
		ticks[i].At = 100 - ticks[i].At
	}
	return ticks
}

// terse drops the zeros that a round number on an axis doesn't need.
func terse(figure string) string {
	number, unit, _ := strings.Cut(figure, " ")
	if strings.Contains(number, ".") {
		number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	if number == "0" {
		return number
	}
	return number + " " + unit
}

// secondsTick stays in seconds where prose would turn a round 400 s into 6.67 min.
func secondsTick(seconds float64) string {
	if seconds >= 120 {
		return prose.Count(int64(math.Round(seconds))) + " s"
	}
	return terse(prose.Seconds(seconds))
}

func bytesText(n float64) string { return prose.Bytes(int64(math.Round(n))) }

// A stacking says what a column chart piles up for each round.
type stacking struct {
	keys    []key
	figures func(Round) []float64 // one for each key
	text    func(float64) string
}

// columnLimit keeps columns wide enough to see. Beyond it, rounds share columns.
const columnLimit = 51

// tallest returns the height of the highest column.
func (s stacking) tallest(arm *Arm, groups []group) (most float64) {
	for _, g := range groups {
		most = max(most, sum(g.mean(arm, s.figures)))
	}
	return most
}

// columns draws one for each group of rounds.
func (s stacking) columns(arm *Arm, groups []group, y axis, label func(float64) string) plot {
	p := plot{Title: arm.Name, Height: 190, Y: y.upward(label)}
	pitch := 100 / percent(len(groups))
	width := min(pitch*0.78, 14)
	every := (len(groups) + 4) / 5
	for i, g := range groups {
		middle, top := (percent(i)+0.5)*pitch, percent(100)
		if i%every == 0 {
			p.X = append(p.X, tick{middle, fmt.Sprint(g.from + 1)})
		}
		for k, figure := range g.mean(arm, s.figures) {
			top -= y.at(figure)
			if y.at(figure) >= hairline {
				p.Boxes = append(p.Boxes, box{middle - width/2, top, width, y.at(figure), s.keys[k].Class,
					fmt.Sprintf("round %v, %s: %s", g, s.keys[k].Label, s.text(figure))})
			}
		}
	}
	return p
}

// strip lays phases end to end, from x across width.
func (p Phases) strip(x, y, width, height percent, tip string) (boxes []box) {
	for i, seconds := range p.list() {
		part := width * percent(prose.Ratio(seconds, p.Total()))
		if part >= hairline {
			boxes = append(boxes, box{x, y, part, height, phases[i].Name, tip + phases[i].Name + ": " + prose.Seconds(seconds)})
		}
		x += part
	}
	return boxes
}

func sum(figures []float64) (total float64) {
	for _, figure := range figures {
		total += figure
	}
	return total
}
