package compare

import (
	"context"
	"fmt"
	"iter"

	"example.com/tandem/formats"
	"example.com/tandem/mapreduce"
)

// On MapReduce a round of a Fold is a job. Each mapper reads the last job's model
// from the file system, adds up its split and emits one sum; one reducer merges
// the sums and writes the next model.
type foldMapReduce[A, Model, Sum any] struct {
	round *mapreduce.Definition[foldRound[A], foldResult[Model, Sum]]
}

type foldRound[A any] struct {
	Rows     mapReduceInput[A]
	Previous string // the last round's output, or "" in round 1
	Output   string
	Scoring  bool
}

type foldResult[Model, Sum any] struct {
	Fit fit[Model, Sum]
	// UpdateFailed says that Update failed. The driver then calls Update itself, to get the error.
	UpdateFailed bool
}

func (d *foldDefinition[A, Row, Model, Sum]) defineMapReduce(name string) {
	type result = foldResult[Model, Sum]
	d.round = mapreduce.Define(name, func(r foldRound[A]) mapreduce.Job[result] {
		f := d.define(r.Rows.Argument)
		var extras []mapreduce.Extra
		readModel := func(*mapreduce.Task) (Model, error) { return f.Start, nil }
		if r.Previous != "" {
			previous := mapreduce.Side(formats.Records[result](r.Previous))
			extras = append(extras, previous)
			readModel = func(t *mapreduce.Task) (Model, error) {
				last, err := only(previous.Read(t))
				return last.Fit.Model, err
			}
		}
		sums := mapreduce.MapSplit(d.source.read(r.Rows), func(t *mapreduce.Task, batches iter.Seq[[]Row], emit func(struct{}, Sum)) error {
			model, err := readModel(t)
			if err != nil {
				return err
			}
			sum, add := f.zero(model), f.adder(r.Scoring)
			for batch := range batches {
				add(model, &sum, batch)
			}
			emit(struct{}{}, sum)
			return nil
		})
		update := func(t *mapreduce.Task, _ struct{}, sums iter.Seq[Sum], emit func(result)) error {
			model, err := readModel(t)
			if err != nil {
				return err
			}
			total := f.zero(model)
			for sum := range sums {
				f.Merge(&total, sum)
			}
			next, updateErr := f.endPass(model, total, r.Scoring)
			emit(result{next, updateErr != nil})
			return nil
		}
		return mapreduce.Reduce(sums.Reducers(1), update, formats.RecordsOut[result](r.Output)).With(extras...)
	})
}

func (j *foldJob[A, Row, Model, Sum]) onMapReduce(ctx context.Context, t *trial) (foldPass[Model, Sum], error) {
	rows, err := j.source.store(ctx, t, j.argument)
	round, number := foldRound[A]{Rows: rows}, 0
	return func(ctx context.Context, model Model, scoring bool) (none fit[Model, Sum], err error) {
		number++
		round.Previous, round.Scoring = round.Output, scoring
		if round.Output, err = t.path(fmt.Sprint("round-", number)); err != nil {
			return none, err
		}
		job, err := j.round.Run(ctx, t.app, round)
		if err != nil {
			return none, err
		}
		result, err := only(job.Output.Read(ctx, t.app))
		if result.UpdateFailed {
			return j.endPass(model, result.Fit.Total, scoring)
		}
		return result.Fit, err
	}, err
}

func only[T any](records []T, err error) (none T, _ error) {
	if err != nil {
		return none, err
	}
	if len(records) != 1 {
		return none, fmt.Errorf("a round's output has %d models in it", len(records))
	}
	return records[0], nil
}
