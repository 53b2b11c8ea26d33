package mapreduce

import (
	"context"
	"fmt"
	"time"

	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/define"
)

// The kinds of task, which are also the names of their stages.
const (
	sampleKind = "sample"
	mapKind    = "map"
	reduceKind = "reduce"
	budgetKind = "count-bad-records"
)

func init() {
	task.Register(sampleKind, body(sample))
	task.Register(mapKind, body(runMap))
	task.Register(reduceKind, body(runReduce))
	task.Register(budgetKind, body(checkBudget))
}

// A stageSpec is what the driver has settled about a job, for all of its tasks.
type stageSpec struct {
	Call    define.Call
	Outline define.Outline
	Claim   hdfsio.Output

	Maps     wire.StageID
	Reducers int
	Cuts     [][]byte // of a total order
	Compress bool
	Timeout  time.Duration

	// These are in the order in which the job declares them.
	SideFiles  []wire.Digest
	SideInputs [][]records.Split
}

// A mapSpec is the share of one task that runs a mapper.
type mapSpec struct {
	Input  int
	Splits []records.Split
	Sample int64 // records to read from each split; 0 is all
}

// body returns a task body that rebuilds the job, and then calls run.
func body(run func(*Task) ([]byte, error)) task.Body {
	return func(attempt *task.Context) (result []byte, err error) {
		spec, err := codec.Unmarshal[stageSpec](attempt.StageSpec)
		if err != nil {
			return nil, task.Permanent(err)
		}
		j, err := definitions.Rebuild(attempt, spec.Call)
		if err != nil {
			return nil, err
		}
		if err := spec.Outline.Check(spec.Call.Name, j.outline); err != nil {
			return nil, err
		}
		t := &Task{attempt: attempt, job: &j, spec: &spec, counters: map[string]*int64{}}
		t.counting, t.writing = attempt.Guard("Count"), attempt.Guard("an extra output's Write")
		defer func() { err = t.finish(err, recover()) }()
		return run(t)
	}
}

// finish closes the task's files, and returns the attempt's first failure.
func (t *Task) finish(err error, panicked any) error {
	if panicked != nil {
		err = t.locate(task.Panicked(panicked))
	}
	if err != nil {
		_ = t.attempt.Fail(err) // so that the files are dropped, not completed
	}
	t.counting.Close()
	t.writing.Close()
	for _, open := range t.files {
		_ = open.file.close() // a failure dooms the attempt
	}
	return context.Cause(t.attempt)
}

func runMap(t *Task) ([]byte, error) {
	share, err := codec.Unmarshal[mapSpec](t.attempt.TaskSpec)
	if err != nil {
		return nil, task.Permanent(err)
	}
	t.part = fmt.Sprintf("part-m-%05d", t.Index())
	return nil, t.job.runMap(t, share.Input, share.Splits)
}

func runReduce(t *Task) ([]byte, error) {
	t.part = fmt.Sprintf("part-r-%05d", t.Index())
	return nil, t.job.runReduce(t)
}
