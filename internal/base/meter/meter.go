// Package meter records where an attempt's time and bytes go. Counters, metrics,
// pages and reports all read the Record that it makes.
package meter

import (
	"sync/atomic"
	"time"
)

// A Meter belongs to one attempt and, Tick and Moved apart, to its goroutine.
// The attempt is in exactly one phase at a time, so phases never overlap.
type Meter struct {
	Operators OperatorClock

	start    time.Time
	phase    Phase
	entered  time.Duration // since start
	phases   Phases
	switches int
	counters map[string]*int64
	disk     throttle
	moved    atomic.Bool
}

// Start begins measuring, in the Compute phase.
func Start() *Meter {
	return &Meter{start: time.Now(), phase: Compute, counters: map[string]*int64{}}
}

// Enter switches to phase p and returns the phase that it left, so that
//
//	defer m.Enter(m.Enter(meter.Spill))
//
// charges the rest of a function to Spill. It reads the clock: call it per batch.
func (m *Meter) Enter(p Phase) Phase {
	now := time.Since(m.start)
	left := m.phase
	m.phases[left] += now - m.entered
	m.phase, m.entered = p, now
	m.switches++
	m.Tick()
	return left
}

// Shift charges to p some of the time in the current phase, which another process spent on p's work.
func (m *Meter) Shift(p Phase, spent time.Duration) {
	m.Enter(m.phase)
	spent = min(spent, m.phases[m.phase])
	m.phases[m.phase] -= spent
	m.phases[p] += spent
}

// Add adds n to a counter. Bytes are added in the phase that moved them.
func (m *Meter) Add(counter string, n int64) { m.add(counter, n, 0) }

func (m *Meter) add(counter string, n int64, spent time.Duration) {
	*m.Counter(counter) += n
	if m.disk.bytesPerSecond > 0 && diskCounters[counter] {
		m.pace(n, spent)
	}
}

// Counter returns a counter's cell, for code that counts per record.
func (m *Meter) Counter(name string) *int64 {
	cell := m.counters[name]
	if cell == nil {
		cell = new(int64)
		m.counters[name] = cell
	}
	return cell
}

// Tick shows that the attempt isn't hung. It is cheap enough to call per record.
func (m *Meter) Tick() {
	if !m.moved.Load() {
		m.moved.Store(true)
	}
}

// Moved reports whether the attempt has ticked since the last call.
func (m *Meter) Moved() bool { return m.moved.Swap(false) }

// Stop returns what has been measured.
func (m *Meter) Stop() Record {
	m.Enter(m.phase)
	r := Record{Start: m.start, Elapsed: m.entered, Phases: m.phases, Switches: m.switches, Counters: make(Counters, len(m.counters))}
	r.Operators = m.Operators.Totals()
	for name, cell := range m.counters {
		r.Counters[name] = *cell
	}
	return r
}
