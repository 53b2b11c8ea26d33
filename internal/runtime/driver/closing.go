package driver

import (
	"errors"
	"maps"
	"sync"
)

// closeHooks are what must be done before the application is closed.
type closeHooks struct {
	mu      sync.Mutex
	pending map[*closeHook]bool
}

type closeHook struct {
	running sync.Mutex // Close waits on this for a call that is under way.
	do      func() error
}

// run does the hook's work, unless that has succeeded before.
func (h *closeHook) run() error {
	h.running.Lock()
	defer h.running.Unlock()
	if h.do == nil {
		return nil
	}
	err := h.do()
	if err == nil {
		h.do = nil
	}
	return err
}

// AtClose has Close call do, while the file systems can still be reached. The
// result calls it sooner instead, and leaves it to Close if it fails.
func (a *App) AtClose(do func() error) (now func()) {
	hooks, hook := &a.closeHooks, &closeHook{do: do}
	hooks.mu.Lock()
	defer hooks.mu.Unlock()
	if hooks.pending == nil {
		hooks.pending = map[*closeHook]bool{}
	}
	hooks.pending[hook] = true
	return func() {
		if hook.run() == nil {
			hooks.mu.Lock()
			defer hooks.mu.Unlock()
			delete(hooks.pending, hook)
		}
	}
}

func (c *closeHooks) runAll() (err error) {
	c.mu.Lock()
	pending := maps.Clone(c.pending)
	c.mu.Unlock()
	for hook := range pending {
		err = errors.Join(err, hook.run())
	}
	return err
}
