package systemtest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/internal/runtime/driver"
)

var (
	schedules = flag.Int("schedules", len(harms), "how many schedules of faults TestChaos_Long runs")
	firstSeed = flag.Int("seed", 0, "the seed of its first schedule")
	atOnce    = flag.Int("clusters", 4, "how many clusters share the schedules")
)

const (
	schedulesPerApp = 8
	scheduleLimit   = 3 * time.Minute
)

func TestChaos_Long(t *testing.T) {
	seeds := make(chan int, *schedules)
	for i := range *schedules {
		seeds <- *firstSeed + i
	}
	close(seeds)
	var all tally
	var clusters sync.WaitGroup
	for i := range min(*atOnce, *schedules) {
		clusters.Go(func() { t.Run(fmt.Sprint("cluster ", i+1), func(t *testing.T) { endure(t, seeds, &all) }) })
	}
	clusters.Wait()
	for _, what := range slices.Sorted(maps.Keys(all.counts)) {
		t.Logf("%6d  %s", all.counts[what], what)
	}
	if all.counts[schedulesPassed] < len(harms) {
		return
	}
	// Faults that missed would prove nothing.
	if struck, landed := all.counts[faultsStruck], all.counts[faultsLanded]; landed*4 < struck*3 {
		t.Errorf("only %d of %d faults struck while a job was running", landed, struck)
	}
	for _, effect := range []string{elections, attemptsLost, jobsAcrossTerms} {
		if all.counts[effect] == 0 {
			t.Errorf("there were no %s", effect)
		}
	}
}

// What a tally counts, besides each harm.
const (
	schedulesPassed = "schedules passed"
	faultsStruck    = "faults"
	faultsLanded    = "faults while a job was running"
	jobsChecked     = "jobs"
	jobsAcrossTerms = "jobs whose attempts had more than one leader"
	attemptsLost    = "attempts killed, lost or failed"
	elections       = "new terms"
)

type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(what string, n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[what] += n
}

// An ordeal is one cluster's share of the schedules.
type ordeal struct {
	*cluster
	tally *tally
	plan  plan
	app   *tandem.App
	want  map[string]outcome // by engine, of the undisturbed run
}

// An outcome is what a run of either engine leaves.
type outcome struct {
	counters map[string]int64
	files    map[string]string
}

func endure(t *testing.T, seeds <-chan int, all *tally) {
	o := &ordeal{cluster: startCluster(t, 4, "TANDEM_JOBTRACKER_TRACKER_TIMEOUT=1500ms", "TANDEM_JOBTRACKER_LOCALITY_WAIT=1s"), tally: all}
	o.plan, o.app, o.want = o.newPlan(t, 6, 2, 150*time.Millisecond), o.connect(t), map[string]outcome{}
	for name, run := range engines {
		p := o.plan.anew()
		counters, err := run(t.Context(), o.app, p)
		must(t, err)
		files, _ := readOutput(t, o.app.FS(), p.Out)
		if _, done := files["_SUCCESS"]; !done || len(files) != reducers+1 || len(counters) == 0 {
			t.Fatalf("undisturbed, %s left %q and counted %v", name, files, counters)
		}
		o.want[name] = outcome{counters, files}
	}
	ran := 0
	for seed := range seeds {
		if ran++; ran%schedulesPerApp == 0 { // so that some faults find executors starting
			must(t, o.app.Close())
			o.app = o.connect(t)
		}
		if t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { o.undergo(t, schedule(seed)) }) {
			all.add(schedulesPassed, 1)
		}
	}
}

// A run is one use of an engine, and the jobs that it took.
type run struct {
	engine   string
	plan     plan
	counters map[string]int64
	jobs     []*driver.Result
}

// undergo keeps both engines at work until the last fault has healed, and then checks all that they did.
func (o *ordeal) undergo(t *testing.T, faults []fault) {
	o.showLogsOnFailure(t)
	began, term, seen := time.Now(), o.status(t).Term, len(o.tasks.since(0))
	ctx, abandon := context.WithTimeout(t.Context(), scheduleLimit)
	var working, healing sync.WaitGroup
	defer working.Wait()
	defer healing.Wait()
	defer abandon()

	var mu sync.Mutex
	var runs []run
	healed := make(chan struct{})
	for name, engine := range engines {
		working.Go(func() {
			for {
				r := run{engine: name, plan: o.plan.anew()}
				var err error
				r.counters, err = engine(driver.Observe(ctx, func(job *driver.Result) { r.jobs = append(r.jobs, job) }), o.app, r.plan)
				if err != nil {
					t.Errorf("%s: %v", name, err)
					abandon()
					return
				}
				mu.Lock()
				runs = append(runs, r)
				mu.Unlock()
				select {
				case <-healed:
					return
				default:
				}
			}
		})
	}
	var struck []time.Time
	for _, f := range faults {
		m, task, err := o.aim(ctx, t, f)
		must(t, err)
		heal, failure := o.strike(f, m, task)
		struck = append(struck, time.Now())
		t.Logf("%s %s: %v", time.Now().Format("15:04:05.000"), m.Name, f)
		o.tally.add(fmt.Sprintf("%s: %s %s", faultsStruck, f.action, f.victim), 1)
		healing.Go(func() {
			defer m.disturbed.Unlock()
			time.Sleep(f.lasts)
			if err := errors.Join(failure, heal()); err != nil {
				t.Error(err)
			}
		})
	}
	healing.Wait()
	close(healed)
	working.Wait()
	if t.Failed() {
		return
	}
	o.settle(t)
	o.tally.add(elections, int(o.status(t).Term-term))

	var jobs []*driver.Result
	for _, r := range runs {
		o.checkOutcome(t, r)
		jobs = append(jobs, r.jobs...)
	}
	o.checkRanOnce(t, jobs, began, o.tasks.since(seen))
	for _, at := range struck {
		o.tally.add(faultsStruck, 1)
		if slices.ContainsFunc(jobs, func(job *driver.Result) bool { return job.Start.Before(at) && job.End.After(at) }) {
			o.tally.add(faultsLanded, 1)
		}
	}
}
