package compare

import (
	"sync"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// A clock times one round after another, and gathers the attempts that ran in each. It is safe for concurrent use.
type clock struct {
	mu       sync.Mutex
	origin   time.Time // the round's start, moved on by the time that doesn't count
	spans    []span
	lostWork []wire.LostWork // what lost trackers have cost the jobs
}

func (c *clock) start() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.origin, c.spans = time.Now(), nil
}

func (c *clock) read() (wall time.Duration, _ []span) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(c.origin), c.spans
}

// add takes in the attempts that place puts on the round's clock.
func (c *clock) add(place func(origin time.Time) []span) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.spans = append(c.spans, place(c.origin)...)
}

func (c *clock) see(job *driver.Result) {
	c.add(func(origin time.Time) []span { return spansOf(job, origin) })
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lostWork = append(c.lostWork, job.LostWork...)
}

func (c *clock) takeLostWork() (lostWork []wire.LostWork) {
	c.mu.Lock()
	defer c.mu.Unlock()
	lostWork, c.lostWork = c.lostWork, nil
	return lostWork
}

// without leaves work's time out of the round.
func (c *clock) without(work func() error) error {
	began := time.Now()
	err := work()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.origin = c.origin.Add(min(time.Since(began), time.Since(c.origin)))
	return err
}
