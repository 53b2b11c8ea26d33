package workloads

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/formats"
)

// LogReg is logistic regression, with no scaling or penalty, on a libsvm file or a
// numeric table whose last column is the class: no and yes, false and true, or two
// numbers, of which the greater counts as 1. Weights start at 0, and each round is
// one step of Step times the mean gradient. One more pass scores the final weights.
type LogReg struct {
	Files
	Step float64
}

// DefaultStep is the command line's.
const DefaultStep = 0.1

type logregArgument struct {
	Input   pointsInput
	Classes [2]float64 // the values that stand for 0 and 1
	Step    float64
	Width   int // the features and the class; and so the intercept and the weights
}

var logregJob = compare.DefineFold("logreg", func(a logregArgument) compare.Fold[point, weights, logregSums] {
	return compare.Fold[point, weights, logregSums]{
		Input:  formats.Parse(a.Input.points(a.Width), a.classify),
		Start:  make(weights, a.Width),
		Zero:   weights.empty,
		Add:    weights.addGradient,
		Merge:  (*logregSums).merge,
		Update: func(w weights, total logregSums) (weights, error) { return w.descend(total, a.Step) },
		Score:  weights.score,
		Answer: weights.answer,
		Convergence: func(before, after weights, score logregSums) report.Convergence {
			return logregConvergence(before, after, score, a.Step)
		},
	}
})

// Check names a setting that is wrong in itself.
func (l LogReg) Check() error {
	if !finite(l.Step) || l.Step <= 0 {
		return fmt.Errorf("the step is %v, and must be above 0", l.Step)
	}
	return nil
}

// Compare runs the workload through each arm.
func (l LogReg) Compare(ctx context.Context, app *tandem.App, options compare.Options) (*report.Report, error) {
	if err := l.Check(); err != nil {
		return nil, err
	}
	in, err := l.openPoints(ctx, app, options, true)
	if err != nil {
		return nil, err
	}
	first, err := in.pointsAt(ctx, app.FS(), 1)
	if err != nil {
		return nil, err
	}
	if len(first[0]) < 2 {
		return nil, errors.New("the table needs a column for each feature and then one for the class, but has a single column of numbers")
	}
	classes, err := in.findClasses(ctx, app, options)
	if err != nil {
		return nil, err
	}
	note := fmt.Sprintf("The class %v counts as 1, and %v as 0.", classes[1], classes[0])
	if in.Words != nil && in.Words.ClassInWords {
		note = "The class yes or true counts as 1, and no or false as 0."
	}
	r, err := logregJob.Compare(ctx, app, logregArgument{in, classes, l.Step, len(first[0])}, options)
	return in.describe(r, note), err
}

// classify makes a point's class 0 or 1.
func (a logregArgument) classify(p point) (point, error) {
	switch class := &p[len(p)-1]; *class {
	case a.Classes[0]:
		*class = 0
	case a.Classes[1]:
		*class = 1
	default:
		return nil, fmt.Errorf("the class is %v, and there may be only two: %v and %v", *class, a.Classes[0], a.Classes[1])
	}
	return p, nil
}

// weights has the intercept first.
type weights []float64

type logregSums struct {
	Rows     int64
	Gradient []float64

	// Only the scoring pass gathers the rest.
	Right                     int64
	Loss                      float64
	SquaredMisses             float64
	Features, SquaredFeatures []float64
}

func (w weights) empty() logregSums { return logregSums{Gradient: make([]float64, len(w))} }

// logOdds is the model's for the row's class being 1.
func (w weights) logOdds(p point) (odds, class float64) {
	odds = w[0]
	for j, weight := range w[1:] {
		odds += weight * p[j]
	}
	return odds, p[len(p)-1]
}

func (w weights) addGradient(sums *logregSums, points []point) {
	sums.Rows += int64(len(points))
	byFeature := sums.Gradient[1:]
	for _, p := range points {
		odds, class := w.logOdds(p)
		miss := 1/(1+math.Exp(-odds)) - class
		sums.Gradient[0] += miss
		for j := range byFeature {
			byFeature[j] += miss * p[j]
		}
	}
}

func (w weights) score(sums *logregSums, points []point) {
	sums.Rows += int64(len(points))
	sums.makeRoom(len(w) - 1)
	byFeature := sums.Gradient[1:]
	for _, p := range points {
		odds, class := w.logOdds(p)
		if (odds > 0) == (class == 1) {
			sums.Right++
		}
		// The log loss and the chance of class 1, in forms that don't overflow.
		lesser := math.Exp(-math.Abs(odds))
		sums.Loss += max(odds, 0) - class*odds + math.Log1p(lesser)
		miss := 1/(1+lesser) - class
		if odds < 0 {
			miss = lesser/(1+lesser) - class
		}
		sums.Gradient[0] += miss
		sums.SquaredMisses += miss * miss
		for j, x := range p[:len(byFeature)] {
			byFeature[j] += miss * x
			sums.Features[j] += x
			sums.SquaredFeatures[j] += x * x
		}
	}
}

func (s *logregSums) makeRoom(features int) {
	if len(s.Features) < features {
		s.Features, s.SquaredFeatures = make([]float64, features), make([]float64, features)
	}
}

func (s *logregSums) merge(other logregSums) {
	addTo(s.Gradient, other.Gradient)
	s.Rows, s.Right, s.Loss = s.Rows+other.Rows, s.Right+other.Right, s.Loss+other.Loss
	s.SquaredMisses += other.SquaredMisses
	s.makeRoom(len(other.Features))
	addTo(s.Features, other.Features)
	addTo(s.SquaredFeatures, other.SquaredFeatures)
}

const tooSteep = "the fit diverged: take a smaller --step, or scale the features"

func (w weights) descend(total logregSums, step float64) (weights, error) {
	w = slices.Clone(w)
	for j, sum := range total.Gradient {
		w[j] -= step * sum / float64(total.Rows)
	}
	if !finite(w...) {
		return w, errors.New(tooSteep)
	}
	return w, nil
}

// worseThanZeros compares the loss with that of the first weights, which is ln 2 a row.
func (s logregSums) worseThanZeros() bool {
	loss := s.Loss / float64(s.Rows)
	return !finite(loss) || loss > math.Ln2+1e-9
}

func (w weights) answer(score logregSums) any {
	answer := struct {
		Weights  []float64 `json:"weights"`
		Accuracy float64   `json:"accuracy"`
		Warning  string    `json:"warning,omitempty"`
	}{Weights: w, Accuracy: float64(score.Right) / float64(score.Rows)}
	if score.worseThanZeros() {
		answer.Warning = "these weights fit worse than zeros; " + tooSteep
	}
	return answer
}
