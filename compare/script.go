package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/tandem"
	"example.com/tandem/compare/report"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// A Script is a job whose rounds differ from one another, as the queries of a file do. Each
// round has a label, and the report makes no claim that takes the rounds to be alike.
type Script struct {
	Name  string
	Paths []string // what it reads, which may be nothing
	Arms  []string // those that it has, besides hadoop, if they aren't [ScriptArms]
	// Isolated gives each run an application of its own, so that it inherits no process from
	// another run. Every job of that application then counts, whatever its context.
	Isolated bool
	// Run carries the script out on one arm, and times its work with the run's methods.
	Run func(context.Context, *ScriptRun) (ScriptResult, error)
}

// A ScriptResult is what one run of a script came to.
type ScriptResult interface {
	// Answer is what the report keeps, as JSON.
	Answer() any
	// Difference says how another run's result differs, or is "" if the two agree.
	Difference(other ScriptResult) string
}

// ScriptArms lists the arms that run a script by default. The only other that can is hadoop.
func ScriptArms() []string { return []string{report.MapReduce, report.Uncached, report.Cached} }

// ForScript returns the options with a script's arms in place of none or of "all", and names
// any option that a script can't follow.
func (o Options) ForScript() (Options, error) { return Script{}.Resolve(o) }

// Resolve is [Options.ForScript] for this script's arms.
func (s Script) Resolve(o Options) (Options, error) {
	if s.Arms == nil {
		s.Arms = ScriptArms()
	}
	orHadoop := ", or hadoop"
	if s.Isolated {
		orHadoop = ""
	}
	asked := o.Arms
	if o.Arms = nil; len(asked) == 0 {
		asked = []string{"all"}
	}
	for _, arm := range asked {
		switch arm = strings.ToLower(strings.TrimSpace(arm)); {
		case arm == "all":
			o.Arms = append(o.Arms, s.Arms...)
		case arm == report.Hadoop && !s.Isolated || slices.Contains(s.Arms, arm):
			o.Arms = append(o.Arms, arm)
		default:
			return o, fmt.Errorf("a script has no arm %q: choose from %s, or all of those%s", arm, strings.Join(s.Arms, ", "), orHadoop)
		}
	}
	if o.Rounds != 0 || o.Output != "" {
		return o, errors.New("a script chooses its own rounds, and has no output folder")
	}
	return o, o.Check()
}

// Compare runs the script through each arm. If their results differ, it returns both the report and an error.
func (s Script) Compare(ctx context.Context, app *tandem.App, options Options) (*report.Report, error) {
	options, err := s.Resolve(options)
	if err != nil {
		return nil, err
	}
	job := Job[struct{}]{s.Name, func(struct{}) (shape, error) { return scriptShape{s}, nil }}
	return job.Compare(ctx, app, struct{}{}, options)
}

type scriptShape struct{ Script }

func (s scriptShape) paths() []string { return s.Paths }

func (scriptShape) open(context.Context, *hdfsio.FS) (*report.Layout, error) { return nil, nil }

func (s scriptShape) run(ctx context.Context, t *trial) (_ outcome, err error) {
	if s.Isolated {
		var leave func() error
		if leave, err = t.isolate(ctx); err != nil {
			return outcome{}, err
		}
		defer func() { err = errors.Join(err, leave()) }()
	}
	held, err := t.driver.Holdings(ctx)
	if err != nil {
		return outcome{}, err
	}
	result, err := s.Run(ctx, &ScriptRun{Arm: t.arm.Name, App: t.app, trial: t, heldBefore: held})
	if err == nil && len(t.arm.Rounds) == 0 {
		err = errors.New("the script has no round to time")
	}
	if err != nil {
		return outcome{}, fmt.Errorf("on %s: %w", t.label, err)
	}
	return outcome{answer: result.Answer(), whole: func(context.Context) (any, error) { return result, nil }}, nil
}

// isolate moves a trial to a new application, and to a new cluster if that is embedded, until leave is called.
func (t *trial) isolate(ctx context.Context) (leave func() error, _ error) {
	if t.arm.Name == report.Hadoop {
		return nil, errors.New("this kind of script can't run on Hadoop: leave job.runner at tandem, and leave out the arm hadoop")
	}
	config := t.driver.Config()
	if t.driver.Embedded() {
		config.Cluster.JobTrackers = nil
	}
	config.Job.AppName += ", " + t.label
	own, err := tandem.Connect(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := startExecutors(ctx, driver.Of(own)); err != nil {
		return nil, errors.Join(err, own.Close())
	}
	t.app, t.driver = own, driver.Of(own)
	t.driver.ObserveAll(t.clock.see)
	return func() error {
		t.app, t.driver = t.comparison.app, t.comparison.driver
		return own.Close()
	}, nil
}

// A ScriptRun is one run of a script on one arm. Its clock runs only within Prepare, Between, Round and Finish.
type ScriptRun struct {
	Arm string
	App *tandem.App // runs the arm's jobs

	trial      *trial
	heldBefore wire.Holdings
}

// Prepare times what the arm does before its first round, such as filling a cache, and returns
// the figures of this part of it. Each part starts from the same page cache as a round does.
func (r *ScriptRun) Prepare(ctx context.Context, work func(context.Context) error) (report.Round, error) {
	earlier := r.trial.arm.Prepare
	err := r.trial.prepare(ctx, work)
	part := *r.trial.arm.Prepare
	r.trial.arm.Prepare = added(earlier, part)
	return part, err
}

func added(earlier *report.Round, part report.Round) *report.Round {
	if earlier == nil {
		return &part
	}
	return new(earlier.Plus(part))
}

// Between times the script's own work up to its next round, which counts as preparing, or up to
// its end, which counts as finishing. It leaves the page cache as it is.
func (r *ScriptRun) Between(ctx context.Context, work func(context.Context) (ended bool, err error)) (ended bool, err error) {
	part, err := r.trial.measured(ctx, 0, func(ctx context.Context) (err error) {
		ended, err = work(ctx)
		return err
	})
	if arm := &r.trial.arm; ended {
		arm.Finish = &part
	} else {
		arm.Prepare = added(arm.Prepare, part)
	}
	return ended, err
}

// Untimed stops the clock for work that is the comparison's and not the script's. Any goroutine may call it.
func (r *ScriptRun) Untimed(work func() error) error { return r.trial.clock.without(work) }

// Reads adds files that the script is about to read, and that weren't among its Paths, to those
// which are evicted or warmed. Any goroutine may call it, within Untimed.
func (r *ScriptRun) Reads(ctx context.Context, files []hdfsio.File) error {
	return r.trial.addInput(ctx, files)
}

// Reorder puts the rounds in the order that another run had them in: round order[i] becomes round i, counting from 0.
func (r *ScriptRun) Reorder(order []int) {
	arm := &r.trial.arm
	rounds, numbers := slices.Clone(arm.Rounds), map[int]int{}
	for to, from := range order {
		arm.Rounds[to] = rounds[from]
		arm.Rounds[to].Round, numbers[from+1] = to+1, to+1
	}
	for i, attempt := range arm.Timeline {
		arm.Timeline[i].Round = numbers[attempt.Round]
	}
	for i, change := range r.trial.roster.changes {
		if change.Arm == arm.Name && change.Run == r.trial.repeat+1 {
			r.trial.roster.changes[i].Round = numbers[change.Round]
		}
	}
}

// Note says what made the arm slower than its name promises.
func (r *ScriptRun) Note(note string) { r.trial.arm.Notes = append(r.trial.arm.Notes, note) }

// Round times the next round, and gives it a label.
func (r *ScriptRun) Round(ctx context.Context, label string, work func(context.Context) error) error {
	t, n := r.trial, len(r.trial.arm.Rounds)+1
	if n*max(t.options.Repeat, 1) > maxRounds {
		return fmt.Errorf("rounds times repeats passes the limit of %d", maxRounds)
	}
	round, err := t.timed(progress.Count(ctx, "step", n, 0), n, work)
	if err == nil {
		round.Label = cmp.Or(label, fmt.Sprint("step ", n))
		t.add(round)
	}
	return err
}

// OnlyCounted says that the rows of the last round are counted and not compared, since others would be right too.
func (r *ScriptRun) OnlyCounted() {
	if rounds := r.trial.arm.Rounds; len(rounds) > 0 {
		rounds[len(rounds)-1].OnlyCounted = true
	}
}

// Finish times what the arm does after its last round. Call it once at most.
func (r *ScriptRun) Finish(ctx context.Context, work func(context.Context) error) error {
	return r.trial.finish(ctx, work)
}

// CountHeld measures what the run has cached. Of several calls, the report has the one that found the most.
func (r *ScriptRun) CountHeld(ctx context.Context) error {
	held, err := r.trial.driver.Holdings(ctx)
	r.trial.countHeld(r.heldBefore, held)
	return err
}

// Folder returns a path in the work folder that is this run's own, so that what it writes there
// meets no other run's files. Unless [Options.Keep] is set, it is removed when the run ends.
func (r *ScriptRun) Folder(name string) (string, error) { return r.trial.path(name) }
