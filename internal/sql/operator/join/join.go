// Package join runs joins of every kind, by hashing.
//
// The build side is held in a table, and the probe side streams past it. A join with no keys is
// the same, with every row under one key. If the build side doesn't fit in memory, both sides are
// divided by their keys' hash into files, and each pair of files is joined alone. What dividing
// can't shrink, as it can't a hot key, is joined a block at a time, with a pass over the probe
// side for each block.
package join

import (
	"errors"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/eval"
	"example.com/tandem/internal/sql/plan"
)

// Run returns the given columns of a join's rows. It reads the build side first, and each side at most once.
func Run(t *task.Context, budget *Budget, partition int, node *plan.Join, output []plan.Column, left, right columns.Stream) columns.Stream {
	return columns.Coalesce(func(yield func(columns.Batch) error) error {
		j, err := prepare(t, partition, node, output)
		if err != nil {
			return err
		}
		j.budget, j.yield = budget, yield
		if node.Build == plan.Left {
			return j.run(left, right, 0)
		}
		return j.run(right, left, 0)
	})
}

// A joiner is a join's plan, in terms of its build and probe sides.
type joiner struct {
	t            *task.Context
	budget       *Budget
	build, probe side
	keyTypes     []columns.Type
	strictKeys   []int // those of the keys in which a null matches nothing
	pairs        bool  // A match makes a row.

	filter   func(columns.Batch) ([]int32, error) // nil if the keys are the whole condition
	filtered []origin                             // the columns that filter reads
	output   []origin
	yield    func(columns.Batch) error
}

// A side is what the join does with one input's rows.
type side struct {
	keys []int // their places among its columns
	// These say whether a row goes out by itself if it has a match, and if it has none.
	keepMatched, keepUnmatched bool
	oneMatch                   bool // A second match is an error.
}

// tracked reports whether it matters which of the side's rows have a match.
func (s side) tracked() bool { return s.keepMatched || s.keepUnmatched }

// An origin is where a column's values come from.
type origin struct {
	from  source
	place int
	of    columns.Type
}

type source uint8

const (
	fromMark source = iota
	fromProbe
	fromBuild
)

func prepare(t *task.Context, partition int, node *plan.Join, output []plan.Column) (j *joiner, err error) {
	j = &joiner{t: t, pairs: node.Kind != plan.Semi && node.Kind != plan.Anti && node.Kind != plan.Mark}
	var leftKeys, rightKeys []plan.Column
	for i, key := range node.Keys {
		leftKeys, rightKeys, j.keyTypes = append(leftKeys, key.Left), append(rightKeys, key.Right), append(j.keyTypes, key.Left.Type)
		if !key.NullSafe {
			j.strictKeys = append(j.strictKeys, i)
		}
	}
	probeColumns, buildColumns := node.Left.Output(), node.Right.Output()
	j.probe = side{
		keys:          plan.Places(leftKeys, probeColumns),
		keepMatched:   node.Kind == plan.Semi || node.Kind == plan.Mark,
		keepUnmatched: !slices.Contains([]plan.JoinKind{plan.Inner, plan.RightOuter, plan.Semi}, node.Kind),
		oneMatch:      node.Kind == plan.Single,
	}
	j.build = side{
		keys:          plan.Places(rightKeys, buildColumns),
		keepUnmatched: node.Kind == plan.RightOuter || node.Kind == plan.FullOuter,
	}
	if node.Build == plan.Left {
		j.probe, j.build, probeColumns, buildColumns = j.build, j.probe, buildColumns, probeColumns
	}
	isRead := plan.ColumnsRead(node.Conditions...)
	read := slices.DeleteFunc(slices.Concat(probeColumns, buildColumns), func(c plan.Column) bool { return !isRead[c.ID] })
	j.output, j.filtered = originsOf(output, probeColumns, buildColumns), originsOf(read, probeColumns, buildColumns)
	if len(node.Conditions) > 0 {
		j.filter, err = eval.CompileFilter(node.Conditions, read, partition)
	}
	return j, err
}

func originsOf(wanted, probe, build []plan.Column) []origin {
	byID := map[plan.ColumnID]origin{}
	for place, c := range build {
		byID[c.ID] = origin{fromBuild, place, c.Type}
	}
	for place, c := range probe {
		byID[c.ID] = origin{fromProbe, place, c.Type}
	}
	origins := make([]origin, len(wanted))
	for i, c := range wanted {
		origins[i] = byID[c.ID] // The mark is the one column that neither side has.
	}
	return origins
}

// run joins two streams, which are the join's inputs or buckets of them at some depth.
func (j *joiner) run(build, probe columns.Stream, depth int) error {
	held := j.newBlock()
	defer held.release()
	var overflow *overflow
	err := build(func(b columns.Batch) error {
		if overflow != nil {
			return overflow.build.Add(b)
		}
		if held.add(b) {
			return nil
		}
		overflow = j.newOverflow(depth)
		return errors.Join(held.drain(overflow.build.Add), overflow.build.Add(b))
	})
	if overflow != nil {
		defer overflow.close()
	}
	switch {
	case err != nil:
		return err
	case overflow != nil:
		return overflow.join(probe)
	case held.rows == 0 && !j.probe.keepUnmatched:
		return nil
	}
	return j.joinBlock(held, probe, nil, true)
}
