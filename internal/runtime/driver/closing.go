package driver

import (
	"errors"
	"sync"
)

// chores are what must be done before the application is closed.
type chores struct {
	mu      sync.Mutex
	pending map[*func() error]bool
}

// AtClose has Close call chore, while the file systems can still be reached. The
// result does it sooner instead, and leaves it to Close if it fails.
func (a *App) AtClose(chore func() error) (now func()) {
	c := &a.chores
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pending == nil {
		c.pending = map[*func() error]bool{}
	}
	c.pending[&chore] = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.pending[&chore] && chore() == nil {
			delete(c.pending, &chore)
		}
	}
}

func (c *chores) finish() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for chore := range c.pending {
		err = errors.Join(err, (*chore)())
	}
	c.pending = nil
	return err
}
