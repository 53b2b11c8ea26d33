package mapreduce

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"

	"example.com/tandem/configs"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/runtime/define"
)

// A Job describes work that writes Out records. [Reduce] and [MapOnly] make one.
// Its methods return a changed copy.
type Job[Out any] struct{ job job }

// With declares what the job's tasks use besides its input and output.
func (j Job[Out]) With(extras ...Extra) Job[Out] {
	for _, extra := range extras {
		extra.declare(&j.job)
	}
	return j
}

// A job is a Job without its types. The user's functions are behind its function
// fields, which only tasks call.
type job struct {
	inputs []input
	dir    string // of the output, as the user gave it

	// runMap maps splits of inputs[i], into map output or, with no reducer, a part file.
	runMap func(t *Task, i int, splits []records.Split) error
	// runReduce is nil if the job is map-only.
	runReduce func(t *Task) error
	// sampleKeys is runMap that only shows each encoded key. It is set for a total order.
	sampleKeys func(t *Task, i int, splits []records.Split, see func(key []byte)) error

	reducers  int // 0 leaves the number to the driver
	badBudget int64

	sideFiles  []string
	sideInputs []input
	named      []namedOutput

	// Only Raw sets these.
	name         string
	tune         func(configs.Job) configs.Job
	fileSettings map[string]string
	packSideFile func(files *hdfsio.FS, i int) (io.ReadCloser, error)
	hadoopGlobs  bool // in its input paths
	mapsWrite    bool // files of the output, though there are reducers

	outline define.Outline
	err     error // any mistake in the description
}

// describe adds to the outline, which copies of a job must not share.
func (j *job) describe(format string, args ...any) {
	j.outline = slices.Clip(j.outline)
	j.outline.Addf(format, args...)
}

func (j *job) refuse(errs ...error) { j.err = errors.Join(j.err, errors.Join(errs...)) }

func (j *job) check() error {
	if j.runMap == nil {
		return errors.New("its definition returns a zero Job: make one with Reduce or MapOnly")
	}
	return j.err
}

// An input is a formats.Input without its type.
type input struct {
	name  string // the format and the paths
	paths []string
	plan  func(*hdfsio.FS, hdfsio.SplitOptions) ([]records.Split, error)
	err   error
}

func inputOf[T any](in records.Input[T]) input {
	return input{in.String(), in.Paths(), func(files *hdfsio.FS, options hdfsio.SplitOptions) ([]records.Split, error) {
		return records.Plan(files, in, options)
	}, in.Err()}
}

// nameOf names a function, the same in every process of one program.
func nameOf(function any) string {
	return runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name()
}

func needed(what string, function any) error {
	if reflect.ValueOf(function).IsNil() {
		return fmt.Errorf("its %s is nil", what)
	}
	return nil
}
