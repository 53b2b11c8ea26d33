// Package compare runs one job through both engines, and measures what each round
// pays for where its records come from.
//
// A job is defined once, in one of three shapes, and every arm is derived from it:
//
//   - a [Fold] sums up the rows under a small model, and then updates the model;
//   - a [Graph] keeps a state for each vertex, and sends messages along edges;
//   - a [Grouping] maps rows to keys and combines them, in a single pass.
//
// A [Script] is for rounds that differ from one another, and runs each arm itself.
//
// Like any job a shape is defined at package level, as a function of one encodable
// argument. Its functions must not change the rows, the model or the states that
// they are given, and may be called from several goroutines at once.
package compare

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/tandem"
	"example.com/tandem/compare/report"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/runtime/commit"
)

// A Job is a definition that can be compared, given its argument.
type Job[A any] struct {
	name string
	bind func(A) (shape, error)
}

// A shape is a job with its argument.
type shape interface {
	paths() []string
	// open looks at the input before any arm runs, and says how it is read.
	open(ctx context.Context, fs *hdfsio.FS) (*report.Layout, error)
	// run runs the trial's arm from the input to the end.
	run(ctx context.Context, t *trial) (outcome, error)
}

// An outcome is what one run of one arm came to.
type outcome struct {
	answer any
	// whole is all of the result, for checking that arms agree. It may be slow.
	whole func(context.Context) (any, error)
	// publish puts the result's files in the claimed folder.
	publish func(*commit.Output) error
}

// Compare runs the job through each arm. If their results differ, it returns both
// the report and an error. A failure leaves the output folder as it was, and no work folder.
func (j *Job[A]) Compare(ctx context.Context, app *tandem.App, argument A, options Options) (_ *report.Report, err error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	job, err := j.bind(argument)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", j.name, err)
	}
	script, isScript := job.(scriptShape)
	if !isScript && len(job.paths()) == 0 {
		return nil, errors.New("the job has no input")
	}
	c := newComparison(app, options)
	c.isolated = isScript && script.Isolated
	defer func() { err = errors.Join(err, c.close()) }()
	r, err := c.open(ctx, job.paths())
	if err != nil {
		return nil, err
	}
	r.Workload = j.name
	_, r.Graph = job.(interface{ isGraph() })
	if r.Input.Layout, err = job.open(ctx, app.FS()); err != nil {
		return nil, err
	}
	first, err := c.runAll(ctx, job, r)
	if err != nil {
		return nil, err
	}
	r.Agree, r.Settings.PageCache = r.Disagreement == "", c.cache.state // An input that a script came to may not have been evictable.
	if !r.Agree {
		return r, errors.New("the arms disagree: " + r.Disagreement)
	}
	if options.Output != "" {
		if err := first.publish(c.output); err != nil {
			return nil, fmt.Errorf("write %s: %w", options.Output, err)
		}
	}
	return r, nil
}

// runAll fills in the report's arms, and returns the outcome of the first run.
// Repeats take turns, so that a slow spell of the machine falls on all arms alike.
func (c *comparison) runAll(ctx context.Context, job shape, r *report.Report) (first outcome, err error) {
	arms := c.options.arms()
	runs := make([][]report.Arm, len(arms))
	check := agreement{needed: len(arms)*r.Settings.Repeat > 1}
	for repeat := range r.Settings.Repeat {
		for turn := range arms {
			i := (turn + repeat) % len(arms) // No arm always follows the same other arm.
			ctx, t := c.newTrial(ctx, arms[i], repeat)
			result, err := job.run(ctx, t)
			if err = errors.Join(err, t.release(ctx)); err != nil {
				return first, err
			}
			if t.arm.Answer, err = json.Marshal(result.answer); err != nil {
				return first, fmt.Errorf("the answer of %s: %w", t.label, err)
			}
			if err := check.add(ctx, t.label, result); err != nil {
				return first, err
			}
			runs[i] = append(runs[i], t.arm)
			if repeat == 0 && turn == 0 {
				first = result
			}
			if err := t.removeFiles(); err != nil {
				return first, err
			}
		}
	}
	for _, run := range runs {
		r.Arms = append(r.Arms, medianArm(run))
	}
	r.Disagreement, r.TrackerChanges = check.found, c.roster.changes
	return first, nil
}

// An agreement compares each run's result with the first run's.
type agreement struct {
	needed    bool
	first     any
	firstName string
	found     string
}

func (a *agreement) add(ctx context.Context, name string, result outcome) error {
	if !a.needed {
		return nil
	}
	whole, err := result.whole(ctx)
	if err != nil {
		return fmt.Errorf("read the result of %s: %w", name, err)
	}
	if a.firstName == "" {
		a.first, a.firstName = whole, name
	} else if where := difference(a.first, whole); where != "" {
		a.found = cmp.Or(a.found, fmt.Sprintf("between %s and %s, %s", a.firstName, name, where))
	}
	return nil
}

// required names the first of a definition's fields that is missing.
func required(shape string, missing map[string]bool) error {
	for _, field := range slices.Sorted(maps.Keys(missing)) {
		if missing[field] {
			return fmt.Errorf("the %s has no %s", shape, field)
		}
	}
	return nil
}
