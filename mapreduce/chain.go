package mapreduce

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"example.com/tandem"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/mapreduce/internal/chainstate"
)

// ChainOptions say where a chain works.
type ChainOptions struct {
	// Dir holds the chain's state and intermediate folders. A run that is given the
	// Dir of one that failed or was killed resumes it.
	Dir string
	// Keep leaves them after success too, so that the next run redoes only what has changed.
	Keep bool
	// Log is told which steps are reused or redone, and why, and how many bad records
	// each has skipped. By default it is standard error.
	Log io.Writer
}

// A Chain is one run of jobs that feed each other through the file system.
// [Definition.Start] adds a step to it. It is safe for concurrent use.
type Chain struct {
	ctx     context.Context
	app     *driver.App
	options ChainOptions
	store   *chainstate.Store
	running sync.WaitGroup

	mu      sync.Mutex
	records map[string]chainstate.Record // by output; of earlier runs, and of this one
	temps   map[string]bool
	steps   []*step
	misuse  error
}

// RunChain calls steps, which starts jobs in the chain, and waits for them all.
// steps is ordinary code: it may wait for one job's result, and loop or branch on it.
//
// A step that an earlier run finished is reused if the program, the step's argument
// and its input files are the same, and its output is untouched. Any other is run
// again. When a step fails, those that don't need it still finish.
//
// While one run has options.Dir, another is refused.
func RunChain(ctx context.Context, app *tandem.App, options ChainOptions, steps func(*Chain) error) (err error) {
	if options.Dir, err = app.FS().Resolve(options.Dir); err != nil {
		return fmt.Errorf("the chain's folder: %w", err)
	}
	if options.Log == nil {
		options.Log = os.Stderr
	}
	c := &Chain{app: driver.Of(app), options: options, temps: map[string]bool{}}
	if c.store, err = chainstate.Open(ctx, app.FS(), options.Dir); err != nil {
		return err
	}
	if err = c.run(ctx, steps); err != nil || options.Keep {
		if closeErr := c.store.Close(); err == nil {
			err = closeErr
		}
		return err
	}
	return c.store.Remove()
}

// run does all that needs the chain's state to be held.
func (c *Chain) run(ctx context.Context, steps func(*Chain) error) (err error) {
	ctx, stop := context.WithCancelCause(ctx)
	var holding sync.WaitGroup
	holding.Go(func() { stop(c.store.Hold(ctx)) })
	defer holding.Wait()
	defer stop(nil)

	c.ctx = ctx
	if c.records, err = c.store.Records(); err != nil {
		return err
	}
	err = steps(c)
	c.running.Wait()
	if err = c.failures(err); err == nil {
		err = c.tidy()
	}
	c.reportBadRecords()
	return err
}

// failures joins what went wrong, naming each cause once.
func (c *Chain) failures(returned error) error {
	if c.misuse != nil {
		return c.misuse
	}
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	for _, s := range c.steps {
		if s.err != nil && !s.blocked && !errors.Is(returned, s.err) {
			returned = errors.Join(returned, s.err)
		}
	}
	return returned
}

// tidy also removes what earlier runs left of steps that this one didn't reach.
func (c *Chain) tidy() error {
	// Each run has a folder of its own, so that none replaces another's bad records.
	badDir := hdfsio.Join(c.options.Dir, path.Join(badOutput.folder, time.Now().UTC().Format("20060102-150405-")+strings.ToLower(rand.Text()[:8])))
	for _, record := range c.records {
		err := record.DiscardDraft(c.app.FS())
		if err == nil && record.Temp && !c.options.Keep {
			if err = c.keepBadRecords(record, badDir); err == nil {
				err = c.clear(record)
			}
		}
		if errors.Is(err, fs.ErrExist) {
			c.logf("keeping an intermediate folder: %v", err)
		} else if err != nil {
			return fmt.Errorf("the chain has finished, but couldn't tidy up: %w", err)
		}
	}
	return nil
}

// keepBadRecords moves what a step of this run skipped out of its output, and into dir.
func (c *Chain) keepBadRecords(record chainstate.Record, dir string) error {
	i := c.stepOf(record.Output)
	if i < 0 || c.steps[i].badRecords == "" {
		return nil
	}
	files, s, kept := c.app.FS(), c.steps[i], hdfsio.Join(dir, path.Base(record.Output))
	if err := c.store.Save(record); err != nil { // which shows that the state is still this run's
		return err
	}
	if there, err := files.Exists(s.badRecords); !there {
		return err // the program has moved them itself
	}
	if err := files.MkdirAll(dir); err != nil {
		return err
	}
	if err := files.Rename(s.badRecords, kept); err != nil {
		return err
	}
	s.badRecords = kept
	return nil
}

func (c *Chain) reportBadRecords() {
	for _, s := range c.steps {
		if s.badRecords != "" {
			c.logf("%s: skipped %s, saved in %s", s.label, prose.Plural(s.skipped, "bad record"), s.badRecords)
		}
	}
}

// Temp returns the path of an intermediate folder, for a step's output. It is removed
// when the chain succeeds, and the step's bad records move to the chain's folder
// _bad-records. name is letters, digits, and - _ or . after the first.
func (c *Chain) Temp(name string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !wire.ValidName(name) {
		c.misuse = fmt.Errorf("%q can't name an intermediate folder: use a plain name, such as \"round-1\"", name)
		return ""
	}
	dir := hdfsio.Join(c.options.Dir, name)
	c.temps[dir] = true
	return dir
}

func (c *Chain) logf(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	progress.Clear(c.ctx)
	fmt.Fprintf(c.options.Log, format+"\n", args...)
}

// A Step is a job that has been started in a chain.
type Step[Out any] struct {
	// Output is where its records will be. A later step can be given it at once.
	Output Folder[Out]

	step *step
}

// Start adds the job to a chain, and returns without waiting. The job runs as soon
// as the earlier steps whose output it reads have finished, beside any others.
// An error comes from [Step.Wait], and from [RunChain].
func (d *Definition[A, Out]) Start(c *Chain, argument A) *Step[Out] {
	s := c.start(d.build(c.app, argument))
	return &Step[Out]{Output: Folder[Out]{s.output}, step: s}
}

// Wait returns the step's result, which for a reused step is the one it had when it ran.
func (s *Step[Out]) Wait() (Result[Out], error) {
	<-s.step.done
	if s.step.err != nil {
		return Result[Out]{}, s.step.err
	}
	return Result[Out]{Output: s.Output, Counters: s.step.counters, Attempts: s.step.attempts, Reused: s.step.reused}, nil
}
