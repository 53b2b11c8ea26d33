// Package chain runs MapReduce jobs that feed each other through the file system, so
// that a rerun resumes where the last run stopped.
//
// A step waits for the earlier steps whose output its input paths may name. It is reused
// if an earlier run finished it with the same program, argument and input files, and its
// output is untouched. Package chainstate keeps those facts. The caller gives each step
// an output folder of its own.
package chain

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

	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/internal/engine/mapred/chainstate"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
)

// Options say where a chain works.
type Options struct {
	Dir  string    // holds the chain's state and intermediate folders
	Keep bool      // leave those after success too
	Log  io.Writer // is told which steps are reused or redone; the default is standard error
}

// A Chain is one run of a chain. It is safe for concurrent use.
type Chain struct {
	ctx     context.Context
	app     *driver.App
	options Options
	store   *chainstate.Store
	running sync.WaitGroup

	mu      sync.Mutex
	records map[string]chainstate.Record // by output; of earlier runs, and of this one
	temps   map[string]bool
	steps   []*Step
	misuse  error
}

// Run calls steps, which starts jobs in the chain, and waits for them all. When a step
// fails, those that don't need it still finish. While one run has options.Dir, another
// is refused.
func Run(ctx context.Context, app *driver.App, options Options, steps func(*Chain) error) (err error) {
	if options.Dir, err = app.FS().Resolve(options.Dir); err != nil {
		return fmt.Errorf("the chain's folder: %w", err)
	}
	if options.Log == nil {
		options.Log = os.Stderr
	}
	c := &Chain{app: app, options: options, temps: map[string]bool{}}
	if c.store, err = chainstate.Open(ctx, app.FS(), options.Dir); err != nil {
		return err
	}
	err = c.run(ctx, steps)
	if err != nil || options.Keep {
		if closeErr := c.store.Close(); err == nil {
			err = closeErr
		}
		return err
	}
	return c.store.Remove()
}

// run runs the steps, while heartbeats keep other runs from taking the chain's state.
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
	err = c.failures(err)
	if err == nil {
		err = c.cleanUp()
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

// cleanUp removes drafts and intermediate folders, even those that earlier runs left of
// steps that this one didn't reach.
func (c *Chain) cleanUp() error {
	// Each run has a folder of its own, so that none replaces another's bad records.
	badDir := filesys.Join(c.options.Dir, path.Join(mapred.BadRecordsFolder, time.Now().UTC().Format("20060102-150405-")+strings.ToLower(rand.Text()[:8])))
	for _, record := range c.records {
		err := record.DiscardDraft(c.app.FS())
		if err == nil && record.Temp && !c.options.Keep {
			err = c.keepBadRecords(record, badDir)
			if err == nil {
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
	files, s, kept := c.app.FS(), c.steps[i], filesys.Join(dir, path.Base(record.Output))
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
	dir := filesys.Join(c.options.Dir, name)
	c.temps[dir] = true
	return dir
}

func (c *Chain) logf(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	progress.Clear(c.ctx)
	fmt.Fprintf(c.options.Log, format+"\n", args...)
}
