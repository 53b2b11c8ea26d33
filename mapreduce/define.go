package mapreduce

import (
	"context"

	"example.com/tandem"
	"example.com/tandem/internal/runtime/define"
	"example.com/tandem/internal/runtime/driver"
)

var definitions = define.Registry[job]{Noun: "job"}

// A Definition is a named job that takes an argument A and writes Out records.
type Definition[A, Out any] struct{ name define.Name[A] }

// Define names a job. Call it while packages initialise, as in a package-level
// var; it panics if the name is taken.
//
// build is called on the driver, and again for each attempt of each task, with a
// copy of the argument, on which alone it may depend. It should only describe the
// job. Its local variables belong to one attempt, so they can hold a task's state.
// The argument may be of any type that holds no func, channel or interface.
func Define[A, Out any](name string, build func(A) Job[Out]) *Definition[A, Out] {
	return &Definition[A, Out]{define.Add(&definitions, name, func(argument A) job { return build(argument).job })}
}

// Run runs the job to its end. If it fails, or ctx ends first, it leaves no output.
func (d *Definition[A, Out]) Run(ctx context.Context, app *tandem.App, argument A) (Result[Out], error) {
	b, err := d.build(driver.Of(app), argument)
	if err != nil {
		return Result[Out]{}, err
	}
	ran, err := b.run(ctx, b.dir)
	if err != nil {
		return Result[Out]{}, err
	}
	return Result[Out]{Output: Folder[Out]{b.dir}, Counters: ran.counters, Attempts: ran.attempts}, nil
}

// Detach submits the job and returns its id, for `tandem job show`. The job goes on
// after this program has ended, so it needs a cluster that isn't embedded.
func (d *Definition[A, Out]) Detach(ctx context.Context, app *tandem.App, argument A) (id string, err error) {
	b, err := d.build(driver.Of(app), argument)
	if err != nil {
		return "", err
	}
	return b.detach(ctx)
}

func (d *Definition[A, Out]) build(app *driver.App, argument A) (*built, error) {
	call, err := d.name.Call(argument)
	if err != nil {
		return nil, err
	}
	return build(app, call)
}
