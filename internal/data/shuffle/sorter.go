package shuffle

import (
	"cmp"
	"context"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

// A Sorter orders records by key within one attempt, spilling if it must. With
// Spec.Combine it first joins them by hash, and yields each key once.
type Sorter[K, V any] struct {
	// Add is as Writer.Add.
	Add func(key K, value V)

	collector collector[K, V]
	worker    *worker
}

// NewSorter uses the spec's Combine, SameGroup, Compress and Memory.
func NewSorter[K, V any](t *task.Context, spec Spec[K, V]) (*Sorter[K, V], error) {
	spec.Partitions, spec.Partition, spec.CombineRun, spec.Sorted = 1, nil, nil, true
	c, err := newCollector(t, spec)
	if err != nil {
		return nil, err
	}
	s := &Sorter[K, V]{collector: c, worker: c.worker}
	s.Add = s.collector.adder()
	return s, nil
}

// Sort ends the adding. The Reader takes over the Sorter's memory and files.
func (s *Sorter[K, V]) Sort() (*Reader[K, V], error) {
	if !s.collector.end() {
		return nil, context.Cause(s.worker.t)
	}
	defer s.worker.t.Meter.Enter(s.worker.t.Meter.Enter(meter.Spill))
	sorted := s.sorted()
	if s.worker.err != nil {
		s.collector.release()
		return nil, s.worker.err
	}
	r := newReader(s.collector.typed, sorted)
	r.release = s.collector.release
	return r, nil
}

func (s *Sorter[K, V]) sorted() source {
	defer s.worker.recover()
	if !s.worker.alive() {
		return nil
	}
	if s.collector.settle(); len(s.collector.spills) > 0 {
		return s.collector.spilled(0)
	}
	return s.collector.ordered(s.collector.buffer.arrange()[0])
}

// OpenCombined is Open for a spec with Combine, whether or not it is Sorted. The
// Reader yields each key once, in key order, with its values joined in map order.
func OpenCombined[K, V any](t *task.Context, stage wire.StageID, partition int, spec Spec[K, V]) (*Reader[K, V], error) {
	memory := cmp.Or(spec.Memory, t.Memory)
	spec.Memory, spec.Sorted = memory/4+1, false
	r, err := Open(t, stage, partition, spec)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	spec.Memory = memory - memory/4
	s, err := NewSorter(t, spec)
	if err != nil {
		return nil, err
	}
	for keys, values := range r.Batches() {
		s.takeBatch(keys, values)
	}
	return s.Sort() // which has any failure of r's, through t
}

// takeBatch is Add for records that the caller has finished with.
func (s *Sorter[K, V]) takeBatch(keys []K, values []V) {
	defer s.worker.recover()
	defer s.worker.t.Meter.Enter(s.worker.t.Meter.Enter(meter.Shuffle))
	s.collector.take(keys, values, true)
}
