package workloads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/workloads/internal/vectors"
)

// KMeans clusters the rows of a numeric table or a libsvm file by Lloyd's algorithm,
// a round per pass. A tie goes to the earlier centre, and a centre with no points stays put.
// The answer's sizes and sum of squares are those of the last pass.
type KMeans struct {
	Files
	K     int   // by default as many as Start has, or else 10
	Start []int // rows, from 1, that are the first centres; by default the first K
}

const maxCentres = 100_000

type kmeansArgument struct {
	Input pointsInput
	Start centres
}

var kmeansJob = compare.DefineFold("kmeans", func(a kmeansArgument) compare.Fold[point, centres, clusters] {
	return compare.Fold[point, centres, clusters]{
		Input:       a.Input.points(a.Start.Width),
		Start:       a.Start,
		Zero:        centres.empty,
		Add:         centres.assign,
		Merge:       (*clusters).merge,
		Update:      centres.move,
		Answer:      centres.answer,
		Convergence: kmeansConvergence,
	}
})

// Check names a setting that is wrong in itself.
func (k KMeans) Check() error {
	switch {
	case k.K < 0 || k.K > maxCentres:
		return fmt.Errorf("k is %d, and must be from 1 to %d", k.K, maxCentres)
	case len(k.Start) > 0 && k.K != 0 && k.K != len(k.Start):
		return fmt.Errorf("k is %d, but %d rows are named to start from", k.K, len(k.Start))
	case len(k.Start) > 0 && slices.Min(k.Start) < 1:
		return errors.New("the rows to start from are numbered from 1")
	}
	return nil
}

// Compare runs the workload through each arm.
func (k KMeans) Compare(ctx context.Context, app *tandem.App, options compare.Options) (*report.Report, error) {
	if err := k.Check(); err != nil {
		return nil, err
	}
	if len(k.Start) == 0 {
		for row := range cmp.Or(k.K, 10) {
			k.Start = append(k.Start, row+1)
		}
	}
	in, err := k.openPoints(ctx, app, options, false)
	if err != nil {
		return nil, err
	}
	start, err := in.pointsAt(ctx, app.FS(), k.Start...)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(start, func(p point) bool { return len(p) != len(start[0]) }) {
		return nil, errors.New("the rows to start from are in files with different numbers of columns")
	}
	r, err := kmeansJob.Compare(ctx, app, kmeansArgument{in, centres{len(start[0]), slices.Concat(start...)}}, options)
	return in.describe(r), err
}

type centres struct {
	Width       int
	Coordinates []float64 // one centre after another
}

type clusters struct {
	Sums    []float64 // laid out as the centres are
	Sizes   []int64
	Squares float64 // of each point's distance from its centre
}

func (c centres) empty() clusters {
	return clusters{Sums: make([]float64, len(c.Coordinates)), Sizes: make([]int64, len(c.Coordinates)/c.Width)}
}

func (c centres) assign(into *clusters, points []point) {
	// A few points at a time are still in the processor's cache when they are added up.
	var matches [256]vectors.Match
	for some := range slices.Chunk(points, len(matches)) {
		total := 0.0
		for i, nearest := range vectors.Nearest(matches[:0], some, c.Coordinates) {
			addTo(into.Sums[nearest.Index*c.Width:], some[i])
			into.Sizes[nearest.Index]++
			total += nearest.Squares
		}
		into.Squares += total
	}
}

func (c *clusters) merge(other clusters) {
	addTo(c.Sums, other.Sums)
	addTo(c.Sizes, other.Sizes)
	c.Squares += other.Squares
}

func (c centres) move(total clusters) (centres, error) {
	if !finite(total.Squares) || !finite(total.Sums...) {
		return c, errors.New("the table's numbers are too large to square and add up")
	}
	c.Coordinates = slices.Clone(c.Coordinates)
	for i, sum := range total.Sums {
		if size := total.Sizes[i/c.Width]; size > 0 {
			c.Coordinates[i] = sum / float64(size)
		}
	}
	return c, nil
}

func (c centres) answer(last clusters) any {
	return struct {
		Centres []point `json:"centers"`
		Sizes   []int64 `json:"sizes"`
		Squares float64 `json:"sum_of_squares"`
	}{slices.Collect(slices.Chunk(c.Coordinates, c.Width)), last.Sizes, last.Squares}
}
