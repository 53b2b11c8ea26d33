package tasktracker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
)

type leaderLink = wire.Link[wire.Orders, wire.Report]

// leaderSilence is how soon a paused or cut-off leader is given up. Dropping the
// link costs nothing but a new Hello, so it can be short.
const leaderSilence = 6 * wire.HeartbeatEvery

// longestPause is the most that a tracker waits after the leader has refused it.
const longestPause = 30 * time.Second

var errRefused = errors.New("the leader refused this task tracker")

// followLeaders takes orders from one leader after another, until Close.
func (t *Tracker) followLeaders() {
	afterRefusal := time.Second
	for t.ctx.Err() == nil {
		var link *leaderLink
		err := t.cluster.AtLeader(t.ctx, func(url string) (err error) {
			ctx, cancel := context.WithTimeout(t.ctx, leaderSilence)
			defer cancel()
			link, err = wire.DialLink[wire.Orders, wire.Report](ctx, t.cluster.Client, url+wire.LinkPath)
			return err
		})
		pause := time.Second // A dial that was refused will be refused again.
		if err == nil {
			err, pause = t.follow(link), 50*time.Millisecond
		}
		if errors.Is(err, errRefused) {
			// It tries again, since a tracker of its name may be its own last run, or about to stop.
			pause, afterRefusal = afterRefusal, min(2*afterRefusal, longestPause)
		} else {
			afterRefusal = time.Second
		}
		select {
		case <-t.ctx.Done():
		case <-time.After(pause):
			t.options.Log.Warn("looking for the leading job tracker", "after", err)
		}
	}
}

func (t *Tracker) follow(link *leaderLink) error {
	defer link.Close()
	defer context.AfterFunc(t.ctx, func() { _ = link.Close() })()
	t.mu.Lock()
	t.leader = link
	t.report(t.hello())
	t.mu.Unlock()
	defer func() {
		t.mu.Lock()
		t.leader = nil
		t.mu.Unlock()
	}()
	for {
		orders, err := link.ReceiveWithin(leaderSilence)
		if err == nil {
			err = t.applyOrders(orders)
		}
		if err != nil {
			return err
		}
	}
}

func (t *Tracker) hello() wire.Report {
	report := wire.Report{
		Hello:    &wire.Hello{Tracker: t.self, Apps: slices.Collect(maps.Keys(t.apps)), Running: slices.Collect(maps.Keys(t.running))},
		Finished: slices.Collect(maps.Values(t.unacked)),
	}
	for _, a := range t.apps {
		report.Hello.Files = append(report.Hello.Files, t.files(a))
		if a.executor != nil {
			report.Storage = slices.AppendSeq(report.Storage, maps.Values(a.executor.stored))
		}
	}
	return report
}

// report needs t.mu. With no leader it drops the news, which the next Hello repeats.
func (t *Tracker) report(report wire.Report) {
	if t.leader != nil {
		report.Draining = t.draining
		t.leader.Send(report)
	}
}

func (t *Tracker) applyOrders(orders wire.Orders) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.ctx.Err(); err != nil {
		return err
	}
	if orders.Refusal != "" {
		return fmt.Errorf("%w: %s", errRefused, orders.Refusal)
	}
	if orders.Term < t.term {
		return fmt.Errorf("refused orders of term %d, having seen term %d", orders.Term, t.term)
	}
	t.term = orders.Term
	if orders.Draining {
		t.heardDraining()
	}
	for _, id := range orders.Acked {
		delete(t.unacked, id)
	}
	for _, id := range orders.Kill {
		if at := t.running[id]; at != nil {
			t.kill(at)
		}
	}
	for _, release := range orders.Release {
		if a := t.apps[release.App]; a != nil {
			t.release(a, release)
		}
	}
	for _, id := range orders.End {
		if a := t.apps[id]; a != nil {
			t.end(a)
		}
	}
	for _, launch := range orders.Launch {
		t.launch(launch)
	}
	return nil
}
