package mapreduce

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
)

// A Task is one attempt at a map or reduce task, as the user's functions see it.
// What they print goes to the attempt's log.
type Task struct {
	attempt *task.Context
	job     *job
	spec    *stageSpec
	part    string // the name of its output files, such as part-r-00003

	// Where a mapper is. origin is nil between batches.
	file   string
	origin *records.Origin
	record int

	// sampling is how many records of each split to read, if this only samples keys.
	sampling int64
	cutShort bool // that has left some of a split unread

	counters map[string]*int64
	files    []openFile

	counting, writing task.CallGuard // for Count, and for extra outputs
}

// Index numbers the task among the job's maps, or its reduces, from 0.
func (t *Task) Index() int { return t.attempt.Attempt.Task }

// Attempt names this attempt, as logs and pages do. No other has the same name.
func (t *Task) Attempt() string { return t.attempt.Attempt.String() }

// Context is done when the attempt has been killed or has failed.
func (t *Task) Context() context.Context { return t.attempt }

// InputFile returns the path of the file that a mapper's current record is from.
func (t *Task) InputFile() string { return t.file }

// SetStatus shows a line beside the running attempt, and tells the job tracker
// that it isn't hung. Any goroutine may call it.
func (t *Task) SetStatus(status string) { t.attempt.SetStatus(status) }

// Counters pass through the job tracker's log, so they are kept few.
const (
	maxCounters    = 1000
	maxCounterName = 200
)

// Count adds n to a counter of [Result.Counters]. A task may have 1,000 counters.
func (t *Task) Count(name string, n int64) {
	if t.counting.Enter() {
		t.count(name, n)
		t.counting.Leave()
	}
}

func (t *Task) count(name string, n int64) {
	cell := t.counters[name]
	if cell == nil {
		if len(t.counters) == maxCounters || len(name) > maxCounterName {
			t.misuse(fmt.Sprintf("counter %.50q: a task may have %d counters, with names of up to %d bytes; emit such data instead",
				name, maxCounters, maxCounterName))
			return
		}
		name = strings.Clone(name) // it may be part of a whole batch's text
		cell = t.attempt.Meter.Counter(name)
		t.counters[name] = cell
	}
	*cell += n
	t.attempt.Meter.Tick()
}

// misuse fails the job for a mistake in the user's code.
func (t *Task) misuse(message string) {
	if t.attempt.Err() == nil {
		_ = t.attempt.Fail(task.Permanent(t.attempt.Locate(errors.New(message))))
	}
}

// locate says where the user's function was when it returned err.
func (t *Task) locate(err error) error {
	if err == nil || t.attempt.Err() != nil {
		return context.Cause(t.attempt)
	}
	return t.attempt.Locate(err)
}
