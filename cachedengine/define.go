package cachedengine

import (
	"context"
	"fmt"

	"example.com/tandem"
	"example.com/tandem/formats"
	"example.com/tandem/internal/runtime/define"
)

var definitions = define.Registry[blueprint]{Noun: "definition"}

// A blueprint is a definition with its argument decoded. Its links are bound
// before it is built, since the definition may read a Broadcast.
type blueprint struct {
	links   []*link
	build   func() (last *step, drive any)
	pinStep func(input *step) *step // nil for an action
}

// register adds a definition, and returns what makes its instances on the driver.
func register[A any](name string, pinStep func(*step) *step, build func(A) (*step, any)) func(*session, A) *instance {
	registered := define.Add(&definitions, name, func(argument A) blueprint {
		return blueprint{linksIn(&argument), func() (*step, any) { return build(argument) }, pinStep}
	})
	return func(s *session, argument A) *instance {
		in := &instance{id: s.newID(), name: name}
		if in.call, in.err = registered.Call(argument); in.err == nil {
			in.err = in.buildOnDriver(s, linksIn(&argument))
		}
		return in
	}
}

// A Definition makes datasets of T from arguments of type A.
type Definition[A, T any] struct {
	instantiate func(*session, A) *instance
	builtins    builtins[T]
}

// builtins are the definitions behind a Dataset's methods. They are registered
// with each Definition, as only then does an executor know T.
type builtins[T any] struct {
	count      *ActionDefinition[Dataset[T], int64]
	collect    *ActionDefinition[Dataset[T], []T]
	take       *ActionDefinition[with[T, int], []T]
	checkpoint *ActionDefinition[with[T, string], int64]
	restore    func(*session, string) *instance
}

type with[T, P any] struct {
	Dataset   Dataset[T]
	Parameter P
}

// Define names a way to make a dataset. Call it while the package initialises, as
// in the declaration of a variable, so that executors have it too. It panics if
// the name is taken.
//
// build is called on the driver and again in each task, always with a copy of the
// argument, and must describe the same steps each time. The argument may be any
// encodable value, and may hold Datasets, Broadcasts and Accumulators.
func Define[A, T any](name string, build func(A) Data[T]) *Definition[A, T] {
	return &Definition[A, T]{
		register(name, pinStep[T], func(argument A) (*step, any) { return build(argument).last().step, nil }),
		builtins[T]{
			count:   DefineAction(name+".Count", func(d Dataset[T]) Action[int64] { return Count[T](d) }),
			collect: DefineAction(name+".Collect", func(d Dataset[T]) Action[[]T] { return Collect[T](d) }),
			take:    DefineAction(name+".Take", func(w with[T, int]) Action[[]T] { return Take[T](w.Dataset, w.Parameter) }),
			checkpoint: DefineAction(name+".Checkpoint", func(w with[T, string]) Action[int64] {
				return Save(w.Dataset, formats.RecordsOut[T](w.Parameter))
			}),
			restore: register(name+".Restore", pinStep[T], func(dir string) (*step, any) { return readCheckpoint[T](dir).step, nil }),
		},
	}
}

// New returns the dataset for an argument. It computes nothing and touches no
// file. Any mistake in the definition is reported by the first action.
func (d *Definition[A, T]) New(app *tandem.App, argument A) Dataset[T] {
	s := sessionOf(app)
	in := d.instantiate(s, argument)
	in.builtins, in.encodable = &d.builtins, encodable[T]
	handle := &link{id: in.id, session: s, target: in}
	s.track(handle)
	return Dataset[T]{reference{handle}}
}

// An ActionDefinition computes a result of type R from an argument of type A.
type ActionDefinition[A, R any] struct {
	instantiate func(*session, A) *instance
}

// DefineAction is [Define] for steps that end in an action.
func DefineAction[A, R any](name string, build func(A) Action[R]) *ActionDefinition[A, R] {
	return &ActionDefinition[A, R]{register(name, nil, func(argument A) (*step, any) {
		action := build(argument)
		return action.step, action.drive
	})}
}

// Run computes the result on the cluster. The report says what that took, and is
// filled in as far as it got even if there is an error. Actions may run at the same time.
func (d *ActionDefinition[A, R]) Run(ctx context.Context, app *tandem.App, argument A) (R, Report, error) {
	return d.run(ctx, sessionOf(app), argument)
}

func (d *ActionDefinition[A, R]) run(ctx context.Context, s *session, argument A) (result R, report Report, err error) {
	in := d.instantiate(s, argument)
	x := s.begin(in)
	defer func() { report = x.end(ctx) }()
	if err := s.settle(ctx, in); err != nil {
		return result, report, fmt.Errorf("%s: %w", in.name, err)
	}
	drive := in.drive.(func(context.Context, *execution) (R, error))
	err = x.untilSteady(func() (err error) {
		result, err = drive(ctx, x)
		return err
	})
	return result, report, err
}
