package shuffle

import (
	"fmt"
	"os"
	"slices"
	"unsafe"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/task"
)

// Records are handled in batches of about this many bytes, and no more records
// than keep a batch's table entries in the processor's nearest cache.
const (
	batchBytes   = 64 << 10
	batchRecords = 256
)

// A collector is the part of a Writer or Sorter that takes records. They pass
// from a batch, through the combiner if there is one, to the buffer, which
// spills to disk whenever it is full.
type collector[K, V any] struct {
	keys    []K // as long as the batch may be; it starts small, in case records are huge
	values  []V
	waiting int // in the batch
	guard   task.CallGuard

	typed[K, V]
	combiner *combiner[K, V]
	repeats  bool // the combiner has overflowed, so a key may be buffered twice
	buffer   buffer
	budget   int64 // the buffer's
	spills   []string
	sample   sample
	taken    int64 // bytes of keys and values, if there is no combiner

	keyBytes, valueBytes []byte
	encodedKeys          []string
	decodedKey           K
}

func newCollector[K, V any](t *task.Context, spec Spec[K, V]) (collector[K, V], error) {
	w, err := newTyped(t, spec)
	c := collector[K, V]{typed: w, keys: make([]K, 1), values: make([]V, 1), budget: w.worker.memory, buffer: buffer{counts: make([]int, spec.Partitions)}}
	c.guard = t.Guard("emit")
	if spec.Combine != nil {
		c.budget /= 2
		c.combiner = &combiner[K, V]{typed: w, table: newTable[V](), budget: c.budget}
	}
	c.budget = min(c.budget, maxBuffer)
	return c, err
}

// adder returns the function that takes a record. A method's value would cost
// each record another call.
func (c *collector[K, V]) adder() func(K, V) {
	return func(key K, value V) {
		if !c.guard.Enter() {
			return
		}
		c.keys[c.waiting], c.values[c.waiting] = key, value
		if c.waiting++; c.waiting == len(c.keys) {
			c.flush()
		}
		c.guard.Leave()
	}
}

// end takes the last batch. If it returns false, the attempt has failed, and a stray
// goroutine may still be using the collector.
func (c *collector[K, V]) end() bool {
	if !c.guard.Close() {
		return false
	}
	c.flush()
	return true
}

// flush empties the batch. A record with a slice, map or pointer can't wait in
// one. As it comes alone, its time is left in the caller's phase: reading the
// clock would take longer.
func (c *collector[K, V]) flush() {
	keys, values := c.keys[:c.waiting], c.values[:c.waiting]
	c.waiting = 0
	if len(keys) == 0 || !c.worker.alive() {
		return
	}
	defer c.worker.recover()
	if c.keyShares || c.valueCodec.Shares() {
		c.take(keys, values, false)
		return
	}
	defer c.t.Meter.Enter(c.t.Meter.Enter(meter.Spill))
	size := c.take(keys, values, true)
	limit := min(2*len(c.keys), batchRecords, batchBytes*len(keys)/(size+1)+1)
	c.keys, c.values = slices.Grow(keys[:0], limit)[:limit], slices.Grow(values[:0], limit)[:limit]
}

// take returns about how many bytes the records have.
func (c *collector[K, V]) take(keys []K, values []V, metered bool) (size int) {
	encoded := c.encodeKeys(keys)
	c.sample.observe(encoded)
	if c.combiner == nil {
		for i, key := range encoded {
			c.valueBytes = c.valueCodec.Append(c.valueBytes[:0], &values[i])
			c.store(&keys[i], bytesOf(key), c.valueBytes)
			size += len(key) + len(c.valueBytes)
		}
		c.taken += int64(size)
		return size
	}
	fresh := len(c.combiner.table.entries)
	for !c.combiner.find(encoded) {
		// Sorting joins the repeats, so that the output doesn't depend on the budget.
		c.repeats, c.spec.Sorted, fresh = true, true, 0
		c.drain()
	}
	if metered {
		size = len(keys)*len(encoded[0]) + int(c.valueCodec.Size(values))
		c.t.Meter.Enter(meter.Compute)
	}
	c.combiner.join(values, fresh)
	return size
}

// encodeKeys returns strings that are valid until it is called again.
func (c *collector[K, V]) encodeKeys(keys []K) []string {
	if c.keyCodec.IsString() {
		return unsafe.Slice((*string)(unsafe.Pointer(&keys[0])), len(keys))
	}
	data, encoded := c.keyBytes[:0], c.encodedKeys[:0]
	for i := range keys {
		start := len(data)
		data = c.keyCodec.Append(data, &keys[i])
		encoded = append(encoded, unsafe.String(unsafe.SliceData(data[start:]), len(data)-start))
	}
	c.keyBytes, c.encodedKeys = data, encoded
	return encoded
}

// drain moves the combiner's entries to the buffer.
func (c *collector[K, V]) drain() {
	defer c.t.Meter.Enter(c.t.Meter.Enter(meter.Spill))
	for key, value := range c.combiner.table.all() {
		if c.spec.Partition != nil {
			decodeKey(&c.typed, nil, key, &c.decodedKey)
		}
		c.valueBytes = c.valueCodec.Append(c.valueBytes[:0], value)
		c.store(&c.decodedKey, key, c.valueBytes)
	}
	c.combiner.reset()
}

func (c *collector[K, V]) store(key *K, encoded, value []byte) {
	partition := 0
	if c.spec.Partition != nil {
		if partition = c.spec.Partition(*key, encoded); partition < 0 || partition >= c.spec.Partitions {
			c.worker.fail(task.Permanent(fmt.Errorf("the partitioner put the key %s in partition %d, but partitions are 0 to %d",
				showKey(*key), partition, c.spec.Partitions-1)))
		}
	} else if c.spec.Partitions > 1 {
		partition = ByHash(encoded, c.spec.Partitions)
	}
	if !c.worker.checkSize(encoded, value) {
		return
	}
	if c.buffer.add(partition, encoded, value); c.buffer.size >= c.budget {
		c.spill()
	}
}

// checkSize reports false after any failure.
func (w *worker) checkSize(key, value []byte) bool {
	if len(key)+len(value) > maxRecord {
		w.tooLarge(len(key) + len(value))
	}
	return w.err == nil
}

func (w *worker) tooLarge(size int) {
	w.fail(task.Permanent(fmt.Errorf("a key and its value take %d MiB, and the limit is %d MiB", size>>20, maxRecord>>20)))
}

func (c *collector[K, V]) spill() {
	defer c.t.Meter.Enter(c.t.Meter.Enter(meter.Spill))
	if file := c.worker.createScratch(); file != nil {
		c.spills = append(c.spills, file.Name())
		c.writeBuffer(file)
	}
	c.buffer.reset()
}

// writeBuffer writes the buffer as a whole file, and closes that.
func (c *collector[K, V]) writeBuffer(file *os.File) *fileWriter {
	out := c.worker.newFileWriter(file, c.spec.Partitions)
	defer out.close()
	for _, refs := range c.buffer.arrange() {
		if len(refs) > 0 && c.spec.CombineRun != nil {
			combineRun(&c.typed, c.ordered(refs), out)
		} else if len(refs) > 0 {
			out.addAll(c.ordered(refs))
		}
		out.endRegion()
	}
	return out
}

// ordered returns a partition of the buffer, sorted if the spec asks for that.
func (c *collector[K, V]) ordered(refs []ref) source {
	records := &buffered{buffer: &c.buffer, refs: refs}
	if !c.spec.Sorted {
		return records
	}
	c.buffer.sort(refs)
	return c.joinRepeats(records)
}

func (c *collector[K, V]) joinRepeats(sorted source) source {
	if c.repeats {
		return newCombining(c.typed, sorted)
	}
	return sorted
}

// settle leaves all the records either in the buffer, or in spills.
func (c *collector[K, V]) settle() {
	if c.combiner != nil {
		c.drain()
		c.combiner = nil
	}
	if len(c.spills) > 0 {
		if c.buffer.size > 0 {
			c.spill()
		}
		c.buffer.release()
	}
}

// spilled returns a partition of all the spills.
func (c *collector[K, V]) spilled(partition int) source {
	regions := make([]region, len(c.spills))
	for i, path := range c.spills {
		regions[i] = c.worker.locate(path, partition, nil)
		regions[i].alone = c.spec.Partitions == 1
	}
	if !c.spec.Sorted {
		return c.worker.concatenate(regions)
	}
	return c.joinRepeats(c.worker.merge(regions, c.worker.memory, c.joinRepeats))
}

func (c *collector[K, V]) release() {
	c.combiner = nil
	c.buffer.release()
	c.worker.removeAllScratch()
}
