package lineage

import (
	"fmt"
	"maps"
	"slices"
	"weak"
)

// A provenance has the id that each history had when a checkpoint was made from it. It
// doesn't keep the lineage that the checkpoint has replaced.
type provenance map[weak.Pointer[history]]int

// ancestry is the histories and the checkpoints in a lineage.
type ancestry struct {
	visited     map[*instance]bool
	histories   provenance
	checkpoints []*instance
}

func ancestryOf(in *instance) *ancestry {
	a := &ancestry{visited: map[*instance]bool{}, histories: provenance{}}
	a.visit(in)
	return a
}

func (a *ancestry) visit(in *instance) {
	a.visited[in] = true
	if in.checkpoint != "" {
		a.checkpoints = append(a.checkpoints, in)
	}
	for _, n := range in.nodes {
		if n.reads != nil && !a.visited[n.reads] {
			a.record(n.reads.history)
			a.visit(n.reads)
		}
		for _, output := range n.outputs {
			if output != nil {
				a.record(output.history)
			}
		}
	}
}

func (a *ancestry) record(h *history) {
	if h != nil {
		a.histories[weak.Make(h)] = h.id
	}
}

// provenance returns all that the lineage was made from, behind its checkpoints too.
func (a *ancestry) provenance() provenance {
	for _, in := range a.checkpoints {
		maps.Copy(a.histories, in.provenance)
	}
	maps.DeleteFunc(a.histories, func(h weak.Pointer[history], _ int) bool { return h.Value() == nil })
	return a.histories
}

// checkCheckpoints refuses an action that would mix a checkpoint with another outcome of
// what it was made from, since a checkpoint can't be made again.
func (s *session) checkCheckpoints(action *instance) error {
	if !s.anyChange {
		return nil
	}
	a := ancestryOf(action)
	for _, in := range slices.Backward(a.checkpoints) {
		for pointer, id := range in.provenance {
			if other, used := a.histories[pointer]; used && other != id && pointer.Value() != nil {
				return fmt.Errorf("the checkpoint of %q was made from %s, which has since been computed again and come out differently: %s",
					in.name, pointer.Value().cause, determinismAdvice)
			}
			a.histories[pointer] = id
		}
	}
	return nil
}

const determinismAdvice = "give random numbers a seed, and don't depend on the time or on a map's order, or else checkpoint that too"
