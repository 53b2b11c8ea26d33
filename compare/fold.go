package compare

import (
	"cmp"
	"context"
	"encoding/json"

	"example.com/tandem/compare/report"
	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/commit"
	"example.com/tandem/internal/runtime/driver"
)

// A Fold fits a small model to rows. Each round adds up all the rows, under the
// present model, and then updates the model from the total.
type Fold[Row, Model, Sum any] struct {
	Input formats.Input[Row]
	Start Model

	// Zero, if set, makes the sum of no rows, in place of Sum's zero value.
	Zero func(model Model) Sum
	// Add adds a batch of rows to a sum.
	Add func(model Model, sum *Sum, rows []Row)
	// Merge adds to a sum that of the rows which follow it.
	Merge func(sum *Sum, other Sum)
	// Update returns the next round's model. An error ends the comparison.
	Update func(model Model, total Sum) (Model, error)

	// Score, if set, is Add for one more pass under the final model, after the rounds.
	Score func(model Model, sum *Sum, rows []Row)
	// Answer, if set, makes the report's answer in place of the model itself. It
	// is given the total of the last pass, and returns what encoding/json can write.
	Answer func(model Model, total Sum) any
	// Convergence, if set, says whether more rounds would change the model. It is given
	// the model before the last round and after it, and the total of the last pass.
	Convergence func(before, after Model, total Sum) report.Convergence
}

// DefineFold names a Fold. Call it while packages initialise, as in a package-level var.
func DefineFold[A, Row, Model, Sum any](name string, define func(A) Fold[Row, Model, Sum]) *Job[A] {
	d := &foldDefinition[A, Row, Model, Sum]{define: define}
	d.source = defineSource(name, func(argument A) formats.Input[Row] { return define(argument).Input })
	d.defineMapReduce(name)
	d.defineCached(name)
	return &Job[A]{name, func(argument A) (shape, error) {
		f := define(argument)
		return &foldJob[A, Row, Model, Sum]{d, f, argument},
			required("Fold", map[string]bool{"Add": f.Add == nil, "Merge": f.Merge == nil, "Update": f.Update == nil})
	}}
}

type foldDefinition[A, Row, Model, Sum any] struct {
	define func(A) Fold[Row, Model, Sum]
	source *source[A, Row]
	foldMapReduce[A, Model, Sum]
	foldCached[A, Row, Model, Sum]
}

type foldJob[A, Row, Model, Sum any] struct {
	*foldDefinition[A, Row, Model, Sum]
	Fold[Row, Model, Sum]
	argument A
}

// A fit is where a Fold stands after a pass.
type fit[Model, Sum any] struct {
	Model Model
	Total Sum
}

// A foldPass takes a fit through one round, or through the scoring pass.
type foldPass[Model, Sum any] func(ctx context.Context, model Model, scoring bool) (fit[Model, Sum], error)

func (j *foldJob[A, Row, Model, Sum]) paths() []string { return records.Input[Row](j.Input).Paths() }

func (j *foldJob[A, Row, Model, Sum]) open(ctx context.Context, fs *hdfsio.FS) (*report.Layout, error) {
	return layoutOf(ctx, fs, j.Input)
}

func (j *foldJob[A, Row, Model, Sum]) run(ctx context.Context, t *trial) (outcome, error) {
	pass, err := byEngine(t.arm.Name, j.onMapReduce, j.onCachedEngine, j.onSingleThread)(ctx, t)
	if err != nil {
		return outcome{}, err
	}
	now := fit[Model, Sum]{Model: j.Start}
	var before Model
	err = t.rounds(ctx, j.rounds(t), func(ctx context.Context, _ int) (_ bool, err error) {
		before = now.Model
		now, err = pass(ctx, before, false)
		return false, err
	})
	if err == nil && j.Score != nil {
		err = t.finish(ctx, func(ctx context.Context) (err error) {
			now, err = pass(ctx, now.Model, true)
			return err
		})
	}
	if err != nil {
		return outcome{}, err
	}
	if j.Convergence != nil {
		t.judge(j.Convergence(before, now.Model, now.Total))
	}
	var answer any = now.Model
	if j.Answer != nil {
		answer = j.Answer(now.Model, now.Total)
	}
	return outcome{
		answer: answer,
		whole:  func(context.Context) (any, error) { return answer, nil },
		publish: func(output *commit.Output) error {
			return publishLines(driver.Of(t.app).FS(), output, 1, func([]byte, int) ([]byte, error) { return json.Marshal(answer) })
		},
	}, nil
}

func (j *foldJob[A, Row, Model, Sum]) rounds(t *trial) int {
	return cmp.Or(t.options.Rounds, defaultRounds)
}

func (f Fold[Row, Model, Sum]) zero(model Model) (sum Sum) {
	if f.Zero != nil {
		return f.Zero(model)
	}
	return sum
}

func (f Fold[Row, Model, Sum]) adder(scoring bool) func(Model, *Sum, []Row) {
	if scoring {
		return f.Score
	}
	return f.Add
}

// endPass updates the model from the total, unless the pass only scored it.
func (f Fold[Row, Model, Sum]) endPass(model Model, total Sum, scoring bool) (_ fit[Model, Sum], err error) {
	if !scoring {
		model, err = f.Update(model, total)
	}
	return fit[Model, Sum]{model, total}, err
}

func (j *foldJob[A, Row, Model, Sum]) onSingleThread(_ context.Context, t *trial) (foldPass[Model, Sum], error) {
	rows := readOnce(j.Input)
	return func(ctx context.Context, model Model, scoring bool) (next fit[Model, Sum], err error) {
		err = t.inDriver(ctx, func(attempt *task.Context) error {
			all, err := rows(attempt)
			if err != nil {
				return err
			}
			total := j.zero(model)
			j.adder(scoring)(model, &total, all)
			next, err = j.endPass(model, total, scoring)
			return err
		})
		return next, err
	}, nil
}
