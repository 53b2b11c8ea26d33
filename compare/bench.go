package compare

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"example.com/tandem"
	"example.com/tandem/compare/report"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/base/machine"
	"example.com/tandem/internal/base/scratch"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
)

// A bench is what the arms of one comparison share.
type bench struct {
	app     *tandem.App
	driver  *driver.App
	hadoop  *tandem.App // for the arm of that name
	options Options
	name    string // unlike any other comparison's

	input    []hdfsio.File
	trackers []wire.Tracker
	slots    int
	cache    pageCache
	output   hdfsio.Output // claimed, if Options.Output is set
	workDir  string        // made when first needed
	scratch  *scratch.Dir  // holds workDir, if that is on this machine and not kept
}

func newBench(app *tandem.App, options Options) *bench {
	return &bench{app: app, driver: driver.Of(app), options: options, name: "tandem-compare-" + strings.ToLower(rand.Text()[:12])}
}

// open finds all that could go wrong before any work is done, and begins the report.
func (b *bench) open(ctx context.Context, paths []string) (r *report.Report, err error) {
	if len(paths) == 0 {
		return nil, errors.New("the job has no input")
	}
	if b.input, err = b.app.FS().WithContext(ctx).Expand(paths...); err != nil {
		return nil, err
	}
	if len(b.input) == 0 {
		return nil, fmt.Errorf("%s has no files, but for any whose names start with _ or a dot", strings.Join(paths, ", "))
	}
	if err := b.connectHadoop(ctx); err != nil {
		return nil, err
	}
	if b.options.Output != "" {
		if b.output, err = b.app.FS().Claim(b.options.Output, b.name); err != nil {
			return nil, err
		}
	}
	if err := b.startExecutors(ctx); err != nil {
		return nil, err
	}
	if err := b.choosePageCache(ctx); err != nil {
		return nil, err
	}
	return b.describe(paths), nil
}

func init() {
	task.Register(startKind, func(*task.Context) ([]byte, error) { return nil, nil })
}

const startKind = "compare.start"

// startExecutors keeps their start out of the first arm's first round.
func (b *bench) startExecutors(ctx context.Context) error {
	slots, err := b.driver.Slots(ctx)
	if err != nil {
		return err
	}
	job := b.driver.NewJob("start executors")
	job.Stages = []wire.Stage{{ID: b.driver.NewStage(), Name: "start", Kind: startKind, Tasks: make([]wire.Task, slots)}}
	if !b.onHadoop() { // which starts a process for each task
		if _, err := b.driver.Run(ctx, job); err != nil {
			return err
		}
	}
	b.trackers, err = b.driver.Trackers(ctx) // the job may have waited for some to join
	for _, tracker := range b.trackers {
		b.slots += tracker.Slots
	}
	b.slots = max(b.slots, 1)
	return err
}

func (b *bench) describe(paths []string) *report.Report {
	config := b.driver.Config().Job
	memory := int64(config.ExecutorMemory)
	for _, tracker := range b.trackers {
		memory = min(cmp.Or(memory, tracker.Memory), tracker.Memory)
	}
	build, _ := debug.ReadBuildInfo()
	r := &report.Report{
		Schema:  report.Schema,
		Started: time.Now().Truncate(time.Second),
		Input:   report.Input{Paths: paths, Files: len(b.input)},
		Settings: report.Settings{
			Repeat:                max(b.options.Repeat, 1),
			PageCache:             b.cache.state,
			EmulatedDiskBandwidth: int64(config.DiskBandwidth),
			SplitSize:             int64(config.SplitSize),
			Reducers:              config.Reducers,
			Embedded:              b.driver.Embedded(),
			Trackers:              len(b.trackers),
			Slots:                 b.slots,
			ExecutorMemory:        memory,
		},
		Machine: report.Machine{
			Processor: machine.Processor(),
			Cores:     runtime.NumCPU(),
			Memory:    machine.Memory(),
			System:    machine.System(),
			Go:        runtime.Version(),
			Tandem:    build.Main.Version,
		},
	}
	for _, file := range b.input {
		r.Input.Bytes += file.Size
	}
	return r
}

// close removes what the comparison made, but for a committed output.
func (b *bench) close() error {
	failures := []error{b.closeHadoop()}
	if b.output.Dir != "" {
		failures = append(failures, b.output.Abort(b.app.FS()))
	}
	if b.scratch != nil {
		failures = append(failures, b.scratch.Remove())
	} else if b.workDir != "" && !b.options.Keep {
		failures = append(failures, b.app.FS().RemoveAll(b.workDir))
	}
	return errors.Join(failures...)
}
