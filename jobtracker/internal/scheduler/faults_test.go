package scheduler

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
)

var seeds = flag.Int("seeds", 150, "how many schedules of random faults to try")

// TestRandomFaults runs jobs that share stages while trackers, links, the log and
// the leader fail, and tasks give other output when they are rerun.
func TestRandomFaults(t *testing.T) {
	ends := map[wire.JobState]int{}
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			for _, job := range simulate(t, seed).follower.History.Jobs {
				ends[job.State]++
			}
		})
	}
	t.Log(ends)
	if ends[wire.Succeeded] < ends[wire.Failed]+ends[wire.Cancelled] {
		t.Errorf("too few jobs succeeded for their output to have been checked: %v", ends)
	}
}

func TestTheSameEventsGiveTheSameDecisions(t *testing.T) {
	for seed := range uint64(10) {
		first, second := simulate(t, seed), simulate(t, seed)
		if !bytes.Equal(first.saved(first.ledger), second.saved(second.ledger)) {
			t.Errorf("two runs of seed %d differ", seed)
		}
	}
}

// A lineage is the checksum of each map output that went into an attempt's own.
type lineage map[taskID]uint64

type simulation struct {
	*world
	*rand.Rand
	calm      bool // no more faults
	jobs      []wire.Job
	launched  map[wire.AttemptID]bool
	killed    map[wire.AttemptID]uint64 // in which term
	lineages  map[wire.AttemptID]lineage
	disks     map[wire.AttemptID]*node // where map output is
	published map[wire.JobID]map[wire.StageID][]wire.Output
	cleaned   map[wire.JobID]bool
	ends      map[wire.JobID]wire.JobState
}

func simulate(t *testing.T, seed uint64) *simulation {
	s := &simulation{
		world: newWorld(t), Rand: rand.New(rand.NewPCG(seed, 0)),
		launched: map[wire.AttemptID]bool{}, killed: map[wire.AttemptID]uint64{}, lineages: map[wire.AttemptID]lineage{},
		disks: map[wire.AttemptID]*node{}, published: map[wire.JobID]map[wire.StageID][]wire.Output{},
		cleaned: map[wire.JobID]bool{}, ends: map[wire.JobID]wire.JobState{},
	}
	s.watch = s.checkDecisions
	for i := range 1 + s.IntN(4) {
		s.must(s.link(s.boot(wire.Tracker{Name: fmt.Sprint("t", i), Slots: 1 + s.IntN(3), Datanode: fmt.Sprint("h", i)})))
	}
	for range 600 {
		s.step()
	}
	s.calm, s.stalled = true, false
	for steps := 0; len(s.ends) < len(s.jobs); steps++ {
		if s.step(); steps > 20_000 {
			s.Fatalf("jobs never end: %+v", s.Jobs())
		}
	}
	s.checkNothingIsLeft()
	return s
}

func pick[T any](s *simulation, from []T) T { return from[s.IntN(len(from))] }

func (s *simulation) step() {
	n := pick(s, inOrder(s.nodes))
	switch roll := s.IntN(100); {
	case roll < 55:
		s.finishOne(n)
	case roll < 65:
		s.wait(time.Duration(s.IntN(400)) * time.Millisecond)
	case roll < 75:
		if !n.linked || n.silent {
			_ = s.link(n) // if it is refused, it tries again
		}
	case roll < 82:
		s.drive()
	case roll < 88:
		s.log(s.IntN(len(s.unlogged) + 1))
	case !s.calm:
		s.fault(n)
	}
	s.settle()
	s.checkLog()
}

func (s *simulation) fault(n *node) {
	switch s.IntN(16) {
	case 0:
		description := n.Tracker
		description.Boot += "+"
		s.unlink(n)
		s.boot(description)
	case 1:
		s.unlink(n)
	case 2:
		n.silent = true
	case 3, 4:
		s.failOver()
	case 5, 6, 7:
		s.stalled = s.IntN(3) == 0
	case 8, 9:
		if outputs := inNameOrder(s.disks); len(outputs) > 0 {
			delete(s.disks, pick(s, outputs))
		}
	case 10:
		if len(s.jobs) > 0 && s.IntN(3) == 0 {
			_ = s.Kill(pick(s, s.jobs).ID) // this leader may not have heard of it
		}
	case 11:
		n.stored = append(n.stored, wire.Storage{App: "app", Partition: wire.Partition{Index: s.IntN(3)}, Memory: 1})
		s.send(n, wire.Report{Storage: n.stored})
	case 12:
		s.wait(time.Duration(s.IntN(12)) * time.Second)
	}
}

// drive is a driver: it starts a job now and then, and repeats those with no answer yet.
func (s *simulation) drive() {
	if !s.calm && len(s.jobs)-len(s.ends) < 3 {
		s.jobs = append(s.jobs, s.newJob())
	}
	for _, job := range s.jobs {
		if s.Unloaded()[job.ID] != "" {
			s.Load(job.ID, job.Stages)
		}
	}
	if s.Open(wire.App{ID: "app"}) != nil {
		return // its lease has lapsed, and it will open again once it has retired
	}
	for i, job := range s.jobs {
		if s.ends[job.ID] == "" {
			s.must(s.Submit(job, []wire.Digest{"", "blob"}[i%2]))
		}
	}
}

// newJob joins a source with a stage made from it. A few jobs in turn share both.
func (s *simulation) newJob() wire.Job {
	shared, own := wire.StageID(len(s.jobs)/3*2+1), wire.StageID(1000+3*len(s.jobs))
	tasks := []wire.Task{{Hosts: []string{"h0:1"}}, {Cached: []wire.Partition{{Index: 1}}}, {}}
	job := wire.Job{
		ID: wire.JobID(fmt.Sprint("j", len(s.jobs))), App: "app", MaxAttempts: 6, Timeout: 15 * time.Second, Backups: true,
		Stages: []wire.Stage{
			{ID: shared, Tasks: tasks, Local: true},
			{ID: shared + 1, Tasks: tasks[:2], Local: true, Needs: []wire.StageID{shared}},
			{ID: own, Tasks: tasks, Needs: []wire.StageID{shared, shared + 1}[s.IntN(2):]},
		},
	}
	if s.IntN(2) == 0 {
		job.Stages = append(job.Stages, wire.Stage{ID: own + 1, Kind: "commit", Tasks: tasks[2:], Needs: []wire.StageID{own}, Commit: true})
		job.Cleanup = &wire.Stage{ID: own + 2, Kind: "cleanup", Tasks: tasks[2:]}
	}
	return job
}

func (s *simulation) finishOne(n *node) {
	if len(n.running) == 0 {
		return
	}
	id := pick(s, inNameOrder(n.running))
	r, outcome, read := n.running[id], wire.Outcome{}, lineage{}
	for _, inputs := range inOrder(r.Inputs) {
		for _, input := range inputs {
			if input.Attempt.Stage < 1000 && s.disks[input.Attempt] != s.nodes[input.Tracker] {
				outcome.Failure = &wire.Failure{Kind: wire.InputLost, Lost: &input}
			}
			s.merge(read, input.Attempt)
		}
	}
	switch {
	case r.killed && s.IntN(2) == 0: // or else it finished first
		outcome.Failure = &wire.Failure{Kind: wire.Killed}
	case !s.calm && s.IntN(15) == 0:
		outcome.Failure = &wire.Failure{Kind: wire.Retryable}
	case outcome.Failure == nil:
		for _, sum := range read {
			outcome.Checksum += sum
		}
		if s.IntN(2) == 0 {
			outcome.Checksum += s.Uint64()
		}
		if id.Stage < 1000 {
			read[taskID{id.Stage, id.Task}], s.disks[id] = outcome.Checksum, n
		}
		s.lineages[id] = read
	}
	s.complete(n, id, outcome)
}

// merge adds an attempt's lineage to one that it must agree with.
func (s *simulation) merge(into lineage, id wire.AttemptID) {
	made, succeeded := s.lineages[id]
	if !succeeded {
		s.Fatalf("%v is used, and never succeeded", id)
	}
	for task, sum := range made {
		if other, ok := into[task]; ok && other != sum {
			s.Fatalf("%v mixes two outputs of task %v", id, task)
		}
		into[task] = sum
	}
}

func (s *simulation) checkDecisions(decided Decisions) {
	for _, entry := range decided.Entries {
		if entry.Win != nil && s.killed[entry.Win.Attempt] == s.term {
			s.Fatalf("%v won after it was killed", entry.Win.Attempt)
		}
	}
	for _, to := range decided.Orders {
		for _, id := range to.Kill {
			s.killed[id] = s.term
		}
		for _, launch := range to.Launch {
			s.checkLaunch(launch)
		}
	}
}

func (s *simulation) checkLaunch(launch wire.Launch) {
	id := launch.Attempt
	if s.launched[id] {
		s.Fatalf("%v was launched twice", id)
	}
	s.launched[id] = true
	logged := s.follower.Jobs[id.Job]
	switch launch.Kind {
	case "commit":
		if logged == nil || !logged.Sealed {
			s.Fatalf("%v commits what isn't logged", id)
		}
		if earlier := s.published[id.Job]; earlier != nil && !reflect.DeepEqual(earlier, launch.Inputs) {
			s.Fatalf("%v commits other winners than an earlier attempt did", id)
		}
		s.published[id.Job] = launch.Inputs
	case "cleanup":
		if logged == nil || logged.Failure == nil {
			s.Fatalf("%v cleans up a job that another leader could finish", id)
		}
		s.cleaned[id.Job] = true
	}
}

// checkLog looks at the jobs whose end is logged.
func (s *simulation) checkLog() {
	for _, job := range s.follower.Jobs {
		if earlier := s.ends[job.ID]; earlier != "" && earlier != job.State {
			s.Fatalf("%s had %s, and is now %s", job.ID, earlier, job.State)
		}
		if job.State == wire.Running || s.ends[job.ID] != "" {
			continue
		}
		if s.ends[job.ID] = job.State; job.State != wire.Succeeded {
			continue
		}
		if s.cleaned[job.ID] {
			s.Fatalf("%s succeeded after its output was removed", job.ID)
		}
		all := lineage{}
		for _, stage := range job.Order[2:] {
			for _, winner := range job.Winners[stage] {
				s.merge(all, winner.Attempt)
			}
		}
	}
}

func (s *simulation) checkNothingIsLeft() {
	s.must(s.Close("app"))
	for _, n := range inOrder(s.nodes) {
		s.must(s.link(n))
		for len(n.running) > 0 {
			s.finishOne(n)
		}
	}
	s.wait(keepResults + time.Second)
	if !bytes.Equal(s.saved(s.ledger), s.saved(s.follower)) {
		s.Fatal("the log doesn't give the leader's ledger")
	}
	if ids := len(s.ledger.History.Jobs); ids != len(s.jobs) {
		s.Fatalf("%d jobs were submitted, and %d ran", len(s.jobs), ids)
	}
	if len(s.apps)+len(s.Scheduler.jobs)+len(s.ended)+len(s.deferred)+len(s.ledger.Jobs)+len(s.ledger.Apps) > 0 {
		s.Fatalf("the scheduler still has %v, %v or %v", s.apps, s.Scheduler.jobs, s.ended)
	}
	for _, n := range s.nodes {
		if left := slices.Collect(maps.Keys(n.unacked)); len(left)+len(n.apps)+len(s.trackers[n.Name].attempts) > 0 {
			s.Fatalf("%s still has %v of %v", n.Name, left, n.apps)
		}
	}
}
