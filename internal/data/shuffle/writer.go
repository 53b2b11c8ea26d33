package shuffle

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/task"
)

// MaxPartitions limits a shuffle, because every map's index has an entry for each.
const MaxPartitions = 100_000

// A Writer makes an attempt's map output. One that isn't closed leaves nothing.
//
// With Spec.Combine, a key is in the output once.
type Writer[K, V any] struct {
	// Add takes a record, and keeps nothing that the caller could change. After a
	// failure it does nothing.
	Add func(key K, value V)

	collector collector[K, V]
	worker    *worker
	records   []int64 // by partition, once closed
}

// NewWriter starts the attempt's map output.
func NewWriter[K, V any](t *task.Context, spec Spec[K, V]) (*Writer[K, V], error) {
	if spec.Partitions < 1 || spec.Partitions > MaxPartitions {
		return nil, t.Fail(task.Permanent(fmt.Errorf("a shuffle has from 1 to %d partitions, not %d", MaxPartitions, spec.Partitions)))
	}
	c, err := newCollector(t, spec)
	if err != nil {
		return nil, err
	}
	c.worker.anyOrder = spec.Combine != nil && !spec.Sorted
	w := &Writer[K, V]{collector: c, worker: c.worker}
	w.Add = w.collector.adder()
	return w, nil
}

// Close writes the file and sets the attempt's Checksum, or returns the first
// failure. Call it once.
func (w *Writer[K, V]) Close() error {
	if !w.collector.end() {
		return context.Cause(w.worker.t)
	}
	defer w.worker.t.Meter.Enter(w.worker.t.Meter.Enter(meter.Spill))
	defer w.collector.release()
	path := w.worker.t.Host.Outputs.MapOutput(w.worker.t.Attempt)
	if w.worker.alive() {
		w.write(path)
	}
	if w.worker.err != nil {
		_ = os.Remove(path) // there may be none
	}
	return w.worker.err
}

func (w *Writer[K, V]) write(path string) {
	defer w.worker.recover()
	w.collector.settle()
	w.worker.fail(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		w.worker.fail(err)
		return
	}
	var out *fileWriter
	if len(w.collector.spills) == 0 {
		out = w.collector.writeBuffer(file)
	} else {
		out = w.writeSpills(file)
	}
	w.records, w.worker.t.Checksum = out.records, out.contentSum()

	m := w.worker.t.Meter
	m.Add(MapOutputRecords, w.collector.sample.seen)
	m.Add(MaterializedBytes, out.written-int64(len(out.index)))
	m.Add(ShuffledRecords, total(w.records))
	if w.collector.spec.Combine != nil {
		m.Add(CombineInputRecords, w.collector.sample.seen)
		m.Add(CombineOutputRecords, total(w.records))
	} else {
		m.Add(MapOutputBytes, w.collector.taken)
	}
}

func (w *Writer[K, V]) writeSpills(file *os.File) *fileWriter {
	out := w.worker.newFileWriter(file, w.collector.spec.Partitions)
	defer out.close()
	for partition := 0; partition < w.collector.spec.Partitions && w.worker.alive(); partition++ {
		out.addAll(w.collector.spilled(partition))
		out.endRegion()
	}
	return out
}
