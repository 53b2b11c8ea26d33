package scheduler

import (
	"container/list"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

const (
	// returnWait is how long a tracker has to come back when its link breaks.
	returnWait = 2 * time.Second

	// A new leader starts nothing while a tracker is absent that may have attempts
	// and partitions: for firstReturnWait, or for lastReturnWait after one has come.
	firstReturnWait = 5 * time.Second
	lastReturnWait  = time.Second
)

type tracker struct {
	wire.Tracker
	linked    bool
	absent    bool // known from the ledger alone
	draining  bool
	hasStored bool          // may hold partitions
	attempts  attempts      // in its slots, the killed ones too
	free      *list.Element // in Scheduler.free
	turn      uint64        // which rises along that list
	orders    wire.Orders
	hasOrders bool
	unread    int // its outputs that were dropped since it was last heard, as no reader could get them

	heardAt             time.Time // lastHeard, for the record
	lastHeard, lastSent time.Duration
	lastLocal           time.Duration // when it last began a task whose input it has
}

func (t *tracker) takesWork() bool { return t.linked && !t.draining }

// Join admits the tracker whose link opens with report, in place of any earlier link.
func (s *Scheduler) Join(report wire.Report) error {
	hello := report.Hello
	if hello == nil || !wire.ValidName(hello.Name) || hello.Slots < 1 {
		return fmt.Errorf("a task tracker must open its link with a valid name and its slots")
	}
	t := s.trackers[hello.Name]
	if t != nil && t.Tracker != hello.Tracker {
		// A file that was copied to another host gives both the same URL too.
		if t.linked && s.now-t.lastHeard < returnWait {
			return fmt.Errorf("the task trackers at %s and %s are both named %s: give each its own tasktracker.name", t.URL, hello.URL, t.Name)
		}
		s.lose(t, wire.TrackerLost, "it was restarted")
		t = nil
	}
	if t == nil {
		kind := wire.TrackerJoined
		if s.ledger.Away(hello.Name) != nil {
			kind = wire.TrackerCameBack
		}
		s.record(ledger.Entry{Join: &hello.Tracker, Event: s.event(kind, hello.Name, "")})
		t = s.addTracker(hello.Tracker)
	}
	s.stopAwaiting(t)
	s.recoverBy = min(s.recoverBy, s.now+lastReturnWait)
	t.linked, t.draining, t.orders.Launch, t.orders.Kill = true, false, nil, nil
	s.trackerJoined = true
	s.forgetStorage(t, wire.Dropped, report.Storage...)
	s.reconcile(t, report)
	for _, id := range hello.Apps {
		if s.appByID[id] == nil {
			s.onceLogged(func() { s.ordersFor(t).End = append(t.orders.End, id) })
		}
	}
	s.ordersFor(t)
	s.Report(t.Name, report)
	for _, held := range hello.Files {
		s.repeatReleases(t, held)
	}
	return nil
}

// reconcile compares the attempts that a tracker has with those it was thought to have. It
// adopts the unknown ones, and abandons the missing ones.
func (s *Scheduler) reconcile(t *tracker, report wire.Report) {
	has := map[wire.AttemptID]bool{}
	for _, outcome := range report.Finished {
		has[outcome.Attempt] = true
	}
	for _, id := range report.Hello.Running {
		has[id] = true
		switch a := t.attempts[id]; {
		case a == nil:
			s.adopt(t, id)
		case a.killed:
			s.ordersFor(t).Kill = append(t.orders.Kill, id)
		}
	}
	for _, a := range t.attempts.where(func(a *attempt) bool { return !has[a.id] }) {
		s.abandon(a, wire.Failure{Kind: wire.Killed, Message: "its launch never reached " + t.Name})
	}
}

// Report takes the news of a tracker that has joined. It reports false if the
// tracker has since been given up, and so must open a new link.
func (s *Scheduler) Report(name string, report wire.Report) bool {
	t := s.trackers[name]
	if t == nil || !t.linked {
		return false
	}
	t.lastHeard, t.heardAt, t.unread = s.now, s.wall, 0
	if report.Draining && !t.draining {
		t.draining, s.ordersFor(t).Draining = true, true
	}
	if crash := report.Crash; crash != nil && s.appByID[crash.App] != nil {
		s.recordAppEvent(s.appByID[crash.App], wire.ExecutorDied, t.Name, crash.How)
	}
	for _, storage := range report.Storage {
		if a := s.appByID[storage.App]; a != nil {
			s.store(a, t, storage)
			t.hasStored = true
		}
	}
	for _, progress := range report.Progress {
		if a := t.attempts[progress.Attempt]; a != nil {
			a.lastProgress, a.status = s.now, progress.Status
		}
	}
	for _, outcome := range report.Finished {
		s.finish(t, outcome)
		// An acknowledgement is in no hurry, and goes with the next orders.
		id := outcome.Attempt
		s.onceLogged(func() { t.orders.Acked = append(t.orders.Acked, id) })
	}
	s.updateFree(t)
	return true
}

// Unlink tells the scheduler that a tracker's link has broken.
func (s *Scheduler) Unlink(name string) {
	t := s.trackers[name]
	if t == nil {
		return
	}
	t.linked, t.lastHeard, t.heardAt = false, s.now, s.wall
	s.updateFree(t)
	if t.draining && len(t.attempts) == 0 {
		s.lose(t, wire.TrackerLeft, "it was drained")
	}
}

func (s *Scheduler) addTracker(description wire.Tracker) *tracker {
	t := &tracker{Tracker: description, attempts: attempts{}}
	s.trackers[t.Name] = t
	if t.Datanode != "" {
		node := strings.ToLower(t.Datanode)
		s.byDatanode[node] = append(s.byDatanode[node], t)
	}
	return t
}

// lose gives up a tracker, with its attempts, map output and partitions.
func (s *Scheduler) lose(t *tracker, kind wire.EventKind, cause string) {
	event := s.departure(t, kind, cause)
	s.stopAwaiting(t)
	t.linked = false
	s.updateFree(t)
	delete(s.trackers, t.Name)
	if node := strings.ToLower(t.Datanode); node != "" {
		s.byDatanode[node] = slices.DeleteFunc(s.byDatanode[node], func(other *tracker) bool { return other == t })
	}
	s.forgetStorage(t, wire.LostWithTracker)
	for _, a := range t.attempts.all() {
		s.abandon(a, lostWith(t, cause))
	}
	s.record(ledger.Entry{Leave: t.Name, Event: event})
	for _, a := range s.apps {
		delete(a.nodeFailures, t.Name)
		delete(a.lastLocal, t)
		a.requeue()
	}
}

// stopAwaiting stops a new leader waiting for t.
func (s *Scheduler) stopAwaiting(t *tracker) {
	if t.absent {
		t.absent = false
		s.absent--
	}
}

func (s *Scheduler) tickTrackers() {
	for _, t := range inOrder(s.trackers) {
		timeout := s.config.TrackerTimeout
		if !t.linked && !t.absent {
			timeout = min(timeout, returnWait) // A live tracker would redial at once.
		}
		if timeout > 0 && s.now-t.lastHeard > timeout {
			s.lose(t, wire.TrackerLost, s.whyUnheard(t))
		} else if s.now-t.lastSent >= wire.HeartbeatEvery-TickEvery {
			s.ordersFor(t)
		}
	}
}

// ordersFor returns the orders that t will be sent next.
func (s *Scheduler) ordersFor(t *tracker) *wire.Orders {
	if !t.hasOrders {
		t.hasOrders = true
		s.withOrders = append(s.withOrders, t)
	}
	return &t.orders
}
