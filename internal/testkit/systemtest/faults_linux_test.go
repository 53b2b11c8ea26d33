package systemtest

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	random "math/rand/v2"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/testenv"
)

// A harm is what a fault does, and to whom.
type harm struct{ action, victim string }

const (
	kill, pause, cut                         = "kill", "pause", "partition"
	aLeader, aFollower, aTracker, anExecutor = "leader", "follower", "task tracker", "executor"
)

// An executor has no address of its own, and is partitioned with its tracker.
var harms = []harm{
	{kill, aLeader}, {pause, aLeader}, {cut, aLeader},
	{kill, aFollower}, {pause, aFollower}, {cut, aFollower},
	{kill, aTracker}, {pause, aTracker}, {cut, aTracker},
	{kill, anExecutor}, {pause, anExecutor},
}

// The sides from which a machine can be cut off.
const (
	jobTrackerSide  = "job trackers"
	taskTrackerSide = "task trackers"
	routerSide      = "driver and HDFS"
)

// A fault strikes when a task reaches a moment, rather than by the clock, so that it
// finds work under way on a machine of any speed. A task tracker or executor that is
// its victim is that task's own.
type fault struct {
	harm
	moment moment
	lasts  time.Duration
	sides  []string // of a partition
}

func (f fault) String() string {
	text := fmt.Sprintf("when %s, %s the %s for %v", f.moment, f.action, f.victim, f.lasts)
	if f.action == cut {
		text += " from the " + prose.List(f.sides)
	}
	return text
}

// schedule returns a seed's faults. Each may strike before the last has healed.
func schedule(seed int) []fault {
	r := random.New(random.NewPCG(uint64(seed), 0))
	faults := make([]fault, 2+r.IntN(3))
	for i := range faults {
		// Some are over before anyone notices, and most outlast an election or a tracker's time-out.
		f := fault{harm: harms[r.IntN(len(harms))], moment: moments[r.IntN(len(moments))], lasts: time.Duration(2+r.IntN(34)) * 100 * time.Millisecond}
		if i == 0 {
			f.harm = harms[seed%len(harms)] // so that a short run has every harm
		}
		for len(f.sides) == 0 {
			f.sides = slices.DeleteFunc([]string{jobTrackerSide, taskTrackerSide, routerSide}, func(side string) bool {
				return r.IntN(2) == 0 && (side != jobTrackerSide || f.victim == aTracker)
			})
		}
		faults[i] = f
	}
	return faults
}

// aim waits for a fault's moment, at a machine that no other fault has. It locks the machine.
func (c *cluster) aim(ctx context.Context, tb testing.TB, f fault) (*machine, sighting, error) {
	for {
		leader := c.leader(tb)
		seen, err := c.tasks.next(ctx, f.moment)
		if err != nil {
			return nil, seen, err
		}
		victims := []*machine{c.trackerOf(seen)}
		switch f.victim {
		case aLeader:
			victims = []*machine{leader}
		case aFollower:
			victims = slices.DeleteFunc(slices.Clone(c.jobTrackers), func(m *machine) bool { return m == leader })
		}
		for _, m := range victims {
			if m != nil && m.disturbed.TryLock() {
				return m, seen, nil
			}
		}
	}
}

// strike does the harm, and returns what undoes it.
func (c *cluster) strike(f fault, m *machine, seen sighting) (heal func() error, err error) {
	daemon := int(m.pid.Load())
	switch f.harm {
	case harm{kill, anExecutor}:
		signalAll(syscall.SIGKILL, seen.Executor)
		return func() error { return nil }, nil
	case harm{pause, anExecutor}:
		return freeze(seen.Executor), nil
	case harm{kill, f.victim}:
		if err := m.stop(syscall.SIGKILL); err == nil || err.Error() != "signal: killed" {
			return m.start, errors.Join(errors.New(m.Name+" had ended by itself"), err)
		}
		return m.start, nil
	case harm{pause, aTracker}:
		return freeze(append(testenv.Children(daemon), daemon)...), nil
	case harm{pause, f.victim}:
		return freeze(daemon), nil
	}
	var others []string
	for _, side := range f.sides {
		others = append(others, map[string][]string{
			jobTrackerSide: {c.subnet + ".1.0/24"}, taskTrackerSide: {c.subnet + ".2.0/24"}, routerSide: {routerAddress, hdfsAddress},
		}[side]...)
	}
	reconnect, err := partition(m.host, others...)
	if f.victim != aLeader || err != nil {
		return reconnect, err
	}
	ctx, stop := context.WithCancel(context.Background())
	accepted := make(chan error, 1)
	go func() { accepted <- c.askAlone(ctx, m) }()
	return func() error {
		stop()
		return errors.Join(<-accepted, reconnect())
	}, nil
}

// askAlone has a leader that is cut off from its peers open an application, which it must not do.
func (c *cluster) askAlone(ctx context.Context, m *machine) error {
	app := wire.App{ID: wire.AppID(rand.Text()), Name: "probe", Platform: runtime.GOOS + "/" + runtime.GOARCH}
	request, err := json.Marshal(app)
	if err != nil {
		return err
	}
	// Method.Call would go on to the new leader.
	answer, err := c.client.Do(ctx, http.MethodPost, m.URL+strings.TrimPrefix(wire.OpenApp.Pattern(), "POST "), bytes.NewReader(request))
	if err != nil {
		return nil
	}
	defer answer.Close()
	return errors.New(m.Name + " opened an application while it was cut off from the other job trackers")
}

func freeze(pids ...int) (thaw func() error) {
	signalAll(syscall.SIGSTOP, pids...)
	return func() error {
		signalAll(syscall.SIGCONT, pids...)
		return nil
	}
}

// signalAll passes over a process that has ended, as an executor may at any time.
func signalAll(signal syscall.Signal, pids ...int) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal)
	}
}
