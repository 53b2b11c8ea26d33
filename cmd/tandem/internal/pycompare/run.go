package pycompare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/tandem/cmd/tandem/internal/sqlcompare"
	"example.com/tandem/compare"
	"example.com/tandem/connect"
	"example.com/tandem/internal/base/secret"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/syntax"
)

// A run is the script on one arm.
type run struct {
	*compare.ScriptRun
	*comparison
	harness *harness
	script  *script
	results results
	notes   []string
}

func (c *comparison) run(ctx context.Context, arm *compare.ScriptRun) (_ compare.ScriptResult, err error) {
	if err := c.journal.rewind(ctx); err != nil {
		return nil, err
	}
	r := &run{ScriptRun: arm, comparison: c}
	if r.harness, err = newHarness(ctx, r); err != nil {
		return nil, err
	}
	session.SetHarness(driver.Of(arm.App), r.harness)
	options := connect.Options{Engine: sqlcompare.Engines[arm.Arm], Limits: connect.Limits{Idle: math.MaxInt64}}
	server, err := connect.Start(arm.App, options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	if r.script, err = r.start(ctx, server.Address()); err != nil {
		return nil, err
	}
	defer r.script.stop()
	if err := r.follow(ctx); err != nil {
		return nil, err
	}
	if len(r.results.Actions) == 0 {
		return nil, errors.New("the script ran no action, such as count, collect or show, so there is nothing to time")
	}
	if c.first == nil {
		c.first = r
	} else {
		r.Reorder(r.results.matchThreads(&c.first.results))
		r.results.noteCounted(&c.first.results, c.counted)
	}
	return &r.results, nil
}

// follow times the script's actions, and what it does between them, until it ends.
func (r *run) follow(ctx context.Context) error {
	for {
		var called message
		ended, err := r.Between(ctx, func(ctx context.Context) (_ bool, err error) {
			called, err = r.nextAction(ctx)
			if errors.Is(err, errEnded) {
				return true, nil
			}
			return false, err
		})
		if ended {
			return nil
		}
		if err == nil {
			err = r.action(ctx, called)
		}
		if err != nil {
			return r.locate(err)
		}
	}
}

// locate adds the last action to the failure of a script.
func (r *run) locate(err error) error {
	if _, exited := errors.AsType[exitStatus](err); !exited || len(r.results.Actions) == 0 {
		return err
	}
	last := r.results.Actions[len(r.results.Actions)-1]
	if last.Raised != "" {
		return fmt.Errorf("%w, after %s raised %s", err, last.Label, last.Raised)
	}
	return fmt.Errorf("%w; its last action was %s", err, last.Label)
}

// nextAction waits for a call that is a round, and lets the others go on.
func (r *run) nextAction(ctx context.Context) (message, error) {
	for {
		called, err := r.script.next(ctx)
		if err != nil || called.SQL == "" || computesRows(called.SQL) {
			return called, err
		}
		r.script.reply(false)
	}
}

// computesRows goes by a statement's text, since whether it runs a job may depend on the engine.
func computesRows(text string) bool {
	statement, err := parse.Statement(text)
	switch s := statement.(type) {
	case *syntax.Cache:
		return !s.Lazy
	case *syntax.Explain:
		return s.Mode == "analyze"
	}
	return err == nil && sqlcompare.Writes(statement)
}

// action times a call, and then takes in its result with the clock stopped.
func (r *run) action(ctx context.Context, called message) error {
	a := &action{Label: called.Label, threaded: called.Threaded, FirstRows: []string{}}
	r.results.Actions, r.sources[a.Label] = append(r.results.Actions, a), fmt.Sprintf("%.200s", secret.Conceal(called.Source))
	if a.threaded {
		r.noteOnce("the actions of the script's threads took turns, so that each could be timed")
	}
	err := r.Round(ctx, a.Label, func(ctx context.Context) error {
		r.script.reply(true)
		_, err := r.script.next(ctx)
		return err
	})
	for done := false; err == nil && !done; {
		var part message
		part, err = r.script.next(ctx)
		a.add(part)
		done = part.Kind == "result"
	}
	if errors.Is(err, errEnded) {
		return fmt.Errorf("the script ended while %s was running", a.Label)
	} else if err != nil {
		return err
	}
	if a.Unchecked != "" {
		r.noteOnce(fmt.Sprintf("the result of %s wasn't compared: %s", a.Label, a.Unchecked))
	}
	written, err := r.harness.endRound(a.Raised == "")
	if err != nil {
		return err
	}
	if a.Written, err = r.harness.readBack(ctx, written); err != nil {
		r.noteOnce(fmt.Sprintf("what %s wrote wasn't compared, since it can't be read back: %v", a.Label, err))
	}
	err = r.CountHeld(ctx) // A script frees its cache before it ends.
	r.script.reply(true)
	return err
}

func (r *run) noteOnce(note string) {
	if !slices.Contains(r.notes, note) {
		r.notes = append(r.notes, note)
		r.Note(note)
	}
}
