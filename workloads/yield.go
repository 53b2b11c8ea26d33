package workloads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/formats"
)

// Yield fits tonnes a hectare to rain and year, from farm records. Round 1 gathers
// the features' means and covariance; each later round is a gradient step on half the
// mean squared error, with the features whitened. So each halves the distance to
// ordinary least squares, however rain and year are correlated.
type Yield struct {
	Files
	Crop string // in any letter case, or "all"; by default wheat

	unnamed bool // all crops are wanted, and the input doesn't name them
}

var yieldJob = compare.DefineFold("yield", func(y Yield) compare.Fold[harvest, yieldModel, yieldSums] {
	return compare.Fold[harvest, yieldModel, yieldSums]{
		Input:       y.harvests(),
		Add:         yieldModel.add,
		Merge:       (*yieldSums).merge,
		Update:      yieldModel.update,
		Answer:      yieldModel.answer,
		Convergence: yieldConvergence,
	}
})

var errNoRows = errors.New("the input has no rows")

// Compare runs the workload through each arm.
func (y Yield) Compare(ctx context.Context, app *tandem.App, options compare.Options) (*report.Report, error) {
	if err := y.findFormat(ctx, app.FS()); err != nil {
		return nil, err
	}
	y.Crop = cmp.Or(strings.TrimSpace(y.Crop), "wheat")
	y.unnamed = y.everyCrop() && !y.namesCrops(ctx, app.FS())
	r, err := yieldJob.Compare(ctx, app, y, options)
	if errors.Is(err, errNoRows) && !y.everyCrop() {
		if found := y.cropsFound(ctx, app.FS()); found != "" {
			err = fmt.Errorf("the input has no row for the crop %q; %s. Name one with --crop, or all", y.Crop, found)
		}
	}
	return r, err
}

func (y Yield) everyCrop() bool { return strings.EqualFold(y.Crop, "all") }

// A harvest is a row of the chosen crop. One that is left out has NaN for its yield.
type harvest struct{ Rain, Year, Yield float64 }

func (y Yield) harvests() formats.Input[harvest] {
	everyCrop, unnamed, unused := y.everyCrop(), y.unnamed, []string{"district"}
	if unnamed {
		unused = append(unused, "crop")
	}
	composed, decomposed := norm.NFC.String(y.Crop), norm.NFD.String(y.Crop)
	ascii := len(composed) == utf8.RuneCountInString(composed)
	folded := fold(y.Crop)
	isCrop := func(name string) bool {
		const fullWidth = 0xef // the first byte of each such letter
		if name[len(name)-1] == '.' || name[0] == fullWidth {
			return fold(name) == folded
		}
		if ascii { // then its length settles most rows
			return len(name) == len(composed) && (name == composed || strings.EqualFold(name, composed))
		}
		return strings.EqualFold(name, composed) || strings.EqualFold(name, decomposed)
	}
	return formats.Parse(y.farmRecords(unused...), func(r farmRecord) (harvest, error) {
		hasCrop := isNamed(r.Crop)
		if !everyCrop && hasCrop && !isCrop(r.Crop.Value) {
			return harvest{}, formats.ErrSkip
		}
		// Among rows that name their crops, one that doesn't may be their total.
		if !r.hasYield() || !r.Rain.Valid || !r.Year.Valid || !hasCrop && !unnamed {
			return harvest{Yield: math.NaN()}, nil
		}
		return harvest{r.Rain.Value, r.Year.Value, r.Tonnes.Value / r.Hectares.Value}, nil
	})
}

type yieldModel struct {
	Features moments // of rain as x and year as y, from round 1
	LeftOut  int64
	Weights  [3]float64 // the yield at the features' means, then per mm of rain and per year
}

type yieldSums struct {
	Features moments
	LeftOut  int64
	Gradient [3]float64 // by features that are centred but not yet whitened
}

func (m yieldModel) described() bool { return m.Features.Count > 0 }

func (m yieldModel) add(sums *yieldSums, rows []harvest) {
	if !m.described() {
		sums.describe(rows)
		return
	}
	meanRain, meanYear := m.Features.MeanX, m.Features.MeanY
	atMeans, perRain, perYear := m.Weights[0], m.Weights[1], m.Weights[2]
	var total, byRain, byYear float64
	for _, r := range rows {
		if math.IsNaN(r.Yield) {
			continue
		}
		rain, year := r.Rain-meanRain, r.Year-meanYear
		miss := atMeans + perRain*rain + perYear*year - r.Yield
		total, byRain, byYear = total+miss, byRain+miss*rain, byYear+miss*year
	}
	addTo(sums.Gradient[:], []float64{total, byRain, byYear})
}

func (s *yieldSums) describe(rows []harvest) {
	var features tally
	for _, r := range rows {
		if math.IsNaN(r.Yield) {
			s.LeftOut++
			continue
		}
		features.add(r.Rain, r.Year)
	}
	s.Features.merge(features.moments())
}

func (s *yieldSums) merge(other yieldSums) {
	s.Features.merge(other.Features)
	s.LeftOut += other.LeftOut
	addTo(s.Gradient[:], other.Gradient[:])
}

func (m yieldModel) update(total yieldSums) (yieldModel, error) {
	const step = 0.5
	if !m.described() {
		return yieldModel{Features: total.Features, LeftOut: total.LeftOut}, total.check()
	}
	// A step on whitened features is, in the input's units, the gradient times the
	// inverse of the covariance. So no row need be transformed.
	byRain, byYear := m.Features.solve(total.Gradient[1], total.Gradient[2])
	m.Weights[0] -= step * total.Gradient[0] / float64(m.Features.Count)
	m.Weights[1] -= step * byRain
	m.Weights[2] -= step * byYear
	if !finite(m.Weights[:]...) {
		return m, errors.New("the fit diverged: some yield is too large to add up")
	}
	return m, nil
}

// check refuses rows that no single plane fits best.
func (s yieldSums) check() error {
	const roundingError = 1e-10 // with less than this unexplained, rounding would choose the slopes
	switch f := s.Features; {
	case f.Count == 0 && s.LeftOut == 0:
		return errNoRows
	case f.Count == 0:
		return fmt.Errorf("all %d rows of the crop were left out, for an empty cell or zero hectares", s.LeftOut)
	case !finite(f.XX, f.XY, f.YY):
		return errors.New("some rain_mm or year is too large to add up")
	case f.XX == 0:
		return fmt.Errorf("rain_mm doesn't vary (it is %v in all %d rows), so its effect can't be fitted", f.MeanX, f.Count)
	case f.YY == 0:
		return fmt.Errorf("year doesn't vary (it is %v in all %d rows), so its effect can't be fitted", f.MeanY, f.Count)
	case f.unexplained() < roundingError:
		return fmt.Errorf("rain_mm and year lie on one straight line in all %d rows, so their effects can't be told apart", f.Count)
	}
	return nil
}

func (m yieldModel) answer(yieldSums) any {
	perRain, perYear := m.Weights[1], m.Weights[2]
	return struct {
		Intercept float64 `json:"intercept"`
		Rain      float64 `json:"rain_mm"`
		Year      float64 `json:"year"`
		Rows      int64   `json:"rows"`
		LeftOut   int64   `json:"left_out"`
	}{m.Weights[0] - perRain*m.Features.MeanX - perYear*m.Features.MeanY, perRain, perYear, m.Features.Count, m.LeftOut}
}
