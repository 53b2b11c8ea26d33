package lineage

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"time"
	"weak"

	"example.com/tandem/internal/base/wire"
)

// As with Spark's ContextCleaner, map output and persisted partitions are freed when no
// action on any of the user's Datasets would read them. Only the garbage collector knows
// which Datasets the user still has, so it is run when the cluster's holdings have grown.

// grown reports whether there is enough more than before to be worth cleaning.
func grown(now, before int) bool { return now >= before+max(8, before/4) }

func (s *session) stored() int { return len(s.outputs) + len(s.storages) }

// clean is called, without the lock, as an action ends.
func (s *session) clean(release *wire.Release) {
	s.mu.Lock()
	s.keptStored = min(s.keptStored, s.stored())
	due := grown(s.stored(), s.keptStored)
	s.mu.Unlock()
	collected := due && s.collector.collect(time.Now())

	s.mu.Lock()
	defer s.mu.Unlock()
	if collected || grown(len(s.datasets), s.keptDatasets) {
		s.dropUnreachable(release)
	}
	if collected {
		s.keptStored = s.stored()
	}
}

func (s *session) dropUnreachable(release *wire.Release) {
	s.datasets = slices.DeleteFunc(s.datasets, func(ref weak.Pointer[reference]) bool { return heldDataset(ref) == nil })
	s.keptDatasets = len(s.datasets)
	needed := &reachable{map[*node]depth{}, map[*mapOutput]bool{}, map[*storage]bool{}}
	for _, ref := range s.datasets {
		if in := heldDataset(ref); in != nil {
			needed.addDataset(in, depth{})
		}
	}
	for x := range s.running {
		needed.addDataset(x.action, depth{})
		for output := range x.outputs {
			needed.outputs[output] = true
		}
	}
	for output := range s.outputs {
		if !needed.outputs[output] {
			s.dropOutput(output, release)
		}
	}
	for storage := range s.storages {
		if !needed.storages[storage] {
			s.dropStorage(storage, release)
		}
	}
}

// heldDataset returns nil if the user has dropped or released the dataset.
func heldDataset(pointer weak.Pointer[reference]) (in *instance) {
	if ref := pointer.Value(); ref != nil {
		in, _ = ref.target.(*instance)
	}
	return in
}

// A collector runs Go's garbage collector, but doesn't let that take over a driver with much to scan.
type collector struct {
	busy      sync.Mutex
	restUntil time.Time
}

const (
	largeHeap = 32 << 20 // in bytes that may hold pointers
	restRatio = 20       // of the rest after collecting such a heap, to the time that took
)

// collect reports whether it did. It never waits for another action's collection.
func (c *collector) collect(now time.Time) bool {
	if !c.busy.TryLock() {
		return false
	}
	defer c.busy.Unlock()
	if now.Before(c.restUntil) {
		return false
	}
	runtime.GC()
	scanned := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
	metrics.Read(scanned)
	if scanned[0].Value.Uint64() >= largeHeap {
		c.restUntil = time.Now().Add(restRatio * time.Since(now))
	}
	return true
}

// reachable is what actions on some datasets could read. It follows a planner's walk.
type reachable struct {
	depths   map[*node]depth
	outputs  map[*mapOutput]bool
	storages map[*storage]bool
}

func (r *reachable) addDataset(in *instance, d depth) {
	r.storages[in.storage] = true
	if inside := d.within(in); !inside.tooFar() && in.nodes != nil {
		r.addNode(in.last(), inside)
	}
}

func (r *reachable) addNode(n *node, d depth) {
	if known, seen := r.depths[n]; seen && known.covers(d) {
		return
	}
	r.depths[n] = d
	if n.reads != nil {
		r.addDataset(n.reads, d)
	}
	for i, parent := range n.parents {
		if !n.shuffled(i) {
			r.addNode(parent, d)
			continue
		}
		r.outputs[n.outputs[i]] = true
		if mapSide, planned := d.behind(n.outputs[i]); planned {
			r.addNode(parent, mapSide)
		}
	}
}
