package compare

import (
	"context"
	"fmt"
	"io"
	"time"

	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
)

// alone runs work in the driver, measured as if it were a job's only task.
func (t *trial) alone(ctx context.Context, work func(*task.Context) error) (err error) {
	job := &driver.Result{Job: wire.Job{Stages: []wire.Stage{{Name: "loop"}}}, Start: time.Now()}
	here := task.New(ctx, &task.Host{Slots: 1, Log: io.Discard}, t.app.FS(), wire.Launch{})
	here.Meter.Throttle(float64(t.driver.Config().Job.DiskBandwidth))
	stopCounting := here.Meter.CountDeviceReads()
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%s: %w", t.label, task.Panicked(value))
		}
		stopCounting()
		job.Winners = []wire.Outcome{{Output: wire.Output{Tracker: "driver"}, Meter: here.Meter.Stop()}}
		job.End = time.Now()
		t.jobs = append(t.jobs, job)
		_ = here.Fail(nil) // frees its context
	}()
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return work(here)
}

// readOnce returns a function that reads all of an input, through the engines'
// reader, when it is first called, and gives the same rows ever after.
func readOnce[Row any](input formats.Input[Row]) func(*task.Context) ([]Row, error) {
	var rows []Row
	read := false
	return func(here *task.Context) ([]Row, error) {
		if read {
			return rows, nil
		}
		read = true
		err := readAlone(here, input, func(batch []Row) {
			defer here.Meter.Enter(here.Meter.Enter(meter.Spill)) // as the cached engine counts storing
			rows = append(rows, batch...)
		})
		return rows, err
	}
}

func readAlone[Row any](here *task.Context, input formats.Input[Row], take func(batch []Row)) error {
	in := records.Input[Row](input)
	splits, err := records.Plan(here.FS.WithContext(here), in, hdfsio.SplitOptions{Slots: 1})
	for i := 0; err == nil && i < len(splits); i++ {
		err = records.Read(here, in, splits[i], nil, func(batch []Row, _ *records.Origin) error {
			take(batch)
			return nil
		})
	}
	return err
}
