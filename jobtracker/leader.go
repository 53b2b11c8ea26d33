package jobtracker

import (
	"context"
	"sync"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
	"example.com/tandem/jobtracker/internal/scheduler"
)

// One write to the log holds at most so many entries, and about so many bytes of results.
const (
	maxBatch        = 1024
	maxBatchResults = 4 << 20
)

// A leader connects one term's scheduler to the clock, the log and the network.
type leader struct {
	server  *Server
	term    uint64
	deposed chan struct{}
	depose  func()
	toLog   chan struct{} // signals that there are unlogged entries
	tasks   sync.WaitGroup

	// offloading has, for each large job that is being submitted, a channel that is closed afterwards.
	offloading sync.Map

	mu        sync.Mutex
	scheduler *scheduler.Scheduler
	links     map[string]*trackerLink
	unlogged  []ledger.Entry
	logged    uint64
	advanced  chan struct{}                // closed, and replaced, when logged grows
	endings   map[wire.JobID]chan struct{} // closed when the job ends
}

func startLeader(s *Server, term uint64, from *ledger.Ledger) *leader {
	l := &leader{
		server: s, term: term, scheduler: scheduler.New(s.timeouts, term, from, time.Now()),
		deposed: make(chan struct{}), toLog: make(chan struct{}, 1), advanced: make(chan struct{}),
		links: map[string]*trackerLink{}, endings: map[wire.JobID]chan struct{}{},
	}
	l.scheduler.Elected(s.self.Name)
	leading, cancel := context.WithCancel(context.Background())
	l.depose = sync.OnceFunc(func() {
		defer cancel()
		l.mu.Lock()
		defer l.mu.Unlock()
		close(l.deposed)
		for _, link := range l.links {
			_ = link.Close() // Its tracker then looks for the new leader.
		}
	})
	for id, digest := range l.scheduler.Unloaded() {
		l.tasks.Go(func() { l.load(leading, id, digest) })
	}
	l.tasks.Go(l.tick)
	l.tasks.Go(l.writeLog)
	return l
}

func (l *leader) stop() {
	l.depose()
	l.tasks.Wait()
}

// step runs event under the lock, and carries out what the scheduler then decides.
// It returns how many entries must be logged before what event saw is certain.
func (l *leader) step(event func(*scheduler.Scheduler) error) (uint64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-l.deposed:
		return 0, wire.ErrNotLeader
	default:
	}
	l.scheduler.Advance(time.Now())
	err := event(l.scheduler)
	seen := l.scheduler.Made()
	decided := l.scheduler.Decide()
	for _, dispatch := range decided.Orders {
		if link := l.links[dispatch.Tracker]; link != nil {
			link.Send(dispatch.Orders)
		}
	}
	for _, id := range decided.Lapsed {
		l.server.log.Warn("a driver's lease lapsed", "application", id, "lease", l.server.timeouts.Lease)
	}
	for _, entry := range decided.Entries {
		l.observe(entry)
	}
	l.unlogged = append(l.unlogged, decided.Entries...)
	if len(decided.Entries) > 0 {
		select {
		case l.toLog <- struct{}{}:
		default:
		}
	}
	for _, id := range decided.Ended {
		if ending := l.endings[id]; ending != nil {
			close(ending)
			delete(l.endings, id)
		}
	}
	return seen, err
}

// notify is step, for an event with no answer.
func (l *leader) notify(event func(*scheduler.Scheduler)) {
	_, _ = l.step(func(s *scheduler.Scheduler) error { // A deposed leader has nothing to do.
		event(s)
		return nil
	})
}

// ask is step, but returns only when the answer would survive a failover.
func ask[Reply any](ctx context.Context, l *leader, question func(*scheduler.Scheduler) (Reply, error)) (Reply, error) {
	var reply Reply
	seen, answer := l.step(func(s *scheduler.Scheduler) (err error) {
		reply, err = question(s)
		return err
	})
	for {
		l.mu.Lock()
		logged, advanced := l.logged, l.advanced
		l.mu.Unlock()
		if logged >= seen {
			return reply, answer
		}
		select {
		case <-advanced:
		case <-l.deposed:
			return reply, wire.ErrNotLeader
		case <-ctx.Done():
			return reply, ctx.Err()
		}
	}
}

func (l *leader) tick() {
	ticker := time.NewTicker(scheduler.TickEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			l.notify((*scheduler.Scheduler).Tick)
		case <-l.deposed:
			return
		}
	}
}

// writeLog has one write under way at a time, of all that gathered during the last.
func (l *leader) writeLog() {
	for {
		select {
		case <-l.toLog:
		case <-l.deposed:
			return
		}
		l.mu.Lock()
		entries := l.unlogged
		l.unlogged = nil
		l.mu.Unlock()
		for len(entries) > 0 {
			batch, began := entries[:batchSize(entries)], time.Now()
			entries = entries[len(batch):]
			if err := l.server.replica.Append(l.term, batch); err != nil {
				l.server.log.Warn("couldn't write the log", "term", l.term, "error", err)
				l.depose()
				return
			}
			l.server.metrics.logWrites.Observe(time.Since(began).Seconds())
			l.notify(func(s *scheduler.Scheduler) {
				l.logged += uint64(len(batch))
				s.Logged(l.logged)
				close(l.advanced)
				l.advanced = make(chan struct{})
			})
		}
	}
}

func batchSize(entries []ledger.Entry) int {
	results := 0
	for i, entry := range entries {
		if i == maxBatch || results > maxBatchResults {
			return i
		}
		if entry.Win != nil {
			results += len(entry.Win.Result) + int(entry.Win.Files.ListSize())
		}
	}
	return len(entries)
}

// observe puts an entry in the daemon's own log and metrics.
func (l *leader) observe(entry ledger.Entry) {
	log, metrics := l.server.log, l.server.metrics
	switch {
	case entry.Join != nil:
		log.Info("task tracker joined", "tracker", entry.Join.Name, "url", entry.Join.URL, "slots", entry.Join.Slots)
	case entry.Leave != "":
		log.Warn("task tracker gone", "tracker", entry.Leave, "cause", entry.Event.Cause)
		metrics.trackersLost.Inc()
	case entry.Open != nil:
		log.Info("application opened", "application", entry.Open.ID, "name", entry.Open.Name)
	case entry.Retire != "":
		log.Info("application ended", "application", entry.Retire)
	case entry.Submit != nil:
		log.Debug("job submitted", "job", entry.Submit.ID, "name", entry.Submit.Name)
	case entry.Win != nil:
		metrics.countAttempt(entry.Win)
	case entry.Lose != nil:
		metrics.countAttempt(entry.Lose)
		if lost := entry.Lose; lost.State() == wire.Failed {
			log.Warn("attempt failed", "attempt", lost.Attempt.String(), "tracker", lost.Tracker, "error", lost.Failure.Message)
		}
	case entry.End != "":
		job, lackedInput := l.scheduler.Ended(entry.End)
		if lackedInput {
			job.State = wire.Retried
		}
		if job.ID != "" { // More jobs than the history holds may end at once.
			log.Info("job ended", "job", job.ID, "name", job.Name, "state", job.State)
			metrics.countJob(job)
		}
	}
}
