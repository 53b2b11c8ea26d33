package cachedengine

import (
	"fmt"
	"math"
	"slices"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/store"
	"example.com/tandem/internal/data/task"
)

// A Level says where a persisted dataset's partitions are kept.
type Level uint8

// The levels.
const (
	// MemoryAndDisk keeps records in memory, and on local disk what doesn't fit.
	MemoryAndDisk Level = iota
	// MemoryOnly computes again what doesn't fit.
	MemoryOnly
	// Encoded is MemoryAndDisk with records held as bytes. Those with strings, slices
	// or maps then take less room, and are decoded on each use.
	Encoded
	// DiskOnly keeps records on local disk.
	DiskOnly
)

func (l Level) String() string {
	return [...]string{"memory and disk", "memory only", "encoded", "disk only"}[l]
}

// persistence is what an executor must know of a persisted dataset.
type persistence struct {
	ID    wire.DatasetID // 0 if it isn't persisted
	Level Level
	Share float64

	// Tallied says that the driver has every partition's note.
	Tallied bool
}

func (p persistence) policy(partition int) store.Policy {
	if p.ID == 0 {
		return store.Policy{}
	}
	// The allowed partitions are spread evenly, so that slots get like work.
	allowed := math.Floor(float64(partition+1)*p.Share+1e-9) > math.Floor(float64(partition)*p.Share+1e-9)
	return store.Policy{Memory: allowed && p.Level != DiskOnly, Encoded: p.Level == Encoded, Disk: p.Level != MemoryOnly}
}

// A use is a task's account of one persisted partition.
type use struct {
	wire.Partition
	Found store.Place
	Left  store.Place // where it was put, if it had to be computed
	Size  int64
}

func held(place store.Place) bool { return place == store.InMemory || place == store.OnDisk }

// readDataset is the producer of a Dataset, and the one place that asks the store.
func readDataset[T any](r *run, s *site, partition int, yield func([]T) bool) {
	spec := r.spec.Instances[s.link.id]
	compute := func(yield func([]T) bool) {
		if in := r.instance(s.link.id); in != nil {
			batches[T](r, in.last(), partition)(yield)
		}
	}
	if spec.History == 0 {
		compute(yield)
		return
	}
	c, err := codec.For[T]()
	if r.failed(err) {
		return
	}
	id := wire.Partition{Dataset: spec.Persistence.ID, Index: partition}
	lease, found := r.lease(id, spec.Name)
	if lease != nil {
		n := lease.Note.(note)
		r.result.Sightings = append(r.result.Sightings, sighting{spec.History, partition, n.checksum})
		if !spec.Persistence.Tallied {
			// The attempt that computed it may have failed, and so never have told the driver.
			r.result.Tallies = append(r.result.Tallies, n.tallies...)
			r.result.Sightings = append(r.result.Sightings, n.sources...)
		}
		if err := store.Read(lease, r.Meter, c, yield); err != nil {
			r.failed(fmt.Errorf("partition %d of %s: %w", partition, spec.Name, err))
		}
		return
	}

	// A dataset that has been unpersisted goes through a writer too, for its checksum.
	w := store.Create(r.Context, c, id, spec.Persistence.policy(partition))
	defer w.Abort()
	tallies, sightings, wanted, whole := len(r.result.Tallies), len(r.result.Sightings), true, true
	for batch := range compute {
		w.Add(batch)
		// If the reader has had enough, the rest is still worth storing.
		if wanted = wanted && yield(batch); !wanted && !w.Keeping() {
			whole = false
			break
		}
	}
	if r.checkShared(); r.Err() != nil {
		return
	}
	n := note{w.Checksum(), slices.Clone(r.result.Tallies[tallies:]), slices.Clone(r.result.Sightings[sightings:])}
	if whole {
		r.result.Sightings = append(r.result.Sightings, sighting{spec.History, partition, n.checksum})
	}
	if id.Dataset == 0 {
		return
	}
	left, size, err := w.Commit(n)
	if !r.failed(err) {
		r.result.Uses = append(r.result.Uses, use{id, found, left, size})
	}
}

// A note is kept with a partition, and tells of the computation that made it.
type note struct {
	checksum uint64
	tallies  []tally
	sources  []sighting
}

type namedLease struct {
	*store.Lease
	dataset string
}

// lease opens a stored partition once for the attempt, however often that reads it.
func (r *run) lease(id wire.Partition, dataset string) (*store.Lease, store.Place) {
	if open, ok := r.leases[id]; ok {
		return open.Lease, open.Place
	}
	lease, found := store.Of(r.Host).Open(id)
	if lease != nil {
		r.leases[id] = namedLease{lease, dataset}
		r.result.Uses = append(r.result.Uses, use{id, found, found, lease.Size})
	}
	return lease, found
}

// checkShared fails the attempt if a resident record or a broadcast value that it has
// read has changed. Nothing made from them is stored or returned before this.
func (r *run) checkShared() {
	for _, check := range r.broadcasts {
		check(r)
	}
	for _, lease := range r.leases {
		if !lease.Intact() {
			r.failed(changedInPlace(lease.dataset))
		}
	}
}

func changedInPlace(dataset string) error {
	return task.Permanent(fmt.Errorf("a function changed a record of the persisted dataset %q in place:"+
		" copy the batch, slice or map before changing it", dataset))
}
