package compare

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/tandem"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/machine"
	"example.com/tandem/internal/base/scratch"
	"example.com/tandem/internal/base/version"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/commit"
	"example.com/tandem/internal/runtime/driver"
)

// A comparison holds what its arms share.
type comparison struct {
	app      *tandem.App
	driver   *driver.App
	hadoop   *tandem.App // runs the hadoop arm
	options  Options
	name     string // unique to this comparison
	isolated bool   // each trial has an application of its own

	inputMu  sync.Mutex // guards input and cache while a script runs, which may add to them
	input    []filesys.File
	trackers []wire.Tracker // at the start
	slots    int            // of those
	roster   roster
	cache    pageCache
	output   *commit.Output // claimed, if Options.Output is set
	workDir  string         // made when first needed
	scratch  *scratch.Dir   // holds workDir, if that is on this machine and not kept
}

func newComparison(app *tandem.App, options Options) *comparison {
	return &comparison{app: app, driver: driver.Of(app), options: options, name: "tandem-compare-" + strings.ToLower(rand.Text()[:12])}
}

// open checks the input, the output and the cluster before any arm runs, and begins the report.
func (c *comparison) open(ctx context.Context, paths []string) (r *report.Report, err error) {
	if len(paths) > 0 {
		if c.input, err = driver.Of(c.app).FS().WithContext(ctx).Expand(paths...); err != nil {
			return nil, err
		}
	}
	if len(paths) > 0 && len(c.input) == 0 {
		return nil, fmt.Errorf("%s has no files, but for any whose names start with _ or a dot", strings.Join(paths, ", "))
	}
	if err := c.connectHadoop(ctx); err != nil {
		return nil, err
	}
	if c.options.Output != "" {
		if err := c.claimOutput(paths); err != nil {
			return nil, err
		}
	}
	if !c.onHadoop() && !c.isolated { // Hadoop starts a new process for each task.
		if err := startExecutors(ctx, c.driver); err != nil {
			return nil, err
		}
	}
	if err := c.countSlots(ctx); err != nil {
		return nil, err
	}
	if err := c.choosePageCache(ctx); err != nil {
		return nil, err
	}
	return c.describe(paths), nil
}

func (c *comparison) claimOutput(paths []string) (err error) {
	app, terms := driver.Of(c.app), records.Terms{AllowEmpty: c.options.AllowEmpty}
	if c.options.Overwrite {
		terms.Overwrite = filesys.OverwriteAll
	}
	input := commit.Input{Name: strings.Join(paths, ", "), Files: c.input}
	c.output, err = commit.Claim(app, app.FS(), c.options.Output, wire.JobID(c.name), terms, []commit.Input{input})
	return err
}

func init() {
	task.Register(startKind, func(*task.Context) ([]byte, error) { return nil, nil })
}

const startKind = "compare.start"

// startExecutors runs an empty task in each slot, to keep the executors' start out of
// the first arm's first round.
func startExecutors(ctx context.Context, app *driver.App) error {
	slots, err := app.Slots(ctx)
	if err != nil {
		return err
	}
	job := app.NewJob("start executors")
	job.Stages = []wire.Stage{{ID: app.NewStage(), Name: "start", Kind: startKind, Tasks: make([]wire.Task, slots)}}
	_, err = app.Run(ctx, job)
	return err
}

// countSlots follows the executors' start, during which trackers may have joined.
func (c *comparison) countSlots(ctx context.Context) (err error) {
	c.trackers, err = c.driver.Trackers(ctx)
	c.slots, c.roster.working = max(slotsOf(c.trackers), 1), slices.Clone(c.trackers)
	return err
}

func (c *comparison) describe(paths []string) *report.Report {
	config := c.driver.Config().Job
	memory := int64(config.ExecutorMemory)
	for _, tracker := range c.trackers {
		memory = min(cmp.Or(memory, tracker.Memory), tracker.Memory)
	}
	r := &report.Report{
		Schema:  report.Schema,
		Started: time.Now().Truncate(time.Second),
		Input:   report.Input{Paths: paths, Files: len(c.input)},
		Settings: report.Settings{
			Repeat:                max(c.options.Repeat, 1),
			PageCache:             c.cache.state,
			EmulatedDiskBandwidth: int64(config.DiskBandwidth),
			SplitSize:             int64(config.SplitSize),
			Reducers:              config.Reducers,
			Embedded:              c.driver.Embedded(),
			Trackers:              len(c.trackers),
			Slots:                 c.slots,
			ExecutorMemory:        memory,
		},
		Machine: report.Machine{
			Processor: machine.Processor(),
			Cores:     runtime.NumCPU(),
			Memory:    machine.Memory(),
			System:    machine.System(),
			Go:        runtime.Version(),
			Tandem:    version.String(),
		},
	}
	for _, file := range c.input {
		r.Input.Bytes += file.Size
	}
	return r
}

// close removes what the comparison made, but for a committed output.
func (c *comparison) close() error {
	failures := []error{c.closeHadoop()}
	if c.output != nil {
		failures = append(failures, c.output.Folder.Abort(driver.Of(c.app).FS()))
		c.output.Announce()
	}
	if c.scratch != nil {
		failures = append(failures, c.scratch.Remove())
	} else if c.workDir != "" && !c.options.Keep {
		failures = append(failures, c.app.FS().RemoveAll(c.workDir))
	}
	return errors.Join(failures...)
}
