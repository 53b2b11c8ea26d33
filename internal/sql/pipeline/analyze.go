package pipeline

import (
	"fmt"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/plan"
)

// Figures are what one operator has done, in all its tasks.
type Figures struct {
	Tasks       int64
	Rows, Bytes int64         // that it made
	Time        time.Duration // its own, without that of its inputs or its reader
}

// FiguresOf finds an operator's figures among the counters of tasks that analyzed. A stage's
// operators are numbered in the order of physical.Walk.
func FiguresOf(counters meter.Counters, stage, operator int) Figures {
	get := func(what string) int64 { return counters[counterName(stage, operator, what)] }
	return Figures{get("TASKS"), get("ROWS"), get("BYTES"), time.Duration(get("NANOSECONDS"))}
}

func counterName(stage, operator int, what string) string {
	return fmt.Sprintf("SQL_%d_%d_%s", stage, operator, what)
}

// probes measure a task's operators. Just one of those is at work at a time.
type probes struct {
	Task
	numbers map[plan.Node]int
	working *int64 // the time of that operator
	since   time.Time
}

func newProbes(t Task, root plan.Node) *probes {
	p := &probes{Task: t, numbers: map[plan.Node]int{}, working: new(int64), since: time.Now()}
	physical.Walk(root, func(node plan.Node) { p.numbers[node] = len(p.numbers) })
	return p
}

// enter charges the time from now on to an operator, and returns the one that was at work.
func (p *probes) enter(operator *int64) *int64 {
	now, left := time.Now(), p.working
	*left += int64(now.Sub(p.since))
	p.working, p.since = operator, now
	return left
}

// measure returns the same rows. With nil probes it does nothing.
func (p *probes) measure(node plan.Node, rows columns.Stream) columns.Stream {
	if p == nil {
		return rows
	}
	counter := func(what string) *int64 { return p.Meter.Counter(counterName(p.Stage, p.numbers[node], what)) }
	*counter("TASKS") = 1
	count, bytes, own := counter("ROWS"), counter("BYTES"), counter("NANOSECONDS")
	return func(yield func(columns.Batch) error) error {
		reader := p.enter(own)
		defer p.enter(reader)
		return rows(func(b columns.Batch) error {
			p.enter(new(int64)) // Measuring is nobody's work.
			*count, *bytes = *count+int64(b.Len), *bytes+b.PlainSize()
			p.enter(reader)
			defer p.enter(own)
			return yield(b)
		})
	}
}
