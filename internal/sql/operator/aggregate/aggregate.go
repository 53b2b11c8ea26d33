// Package aggregate groups a task's rows in a hash table, and computes aggregates for each group.
//
// A table that is full hands its groups on as keys and columns of state. A Partial sends those to
// the shuffle. A Complete or a Final divides them among files by hash, and merges each file alone.
// When that happens depends only on the input and the attempt's guaranteed memory, so a task that
// runs again gives the same rows in the same order, to the last bit of a float.
package aggregate

import (
	"cmp"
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
			return g.complete(pick(input, statePlaces(node)), g.ofStates(), 0, yield)
		}
		if err := g.compile(partition); err != nil {
			return err
		}
		if node.Phase == plan.Partial {
			return g.partial(input, yield)
		}
		return g.complete(input, g.ofInput(), 0, yield)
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

// An intake is how one kind of row, the input's or a state, gets into the table or around it.
type intake struct {
	add func(columns.Batch) error
	// pass yields each row as the state of a group of its own. The table must be empty.
	pass func(b columns.Batch, yield func(columns.Batch) error) error
}

func (g *groups) ofInput() intake { return intake{g.update, g.passThrough} }

func (g *groups) ofStates() intake {
	return intake{g.merge, func(b columns.Batch, yield func(columns.Batch) error) error { return yield(b) }}
}

// A trial judges whether grouping pays. If a table that is handed on has nearly as many groups
// as it had rows, passFactor times as many rows go around it, and then there is another trial.
type trial struct {
	intake
	grouped, toPass int
}

const passFactor = 16

func (t *trial) inVain(groups int) bool { return groups > max(t.grouped/10*9, 1) }

// take adds a batch to the table, having first handed on its groups if asked to.
func (t *trial) take(g *groups, b columns.Batch, handOn bool, yield func(columns.Batch) error) error {
	if handOn {
		if t.inVain(g.len) {
			t.toPass = passFactor * t.grouped
		}
		t.grouped = 0
		if err := g.drain(g.states, yield); err != nil {
			return err
		}
	}
	if t.toPass > 0 {
		t.toPass -= b.Len
		return t.pass(b, yield)
	}
	t.grouped += b.Len
	return t.add(b)
}

func (g *groups) partial(input columns.Stream, yield func(columns.Batch) error) error {
	const enoughToJudge = 128 << 10
	t := trial{intake: g.ofInput()}
	err := g.inSteps(input, func(b columns.Batch) error {
		return t.take(g, b, !g.fits() || t.grouped >= enoughToJudge && t.inVain(g.len), yield)
	})
	if err != nil {
		return err
	}
	return g.drain(g.states, yield)
}

// deepest ends the dividing of groups that no hash tells apart.
const deepest = 12

// complete takes in all the rows, and then yields every group's results.
func (g *groups) complete(input columns.Stream, in intake, depth int, yield func(columns.Batch) error) error {
	t, buckets, spilled := trial{intake: in}, spill.NewBuckets(g.t, g.keyPlacesInState(), depth), false
	defer buckets.Close()
	err := g.inSteps(input, func(b columns.Batch) error {
		full := g.len > 0 && !g.fits()
		if full && (g.len == 1 || depth == deepest) {
			return cmp.Or(t.take(g, b, false, nil), g.checkSize())
		}
		spilled = spilled || full
		return t.take(g, b, full, buckets.Add)
	})
	switch {
	case err != nil:
		return err
	case spilled:
		return g.mergeSpilled(buckets, depth, yield)
	}
	return g.drain(g.results, yield)
}

func (g *groups) mergeSpilled(buckets *spill.Buckets, depth int, yield func(columns.Batch) error) error {
	if err := g.drain(g.states, buckets.Add); err != nil {
		return err
	}
	if err := buckets.Flush(); err != nil {
		return err
	}
	for _, file := range buckets.Files {
		if err := g.complete(file.Batches, g.ofStates(), depth+1, yield); err != nil {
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
