package tasktracker

import (
	"fmt"
	"os"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/executor"
)

// Go can't end a goroutine from outside, and ending its executor costs the application
// every partition that is cached there. So a killed attempt that doesn't stop becomes a
// zombie: it is reported as killed and gives up its slot, while its code runs on. It can
// no longer win, and so nothing that it writes is used.
//
// An executor is ended only for a zombie that is hung by its job's timeout, or for
// having more than [executor.MaxZombies].

// killGrace is how long a killed attempt has to stop before it becomes a zombie.
const killGrace = 2 * time.Second

func (t *Tracker) kill(at *attempt) {
	at.cancel()
	if at.executor == nil || at.timer != nil {
		return
	}
	at.executor.Send(executor.Command{Kill: &at.id})
	at.timer = time.AfterFunc(killGrace, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.running[at.id] == at {
			t.makeZombie(at)
		}
	})
}

func (t *Tracker) makeZombie(at *attempt) {
	e, untilHung := at.executor, time.Until(at.lastProgress.Add(at.timeout))
	hung := fmt.Sprintf("attempt %s was hung, and would not stop", at.id)
	switch {
	case at.timeout > 0 && untilHung <= 0:
		t.stopExecutor(at, hung)
		return
	case len(e.zombies) >= executor.MaxZombies(t.self.Slots):
		t.stopExecutor(at, fmt.Sprintf("more than %d killed attempts would not stop", len(e.zombies)))
		return
	}
	t.fail(at, wire.Killed, "killed, and still running")
	e.zombies[at.id] = at
	if at.timeout > 0 {
		at.timer = time.AfterFunc(untilHung, func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			if e.zombies[at.id] == at {
				t.stopExecutor(at, hung)
			}
		})
	}
}

func (t *Tracker) stopExecutor(culprit *attempt, why string) {
	t.options.Log.Warn("stopping an executor", "app", culprit.app.ID, "why", why)
	culprit.executor.stop(why)
}

// reap forgets a zombie that has ended, and removes what it may have written since its
// stage was released.
func (t *Tracker) reap(zombie *attempt) {
	zombie.timer.Stop()
	delete(zombie.executor.zombies, zombie.id)
	outputs := t.outputs(zombie.app.ID)
	t.discard(outputs.MapOutput(zombie.id))
	t.discard(outputs.Result(zombie.id))
	for _, at := range t.running {
		if at.app == zombie.app && at.id.Stage == zombie.id.Stage {
			return // It may have made the folder, and be about to write there.
		}
	}
	_ = os.Remove(outputs.Stage(zombie.id.Stage)) // This fails if other attempts' files are there.
}
