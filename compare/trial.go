package compare

import (
	"context"
	"fmt"
	"math"

	"example.com/tandem"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/runtime/driver"
)

// A trial is one run of one arm. Its clock runs only within prepare, rounds and finish.
type trial struct {
	*comparison
	app    *tandem.App // runs its jobs
	driver *driver.App // holds its partitions
	arm    report.Arm
	repeat int // from 0
	label  string
	folder string // the trial's own, in the work folder
	// publishes says that its result is the one for Options.Output.
	publishes bool
	discarded []string // folders that the present round has finished with
	// release frees what it has persisted.
	release func(context.Context) error
	clock   clock
}

// newTrial also returns a context that labels the trial's jobs.
func (c *comparison) newTrial(ctx context.Context, arm string, repeat int) (context.Context, *trial) {
	ctx = progress.Within(ctx, arm)
	t := &trial{comparison: c, app: c.app, driver: c.driver, arm: report.Arm{Name: arm}, repeat: repeat, label: arm, folder: arm}
	t.release = func(context.Context) error { return nil }
	t.publishes = c.options.Output != "" && repeat == 0 && arm == c.options.arms()[0]
	if c.options.Repeat > 1 {
		t.label = fmt.Sprintf("%s (run %d of %d)", arm, repeat+1, c.options.Repeat)
		t.folder = fmt.Sprintf("%s-%d", arm, repeat+1)
		ctx = progress.Count(ctx, "run", repeat+1, c.options.Repeat)
	}
	if arm == report.Hadoop {
		t.app = c.hadoop
	}
	return ctx, t
}

// prepare times work that the arm needs before round 1.
func (t *trial) prepare(ctx context.Context, work func(context.Context) error) error {
	round, err := t.timed(progress.Within(ctx, "preparing"), 0, work)
	t.arm.Prepare = &round
	return err
}

// finish times work after the last round.
func (t *trial) finish(ctx context.Context, work func(context.Context) error) error {
	round, err := t.timed(progress.Within(ctx, "finishing"), 0, work)
	t.arm.Finish = &round
	return err
}

// rounds times count rounds or, if count is 0, as many as pass until one is the last.
func (t *trial) rounds(ctx context.Context, count int, work func(ctx context.Context, round int) (last bool, err error)) error {
	for n, last := 1, false; n <= count || count == 0 && !last; n++ {
		if n > maxRounds {
			return fmt.Errorf("%s: the job isn't done after %d rounds, which is the limit", t.label, maxRounds)
		}
		round, err := t.timed(progress.Count(ctx, "round", n, count), n, func(ctx context.Context) (err error) {
			last, err = work(ctx, n)
			return err
		})
		if err != nil {
			return err
		}
		t.add(round)
	}
	return nil
}

func (t *trial) add(round report.Round) {
	t.arm.Rounds = append(t.arm.Rounds, round)
	if t.options.AfterRound != nil {
		t.options.AfterRound(t.arm.Name, round)
	}
}

func (t *trial) timed(ctx context.Context, number int, work func(context.Context) error) (report.Round, error) {
	progress.Show(ctx, "")
	if err := t.evict(); err != nil {
		return report.Round{}, err
	}
	return t.measured(ctx, number, work)
}

// measured times work with the page cache as it is.
func (t *trial) measured(ctx context.Context, number int, work func(context.Context) error) (report.Round, error) {
	if t.isolated {
		t.driver.LabelAll(ctx)
	} else {
		ctx = driver.Observe(ctx, t.clock.see)
	}
	if _, err := t.lookAtTrackers(ctx, "before", number, t.clock.takeLostWork()); err != nil {
		return report.Round{}, err
	}
	deviceBytes := t.watchDevice()

	t.clock.start()
	err := work(ctx)
	wall, spans := t.clock.read()
	if err != nil {
		return report.Round{}, err
	}
	slots, err := t.lookAtTrackers(ctx, "during", number, t.clock.takeLostWork())
	if err != nil {
		return report.Round{}, err
	}

	t.arm.Slots = max(t.arm.Slots, slots)
	round, counters := measure(spans, wall, slots)
	round.Round, round.DeviceBytesRead = number, deviceBytes(counters)
	if t.arm.Name == report.Hadoop {
		round.Phases, round.WallPhases = report.Phases{}, report.Phases{} // Hadoop's sort, shuffle and slots can't be measured from here.
	} else {
		t.addToTimeline(number, spans)
	}
	t.arm.TotalSeconds += round.Seconds
	return round, t.removeDiscarded()
}

// judge keeps what the job says of its answer.
func (t *trial) judge(c report.Convergence) {
	if math.IsNaN(c.Change) || math.IsInf(c.Change, 0) { // JSON can't hold it.
		c.Settled, c.Change = false, math.MaxFloat64
	}
	if c.MoreRounds > maxRounds-len(t.arm.Rounds) { // Such a run would be refused.
		c.MoreRounds = 0
	}
	t.arm.Convergence = &c
}

func (t *trial) addToTimeline(round int, spans []span) {
	for _, s := range spans[:min(len(spans), report.MaxTimeline-len(t.arm.Timeline))] {
		t.arm.Timeline = append(t.arm.Timeline, report.Attempt{
			Round:   round,
			Stage:   s.stage,
			Task:    s.task,
			Tracker: s.tracker,
			Start:   t.arm.TotalSeconds + s.start.Seconds(),
			Seconds: (s.end - s.start).Seconds(),
			Phases:  perSlot(s.meter.Phases, 1),
			Wasted:  s.wasted,
		})
	}
}
