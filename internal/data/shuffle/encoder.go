package shuffle

import (
	"fmt"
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

// An encoder is the part of a Writer or Sorter that takes typed records. They pass from
// a batch, through the combiner if there is one, to the collector.
type encoder[K, V any] struct {
	keys    []K // as long as the batch may be; it starts small, in case records are huge
	values  []V
	waiting int // in the batch
	guard   task.CallGuard

	typed[K, V]
	combiner     *combiner[K, V]
	collector    *collector
	counter      *keyCounter
	encodedBytes int64 // of keys and values, if there is no combiner

	keyBytes, valueBytes []byte
	encodedKeys          []string
	decodedKey           K
}

func newEncoder[K, V any](types typed[K, V], to *collector, counter *keyCounter) *encoder[K, V] {
	e := &encoder[K, V]{typed: types, collector: to, counter: counter, keys: make([]K, 1), values: make([]V, 1), guard: types.t.Guard("emit")}
	if e.spec.Combine != nil {
		to.budget = min(to.memory/2, maxBuffer)
		e.combiner = &combiner[K, V]{typed: types, table: newTable[V](), budget: to.memory / 2}
	}
	if e.spec.CombineRun != nil {
		to.combineRun = func(run source, out *fileWriter) { combineRun(&e.typed, run, out) }
	}
	return e
}

// adder returns the function that takes a record. A method's value would cost
// each record another call.
func (e *encoder[K, V]) adder() func(K, V) {
	return func(key K, value V) {
		if !e.guard.Enter() {
			return
		}
		e.keys[e.waiting], e.values[e.waiting] = key, value
		if e.waiting++; e.waiting == len(e.keys) {
			e.flush()
		}
		e.guard.Leave()
	}
}

// end passes on all that is in the batch and the combiner. If it returns false, the
// attempt has failed, and a stray goroutine may still be using the encoder.
func (e *encoder[K, V]) end() bool {
	if !e.guard.Close() {
		return false
	}
	e.flush()
	if e.combiner != nil && e.worker.alive() {
		e.drain()
	}
	e.combiner = nil
	return true
}

// flush empties the batch. A record with a slice, map or pointer can't wait in
// one. As it comes alone, its time is left in the caller's phase: reading the
// clock would take longer.
func (e *encoder[K, V]) flush() {
	keys, values := e.keys[:e.waiting], e.values[:e.waiting]
	e.waiting = 0
	if len(keys) == 0 || !e.worker.alive() {
		return
	}
	defer e.worker.recover()
	if e.keyShares || e.valueCodec.Shares() {
		e.take(keys, values, false)
		return
	}
	defer e.t.Meter.Enter(e.t.Meter.Enter(meter.Spill))
	size := e.take(keys, values, true)
	limit := min(2*len(e.keys), batchRecords, batchBytes*len(keys)/(size+1)+1)
	e.keys, e.values = slices.Grow(keys[:0], limit)[:limit], slices.Grow(values[:0], limit)[:limit]
}

// take returns about how many bytes the records have.
func (e *encoder[K, V]) take(keys []K, values []V, metered bool) (size int) {
	encoded := e.encodeKeys(keys)
	e.counter.observe(encoded)
	if e.combiner == nil {
		for i, key := range encoded {
			e.valueBytes = e.valueCodec.Append(e.valueBytes[:0], &values[i])
			e.collect(&keys[i], bytesOf(key), e.valueBytes)
			size += len(key) + len(e.valueBytes)
		}
		e.encodedBytes += int64(size)
		return size
	}
	fresh := len(e.combiner.table.entries)
	for !e.combiner.find(encoded) && e.worker.err == nil {
		// A key may now be collected twice. Sorting brings the repeats together.
		e.collector.sorted, fresh = true, 0
		e.collector.joinRepeats = func(sorted source) source { return newCombining(e.typed, sorted) }
		e.drain()
	}
	if metered {
		size = len(keys)*len(encoded[0]) + int(e.valueCodec.Size(values))
		e.t.Meter.Enter(meter.Compute)
	}
	if e.worker.err == nil {
		e.combiner.join(values, fresh)
	}
	return size
}

// encodeKeys returns strings that are valid until it is called again.
func (e *encoder[K, V]) encodeKeys(keys []K) []string {
	if e.keyCodec.IsString() {
		return unsafe.Slice((*string)(unsafe.Pointer(&keys[0])), len(keys))
	}
	data, encoded := e.keyBytes[:0], e.encodedKeys[:0]
	for i := range keys {
		start := len(data)
		data = e.keyCodec.Append(data, &keys[i])
		encoded = append(encoded, stringOf(data[start:]))
	}
	e.keyBytes, e.encodedKeys = data, encoded
	return encoded
}

// drain moves the combiner's entries to the collector.
func (e *encoder[K, V]) drain() {
	defer e.worker.recover()
	defer e.t.Meter.Enter(e.t.Meter.Enter(meter.Spill))
	for key, value := range e.combiner.table.all() {
		if e.spec.Partition != nil {
			decodeKey(&e.typed, nil, key, &e.decodedKey)
		}
		e.valueBytes = e.valueCodec.Append(e.valueBytes[:0], value)
		e.collect(&e.decodedKey, key, e.valueBytes)
	}
	e.combiner.reset()
}

func (e *encoder[K, V]) collect(key *K, encoded, value []byte) {
	partition := 0
	if e.spec.Partition != nil {
		partition = e.spec.Partition(*key, encoded)
		if partition < 0 || partition >= e.spec.Partitions {
			e.worker.fail(task.Permanent(fmt.Errorf("the partitioner put the key %s in partition %d, but partitions are 0 to %d",
				showKey(*key), partition, e.spec.Partitions-1)))
		}
	} else if e.spec.Partitions > 1 {
		partition = ByHash(encoded, e.spec.Partitions)
	}
	e.collector.add(partition, encoded, value)
}
