// Package pipeline runs one task of a stage, with the same code on both engines.
//
// Each operator is a stream that reads those of its inputs, so a batch goes from a leaf to the
// root before the next is read. The engine supplies the streams of the leaves that read files or
// other stages, and takes the root's. [Send] and [Receive] are the two ends of an exchange.
package pipeline

import (
	"context"
	"errors"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/operator/aggregate"
	"example.com/tandem/internal/sql/operator/join"
	"example.com/tandem/internal/sql/operator/sorting"
	"example.com/tandem/internal/sql/operator/window"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

// A Task is one partition of one of a stage's sources.
type Task struct {
	*task.Context
	Stage           int
	Source, Sources int
	Partition       int
	// Open returns a partition of a plan.Scan or a physical.Receive. It is the task's own, but below a plan.Pick.
	Open func(leaf plan.Node, partition int) columns.Stream
	Measuring
}

// Run returns the task's rows. A value or a query that is wrong fails it for good.
func (t Task) Run(root plan.Node) columns.Stream {
	return func(yield func(columns.Batch) error) (err error) {
		defer func() {
			if value := recover(); value == columns.ErrTooLarge { //nolint:errorlint // It is the very value.
				err = sqlerr.New(sqlerr.LimitExceeded, "%v", value)
			} else if value != nil {
				err = t.Locate(task.Panicked(value))
			}
			if _, wrong := errors.AsType[*sqlerr.Error](err); wrong {
				err = task.Permanent(err)
			}
		}()
		c := compiler{Task: t, joins: new(join.Budget), probes: newProbes(t, root)}
		return c.stream(root)(yield)
	}
}

// A compiler makes streams of the nodes in one branch of a stage. Its Source and Sources are that branch's.
type compiler struct {
	Task
	joins  *join.Budget
	probes *probes // nil unless the task measures
}

// partition numbers the task among those that run the branch, for functions such as rand.
func (c compiler) partition() int { return c.Partition*c.Sources + c.Source }

// stream returns all of a node's columns.
func (c compiler) stream(node plan.Node) columns.Stream { return c.only(node, nil) }

// only returns the wanted columns of a node, or all of them if wanted is nil.
func (c compiler) only(node plan.Node, wanted []plan.Column) columns.Stream {
	var rows columns.Stream
	switch n := node.(type) {
	case *plan.Filter:
		rows = c.filter(n, orAll(wanted, n))
	case *plan.Generate:
		rows = c.generate(n, orAll(wanted, n))
	case *plan.EvalPython:
		rows = c.evalPython(n, orAll(wanted, n))
	case *plan.Join:
		rows = join.Run(c.Context, c.joins, c.partition(), n, orAll(wanted, n), c.stream(n.Left), c.stream(n.Right))
	default:
		rows = c.whole(node)
		if wanted != nil {
			rows = pick(rows, plan.Places(wanted, node.Output()))
		}
	}
	return c.probes.measure(node, c.watch(rows))
}

func orAll(wanted []plan.Column, node plan.Node) []plan.Column {
	if wanted == nil {
		return node.Output()
	}
	return wanted
}

// whole is for the operators that save nothing by leaving columns out.
func (c compiler) whole(node plan.Node) columns.Stream {
	switch n := node.(type) {
	case *plan.Scan, *physical.Receive:
		return c.Open(n, c.Partition)
	case *plan.Values:
		return values(n)
	case *plan.Range:
		return count(n, c.Partition)
	case *plan.Project:
		return c.project(n)
	case *plan.Expand:
		return c.expand(n)
	case *plan.Union:
		return c.union(n)
	case *physical.ParallelUnion:
		return c.ownBranch(n)
	case *plan.Pick:
		return c.picked(n)
	case *plan.Limit:
		return Limit(c.stream(n.Input), n.Offset, n.Count)
	case *plan.Aggregate:
		return aggregate.Run(c.Context, c.partition(), n, c.stream(n.Input))
	case *plan.Window:
		return window.Run(c.Context, c.partition(), n, c.stream(n.Input))
	case *plan.MapPartitions:
		return c.mapPartitions(n)
	case *plan.Sort:
		return sorting.Run(c.Context, c.partition(), n, c.stream(n.Input))
	}
	return failed(sqlerr.Refuse("running %s", plan.Describe(node)))
}

// watch shows progress at each batch, and stops when the attempt does.
func (c compiler) watch(rows columns.Stream) columns.Stream {
	return func(yield func(columns.Batch) error) error {
		return rows(func(b columns.Batch) error {
			c.Meter.Tick()
			if c.Err() != nil {
				return context.Cause(c.Context)
			}
			return yield(b)
		})
	}
}

func failed(err error) columns.Stream {
	return func(func(columns.Batch) error) error { return err }
}

func pick(rows columns.Stream, places []int) columns.Stream {
	return func(yield func(columns.Batch) error) error {
		return rows(func(b columns.Batch) error { return yield(b.Pick(places)) })
	}
}
