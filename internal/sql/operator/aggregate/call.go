package aggregate

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/eval"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/function/builtin"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

// NewAccumulator returns the state of an aggregate's call, with no groups.
func NewAccumulator(call *plan.Expr) function.Accumulator {
	return builtin.Find(call.Name).Accumulator(call)
}

// arguments computes arguments for the rows that pass a filter. passed numbers those
// rows, and is nil if they are all of them. If there are none, args is nil.
type arguments func(b columns.Batch) (args []*columns.Vector, passed []int32, err error)

// compileArguments prepares arguments and their filter, which may be nil.
func compileArguments(exprs []*plan.Expr, filter *plan.Expr, input []plan.Column, partition int) (arguments, error) {
	compute, err := eval.CompileAll(exprs, input, partition)
	if err != nil {
		return nil, err
	}
	all := func(b columns.Batch) ([]*columns.Vector, []int32, error) {
		args, err := compute(b)
		return args.Columns, b.Selection, err
	}
	if filter == nil {
		return all, nil
	}
	pass, err := eval.CompileFilter([]*plan.Expr{filter}, input, partition)
	return func(b columns.Batch) ([]*columns.Vector, []int32, error) {
		passed, err := pass(b)
		if err != nil || len(passed) == 0 {
			return nil, passed, err
		}
		if len(passed) < b.Len {
			b.Selection = passed
		}
		return all(b)
	}, err
}

// CheckGroup returns the error for one group whose state, which can't be divided, takes too much memory.
func CheckGroup(t *task.Context, size int64, call *plan.Expr) error {
	limit := max(t.Memory, 16<<20)
	if size <= limit {
		return nil
	}
	return sqlerr.New(sqlerr.LimitExceeded, "%s needs over %d MiB for the values of one group, which must fit in a "+
		"task's memory; use smaller groups, or give the executors more memory", call.Name, limit>>20)
}
