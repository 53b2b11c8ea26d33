package cachedengine

import (
	"context"
	"sync"

	"example.com/tandem"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
)

// A Definition makes datasets of T from arguments of type A.
type Definition[A, T any] struct{ core *lineage.Definition[A, T] }

// methods are the actions behind a Dataset's methods. They are defined with each
// Definition, as only then does an executor know T.
type methods[T any] struct {
	count   *lineage.ActionDefinition[Dataset[T], int64]
	collect *lineage.ActionDefinition[Dataset[T], []T]
	take    *lineage.ActionDefinition[takeArgument[T], []T]
}

type takeArgument[T any] struct {
	Dataset Dataset[T]
	N       int
}

// definedMethods has a *methods for the name of each Definition.
var definedMethods sync.Map

// Define names a way to make a dataset. Call it while the package initialises, as
// in the declaration of a variable, so that executors have it too. It panics if
// the name is taken.
//
// build is called on the driver and again in each task, always with a copy of the
// argument, and must describe the same steps each time. The argument may be any
// encodable value, and may hold Datasets, Broadcasts and Accumulators.
func Define[A, T any](name string, build func(A) Data[T]) *Definition[A, T] {
	core := lineage.Define[A, T](name, func(argument A) *lineage.Operator { return build(argument).last().Operator })
	definedMethods.Store(name, &methods[T]{
		count:   DefineAction(name+".Count", func(d Dataset[T]) Action[int64] { return Count[T](d) }).core,
		collect: DefineAction(name+".Collect", func(d Dataset[T]) Action[[]T] { return Collect[T](d) }).core,
		take:    DefineAction(name+".Take", func(t takeArgument[T]) Action[[]T] { return Take[T](t.Dataset, t.N) }).core,
	})
	return &Definition[A, T]{core}
}

// New returns the dataset for an argument. It computes nothing and touches no
// file. Any mistake in the definition is reported by the first action.
func (d *Definition[A, T]) New(app *tandem.App, argument A) Dataset[T] {
	return Dataset[T]{d.core.New(driver.Of(app), argument)}
}

// An ActionDefinition computes a result of type R from an argument of type A.
type ActionDefinition[A, R any] struct {
	core *lineage.ActionDefinition[A, R]
}

// DefineAction is [Define] for steps that end in an action.
func DefineAction[A, R any](name string, build func(A) Action[R]) *ActionDefinition[A, R] {
	return &ActionDefinition[A, R]{lineage.DefineAction(name, func(argument A) lineage.Action[R] { return build(argument).core })}
}

// Run computes the result on the cluster. The report says what that took, and is
// filled in as far as it got even if there is an error. Actions may run at the same time.
func (d *ActionDefinition[A, R]) Run(ctx context.Context, app *tandem.App, argument A) (R, Report, error) {
	return d.core.Run(ctx, driver.Of(app), argument)
}
