// Package store keeps an executor's persisted partitions, in memory within its
// budget and on its local disk.
package store

import (
	"container/list"
	"context"
	"os"
	"sync"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

// A Policy says where a partition may be kept. Memory is tried first.
type Policy struct {
	Memory  bool
	Encoded bool // in memory as bytes, not as records
	Disk    bool
}

// A Place is where a partition is, or why it is nowhere.
type Place uint8

// The places.
const (
	Unknown   Place = iota // this executor has never had it
	InMemory               // resident
	OnDisk                 // in a file of the executor's
	DidNotFit              // there was no room when it was computed
	Evicted                // it made room for another dataset
)

// A Store is safe for concurrent use.
type Store struct {
	host *task.Host

	// evicting lets a task wait for the room that another is making.
	evicting sync.Mutex

	mu       sync.Mutex
	datasets map[wire.DatasetID]map[int]*entry
	recent   list.List // of *entry in memory, least recently used first
	shared   map[any]*sharedValue
}

// An entry is one partition. The store's lock guards it.
type entry struct {
	wire.Partition
	policy Policy
	note   any
	place  Place

	memory  *resident
	element *list.Element
	file    string
	size    int64 // in its place
}

// A resident is a partition's memory, which is freed when its entry and its readers
// are done with it.
type resident struct {
	anyContainer
	size  int64
	users int
}

// Of returns the executor's store.
func Of(host *task.Host) *Store {
	return host.Resident(func(host *task.Host) task.Resident {
		return &Store{
			host:     host,
			datasets: map[wire.DatasetID]map[int]*entry{},
			shared:   map[any]*sharedValue{},
		}
	}).(*Store)
}

// Release drops datasets and shared values. Their readers may finish.
func (s *Store) Release(release wire.Release) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range release.Datasets {
		for _, e := range s.datasets[id] {
			s.drop(e, Unknown)
		}
		delete(s.datasets, id)
	}
	for _, stage := range release.Stages {
		s.unshare(stage)
	}
	for _, blob := range release.Blobs {
		s.unshare(blob)
	}
}

// Fit evicts partitions until the rest are within the budget.
func (s *Store) Fit() { s.reserve(meter.Start(), 0, 0) }

// add enters a partition, unless another attempt has. A killed attempt may outlast the
// release of its dataset, and must not bring that back.
func (s *Store) add(attempt context.Context, e *entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.datasets[e.Dataset][e.Index]
	if attempt.Err() != nil || old != nil && (old.place == InMemory || old.place == OnDisk) {
		s.vacate(e)
		return
	}
	if s.datasets[e.Dataset] == nil {
		s.datasets[e.Dataset] = map[int]*entry{}
	}
	s.datasets[e.Dataset][e.Index] = e
	if e.memory != nil {
		e.element = s.recent.PushBack(e)
	}
	s.report(e)
}

// drop leaves e as a record of why its partition isn't here.
func (s *Store) drop(e *entry, why Place) {
	s.vacate(e)
	e.place, e.note = why, nil
	s.report(e)
}

func (s *Store) vacate(e *entry) {
	if e.element != nil {
		s.recent.Remove(e.element)
	}
	if e.memory != nil {
		s.unref(e.memory)
	}
	if e.file != "" {
		_ = os.Remove(e.file) // what stays goes with the executor's folder
	}
	e.element, e.memory, e.file, e.size = nil, nil, "", 0
}

func (s *Store) unref(r *resident) {
	r.users--
	if r.users == 0 {
		r.free()
		s.host.Cached.Add(-r.size)
	}
}

// report is called with the lock held, so that reports of a partition are in order.
func (s *Store) report(e *entry) {
	// No bytes would mean no partition, and an empty one is worth finding too.
	switch size := max(e.size, 1); e.place {
	case InMemory:
		s.host.Stored(e.Partition, size, 0)
	case OnDisk:
		s.host.Stored(e.Partition, 0, size)
	default:
		s.host.Stored(e.Partition, 0, 0)
	}
}
