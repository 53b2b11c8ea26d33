package lineage

import (
	"context"
	"fmt"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
)

// An Action is operators that end in a result for the driver.
type Action[R any] struct {
	// Last is from [Finish].
	Last *Operator

	// Drive runs on the driver, and makes the result with [Gather]. It is called again if
	// what the action reads has come out differently, so it must return Gather's errors.
	Drive func(context.Context, *Execution) (R, error)
}

// Finish returns an action's last operator, whose tasks each make a partial result of one
// partition of the parent.
func Finish[P any](name string, parent *Operator, partial func(parent Partition) P) *Operator {
	op := NewOperator[P](name, nil, parent)
	op.finish = func(p Partition) ([]byte, error) {
		value, err := codec.Marshal(partial(p.Parent(0)))
		if err != nil {
			return nil, task.Permanent(err)
		}
		return value, nil
	}
	_, err := codec.For[P]()
	op.Refuse(err)
	return op
}

// Gather returns the partial results of the partitions from start up to end, in order.
func Gather[P any](ctx context.Context, x *Execution, start, end int) ([]P, error) {
	return gather[P](ctx, x, x.resultGoal(), start, end)
}

// An ActionDefinition computes a result of type R from an argument of type A.
type ActionDefinition[A, R any] struct {
	instantiate func(*session, A) *instance
}

// DefineAction is [Define] for operators that end in an action.
func DefineAction[A, R any](name string, build func(A) Action[R]) *ActionDefinition[A, R] {
	return &ActionDefinition[A, R]{register(name, nil, func(argument A) (*Operator, any) {
		action := build(argument)
		return action.Last, action.Drive
	})}
}

// Titled has jobs and errors use a title, which needn't be unique, in place of the definition's name.
func (d *ActionDefinition[A, R]) Titled(title string) *ActionDefinition[A, R] {
	instantiate := d.instantiate
	d.instantiate = func(s *session, argument A) *instance {
		in := instantiate(s, argument)
		in.name = title
		return in
	}
	return d
}

// Run computes the result on the cluster. The report is filled in as far as the action
// got, even if there is an error.
func (d *ActionDefinition[A, R]) Run(ctx context.Context, app *driver.App, argument A) (result R, report Report, err error) {
	s := sessionOf(app)
	in := d.instantiate(s, argument)
	report, err = s.execute(ctx, in, func(x *Execution) (err error) {
		result, err = in.drive.(func(context.Context, *Execution) (R, error))(ctx, x)
		return err
	})
	return result, report, err
}

// execute runs an action from its start to its end.
func (s *session) execute(ctx context.Context, action *instance, drive func(*Execution) error) (report Report, err error) {
	x := s.begin(action)
	defer func() { report = x.end(ctx) }()
	if err := s.resolve(ctx, action); err != nil {
		return report, fmt.Errorf("%s: %w", action.name, err)
	}
	s.mu.Lock()
	x.skipLogs = skipLogsOf(action)
	s.mu.Unlock()
	return report, x.restartWhileChanging(drive)
}
