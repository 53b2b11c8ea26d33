package shuffle

import (
	"fmt"
	"slices"
	"unsafe"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/batch"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// Records are handled in batches of about this many bytes, and no more records
// than keep a batch's table entries in the processor's nearest cache.
const (
	batchBytes   = 64 << 10
	batchRecords = 256
)

type keyValue[K, V any] struct {
	value V // It is first because Go pads a last field of no size.
	key   K
}

// An encoder is the part of a Writer or Sorter that takes typed records. They pass from
// a batch, through the combiner if there is one, to the collector.
type encoder[K, V any] struct {
	typed[K, V]
	guard     task.CallGuard
	batcher   *batch.Batcher[keyValue[K, V]]
	keys      keyEncoder[K, V]
	counter   *keyCounter
	combiner  *combiner[K, V, V]
	collector *collector

	valueBytes []byte
	decodedKey K
}

func newEncoder[K, V any](types typed[K, V], to *collector, counter *keyCounter) *encoder[K, V] {
	e := &encoder[K, V]{typed: types, guard: types.t.Guard("emit"), keys: keyEncoder[K, V]{codec: types.keyCodec}, counter: counter, collector: to}
	e.batcher = batch.New(batchRecords, func(pairs []keyValue[K, V]) bool {
		// A record with a slice, map or pointer comes alone. Its time is left in the
		// caller's phase, because reading the clock would take longer.
		e.take(pairs, !e.keyShares && !e.valueCodec.Shares())
		return e.worker.err == nil
	})
	if e.spec.Combine != nil {
		e.combiner = newCombiner(types, e.valueCodec, func(value V) V { return value }, e.spec.Combine)
	}
	if e.spec.CombineRun != nil {
		to.memory = e.t.Reserve(task.Combining)
		to.combineRun = func(run source, out *fileWriter) { combineRun(&e.typed, run, out) }
	}
	return e
}

// adder returns the function that takes a record. A method's value would cost
// each record another call. If adder were inlined, the calls in its closure wouldn't be.
//
//go:noinline
func (e *encoder[K, V]) adder() func(K, V) {
	return func(key K, value V) {
		if !e.guard.Enter() {
			return
		}
		if e.batcher.Put(keyValue[K, V]{value, key}) {
			e.batcher.Flush()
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
	e.batcher.Flush()
	if e.combiner != nil {
		e.drain()
		e.combiner.release()
	}
	return true
}

// take passes on a batch. If it is metered, its time counts as encoding, but for the user's function.
func (e *encoder[K, V]) take(pairs []keyValue[K, V], metered bool) {
	if !e.worker.alive() {
		return
	}
	defer e.worker.recover()
	if metered {
		defer e.t.Meter.Enter(e.t.Meter.Enter(e.worker.encoding))
	}
	keys := e.keys.encode(pairs)
	e.counter.observe(keys)
	if e.combiner == nil {
		for i, key := range keys {
			e.collect(&pairs[i].key, bytesOf(key), &pairs[i].value)
		}
		return
	}
	for !e.combiner.find(keys) {
		// A key may now be collected twice. Sorting brings the repeats together.
		e.collector.sorted = true
		e.collector.joinRepeats = func(sorted source) source { return newCombining(e.typed, sorted) }
		e.drain()
		if e.worker.err != nil {
			return
		}
	}
	if metered {
		e.t.Meter.Enter(meter.Compute)
	}
	e.combiner.join(pairs)
}

// drain moves the combiner's entries to the collector.
func (e *encoder[K, V]) drain() {
	if !e.worker.alive() {
		return
	}
	defer e.worker.recover()
	defer e.t.Meter.Enter(e.t.Meter.Enter(e.worker.encoding))
	for key, value := range e.combiner.drain() {
		if e.spec.Partition != nil {
			decodeKey(&e.typed, nil, key, &e.decodedKey)
		}
		e.collect(&e.decodedKey, key, value)
	}
}

func (e *encoder[K, V]) collect(key *K, encodedKey []byte, value *V) {
	partition := 0
	if e.spec.Partition != nil {
		partition = e.spec.Partition(*key, encodedKey)
		if partition < 0 || partition >= e.spec.Partitions {
			e.worker.fail(task.Permanent(fmt.Errorf("the partitioner put the key %s in partition %d, but partitions are 0 to %d",
				showKey(*key), partition, e.spec.Partitions-1)))
		}
	} else if e.spec.Partitions > 1 {
		partition = ByHash(encodedKey, e.spec.Partitions)
	}
	e.valueBytes = e.valueCodec.Append(e.valueBytes[:0], value)
	e.collector.add(partition, encodedKey, e.valueBytes)
}

// A keyEncoder encodes the keys of a batch.
type keyEncoder[K, V any] struct {
	codec   *codec.Key[K]
	data    []byte
	encoded []string
}

// encode returns strings that are valid until it is called again.
func (e *keyEncoder[K, V]) encode(pairs []keyValue[K, V]) []string {
	e.encoded = slices.Grow(e.encoded[:0], len(pairs))
	data, encoded := e.data[:0], e.encoded[:len(pairs)]
	if e.codec.IsString() {
		for i := range pairs {
			encoded[i] = *(*string)(unsafe.Pointer(&pairs[i].key))
		}
		return encoded
	}
	for i := range pairs {
		start := len(data)
		data = e.codec.Append(data, &pairs[i].key)
		encoded[i] = stringOf(data[start:])
	}
	e.data = data
	return encoded
}
