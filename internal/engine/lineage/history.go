package lineage

import (
	"cmp"

	"example.com/tandem/internal/base/wire"
)

// An operator that uses random numbers, the time or a map's order comes out differently when
// it is computed again, and a mix of the two outcomes could lose or double records. So
// tasks report a checksum of each shuffle and persisted partition that they read. If one
// isn't what it was, all that was made from it is dropped, and its actions start again.

// A history is the checksums that tasks have seen of one shuffle, or of one persisted dataset.
type history struct {
	id        int // changes when the checksums are forgotten, so that late reports don't count
	name      string
	checksums map[int]uint64 // by partition; a shuffle has one for all
	cause     string         // the name of what changed, the last time that they were forgotten
}

// An observation is a checksum that a task has seen, for a history.
type observation struct {
	History, Partition int
	Checksum           uint64
}

func (s *session) newHistory(name string) *history {
	return &history{id: s.newID(), name: name, checksums: map[int]uint64{}}
}

func (r *taskRun) observe(o ...observation) {
	r.result.Observations = append(r.result.Observations, o...)
}

// compare adds a job's observations to their histories, and returns those that they contradict.
func (p *planner) compare(observations []observation) map[*history]bool {
	changed := map[*history]bool{}
	for _, seen := range observations {
		if h := p.histories[seen.History]; h != nil && h.id == seen.History {
			if first, known := h.checksums[seen.Partition]; !known {
				h.checksums[seen.Partition] = seen.Checksum
			} else if first != seen.Checksum {
				changed[h] = true
			}
		}
	}
	return changed
}

// invalidate drops all that was made from what has changed, wherever an action could
// still read it, and has the running actions that depend on it start again.
func (x *Execution) invalidate(changed map[*history]bool, release *wire.Release) {
	v := invalidation{x, changed, release, map[*node]string{}, map[*instance]string{}}
	for _, ref := range x.datasets {
		if in := heldDataset(ref); in != nil {
			v.dataset(in)
		}
	}
	for running := range x.running {
		if cause := v.dataset(running.action); cause != "" {
			running.outdatedBy = cause
		}
	}
	x.anyChange = true
}

// An invalidation's methods return the name of a changed thing that their argument was
// made from, or "".
type invalidation struct {
	*Execution
	changed  map[*history]bool
	release  *wire.Release
	nodes    map[*node]string
	datasets map[*instance]string
}

func (v invalidation) dataset(in *instance) string {
	cause, visited := v.datasets[in]
	if visited || !in.resolved {
		return cause
	}
	cause = v.node(in.last())
	// On an action's first start, a dataset that has changed isn't blamed if its input has too.
	if v.changed[in.history] && (cause == "" || v.starts > 1) {
		cause = cmp.Or(cause, in.history.name)
		in.pin(v.session)
	}
	if cause != "" && in.history != nil {
		v.forget(in.history, cause)
		if in.storage.active() {
			v.emptyStorage(in.storage, v.release)
		}
	}
	v.datasets[in] = cause
	return cause
}

func (v invalidation) node(n *node) string {
	cause, visited := v.nodes[n]
	if visited {
		return cause
	}
	if n.reads != nil {
		cause = v.dataset(n.reads)
	}
	for i, parent := range n.parents {
		behind := v.node(parent)
		if n.shuffled(i) && n.outputs[i].history != nil {
			output := n.outputs[i]
			if behind != "" {
				v.dropOutput(output, v.release)
			} else if v.changed[output.history] {
				behind = output.history.name // What the cluster has of it now is sound.
			}
			if behind != "" {
				v.forget(output.history, behind)
			}
		}
		cause = cmp.Or(cause, behind)
	}
	v.nodes[n] = cause
	return cause
}

func (v invalidation) forget(h *history, cause string) {
	h.id, h.cause = v.newID(), cause
	clear(h.checksums)
}
