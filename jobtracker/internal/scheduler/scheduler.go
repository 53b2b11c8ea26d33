// Package scheduler decides what runs where. It is a pure state machine, with no
// I/O, clock or goroutine: the same calls always give the same decisions.
//
// Its caller gives it the time (Advance), tells it what has happened, and then
// carries out what Decide returns. It runs ahead of the replicated log, and holds
// back only what another leader could not undo:
//
//   - a stage that reads others' output starts once those winners are logged, so
//     that every leader agrees on what its attempts read, and on what is committed;
//   - a clean-up starts once the job's failure is logged;
//   - a tracker forgets an outcome, or deletes files, once the reason is logged.
//
// The caller must likewise hold back each answer to a driver until Logged has
// caught up with what Made returned when the answer was read.
package scheduler

import (
	"cmp"
	"container/list"
	"maps"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

// TickEvery is how often Tick should be called.
const TickEvery = 50 * time.Millisecond

// maxStep is the most that the scheduler's clock moves at once. A longer gap means
// that the job tracker itself was paused, which is no one else's fault.
const maxStep = time.Second

// Config holds a scheduler's waits.
type Config struct {
	TrackerTimeout time.Duration // 0 is never
	Lease          time.Duration // 0 is for ever
	LocalityWait   time.Duration
}

// A Scheduler serves one term of one leader. It is not safe for concurrent use.
type Scheduler struct {
	config Config
	term   uint64
	ledger *ledger.Ledger

	began time.Time     // when it took over
	wall  time.Time     // for the record
	now   time.Duration // for every wait

	trackers   map[string]*tracker
	byDatanode map[string][]*tracker
	free       list.List     // of trackers with a slot to give, the next to be used first
	turns      uint64        // how many nextTurn has given out
	absent     int           // trackers that an earlier leader knew, and this one hasn't heard
	recoverBy  time.Duration // when it stops waiting for them

	apps          []*app // oldest first
	pastCopies    pastCopies
	appByID       map[wire.AppID]*app
	jobs          map[wire.JobID]*job // running
	ended         map[wire.JobID]*endedJob
	attempts      uint64 // ever started or adopted
	trackerJoined bool   // since the last tick, so waiting tasks may have better places

	made, logged uint64 // entries
	deferred     []deferredAction
	withOrders   []*tracker
	decided      Decisions
}

// A deferredAction runs when the log has a given number of entries.
type deferredAction struct {
	until uint64
	act   func()
}

// Decisions are what the caller must carry out, and then owns.
type Decisions struct {
	Entries []ledger.Entry // to append to the log, in order
	Orders  []Dispatch
	Ended   []wire.JobID
	Lapsed  []wire.AppID // whose drivers were silent for the lease
}

// A Dispatch is orders, and the task tracker that they are for.
type Dispatch struct {
	Tracker string
	wire.Orders
}

// New takes over from a ledger that holds every entry of earlier terms, and keeps it.
func New(config Config, term uint64, from *ledger.Ledger, now time.Time) *Scheduler {
	s := &Scheduler{
		config: config, term: term, ledger: from, began: now, wall: now, recoverBy: firstReturnWait,
		trackers: map[string]*tracker{}, byDatanode: map[string][]*tracker{},
		appByID: map[wire.AppID]*app{}, jobs: map[wire.JobID]*job{}, ended: map[wire.JobID]*endedJob{},
	}
	for _, known := range inOrder(from.Trackers) {
		s.addTracker(known).absent = true
		s.absent++
	}
	for _, known := range inOrder(from.Apps) {
		s.addApp(known)
	}
	bySerial := func(a, b *ledger.Job) int { return cmp.Compare(a.Serial, b.Serial) }
	for _, known := range slices.SortedFunc(maps.Values(from.Jobs), bySerial) {
		if known.State == wire.Running {
			s.addJob(known)
		} else {
			s.ended[known.ID] = &endedJob{Job: known}
		}
	}
	return s
}

// Advance tells the scheduler the time.
func (s *Scheduler) Advance(now time.Time) {
	s.now += max(0, min(now.Sub(s.wall), maxStep))
	s.wall = now
}

// Tick acts on whatever has waited long enough.
func (s *Scheduler) Tick() {
	s.tickTrackers()
	for _, a := range s.apps {
		s.tickApp(a)
	}
	s.trackerJoined = false
	s.forgetOldResults()
}

// Made returns how many entries the scheduler has made.
func (s *Scheduler) Made() uint64 { return s.made }

// Logged tells the scheduler that its first n entries are in the replicated log.
func (s *Scheduler) Logged(n uint64) {
	s.logged = n
	for len(s.deferred) > 0 && s.deferred[0].until <= n {
		act := s.deferred[0].act
		s.deferred[0] = deferredAction{}
		s.deferred = s.deferred[1:]
		act()
	}
}

// Decide returns what follows from all that has happened since the last call.
func (s *Scheduler) Decide() Decisions {
	if !s.Recovering() {
		for i := len(s.apps) - 1; i >= 0; i-- { // Planning may retire an application, which leaves the slice.
			s.plan(s.apps[i])
		}
		s.place()
	}
	for _, t := range s.withOrders {
		t.hasOrders = false
		if t.linked {
			t.orders.Term, t.lastSent = s.term, s.now
			s.decided.Orders = append(s.decided.Orders, Dispatch{t.Name, t.orders})
			t.orders = wire.Orders{}
		}
	}
	s.withOrders = s.withOrders[:0]
	decided := s.decided
	s.decided = Decisions{}
	return decided
}

func (s *Scheduler) record(entry ledger.Entry) {
	s.ledger.Apply(entry)
	s.decided.Entries = append(s.decided.Entries, entry)
	s.made++
}

// onceLogged acts when every entry made so far is in the log.
func (s *Scheduler) onceLogged(act func()) {
	if s.logged == s.made {
		act()
	} else {
		s.deferred = append(s.deferred, deferredAction{s.made, act})
	}
}

// inOrder returns a map's values by key, so that no decision depends on Go's order.
func inOrder[K cmp.Ordered, V any](m map[K]V) []V {
	values := make([]V, 0, len(m))
	for _, key := range sortedKeys(m) {
		values = append(values, m[key])
	}
	return values
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
