package chain

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/internal/engine/mapred/chainstate"
	"example.com/tandem/internal/filesys"
)

// A Step is a job in a chain. The fields after done are set before it is closed.
type Step struct {
	output string
	done   chan struct{}

	totals  mapred.Totals
	label   string // for messages
	reused  bool
	err     error
	blocked bool // err is that of a step which it needs

	skipped    int64  // bad records
	badRecords string // their folder, if there are any
}

// Output returns the step's output folder, or "" if its job couldn't be built.
func (s *Step) Output() string { return s.output }

// Wait returns the step's totals, which for a reused step are the counters that it had when it ran.
func (s *Step) Wait() (totals mapred.Totals, reused bool, err error) {
	<-s.done
	return s.totals, s.reused, s.err
}

// Start takes the results of [mapred.Definition.Plan], adds the job to the chain, and
// returns without waiting. The job runs as soon as the earlier steps whose output it reads
// have finished. Any error, err included, comes from [Step.Wait] and from [Run].
func (c *Chain) Start(plan *mapred.Plan, err error) *Step {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &Step{done: make(chan struct{}), err: err}
	var needs []*Step
	if err == nil {
		s.output = plan.Output()
		needs, s.err = c.needs(plan.Reads(), s.output)
	}
	c.steps = append(c.steps, s)
	c.running.Go(func() {
		defer close(s.done)
		for _, needed := range needs {
			<-needed.done
			if needed.err != nil {
				s.err, s.blocked = needed.err, true
				return
			}
		}
		if s.err == nil {
			s.err = c.resume(s, plan)
		}
		if s.err == nil {
			c.noteBadRecords(s)
		}
	})
	return s
}

// noteBadRecords finds a step's bad records in its saved record, so that a reused step reports them too.
func (c *Chain) noteBadRecords(s *Step) {
	c.mu.Lock()
	defer c.mu.Unlock()
	done := c.records[s.output].Done
	if slices.ContainsFunc(done.Files, func(file chainstate.Stamp) bool {
		return file.Size > 0 && filesys.Within(file.Path, mapred.BadRecordsFolder)
	}) {
		s.skipped, s.badRecords = done.Counters[mapred.BadRecordsCounter], filesys.Join(s.output, mapred.BadRecordsFolder)
	}
}

func (s *Step) succeeded() bool {
	select {
	case <-s.done:
		return s.err == nil
	default:
		return false
	}
}

// needs returns the unfinished or failed steps whose output the patterns may name.
func (c *Chain) needs(patterns []string, output string) ([]*Step, error) {
	var needs []*Step
	for _, earlier := range c.steps {
		if earlier.output == "" {
			// It couldn't be built, so there is no telling what it would have made.
			return []*Step{earlier}, nil
		}
		if filesys.Within(output, earlier.output) || filesys.Within(earlier.output, output) {
			return nil, fmt.Errorf("two steps of the chain write to %s: give each a folder of its own", min(output, earlier.output))
		}
		if !earlier.succeeded() && slices.ContainsFunc(patterns, func(pattern string) bool { return mayRead(c.app.FS(), pattern, earlier.output) }) {
			needs = append(needs, earlier)
		}
	}
	return needs, nil
}

// mayRead reports whether a pattern may name a file in dir. A wrong yes costs only time.
func mayRead(files *filesys.FS, pattern, dir string) bool {
	for _, item := range itemsOf(pattern) {
		if wildcard := strings.IndexAny(item, `*?[{\`); wildcard >= 0 {
			base, err := files.Resolve(item[:wildcard] + "x")
			base = filesys.Dir(base)
			if err == nil && (filesys.Within(dir, base) || filesys.Within(base, dir)) {
				return true
			}
		}
	}
	return namesLiterally(files, pattern, dir)
}

// namesLiterally reports whether a pattern names dir, or something in it, with no wildcard.
func namesLiterally(files *filesys.FS, pattern, dir string) bool {
	return slices.ContainsFunc(itemsOf(pattern), func(item string) bool {
		resolved, err := files.Resolve(item)
		return err == nil && filesys.Within(resolved, dir)
	})
}

// itemsOf reads a pattern both as a comma list and as one name.
func itemsOf(pattern string) []string { return append(strings.Split(pattern, ","), pattern) }

// resume reuses the step's output, or makes it.
func (c *Chain) resume(s *Step, plan *mapred.Plan) error {
	files := c.app.FS()
	recipe := plan.Recipe()
	s.label = fmt.Sprintf("step %s (%s)", path.Base(s.output), recipe.Job)
	inputs, leftovers, err := c.inputsOf(s, plan)
	if err != nil {
		return fmt.Errorf("%s: %w", s.label, err)
	}
	recipe.Inputs = inputs

	c.mu.Lock()
	record, known := c.records[s.output]
	record.Output, record.Temp = s.output, c.temps[s.output]
	c.records[s.output] = record
	c.mu.Unlock()
	if known {
		why := reasonToRerun(files, record, recipe)
		if why == "" {
			c.logf("%s: reused, since its code, argument and inputs are unchanged", s.label)
			s.totals.Counters, s.reused = maps.Clone(record.Done.Counters), true
			return nil
		}
		c.logf("%s: running again, since %s", s.label, why)
	}
	err = c.clearLeftovers(s, leftovers)
	if err == nil {
		s.totals, err = c.runAndPublish(plan, record, recipe)
	}
	if err != nil {
		return fmt.Errorf("step %s: %w", path.Base(s.output), err)
	}
	return nil
}

func reasonToRerun(files *filesys.FS, record chainstate.Record, recipe chainstate.Recipe) string {
	if record.Done == nil {
		return "it didn't finish"
	}
	if change := recipe.Change(record.Done.Recipe); change != "" {
		return change
	}
	if !record.Intact(files) {
		return "its output is gone or has changed"
	}
	return ""
}

// runAndPublish runs the job into a draft, which replaces any older output once it is whole.
// A save comes before each change, so a run that has been taken over changes nothing.
func (c *Chain) runAndPublish(plan *mapred.Plan, record chainstate.Record, recipe chainstate.Recipe) (mapred.Totals, error) {
	files := c.app.FS()
	if _, err := record.Owned(files); err != nil {
		return mapred.Totals{}, err
	}
	if err := record.DiscardDraft(files); err != nil {
		return mapred.Totals{}, err
	}
	record.Draft = chainstate.DraftBeside(record.Output)
	if err := c.save(record); err != nil {
		return mapred.Totals{}, err
	}
	defer func() { _ = record.DiscardDraft(files) }() // or the next run will

	ran, err := plan.Run(progress.Within(c.ctx, path.Base(record.Output)), record.Draft)
	if err != nil {
		return mapred.Totals{}, err
	}
	made, err := chainstate.Stamps(files, record.Draft)
	if err != nil {
		return mapred.Totals{}, err
	}
	if record.Done != nil {
		err = c.clear(record)
	} else {
		_, err = record.Owned(files)
	}
	if err != nil {
		return mapred.Totals{}, err
	}
	record.Done = &chainstate.Finish{Recipe: recipe, Files: made, Counters: ran.Counters}
	if err := c.save(record); err != nil {
		return mapred.Totals{}, err
	}
	return ran, files.Rename(record.Draft, record.Output)
}

// clear removes a step's output, having shown by a save that the state is still this run's.
func (c *Chain) clear(record chainstate.Record) error {
	if err := c.store.Save(record); err != nil {
		return err
	}
	return record.Clear(c.app.FS())
}

func (c *Chain) save(record chainstate.Record) error {
	c.mu.Lock()
	c.records[record.Output] = record
	c.mu.Unlock()
	return c.store.Save(record)
}
