package meter

import "time"

// An OperatorID names one operator of a query's plan, within an application.
type OperatorID string

// Figures are what one operator has done.
type Figures struct {
	Rows  int64         `json:"rows,omitempty"`  // that it made
	Bytes int64         `json:"bytes,omitempty"` // of those rows in memory, if that was asked for
	Time  time.Duration `json:"ns,omitempty"`    // its own, without that of its inputs or its reader
}

// Operators holds the figures of the operators that have run.
type Operators map[OperatorID]Figures

// Add adds other's figures to o.
func (o Operators) Add(other Operators) {
	for id, more := range other {
		f := o[id]
		o[id] = Figures{f.Rows + more.Rows, f.Bytes + more.Bytes, f.Time + more.Time}
	}
}

// An OperatorClock measures an attempt's operators, just one of which is at work at a time.
type OperatorClock struct {
	cells   map[OperatorID]*Figures
	working *Figures // nil while the time is no operator's
	since   time.Time
}

// Len returns how many operators have a cell.
func (c *OperatorClock) Len() int { return len(c.cells) }

// Cell returns where an operator's figures are kept.
func (c *OperatorClock) Cell(id OperatorID) *Figures {
	if c.cells == nil {
		c.cells = map[OperatorID]*Figures{}
	}
	if c.cells[id] == nil {
		c.cells[id] = new(Figures)
	}
	return c.cells[id]
}

// Enter charges the time from now on to a cell, or to none, and returns the one that was at work.
// It reads the clock: call it per batch.
func (c *OperatorClock) Enter(cell *Figures) *Figures {
	now, left := time.Now(), c.working
	if left != nil {
		left.Time += now.Sub(c.since)
	}
	c.working, c.since = cell, now
	return left
}

// Totals returns what has been measured, which is nil if no operator has run.
func (c *OperatorClock) Totals() Operators {
	if c.cells == nil {
		return nil
	}
	totals := make(Operators, len(c.cells))
	for id, cell := range c.cells {
		totals[id] = *cell
	}
	return totals
}
