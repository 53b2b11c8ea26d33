package rdd

import (
	"context"

	"example.com/tandem/connect/internal/pb"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/source"
)

// This file leads from DataFrames to RDDs and back. Either way a block is an Arrow stream, so the
// server only reframes the rows, and Python converts them within the pipeline on the RDD's side.

// reframed returns a node that turns rows into blocks, or blocks into rows.
func (c *call) reframed(name string, from plan.Node, reads, writes plan.Encoding, to []plan.Column) plan.Node {
	return &plan.MapPartitions{
		From: []plan.Node{from}, Reads: []plan.Encoding{reads}, Function: &plan.PythonFunction{Name: name},
		Writes: writes, Columns: to, Zone: c.core.Zone(),
	}
}

// rows makes the RDD of a DataFrame, whose plan is in the node's one frame.
func (c *call) rows(spec *nodeSpec, _ []node) (node, error) {
	var relation pb.Relation
	if err := pb.Decode(spec.pickle, &relation); err != nil {
		return node{}, err
	}
	f, err := c.frameOf(c.ctx, &relation)
	if err != nil {
		return node{}, err
	}
	step, err := c.core.StepOf(c.ctx, spec.Name, f, func(rows plan.Node, ids *plan.IDs) plan.Node {
		block := ids.New(source.BlockColumn.Name, source.BlockColumn.Type, false)
		return c.reframed(spec.Name, rows, plan.ArrowBatches, plan.Blocks, []plan.Column{block})
	})
	return node{Step: step}, err
}

// dataFrame makes a relation of an RDD of Arrow streams, with no job.
func (c *call) dataFrame(n node) error {
	noRows, err := c.frameOf(c.ctx, &pb.Relation{RelType: &pb.Relation_LocalRelation{LocalRelation: &pb.LocalRelation{Schema: &c.Action.Schema}}})
	if err != nil {
		return err
	}
	schema, err := c.core.Schema(c.ctx, noRows)
	if err != nil {
		return err
	}
	output := make([]plan.Column, len(schema))
	for i, field := range schema {
		output[i] = plan.Column{ID: source.BlockColumn.ID + 1 + plan.ColumnID(i), Field: field}
	}
	steps, later := c.steps, context.WithoutCancel(c.ctx)
	step := steps.Add(c.Action.Name, c.reframed(c.Action.Name, n.Scan(), plan.Blocks, plan.ArrowBatches, output), nil)
	// What the cluster doesn't free then goes with the application.
	c.replyWith(c.core.KeepTable(step.Table(), func() { _ = steps.Release(later, step) }))
	return nil
}

// parse makes a relation of an RDD of text. It saves the blocks as files, for the reader of their format.
func (c *call) parse(n node) error {
	dir, remove, err := c.steps.Scratch(c.ctx)
	if err != nil {
		return err
	}
	files := &pb.Read_DataSource{Format: &c.Action.Format, Schema: &c.Action.Schema, Options: c.Action.Options, Paths: []string{dir + "/text"}}
	f, err := c.frameOf(c.ctx, &pb.Relation{RelType: &pb.Relation_Read{Read: &pb.Read{ReadType: &pb.Read_DataSource_{DataSource: files}}}})
	if err == nil {
		err = c.steps.Write(c.ctx, n.Step, plan.Destination{Format: source.RawBlocks, Dir: files.Paths[0]})
	}
	if err != nil {
		remove()
		return err
	}
	c.replyWith(c.core.KeepFrame(c.Action.Name, f, remove))
	return nil
}

// replyWith gives the client a relation, which is released with the action's node. A node has only its latest.
func (c *call) replyWith(relation string) {
	c.reply.Relation = relation
	if earlier, had := c.relations.Swap(c.Action.Node, relation); had {
		c.core.ReleaseCheckpoint(earlier.(string))
	}
}

// releaseRelations gives up those of the released nodes. One lasts for as long as a view or a cache reads it.
func (c *call) releaseRelations() {
	for _, id := range c.Release {
		if relation, had := c.relations.LoadAndDelete(id); had {
			c.core.ReleaseCheckpoint(relation.(string))
		}
	}
}
