package task

import (
	"fmt"
	"sync/atomic"
)

// A CallGuard fails an attempt whose user's code calls a function, such as emit, from
// several goroutines at once. Goroutines that take turns pass.
//
// The first calls are checked exactly, so that a small job can't slip through. Later
// ones set a plain flag, as Go's maps do, which costs next to nothing and catches a
// habit of overlapping, though not each overlap.
type CallGuard struct {
	state    uint32
	idle     uint32 // the state between calls
	calls    int
	attempt  *Context
	function string
}

const (
	idleExact uint32 = iota
	idleFast
	busy
)

const exactCalls = 1 << 16

// Guard returns a guard for one function, which its error names.
func (t *Context) Guard(function string) CallGuard {
	return CallGuard{attempt: t, function: function}
}

// Enter starts a call. If it returns false, the attempt has failed and the caller
// does nothing; otherwise the caller does its work and then calls Leave.
func (g *CallGuard) Enter() bool {
	if g.state == idleFast {
		g.state = busy
		return true
	}
	return g.enterExactly()
}

func (g *CallGuard) enterExactly() bool {
	if !atomic.CompareAndSwapUint32(&g.state, idleExact, busy) {
		g.refuse()
		return false
	}
	g.calls++
	if g.calls == exactCalls {
		g.idle = idleFast
	}
	return true
}

// refuse shuts out all later calls too, since they might find the function's data torn.
func (g *CallGuard) refuse() {
	g.idle = busy
	if g.attempt.Err() == nil {
		_ = g.attempt.Fail(Permanent(fmt.Errorf(
			"%s was called from several goroutines at once: let them take turns under a mutex, and wait for them before returning", g.function)))
	}
}

// Leave ends a call.
func (g *CallGuard) Leave() { g.state = g.idle }

// Close is for when the user's function has returned. A goroutine that it left
// running then fails the attempt by its next call. Close returns false if one is
// in a call now.
func (g *CallGuard) Close() bool { return g.Enter() }
