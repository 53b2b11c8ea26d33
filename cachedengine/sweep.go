package cachedengine

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"time"
	"weak"

	"example.com/tandem/internal/base/wire"
)

// grown reports whether there is enough more than before to be worth a sweep.
func grown(now, before int) bool { return now >= before+max(8, before/4) }

func (s *session) stored() int { return len(s.outputs) + len(s.storages) }

// sweep releases the map output and persisted datasets that no action on any of the
// user's Datasets would read. Only the collector knows which Datasets the user still
// has, so it is run when the cluster's holdings have grown.
func (s *session) sweep(release *wire.Release) {
	s.keptStored = min(s.keptStored, s.stored())
	if grown(s.stored(), s.keptStored) && s.collector.collect(time.Now()) {
		defer func() { s.keptStored = s.stored() }()
	} else if !grown(len(s.handles), s.keptHandles) {
		return
	}
	needed := newReach()
	s.handles = slices.DeleteFunc(s.handles, func(handle weak.Pointer[link]) bool {
		l := handle.Value()
		if l != nil {
			needed.dataset(l.target.(*instance), 0)
		}
		return l == nil
	})
	s.keptHandles = len(s.handles)
	for x := range s.running {
		needed.dataset(x.action, 0)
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

// A collector runs Go's collector, but doesn't let that take over a driver with much to scan.
type collector struct{ restUntil time.Time }

const (
	largeHeap = 32 << 20 // in bytes that may hold pointers
	restRatio = 20       // of the rest after collecting such a heap, to the time that took
)

// collect reports whether it did.
func (c *collector) collect(now time.Time) bool {
	if now.Before(c.restUntil) {
		return false
	}
	runtime.GC()
	scanned := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
	if metrics.Read(scanned); scanned[0].Value.Uint64() >= largeHeap {
		c.restUntil = time.Now().Add(restRatio * time.Since(now))
	}
	return true
}

// reach is what actions on some datasets could read. It follows a planner's walk.
type reach struct {
	depths   map[*site]int
	outputs  map[*mapOutput]bool
	storages map[*storage]bool
}

func newReach() *reach { return &reach{map[*site]int{}, map[*mapOutput]bool{}, map[*storage]bool{}} }

func (r *reach) dataset(in *instance, depth int) {
	r.storages[in.storage] = true
	if depth = in.deeper(depth); depth <= spareDepth && in.sites != nil {
		r.site(in.last(), depth)
	}
}

func (r *reach) site(s *site, depth int) {
	if known, ok := r.depths[s]; ok && known <= depth {
		return
	}
	r.depths[s] = depth
	if s.dataset != nil {
		r.dataset(s.dataset, depth)
	}
	for i, input := range s.inputs {
		if s.shuffled(i) {
			if r.outputs[s.outputs[i]] = true; s.outputs[i].complete || depth > 0 {
				continue
			}
		}
		r.site(input, depth)
	}
}
