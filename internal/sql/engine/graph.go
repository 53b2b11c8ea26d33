package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/pipeline"
	"example.com/tandem/internal/sql/plan"
)

// A graph is what the cached engine builds its operators from, on the driver and in each task.
type graph struct {
	Plan      physical.Plan
	Tables    map[int]lineage.Dataset[Block]
	Measuring pipeline.Measuring
	Keep      bool // Its rows will be stored, so their batches should be well filled.
}

// rows returns the operator of the plan's last stage.
func (g *graph) rows() *lineage.Operator {
	var op *lineage.Operator
	exchanges := make([]*lineage.Operator, len(g.Plan.Stages))
	for stage := range g.Plan.Stages {
		sources := g.Plan.Sources(stage)
		ops := make([]*lineage.Operator, len(sources))
		for i, from := range sources {
			ops[i] = g.source(pipeline.Task{Stage: stage, Source: i, Sources: len(sources)}, from, exchanges)
		}
		op = sideBySide(ops)
		if stage != g.Plan.Last() {
			exchanges[stage] = g.exchange(stage, op)
		}
	}
	return op
}

// blocks is rows, as the records of a dataset.
func (g *graph) blocks() *lineage.Operator {
	op := lineage.NewOperator("Rows", func(p lineage.Partition, yield func([]Block) bool) {
		rows, blocks := batchesOf(p.Parent(0)), new(blocker)
		if g.Keep {
			rows = columns.Coalesce(rows)
		}
		feed(p, rows, func(b []columns.Batch) bool { return yield([]Block{blocks.block(b[0])}) })
	}, g.rows())
	op.Reusable = true
	return op
}

// source returns the operator that runs a stage on one of its sources.
func (g *graph) source(t pipeline.Task, from physical.Source, exchanges []*lineage.Operator) *lineage.Operator {
	var parents []*lineage.Operator
	var broadcast []bool
	parentOf, root := map[plan.Node]int{}, g.Plan.Stages[t.Stage].Root
	for _, leaf := range from.Leaves {
		parentOf[leaf] = len(parents)
		switch leaf := leaf.(type) {
		case *plan.Scan:
			parents, broadcast = append(parents, g.scan(leaf)), append(broadcast, false)
		case *physical.Receive:
			parents, broadcast = append(parents, exchanges[leaf.Stage]), append(broadcast, g.Plan.Stages[leaf.Stage].To.Kind == physical.Broadcast)
		}
	}
	op := lineage.NewOperator(fmt.Sprint("Stage ", t.Stage+1), func(p lineage.Partition, yield func([]columns.Batch) bool) {
		t := t
		t.Context, t.Partition = p.Attempt(), p.Index
		if !p.Sampling() { // A stage that is sampled will run again, and must count once.
			t.Measuring = g.Measuring
		}
		t.Open = func(leaf plan.Node, partition int) columns.Stream {
			parent := p.Parent(parentOf[leaf])
			parent.Index = partition
			if broadcast[parentOf[leaf]] {
				parent.Index = 0
			}
			return batchesOf(parent)
		}
		if zip, calls := root.(*plan.MapPartitions); calls && len(zip.From) > 1 {
			for scan := range p.Sources() {
				for table := range scan.Sources() {
					lineage.Fill[Block](table)
				}
			}
		}
		feed(p, t.Run(root), yield)
	}, parents...)
	op.Blobs = g.Plan.Stages[t.Stage].Blobs
	op.Divide = func(parents []lineage.Partitioning, _ func(int) int) (lineage.Partitioning, error) {
		if from.Scan != nil {
			return lineage.Into(parents[parentOf[from.Scan]].Partitions), nil
		}
		return lineage.Into(from.Partitions), nil
	}
	// Only a scan's partitions have a place, or are stored.
	op.Sources = func(partition, _ int, _ []lineage.Partitioning) iter.Seq2[int, int] {
		return func(yield func(int, int) bool) {
			for _, part := range from.Scanned(root, partition) {
				if !yield(parentOf[part.Node], part.Partition) {
					return
				}
			}
		}
	}
	return op
}

func (g *graph) scan(n *plan.Scan) *lineage.Operator {
	if files := n.Table.Files; files != nil {
		op := lineage.ReadLazily("Scan of "+n.Table.Name, func() records.Input[columns.Batch] { return inputOf(n) })
		if files.Splits != nil {
			op.Splits = func(context.Context, *driver.App) ([]records.Split, error) { return files.Splits, nil }
		}
		return op
	}
	return lineage.NewOperator("Scan of "+n.Table.Name, func(p lineage.Partition, yield func([]columns.Batch) bool) {
		for b := range lineage.Records[Block](p.Parent(0)) {
			if b.Count() > 0 && !yield([]columns.Batch{b.Pick(n.Fields).Dense()}) {
				return
			}
		}
	}, g.Tables[n.Table.Dataset].OperatorOfPart(formOfColumns(n)))
}

// sideBySide returns an operator that has the partitions of each of its parents in turn.
func sideBySide(parents []*lineage.Operator) *lineage.Operator {
	if len(parents) == 1 {
		return parents[0]
	}
	op := lineage.NewOperator("Union", func(p lineage.Partition, yield func([]columns.Batch) bool) {
		for parent := range p.Sources() {
			lineage.Batches[columns.Batch](parent)(yield)
		}
	}, parents...)
	op.Divide = func(parents []lineage.Partitioning, _ func(int) int) (lineage.Partitioning, error) {
		total := 0
		for _, parent := range parents {
			total += parent.Partitions
		}
		return lineage.Into(total), nil
	}
	op.Sources = func(partition, _ int, parents []lineage.Partitioning) iter.Seq2[int, int] {
		parent := 0
		for ; partition >= parents[parent].Partitions; parent++ {
			partition -= parents[parent].Partitions
		}
		return func(yield func(int, int) bool) { yield(parent, partition) }
	}
	return op
}

// exchange returns the operator that has a stage's rows once they have been shuffled.
func (g *graph) exchange(number int, rows *lineage.Operator) *lineage.Operator {
	stage := g.Plan.Stages[number]
	op := lineage.NewOperator(fmt.Sprint("the rows of stage ", number+1), func(p lineage.Partition, yield func([]columns.Batch) bool) {
		feed(p, pipeline.Receive(p.Attempt(), func() (*shuffle.RawReader, error) {
			return shuffle.OpenRaw(p.Attempt(), p.MapStage(0), p.Index, shuffle.RawSpec{})
		}), yield)
	})
	from := lineage.Dependency{Operator: rows, Kind: lineage.ByPartitioner}
	from.Write = func(p lineage.Partition, to lineage.Destination) (shuffle.Load, error) {
		return pipeline.Send(p.Attempt(), pipeline.Route{Stage: stage, Cuts: to.Cuts, Senders: p.Count()}, p.Index, batchesOf(p))
	}
	if stage.To.Kind == physical.ByRange {
		from.Kind = lineage.ByRange
		from.EachKey = func(p lineage.Partition, see func([]byte)) {
			eachKey := pipeline.SortKeys(stage)
			for b := range lineage.Records[columns.Batch](p) {
				eachKey(b, see)
			}
		}
	}
	op.Parents, op.Divide = []lineage.Dependency{from}, lineage.Always(lineage.Into(stage.To.Partitions))
	return op
}

// batchesOf returns a partition as a stream.
func batchesOf(p lineage.Partition) columns.Stream {
	return func(yield func(columns.Batch) error) error {
		for b := range lineage.Records[columns.Batch](p) {
			if err := yield(b); err != nil {
				return err
			}
		}
		return context.Cause(p.Attempt())
	}
}

var errEnough = errors.New("no more rows are wanted")

// feed makes a stream the records of a partition.
func feed(p lineage.Partition, rows columns.Stream, yield func([]columns.Batch) bool) {
	err := rows(func(b columns.Batch) error {
		if !yield([]columns.Batch{b}) {
			return errEnough
		}
		return nil
	})
	if !errors.Is(err, errEnough) {
		p.Failed(err)
	}
}
