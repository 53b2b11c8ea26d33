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

// An update is the calls that have one filter. What their arguments share is computed once.
type update struct {
	calls  []*call
	exprs  []*plan.Expr
	filter *plan.Expr // nil if they take every row

	pass      func(columns.Batch) ([]int32, error)
	arguments func(columns.Batch) columns.Stream
}

func (u *update) compile(input []plan.Column, partition int) (err error) {
	u.arguments, err = eval.CompileInPieces(u.exprs, input, partition)
	if err == nil && u.filter != nil {
		u.pass, err = eval.CompileFilter([]*plan.Expr{u.filter}, input, partition)
	}
	return err
}

// add gives each call its own of the arguments.
func (u *update) add(groups, rows []int32, args []*columns.Vector) error {
	for _, c := range u.calls {
		if err := c.Update(groups, rows, args[:len(c.expr.Args)]); err != nil {
			return err
		}
		args = args[len(c.expr.Args):]
	}
	return nil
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
