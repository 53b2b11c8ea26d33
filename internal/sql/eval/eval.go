// Package eval computes expressions on batches of rows.
package eval

import (
	"time"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/function/builtin"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

// A Program computes an expression for each row of a batch that counts.
type Program func(columns.Batch) (*columns.Vector, error)

// Compile prepares an expression for one task.
func Compile(e *plan.Expr, input []plan.Column, partition int) (Program, error) {
	return nil, sqlerr.Refuse("expressions")
}

// CompileAll prepares the expressions for the columns of a batch.
func CompileAll(exprs []*plan.Expr, input []plan.Column, partition int) (func(columns.Batch) (columns.Batch, error), error) {
	return nil, sqlerr.Refuse("expressions")
}

// CompileFilter prepares conditions.
func CompileFilter(conditions []*plan.Expr, input []plan.Column, partition int) (func(columns.Batch) ([]int32, error), error) {
	return nil, sqlerr.Refuse("expressions")
}

// CanFail reports whether computing an expression may be an error for some row.
func CanFail(e *plan.Expr) bool { return true }

// NewContext returns the context in which one query's calls are resolved.
func NewContext(zone string, now time.Time, seed int64) *function.Context {
	return &function.Context{Zone: zone, Now: now, Find: builtin.Find}
}
