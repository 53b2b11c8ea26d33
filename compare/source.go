package compare

import (
	"context"
	"iter"

	"example.com/tandem/cachedengine"
	"example.com/tandem/compare/report"
	"example.com/tandem/formats"
	"example.com/tandem/mapreduce"
)

// A source gives each arm a job's rows in the arm's own way. All shapes share it,
// so that the arms differ in the same way whatever the job.
type source[A, Row any] struct {
	input    func(A) formats.Input[Row]
	toBinary *mapreduce.Definition[mapReduceInput[A], Row]
	rows     *cachedengine.Definition[A, Row]
}

// A mapReduceInput is a job's argument, and where MapReduce finds its rows.
type mapReduceInput[A any] struct {
	Argument A
	Binary   string // a folder of record files, or "" for the job's own input
}

func defineSource[A, Row any](name string, input func(A) formats.Input[Row]) *source[A, Row] {
	copyRows := func(_ *mapreduce.Task, batches iter.Seq[[]Row], emit func(Row)) error {
		for batch := range batches {
			for _, row := range batch {
				emit(row)
			}
		}
		return nil
	}
	return &source[A, Row]{
		input: input,
		rows:  cachedengine.Define(name+" rows", func(argument A) cachedengine.Data[Row] { return cachedengine.Read(input(argument)) }),
		toBinary: mapreduce.Define(name+" (to binary)", func(s mapReduceInput[A]) mapreduce.Job[Row] {
			return mapreduce.MapSplitOnly(input(s.Argument), copyRows, formats.RecordsOut[Row](s.Binary))
		}),
	}
}

// store prepares a MapReduce arm's rows.
func (s *source[A, Row]) store(ctx context.Context, t *trial, argument A) (rows mapReduceInput[A], err error) {
	rows.Argument = argument
	if t.arm.Name != report.MapReduceBinary {
		return rows, nil
	}
	if rows.Binary, err = t.path("rows"); err != nil {
		return rows, err
	}
	return rows, t.prepare(ctx, func(ctx context.Context) error {
		_, err := s.toBinary.Run(ctx, t.app, rows)
		return err
	})
}

// read is the input of a MapReduce arm's mappers.
func (s *source[A, Row]) read(rows mapReduceInput[A]) formats.Input[Row] {
	if rows.Binary != "" {
		return formats.Records[Row](rows.Binary)
	}
	return s.input(rows.Argument)
}

// byEngine picks the function that runs an arm.
func byEngine[F any](arm string, onMapReduce, onCachedEngine, onSingleThread F) F {
	switch arm {
	case report.MapReduce, report.MapReduceBinary, report.Hadoop:
		return onMapReduce
	case report.SingleThread:
		return onSingleThread
	}
	return onCachedEngine
}
