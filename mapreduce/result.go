package mapreduce

import (
	"context"

	"example.com/tandem"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/runtime/driver"
)

// A Result is a job that has succeeded.
type Result[Out any] struct {
	Output Folder[Out]

	// Counters holds the standard counters and those of [Task.Count]. Each task
	// counts once, however often it ran.
	Counters map[string]int64

	// Attempts counts what the job took, failures included, under the names of
	// Hadoop's job counters, such as NUM_FAILED_MAPS. It is empty for a reused step.
	Attempts map[string]int64

	// Reused says that this step of a chain was finished by an earlier run.
	Reused bool
}

// The standard counters that jobs most often act on. docs/mapreduce.md lists them all.
const (
	MapInputRecords     = "MAP_INPUT_RECORDS"
	MapOutputRecords    = shuffle.MapOutputRecords
	ReduceInputGroups   = shuffle.ReduceInputGroups
	ReduceInputRecords  = shuffle.ReduceInputRecords
	ReduceOutputRecords = "REDUCE_OUTPUT_RECORDS"
	BadRecords          = "BAD_RECORDS"
)

// A Folder is the output of a job that writes T records. As part of another job's
// argument, it has the compiler check that the two agree on the type.
type Folder[T any] struct{ Path string }

// Records reads the folder, which must have been written with [formats.RecordsOut].
func (f Folder[T]) Records() formats.Input[T] { return formats.Records[T](f.Path) }

// Read brings all of [Folder.Records] into this program, in the order of the files.
func (f Folder[T]) Read(ctx context.Context, app *tandem.App) ([]T, error) {
	var all []T
	err := records.Scan(ctx, app.FS(), records.Input[T](f.Records()), func(batch []T) error {
		all = append(all, batch...)
		return nil
	})
	return all, err
}

// totals is what a job of any kind has counted.
type totals struct{ counters, attempts map[string]int64 }

func total(r *driver.Result) totals {
	counters := r.Counters()
	delete(counters, meter.DeviceBytesRead) // it tells of the machines, not of the job
	tasks := map[wire.StageID]string{}
	for _, stage := range r.Job.Stages {
		tasks[stage.ID] = map[string]string{mapKind: "MAPS", reduceKind: "REDUCES"}[stage.Kind]
	}
	attempts := map[string]int64{}
	count := func(prefix string, attempt wire.AttemptID) {
		if kind := tasks[attempt.Stage]; kind != "" {
			attempts[prefix+kind]++
		}
	}
	for _, winner := range r.Winners {
		count("TOTAL_LAUNCHED_", winner.Attempt)
	}
	for _, loser := range r.Losers {
		count("TOTAL_LAUNCHED_", loser.Attempt)
		switch {
		case loser.Failure != nil && loser.Failure.Kind == wire.Retryable:
			count("NUM_FAILED_", loser.Attempt)
		case loser.Failure != nil && loser.Failure.Kind == wire.InputLost:
			attempts["FAILED_SHUFFLE"]++
			fallthrough
		default:
			count("NUM_KILLED_", loser.Attempt)
		}
	}
	return totals{counters, attempts}
}
