package cachedengine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"weak"

	"example.com/tandem/internal/base/wire"
)

// A step that uses random numbers, the time or a map's order comes out differently when
// it is computed again, and a mix of the two outcomes could lose or double records. So
// tasks report a checksum of each shuffle and persisted partition that they read. If one
// isn't what it was, all that was made from it is dropped, and its actions start again.

// A history is what tasks have seen of one shuffle, or of one persisted dataset.
type history struct {
	id        int // changes when the checksums are forgotten, so that late reports don't count
	name      string
	checksums map[int]uint64 // by partition; a shuffle has one for all
	cause     string         // the name of what changed, the last time that they were forgotten
}

// A sighting is a task's report to a history.
type sighting struct {
	History, Partition int
	Checksum           uint64
}

func (s *session) newHistory(name string) *history {
	return &history{id: s.newID(), name: name, checksums: map[int]uint64{}}
}

// sawShuffle reports the map output that an edge brings, and returns its checksum.
func (r *run) sawShuffle(e edge) uint64 {
	checksum := r.Checksums[e.Stage]
	r.result.Sightings = append(r.result.Sightings, sighting{History: e.History, Checksum: checksum})
	return checksum
}

// compare adds a job's sightings to their histories, and returns those that they contradict.
func (p *planner) compare(sightings []sighting) map[*history]bool {
	changed := map[*history]bool{}
	for _, seen := range sightings {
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
func (x *execution) invalidate(changed map[*history]bool, release *wire.Release) {
	v := invalidation{x, changed, release, map[*site]string{}, map[*instance]string{}}
	for _, handle := range x.handles {
		if l := handle.Value(); l != nil {
			v.dataset(l.target.(*instance))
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
	*execution
	changed  map[*history]bool
	release  *wire.Release
	sites    map[*site]string
	datasets map[*instance]string
}

func (v invalidation) dataset(in *instance) string {
	cause, visited := v.datasets[in]
	if visited || !in.settled {
		return cause
	}
	// The first time, a change further back is taken to explain a dataset's own.
	if cause = v.site(in.last()); v.changed[in.history] && (cause == "" || v.starts > 1) {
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

func (v invalidation) site(s *site) string {
	cause, visited := v.sites[s]
	if visited {
		return cause
	}
	if s.dataset != nil {
		cause = v.dataset(s.dataset)
	}
	for i, input := range s.inputs {
		behind := v.site(input)
		if s.shuffled(i) && s.outputs[i].history != nil {
			output := s.outputs[i]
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
	v.sites[s] = cause
	return cause
}

func (v invalidation) forget(h *history, cause string) {
	h.id, h.cause = v.newID(), cause
	clear(h.checksums)
}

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
	for _, s := range in.sites {
		if s.dataset != nil && !a.visited[s.dataset] {
			a.note(s.dataset.history)
			a.visit(s.dataset)
		}
		for _, output := range s.outputs {
			if output != nil {
				a.note(output.history)
			}
		}
	}
}

func (a *ancestry) note(h *history) {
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
					in.name, pointer.Value().cause, steadyAdvice)
			}
			a.histories[pointer] = id
		}
	}
	return nil
}

const steadyAdvice = "give random numbers a seed, and don't depend on the time or on a map's order, or else checkpoint that too"
