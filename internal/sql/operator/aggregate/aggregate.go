// Package aggregate groups a task's rows in a hash table, and computes aggregates for each group.
//
// A table that is full hands its groups on as keys and columns of state. A Partial sends those to
// the shuffle. A Complete or a Final divides them among files by hash, and merges each file alone.
// When that happens depends only on the input and the attempt's guaranteed memory, so a task that
// runs again gives the same rows in the same order, to the last bit of a float.
package aggregate

import (
	"fmt"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/operator/spill"
	"example.com/tandem/internal/sql/plan"
)

// Split divides a Complete aggregation around its shuffle. The Final's input is the Partial.
func Split(node *plan.Aggregate, ids *plan.IDs) (partial, final *plan.Aggregate) {
	calls := slices.Clone(node.Calls)
	for i, call := range calls {
		calls[i].State = nil
		for j, v := range NewAccumulator(call.Call).State(0, 0) {
			calls[i].State = append(calls[i].State, ids.New(fmt.Sprint(call.Call.Name, "_", j), v.Type, true))
		}
	}
	partial = &plan.Aggregate{Input: node.Input, Keys: node.Keys, Calls: calls, Phase: plan.Partial}
	return partial, &plan.Aggregate{Input: partial, Keys: node.Keys, Calls: calls, Phase: plan.Final}
}

// Run returns the node's rows. Groups come in the order of their first rows, unless it spills.
func Run(t *task.Context, partition int, node *plan.Aggregate, input columns.Stream) columns.Stream {
	return func(yield func(columns.Batch) error) error {
		g := newGroups(t, node)
		defer g.memory.Release()
		if node.Phase == plan.Final {
			return g.complete(pick(input, statePlaces(node)), g.merge, 0, yield)
		}
		if err := g.compile(partition); err != nil {
			return err
		}
		if node.Phase == plan.Partial {
			return g.partial(input, yield)
		}
		return g.complete(input, g.update, 0, yield)
	}
}

// statePlaces returns where the keys and the states are in a Final's input.
func statePlaces(node *plan.Aggregate) []int {
	partial := plan.Aggregate{Keys: node.Keys, Calls: node.Calls, Phase: plan.Partial}
	return plan.Places(partial.Output(), node.Input.Output())
}

func pick(input columns.Stream, places []int) columns.Stream {
	return func(yield func(columns.Batch) error) error {
		return input(func(b columns.Batch) error { return yield(b.Pick(places)) })
	}
}

// A Partial judges whether grouping pays when it has seen trialRows, or when its table is full. If
// it doesn't, passFactor times as many rows go through ungrouped, and then there is another trial.
const (
	trialRows  = 128 << 10
	passFactor = 16
)

func (g *groups) partial(input columns.Stream, yield func(columns.Batch) error) error {
	grouped, toPass := 0, 0
	err := g.inSteps(input, func(b columns.Batch) error {
		if toPass > 0 {
			toPass -= b.Len
			return g.passThrough(b, yield)
		}
		if err := g.update(b); err != nil {
			return err
		}
		grouped += b.Len
		inVain := g.len > grouped/10*9 && g.len > 1
		if g.fits() && (!inVain || grouped < trialRows) {
			return nil
		}
		if inVain {
			toPass = passFactor * grouped
		}
		grouped = 0
		return g.drain(g.states, yield)
	})
	if err != nil {
		return err
	}
	return g.drain(g.states, yield)
}

// deepest ends the dividing of groups that no hash tells apart.
const deepest = 12

// complete gives each batch to add, and then yields every group's results.
func (g *groups) complete(input columns.Stream, add func(columns.Batch) error, depth int, yield func(columns.Batch) error) error {
	var buckets *spill.Buckets
	err := g.inSteps(input, func(b columns.Batch) error {
		if !g.fits() && g.len > 1 && depth < deepest {
			if buckets == nil {
				buckets = spill.NewBuckets(g.t, g.keyPlacesInState(), depth)
			}
			if err := g.drain(g.states, buckets.Add); err != nil {
				return err
			}
		}
		if err := add(b); err != nil || g.len > 1 && depth < deepest {
			return err
		}
		return g.checkSize()
	})
	if buckets != nil {
		defer buckets.Close()
	}
	switch {
	case err != nil:
		return err
	case buckets == nil:
		return g.drain(g.results, yield)
	}
	return g.mergeSpilled(buckets, depth, yield)
}

func (g *groups) mergeSpilled(buckets *spill.Buckets, depth int, yield func(columns.Batch) error) error {
	if err := g.drain(g.states, buckets.Add); err != nil {
		return err
	}
	if err := buckets.Flush(); err != nil {
		return err
	}
	for _, file := range buckets.Files {
		if err := g.complete(file.Batches, g.merge, depth+1, yield); err != nil {
			return err
		}
		file.Close()
	}
	return nil
}

// inSteps cuts batches so small that the new groups of one can't take much more than the table may.
func (g *groups) inSteps(input columns.Stream, each func(columns.Batch) error) error {
	return input(func(b columns.Batch) error {
		for start := 0; start < b.Len; start += g.step {
			if err := each(b.Slice(start, min(start+g.step, b.Len))); err != nil {
				return err
			}
		}
		return nil
	})
}
