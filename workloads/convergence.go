package workloads

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"example.com/tandem/compare/report"
)

// A small step doesn't show that the end is near, so each workload has a rule of its own
// for how far its answer still has to go.
const (
	// settledWithin is the share of an answer that may be left, if it only approaches its limit.
	settledWithin = 1e-4
	// rounding is the share by which two sums of the same numbers may differ.
	rounding = 1e-12
	// negligibleMove is the most that a centre at rest may shift, as a share of the points' distance from their centres.
	negligibleMove = 1e-9
)

// twoDigits writes a number with two digits that count.
func twoDigits(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64) // It has just been formatted.
	return strconv.FormatFloat(rounded, 'g', -1, 64)
}

// percent writes a share, however small.
func percent(share float64) string {
	if share != 0 && share < 1e-6 {
		return "under 0.0001%"
	}
	return twoDigits(100*share) + "%"
}

// shareOf is part over whole, or 0 if there is no part.
func shareOf(part, whole float64) float64 {
	if part == 0 {
		return 0
	}
	return min(part/whole, math.MaxFloat64)
}

// roundsToSettle is how often what is left must shrink by a factor to be within settledWithin.
func roundsToSettle(left, factor float64) int {
	if left <= settledWithin {
		return 0
	}
	return int(math.Ceil(math.Log(settledWithin/left) / math.Log(factor)))
}

// yieldConvergence relies on each step's halving the distance to least squares, so
// that what is left equals the last step.
func yieldConvergence(before, after yieldModel, _ yieldSums) report.Convergence {
	c := report.Convergence{Rule: "Each step halves the distance to least squares, and it counts as settled within " + percent(settledWithin) + "."}
	if !before.described() {
		c.Evidence, c.MoreRounds = "Round 1 only measures the features, so no step has been taken.", roundsToSettle(1, 0.5)
		return c
	}
	var step, limit [3]float64
	for i, weight := range after.Weights {
		step[i] = weight - before.Weights[i]
		limit[i] = weight + step[i]
	}
	c.Change = shareOf(after.size(step), after.size(limit))
	c.Settled, c.MoreRounds = c.Change <= settledWithin, roundsToSettle(c.Change, 0.5)
	c.Evidence = "The last round moved the fitted yields by " + percent(c.Change) + ", and as much again is left."
	return c
}

// size is the root mean square of the yields that some weights predict.
func (m yieldModel) size(w [3]float64) float64 {
	f := m.Features
	variance := (w[1]*w[1]*f.XX + 2*w[1]*w[2]*f.XY + w[2]*w[2]*f.YY) / float64(f.Count)
	return math.Hypot(w[0], math.Sqrt(max(variance, 0)))
}

// kmeansConvergence asks for a fixed point, since centres can creep for many rounds and then move far.
func kmeansConvergence(before, after centres, last clusters) report.Convergence {
	c := report.Convergence{Rule: "It has settled once a round moves no centre, since every later round is then the same."}
	var rows int64
	for _, size := range last.Sizes {
		rows += size
	}
	// Far from the origin, as timestamps are, a real move can be as small a share of a coordinate as rounding is.
	negligible := negligibleMove * math.Sqrt(last.Squares/float64(rows))
	same := func(a, b float64) bool { return math.Abs(a-b) <= min(rounding*math.Abs(b), negligible) }
	moved := 0
	for i := range last.Sizes {
		from, to := before.Coordinates[i*after.Width:][:after.Width], after.Coordinates[i*after.Width:][:after.Width]
		if !slices.EqualFunc(from, to, same) {
			moved, c.Change = moved+1, max(c.Change, distance(from, to))
		}
	}
	if moved == 0 {
		c.Settled, c.Evidence = true, "The last round moved no centre."
		return c
	}
	c.Evidence = fmt.Sprintf("The last round moved %d of the centres, by up to %s in the input's units.", moved, twoDigits(c.Change))
	c.Advice = "Raise --rounds: it always settles in the end."
	return c
}

func length(v []float64) (l float64) {
	for _, x := range v {
		l = math.Hypot(l, x)
	}
	return l
}

func distance(a, b []float64) (d float64) {
	for i := range a {
		d = math.Hypot(d, a[i]-b[i])
	}
	return d
}

// logregConvergence needs two tests. The misses' correlations depend on neither the step nor the
// features' units, and the steps' trend finds a slow drift among features that are nearly alike.
func logregConvergence(before, after weights, score logregSums, step float64) report.Convergence {
	last, next := slices.Clone(after), slices.Clone(score.Gradient)
	turn := 0.0
	for j := range last {
		last[j], next[j] = last[j]-before[j], -step*next[j]/float64(score.Rows)
		turn += last[j] * next[j]
	}
	// If the steps shrink by a steady factor, this is the sum of all that are to come.
	left := length(next) * shareOf(length(last), distance(last, next))
	correlation := score.strongestCorrelation()
	c := report.Convergence{
		Settled: correlation <= settledWithin && left <= settledWithin*length(after),
		Change:  shareOf(length(last), max(length(before), length(after))),
		Rule: fmt.Sprintf("It counts as settled once that is under %v (at the best fit it is 0) and the steps still to come, at their present trend, add up to under %s.",
			settledWithin, percent(settledWithin)),
	}
	c.Evidence = fmt.Sprintf("The last round moved the weights by %s, and the errors' strongest correlation with a feature or the intercept is %s.", percent(c.Change), twoDigits(correlation))
	switch {
	case score.Right == score.Rows:
		c.Settled, c.Advice = false, "These weights put every row in its class, so there is no best fit: more rounds only make them larger."
	case c.Settled:
	case score.worseThanZeros() || turn < 0 && length(next) > 0.9*length(last):
		c.Advice = "The steps overshoot: lower --step, or scale the features."
	default:
		c.Advice = "Raise --rounds or --step, or bring the features to one scale."
	}
	return c
}

// strongestCorrelation is that of the misses with any feature or, for the intercept, their mean over their size.
func (s logregSums) strongestCorrelation() float64 {
	rows := float64(s.Rows)
	meanMiss, missSize := s.Gradient[0]/rows, math.Sqrt(s.SquaredMisses/rows)
	strongest := shareOf(math.Abs(meanMiss), missSize)
	for j, sum := range s.Features {
		mean, meanSquare := sum/rows, s.SquaredFeatures[j]/rows
		// A feature that doesn't vary is one more intercept.
		if variance := meanSquare - mean*mean; variance > rounding*meanSquare {
			strongest = max(strongest, shareOf(math.Abs(s.Gradient[j+1]/rows-meanMiss*mean), missSize*math.Sqrt(variance)))
		}
	}
	return min(strongest, 1)
}

// pageRankConvergence is given the sum of the ranks' changes, where all the ranks add up to 1.
// That sum shrinks by the damping at least in each round, which bounds all that are to come.
func pageRankConvergence(change, damping float64) report.Convergence {
	c := report.Convergence{Change: change, Evidence: "The last round changed the ranks by " + percent(change) + " of their total."}
	if damping == 1 {
		c.Settled, c.Rule = change <= rounding, "With a damping of 1 nothing bounds the change to come, so it has settled only once a round changes nothing."
		if !c.Settled {
			c.Advice = "On some graphs that never happens: lower --damping, or raise --rounds."
		}
		return c
	}
	left := change * damping / (1 - damping)
	c.Settled, c.MoreRounds = left <= settledWithin, roundsToSettle(left, damping)
	// No two rankings are further apart than twice their total.
	c.Rule = fmt.Sprintf("At a damping of %v, all later rounds together can change them by %s at most. It counts as settled within %s.", damping, percent(min(left, 2)), percent(settledWithin))
	if !c.Settled {
		c.Advice = "The bound is cautious, so the ranks may be nearer their limit than it says."
	}
	return c
}

func componentsConvergence(relabelled float64, vertices int64) report.Convergence {
	c := report.Convergence{Settled: relabelled == 0, Change: relabelled, Evidence: "The last round changed no label.", Rule: "It has settled once a round changes none."}
	if !c.Settled {
		c.Evidence = fmt.Sprintf("The last round changed %s of %s labels, so one component may still be counted as several.", humanize.Comma(int64(relabelled)), humanize.Comma(vertices))
		c.Advice = "Leave out --rounds to run until then."
	}
	return c
}
