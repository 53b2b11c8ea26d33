package lineage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
)

// explainedSteps keeps the account of a long loop readable.
const explainedSteps = 200

// Explain describes the dataset's lineage, last step first, with what the cluster
// has stored now. It runs no job. Each stage begins with its number of partitions
// in brackets, and +- marks a shuffle.
func (d Dataset[T]) Explain(ctx context.Context) (string, error) { return d.handle.explain(ctx) }

func (h handle) explain(ctx context.Context) (string, error) {
	s, in, err := h.open()
	if err != nil {
		return "", err
	}
	if err := s.resolve(ctx, in); err != nil {
		return "", fmt.Errorf("%s: %w", in.name, err)
	}
	holdings, err := s.app.Holdings(ctx)
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	e := &explainer{copies: holders(holdings), whole: holdings.Stages, shown: map[*node]bool{}}
	e.stage("", "", &node{reads: in, nodePlan: in.last().nodePlan}, "")
	return e.String(), nil
}

type explainer struct {
	strings.Builder
	copies map[wire.Partition][]wire.Holding
	whole  []wire.StageID
	shown  map[*node]bool
	cut    bool
}

func (e *explainer) stage(indent, mark string, n *node, note string) {
	lead := fmt.Sprintf("%s%s(%d) ", indent, mark, n.Partitions)
	e.step(lead, strings.Repeat(" ", len(lead)), n, note)
}

// step writes a line that starts with lead, and its parents' lines under indent.
func (e *explainer) step(lead, indent string, n *node, note string) {
	if len(e.shown) >= explainedSteps {
		if !e.cut {
			fmt.Fprintf(e, "%s… earlier steps are left out\n", lead)
		}
		e.cut = true
		return
	}
	if in := n.reads; in != nil {
		e.step(lead, indent, in.last(), " = "+in.name+e.stored(in)+note)
		return
	}
	if e.shown[n] {
		fmt.Fprintf(e, "%s%v%s, as above\n", lead, n.Operator, note)
		return
	}
	e.shown[n] = true
	fmt.Fprintf(e, "%s%v%s\n", lead, n.Operator, note)
	for i, parent := range n.parents {
		switch {
		case n.shuffled(i) && slices.Contains(e.whole, n.outputs[i].stage):
			e.stage(indent, "+-", parent, " [shuffle output kept]")
		case n.shuffled(i):
			e.stage(indent, "+-", parent, "")
		case len(n.parents) > 1:
			e.step(indent+"| ", indent+"  ", parent, "")
		default:
			e.step(indent, indent, parent, "")
		}
	}
}

func (e *explainer) stored(in *instance) string {
	if !in.storage.active() {
		return ""
	}
	var resident, onDisk int
	var memory, disk int64
	partitions := in.last().Partitions
	for i := range partitions {
		copies := e.copies[wire.Partition{Dataset: in.storage.ID, Index: i}]
		for _, c := range copies {
			memory, disk = memory+c.Memory, disk+c.Disk
		}
		if slices.ContainsFunc(copies, func(c wire.Holding) bool { return c.Memory > 0 }) {
			resident++
		} else if len(copies) > 0 {
			onDisk++
		}
	}
	text := fmt.Sprintf(" [%v: %d of %d resident", in.storage.Level, resident, partitions)
	if resident > 0 {
		text += " (" + prose.Bytes(memory) + ")"
	}
	if onDisk > 0 {
		text += fmt.Sprintf(", %d on disk (%s)", onDisk, prose.Bytes(disk))
	}
	return text + "]"
}
