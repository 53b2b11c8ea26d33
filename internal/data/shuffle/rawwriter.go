package shuffle

import (
	"fmt"
	"os"
	"path/filepath"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/task"
)

// MaxPartitions limits a shuffle, because every map's index has an entry for each.
const MaxPartitions = 100_000

// A RawSpec describes a shuffle of bytes. Its writers and readers must agree on Sorted.
type RawSpec struct {
	Partitions int
	Sorted     bool // Each partition is in the order that bytes.Compare gives its keys.
	Compress   bool
}

// A RawWriter makes an attempt's map output from bytes. One that isn't closed leaves nothing.
type RawWriter struct {
	collector *collector
	keys      keyCounter
	load      Load // Close sets its Records and Bytes.
	result    bool // as in Spec
}

// NewRawWriter starts the attempt's map output.
func NewRawWriter(t *task.Context, spec RawSpec) (*RawWriter, error) {
	return newRawWriter(newWorker(t, spec.Compress), spec.Partitions, spec.Sorted)
}

func newRawWriter(w *worker, partitions int, sorted bool) (*RawWriter, error) {
	if partitions < 1 || partitions > MaxPartitions {
		w.fail(task.Permanent(fmt.Errorf("a shuffle has from 1 to %d partitions, not %d", MaxPartitions, partitions)))
		return nil, w.err
	}
	return &RawWriter{collector: newCollector(w, partitions, sorted, task.Borrowing)}, nil
}

// Add copies a record into a partition, which ByHash or ByRange may choose. After a
// failure it does nothing.
func (w *RawWriter) Add(partition int, key, value []byte) {
	c := w.collector
	if partition < 0 || partition >= c.partitions {
		c.fail(task.Permanent(fmt.Errorf("a record was put in partition %d, but partitions are 0 to %d", partition, c.partitions-1)))
	}
	w.keys.observe([]string{stringOf(key)})
	c.add(partition, key, value)
}

// AddBlock copies a block, such as an encoded batch of rows, into a partition. A block
// is one record with an empty key, so it comes out whole and in the order of adding.
func (w *RawWriter) AddBlock(partition int, block []byte) { w.Add(partition, nil, block) }

// Close writes the file and sets the attempt's Checksum, or returns the first
// failure. Call it once.
func (w *RawWriter) Close() error {
	err := w.close()
	if err == nil {
		w.collector.t.Meter.Add(MapOutputBytes, w.collector.added)
	}
	return err
}

func (w *RawWriter) close() error {
	c := w.collector
	defer c.t.Meter.Enter(c.t.Meter.Enter(meter.Spill))
	defer c.release()
	path := c.t.Host.Outputs.MapOutput(c.t.Attempt)
	if c.alive() {
		w.write(path)
	}
	if c.err != nil {
		_ = os.Remove(path) // there may be none
	}
	return c.err
}

func (w *RawWriter) write(path string) {
	c := w.collector
	defer c.recover()
	c.endAdding()
	c.fail(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		c.fail(err)
		return
	}
	var out *fileWriter
	if len(c.spills) == 0 {
		out = c.writeBuffer(file)
	} else {
		out = c.writeSpills(file)
	}
	w.load, c.t.Checksum = Load{Records: out.records, Bytes: out.bytes}, out.contentSum()
	c.t.Meter.Add(MapOutputRecords, w.keys.seen)
	if !w.result {
		c.t.Meter.Add(MaterializedBytes, out.written-int64(len(out.index)))
		c.t.Meter.Add(ShuffledRecords, total(out.records))
	}
}
