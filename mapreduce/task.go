package mapreduce

import (
	"context"
	"fmt"

	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/engine/mapred"
)

// A Task is one attempt at a map or reduce task, as the user's functions see it.
// What they print goes to the attempt's log.
type Task struct {
	attempt *mapred.Task
	job     *job
	part    string // the name of its output files, such as part-r-00003

	// These give the position of a mapper's current record. origin is nil between batches.
	file   string
	origin *records.Origin
	record int

	// sampleLimit is how many records of each split to read, if the task only samples keys.
	sampleLimit   int64
	partialSample bool // the limit has left some of a split unread

	files []openFile

	counting, writing task.CallGuard // for Count, and for extra outputs
}

// runTask calls body with a Task, and then closes its files. side is "m" for a map and
// "r" for a reduce. It returns the attempt's first failure.
func (j *job) runTask(attempt *mapred.Task, side string, body func(*Task) error) (err error) {
	t := &Task{
		attempt: attempt, job: j, part: fmt.Sprintf("part-%s-%05d", side, attempt.Attempt.Task),
		counting: attempt.Guard("Count"), writing: attempt.Guard("an extra output's Write"),
	}
	defer func() {
		if value := recover(); value != nil {
			err = t.locate(task.Panicked(value))
		}
		if err != nil {
			_ = attempt.Fail(err) // so that the files are dropped, not completed
		}
		t.counting.Close()
		t.writing.Close()
		for _, open := range t.files {
			_ = open.file.close() // an error fails the attempt
		}
		err = context.Cause(attempt)
	}()
	return body(t)
}

// Index numbers the task among the job's maps, or its reduces, from 0.
func (t *Task) Index() int { return t.attempt.Attempt.Task }

// Attempt names this attempt, as logs and pages do. No other has the same name.
func (t *Task) Attempt() string { return t.attempt.Attempt.String() }

// Context is done when the attempt has been killed or has failed.
func (t *Task) Context() context.Context { return t.attempt.Context }

// InputFile returns the path of the file that a mapper's current record is from.
func (t *Task) InputFile() string { return t.file }

// SetStatus shows a line beside the running attempt, and tells the job tracker
// that it isn't hung. Any goroutine may call it.
func (t *Task) SetStatus(status string) { t.attempt.SetStatus(status) }

// Count adds n to a counter of [Result.Counters]. A task may have 1,000 counters.
func (t *Task) Count(name string, n int64) {
	if t.counting.Enter() {
		t.attempt.Count(name, n)
		t.counting.Leave()
	}
}

// locate adds the current record's position, or the current key, to an error from the user's function.
func (t *Task) locate(err error) error {
	if err == nil || t.attempt.Err() != nil {
		return context.Cause(t.attempt)
	}
	return t.attempt.Locate(err)
}
