package shuffle

import (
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

	encoder *encoder[K, V]
}

// NewSorter uses the spec's Combine, SameGroup and Compress.
func NewSorter[K, V any](t *task.Context, spec Spec[K, V]) (*Sorter[K, V], error) {
	return newSorter(t, spec, meter.Compute)
}

// newSorter charges to phase all of the sorter's work but its spills.
func newSorter[K, V any](t *task.Context, spec Spec[K, V], phase meter.Phase) (*Sorter[K, V], error) {
	spec.Partitions, spec.Partition, spec.CombineRun, spec.Sorted = 1, nil, nil, true
	types, err := newTyped(t, spec)
	if err != nil {
		return nil, err
	}
	e := newEncoder(types, newSortingCollector(types.worker, phase), new(keyCounter))
	return &Sorter[K, V]{Add: e.adder(), encoder: e}, nil
}

func newSortingCollector(w *worker, phase meter.Phase) *collector {
	w.encoding, w.decoding = phase, phase
	// It doesn't borrow, because it couldn't repay while its records are being read.
	return newCollector(w, 1, true, task.Buffering)
}

// Sort ends the adding. The Reader takes over the Sorter's memory and files.
func (s *Sorter[K, V]) Sort() (*Reader[K, V], error) {
	if !s.encoder.end() {
		return nil, context.Cause(s.encoder.t)
	}
	c := s.encoder.collector
	raw := newRawReader(c.worker, c.onlyPartition())
	raw.release = c.release
	if c.err != nil {
		return nil, raw.Close()
	}
	return newReader(s.encoder.typed, raw), nil
}

// onlyPartition ends the adding, and returns all the records of a Sorter's collector.
func (c *collector) onlyPartition() source {
	defer c.recover()
	defer c.t.Meter.Enter(c.t.Meter.Enter(c.encoding))
	if !c.alive() {
		return nil
	}
	c.endAdding()
	if len(c.spills) > 0 {
		return c.spilled(0)
	}
	return c.ordered(c.buffer.arrange()[0])
}

// OpenCombined is Open for a spec with Combine, whether or not it is Sorted. The
// Reader yields each key once, in key order, with its values joined in map order.
func OpenCombined[K, V any](t *task.Context, stage wire.StageID, partition int, spec Spec[K, V]) (*Reader[K, V], error) {
	spec.Sorted = false
	r, err := Open(t, stage, partition, spec)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	s, err := newSorter(t, spec, meter.Shuffle)
	if err != nil {
		return nil, err
	}
	var pairs []keyValue[K, V]
	for keys, values := range r.Batches() {
		pairs = pairs[:0]
		for i := range keys {
			pairs = append(pairs, keyValue[K, V]{values[i], keys[i]})
		}
		s.encoder.take(pairs, true)
	}
	_ = r.Close() // Sort has any failure of r's, through t, and can use its memory.
	return s.Sort()
}
