package pipeline

import (
	"fmt"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/plan"
)

// Measuring says what a plan's tasks record of each operator. The zero value records nothing.
type Measuring struct {
	// Plan tells the plan from the others of its application, since one task may run several.
	Plan int
	// Analyze adds the sizes of the rows, which can take a pass over them, and lifts maxOperators.
	Analyze bool
}

// maxOperators bounds those of one attempt, since their figures pass through the job tracker's log.
const maxOperators = 1000

// Operator names one of the plan's. A stage's operators are numbered in the order of physical.Walk.
func (m Measuring) Operator(stage, number int) meter.OperatorID {
	return meter.OperatorID(fmt.Sprintf("%d.%d.%d", m.Plan, stage, number))
}

// probes measure a task's operators.
type probes struct {
	Task
	numbers map[plan.Node]int
}

func newProbes(t Task, root plan.Node) *probes {
	if t.Plan == 0 {
		return nil
	}
	p := &probes{Task: t, numbers: map[plan.Node]int{}}
	physical.Walk(root, func(node plan.Node) { p.numbers[node] = len(p.numbers) })
	return p
}

// measure returns the same rows. With nil probes it does nothing.
func (p *probes) measure(node plan.Node, rows columns.Stream) columns.Stream {
	if p == nil {
		return rows
	}
	return func(yield func(columns.Batch) error) error {
		clock := &p.Meter.Operators
		if clock.Len() >= maxOperators && !p.Analyze {
			return rows(yield)
		}
		own := clock.Cell(p.Operator(p.Stage, p.numbers[node]))
		reader := clock.Enter(own)
		defer clock.Enter(reader)
		return rows(func(b columns.Batch) error {
			own.Rows += int64(b.Count())
			if p.Analyze {
				clock.Enter(nil) // Measuring is nobody's work.
				own.Bytes += b.PlainSize()
			}
			clock.Enter(reader)
			defer clock.Enter(own)
			return yield(b)
		})
	}
}
