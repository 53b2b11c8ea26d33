package compare

import (
	"context"
	"fmt"
	"io"
	"time"

	"example.com/tandem/formats"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
)

// inDriver runs a round of the single-thread arm on the calling goroutine, and measures
// it with the meter that the engines' attempts use.
func (t *trial) inDriver(ctx context.Context, work func(*task.Context) error) (err error) {
	attempt := task.New(ctx, &task.Host{Slots: 1, Log: io.Discard}, driver.Of(t.app).FS(), wire.Launch{})
	attempt.Meter.Throttle(float64(t.driver.Config().Job.DiskBandwidth))
	stopCounting := attempt.Meter.CountDeviceReads()
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%s: %w", t.label, task.Panicked(value))
		}
		stopCounting()
		t.clock.add(func(origin time.Time) []span { return []span{newSpan(attempt.Meter.Stop(), "loop", "driver", origin)} })
		_ = attempt.Fail(nil) // This frees the attempt's context.
	}()
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return work(attempt)
}

// readOnce returns a function that reads all of an input, through the engines'
// reader, when it is first called, and gives the same rows ever after.
func readOnce[Row any](input formats.Input[Row]) func(*task.Context) ([]Row, error) {
	var rows []Row
	read := false
	return func(attempt *task.Context) ([]Row, error) {
		if read {
			return rows, nil
		}
		read = true
		err := readInDriver(attempt, input, func(batch []Row) { rows = append(rows, batch...) })
		return rows, err
	}
}

func readInDriver[Row any](attempt *task.Context, input formats.Input[Row], take func(batch []Row)) error {
	in := records.Input[Row](input)
	splits, err := records.Plan(attempt.FS.WithContext(attempt), in, filesys.SplitOptions{Slots: 1})
	for i := 0; err == nil && i < len(splits); i++ {
		err = records.Read(attempt, in, splits[i], nil, func(batch []Row, _ *records.Origin) error {
			take(batch)
			return nil
		})
	}
	return err
}
