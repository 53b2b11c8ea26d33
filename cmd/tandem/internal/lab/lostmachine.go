package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/runtime/driver"
)

const (
	lossRounds     = 10
	lossRound      = 6
	lossPartitions = 12
)

var lossTrackers = []string{"tracker-1", "tracker-2", "tracker-3"}

// A recoveryRun is one engine's run through the loss of a tracker.
type recoveryRun struct {
	Rounds []report.Round     `json:"rounds"`
	Answer map[string]float64 `json:"answer"`
	Killed string             `json:"killed"`
	// PartitionsLost were in the tracker's memory. AttemptsLost were running on it, or had left
	// map output there that was still needed.
	PartitionsLost int `json:"partitions_lost"`
	AttemptsLost   int `json:"attempts_lost"`
	// TasksRerun is fewer than AttemptsLost if a task lost several attempts.
	TasksRerun int      `json:"tasks_rerun"`
	Moments    []moment `json:"moments"`

	unbuilt []int // the lost partitions, until a round has needed them
}

type lostMachineFindings struct {
	MapReduce recoveryRun `json:"mapreduce"`
	Cached    recoveryRun `json:"cached"`
}

func lostMachine(ctx context.Context, s *session) (findings, error) {
	f := &lostMachineFindings{}
	s.splitInto(lossPartitions)
	// The survivors can use every core, so that what shows is the recovery alone.
	survivors := len(lossTrackers) - 1
	s.config.TaskTracker.Slots = min((s.config.TaskTracker.Slots+survivors-1)/survivors, lossPartitions/len(lossTrackers))
	if err := f.MapReduce.run(ctx, s, report.MapReduce); err != nil {
		return nil, err
	}
	if err := f.Cached.run(ctx, s, report.Cached); err != nil {
		return nil, err
	}
	if !maps.EqualFunc(f.MapReduce.Answer, f.Cached.Answer, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(a) }) {
		return nil, fmt.Errorf("the engines' answers differ: %v and %v", f.MapReduce.Answer, f.Cached.Answer)
	}
	return f, nil
}

func (v *recoveryRun) run(ctx context.Context, s *session, arm string) (err error) {
	c, err := startCluster(ctx, s.config, lossTrackers)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.stop()) }()
	app, err := tandem.Connect(ctx, c.config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, app.Close()) }()

	var failure error
	var latest *driver.Result // A round is one job.
	killed := make(chan error, 1)
	options := compare.Options{Arms: []string{arm}, Rounds: lossRounds, PageCache: compare.Warm, WorkDir: s.dir}
	options.AfterRound = func(_ string, round report.Round) {
		v.trace(round, latest)
		switch round.Round {
		case lossRound - 1:
			failure = v.chooseVictim(ctx, driver.Of(app))
			if arm == report.Cached { // A cached round may be over before a timer could fire.
				killed <- c.kill(v.Killed)
			} else { // Between jobs, MapReduce has nothing to lose.
				time.AfterFunc(time.Duration(round.Seconds/2*float64(time.Second)), func() { killed <- c.kill(v.Killed) })
			}
		case lossRound:
			failure = errors.Join(failure, <-killed)
		}
	}
	ctx = driver.Observe(ctx, func(job *driver.Result) { latest = job })
	r, err := s.yield().Compare(ctx, app, options)
	if err = errors.Join(err, failure); err != nil {
		return err
	}
	v.Rounds = r.Arms[0].Rounds
	return json.Unmarshal(r.Arms[0].Answer, &v.Answer)
}

// chooseVictim picks the tracker to kill: the one that holds the most partitions.
func (v *recoveryRun) chooseVictim(ctx context.Context, app *driver.App) error {
	holdings, err := app.Holdings(ctx)
	held := map[string][]int{}
	for _, partition := range holdings.Partitions {
		held[partition.Tracker] = append(held[partition.Tracker], partition.Index)
	}
	v.Killed = slices.MaxFunc(lossTrackers, func(a, b string) int { return cmp.Compare(len(held[a]), len(held[b])) })
	v.PartitionsLost, v.unbuilt = len(held[v.Killed]), held[v.Killed]
	return err
}

// aroundLoss returns the round that the kill slowed, and the median later rounds before and after it.
func (v *recoveryRun) aroundLoss() (before, slow, after report.Round) {
	seconds := func(r report.Round) float64 { return r.Seconds }
	// A kill that comes as one round ends slows the next.
	slow = v.Rounds[lossRound-1]
	if v.Rounds[lossRound].Seconds > slow.Seconds {
		slow = v.Rounds[lossRound]
	}
	return medianBy(v.Rounds[1:lossRound-1], seconds), slow, medianBy(v.Rounds[slow.Round:], seconds)
}

// working is the time for which the average slot did a round's work.
func working(r report.Round) float64 { return r.Phases.Total() - r.Phases.Schedule }

func (f *lostMachineFindings) show(d *document) {
	d.say("The yield model runs for %d rounds over %d partitions, on %d task trackers that are processes on this machine. "+
		"For each engine, one of them is killed with SIGKILL in round %d.", lossRounds, lossPartitions, len(lossTrackers), lossRound)
	d.picture("history", f.MapReduce.history("MapReduce"))
	d.picture("history", f.Cached.history("The cached engine"))
	d.heading("Time per round")
	t := d.table("rrlrlr", "round", "mapreduce", "", "cached", "", "lines parsed, cached")
	for i, job := range f.MapReduce.Rounds {
		name, cached := fmt.Sprint(job.Round), f.Cached.Rounds[i]
		if job.Round == lossRound {
			name = "(kill) " + name
		}
		t.row(name, prose.Seconds(job.Seconds), bar(job.Seconds), prose.Seconds(cached.Seconds), bar(cached.Seconds), prose.Count(cached.RecordsParsed))
	}
}

func (f *lostMachineFindings) explain() []string {
	course := func(engine string, v *recoveryRun) string {
		before, slow, after := v.aroundLoss()
		return fmt.Sprintf("On %s, round %d took %s. The average slot worked for %s of it, against %s in a round before the kill, and waited for the rest. A round after it took %s.",
			engine, slow.Round, prose.Seconds(slow.Seconds), prose.Seconds(working(slow)), prose.Seconds(working(before)), against(after.Seconds, before.Seconds, "before"))
	}
	all, again := f.Cached.Rounds[0].RecordsParsed, int64(0)
	for _, round := range f.Cached.Rounds[lossRound-1:] {
		again += round.RecordsParsed
	}
	share := prose.Ratio(again, all)
	redone := "MapReduce ran no task again: the kill came when the tracker held nothing that its job still needed."
	if f.MapReduce.TasksRerun > 0 {
		redone = fmt.Sprintf("MapReduce ran %s again: what the dead tracker had been given, and any maps whose output was on its disk.", prose.Plural(f.MapReduce.TasksRerun, "task"))
	}
	return []string{
		redone + " The rounds before were safe on the file system, which every round pays for.",
		course("MapReduce", &f.MapReduce),
		fmt.Sprintf("The cached engine lost %d of its %d partitions, and parsed %s again, %s of the input. %s", f.Cached.PartitionsLost, lossPartitions,
			prose.Plural(again, "line"), prose.Percent(share),
			because(math.Abs(share*lossPartitions-float64(f.Cached.PartitionsLost)) < 0.5,
				"It had made no copies. Their lineage said which bytes of the file to read and what to do to them, so only they were rebuilt.")),
		course("the cached engine", &f.Cached),
		"Both engines reached the same answer. Before it gives away a silent tracker's work, the job tracker waits a moment for it to reconnect. That wait is the same for any size of input.",
	}
}
