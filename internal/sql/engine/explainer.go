package engine

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/source"
)

// An explainer lays out a query's stages or jobs. Each operator is above those whose rows it reads.
type explainer struct {
	*query
	stored    map[int]string // what follows the scan of each cached table
	mostLines int            // in each part

	parts []wire.PlanPart
	cut   bool
}

// part begins the next stage or job.
func (x *explainer) part(next wire.PlanPart) { x.parts = append(x.parts, next) }

// hasRoom is asked when there is a line to add, so it notes a cut if there is none.
func (x *explainer) hasRoom() bool {
	full := len(x.parts[len(x.parts)-1].Lines) == x.mostLines
	x.cut = x.cut || full
	return !full
}

func (x *explainer) add(line wire.PlanLine) {
	if part := &x.parts[len(x.parts)-1]; x.hasRoom() {
		part.Lines = append(part.Lines, line)
	}
}

func (x *explainer) line(depth int, format string, args ...any) {
	x.add(wire.PlanLine{Depth: depth, Text: fmt.Sprintf(format, args...)})
}

// tasks says how many tasks run a stage on some of its sources.
func (x *explainer) tasks(sources ...physical.Source) string {
	var tables []string
	known := 0
	for _, from := range sources {
		switch {
		case from.Scan == nil:
			known += from.Partitions
		case from.Scan.Table.Files == nil:
			tables = append(tables, "partition of "+from.Scan.Table.Name)
		default:
			tables = append(tables, "split of "+from.Scan.Table.Name)
		}
	}
	if tables == nil {
		return plural(known, "task")
	}
	text := "a task for each " + prose.List(slices.Compact(tables))
	if known > 0 {
		text += fmt.Sprintf(", and %d more", known)
	}
	return text
}

func (x *explainer) exchange(stage int) string {
	to := x.Stages[stage].To
	keys := make([]string, len(to.Keys))
	for i, key := range to.Keys {
		keys[i] = key.Column.Name
		if key.Descending {
			keys[i] += " DESC"
		}
	}
	switch to.Kind {
	case physical.Broadcast:
		return "Exchange by broadcast, to every task that joins"
	case physical.ByHash:
		return fmt.Sprintf("Exchange by hash of [%s] into %d partitions", strings.Join(keys, ", "), to.Partitions)
	case physical.ByRange:
		return fmt.Sprintf("Exchange by range of [%s] into %d partitions, after a sample", strings.Join(keys, ", "), to.Partitions)
	case physical.ByID:
		return fmt.Sprintf("Exchange by the number in [%s] into %d partitions", keys[0], to.Partitions)
	case physical.Merge:
		return fmt.Sprintf("Exchange that merges neighbours into %d partitions", to.Partitions)
	case physical.RoundRobin:
		return fmt.Sprintf("Exchange round-robin into %d partitions", to.Partitions)
	}
	return "Exchange into a single partition"
}

// tree writes a whole stage, under its exchange.
func (x *explainer) tree(depth, stage int) {
	if stage != x.Last() {
		x.line(depth, "%s", x.exchange(stage))
		depth++
	}
	x.operators(depth, stage, physical.Source{})
}

// operators writes those of a stage that one source's tasks run, or all if the source has no leaves.
func (x *explainer) operators(depth, stage int, from physical.Source) {
	number := 0
	var write func(node plan.Node, depth int, shown bool)
	write = func(node plan.Node, depth int, shown bool) {
		if shown = shown && x.hasRoom(); shown {
			x.add(wire.PlanLine{Depth: depth, Text: x.describe(node), Operator: x.measuring.Operator(stage, number), Blocks: makesBlocks(node)})
		}
		number++
		_, parallel := node.(*physical.ParallelUnion)
		for _, input := range node.Inputs() {
			write(input, depth+1, shown && (!parallel || from.Leaves == nil || hasAny(input, from.Leaves)))
		}
	}
	write(x.Stages[stage].Root, depth, true)
}

// makesBlocks reports whether a node's rows are an RDD's blocks.
func makesBlocks(node plan.Node) bool {
	if python, calls := node.(*plan.MapPartitions); calls {
		return python.Writes != plan.ArrowBatches
	}
	return slices.ContainsFunc(node.Output(), func(c plan.Column) bool {
		return c.Name == source.BlockColumn.Name && c.Type.Kind == source.BlockColumn.Type.Kind
	})
}

func hasAny(root plan.Node, leaves []plan.Node) (found bool) {
	physical.Walk(root, func(node plan.Node) { found = found || slices.Contains(leaves, node) })
	return found
}

func (x *explainer) describe(node plan.Node) string {
	switch n := node.(type) {
	case *physical.Receive:
		if x.Stages[n.Stage].To.Kind == physical.Broadcast {
			return fmt.Sprintf("Receive all the rows of stage %d", n.Stage+1)
		}
		return fmt.Sprintf("Receive a partition of stage %d", n.Stage+1)
	case *physical.ParallelUnion:
		return plan.Describe(&n.Union)
	case *plan.Scan:
		return plan.Describe(n) + x.stored[n.Table.Dataset]
	}
	return plan.Describe(node)
}
