package shuffle

import (
	"iter"
	"slices"
	"unsafe"

	"example.com/tandem/internal/data/batch"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// A combiner adds up each key's values in a hash table. When the table is full depends
// on nothing but the records and the attempt's memory, so a rerun has the same totals.
type combiner[K, V, C any] struct {
	typed[K, V]
	totalCodec *codec.Codec[C]
	start      func(V) C
	add        func(C, V) C

	table   *table[C]
	memory  *task.Reservation
	limit   int64
	found   []uint32 // the entry of each key of the batch
	fresh   int      // the first entry that has no total yet
	encoded []byte

	held  int64 // by the table's totals, when they were last measured
	added int64 // by the values taken since
}

func newCombiner[K, V, C any](types typed[K, V], totalCodec *codec.Codec[C], start func(V) C, add func(C, V) C) *combiner[K, V, C] {
	memory := types.t.Reserve(task.Combining)
	return &combiner[K, V, C]{typed: types, totalCodec: totalCodec, start: start, add: add, table: newTable[C](), memory: memory, limit: memory.Limit()}
}

// find gives each key an entry, or reports false if the table must be drained first.
func (c *combiner[K, V, C]) find(keys []string) bool {
	if c.full() || !c.table.reserve(len(keys), c.limit-c.held-c.added) {
		return false
	}
	c.found, c.fresh = slices.Grow(c.found[:0], len(keys))[:len(keys)], len(c.table.entries)
	c.table.find(keys, c.found)
	c.memory.Hold(c.table.size() + c.held + c.added)
	return true
}

// join adds the values to the entries just found.
func (c *combiner[K, V, C]) join(pairs []keyValue[K, V]) {
	if !c.totalCodec.PointerFree() || c.valueCodec.Shares() {
		c.joinCopies(pairs)
		return
	}
	entries, add, fresh := c.table.entries, c.add, c.fresh
	for i, index := range c.found {
		if e := &entries[index]; int(index) == fresh {
			e.value = c.start(pairs[i].value)
			fresh++
		} else {
			e.value = add(e.value, pairs[i].value)
		}
	}
}

// joinCopies is join for values that a total may keep or change. The caller may go on to
// change a slice, and a string may be part of a much longer one, which would stay alive.
func (c *combiner[K, V, C]) joinCopies(pairs []keyValue[K, V]) {
	for i, index := range c.found {
		value, total := &pairs[i].value, &c.table.entries[index].value
		if !c.valueCodec.PointerFree() {
			c.encoded = c.valueCodec.Append(c.encoded[:0], value)
			decodeValue(&c.typed, nil, c.encoded, value)
		}
		switch {
		case c.worker.err != nil:
			return
		case int(index) == c.fresh:
			*total = c.start(*value)
			c.added += heldBy(c.totalCodec, total)
			c.fresh++
		case c.totalCodec.PointerFree():
			*total = c.add(*total, *value)
		default:
			// Measuring the total each time would take too long, so it is taken to grow by the value.
			c.added += 1 + c.valueCodec.Size(unsafe.Slice(value, 1))
			*total = c.add(*total, *value)
		}
	}
}

// heldBy returns the memory that a value refers to.
func heldBy[T any](c *codec.Codec[T], value *T) int64 {
	return c.Size(unsafe.Slice(value, 1)) - int64(unsafe.Sizeof(*value))
}

// full measures the totals only when enough has been added to pay for it.
func (c *combiner[K, V, C]) full() bool {
	size := c.table.size()
	if len(c.table.entries) == 0 {
		return false
	}
	if c.totalCodec.PointerFree() {
		return size > c.limit
	}
	if c.added < max((size+c.held)/4, min(c.limit/64, batchBytes)) && size+c.held+c.added < c.limit {
		return false
	}
	c.held, c.added = 0, 0
	for i := range c.table.entries {
		c.held += heldBy(c.totalCodec, &c.table.entries[i].value)
	}
	return size+c.held > c.limit/4*3
}

// drain yields each encoded key with its total, in the order of adding, and empties the table.
func (c *combiner[K, V, C]) drain() iter.Seq2[[]byte, *C] {
	return func(yield func([]byte, *C) bool) {
		c.table.all()(yield)
		c.table.reset()
		c.held, c.added = 0, 0
	}
}

func (c *combiner[K, V, C]) release() {
	c.table = nil
	c.memory.Release()
}

// A Combiner adds up each key's values ahead of a shuffle, where Spec.Combine won't do
// because the totals are of another type. It emits its totals whenever its table is
// full, so a key may be emitted several times.
type Combiner[K, V, C any] struct {
	batcher  *batch.Batcher[keyValue[K, V]]
	keys     keyEncoder[K, V]
	combiner *combiner[K, V, C]
	emit     func(K, C)
}

// NewCombiner takes start, which makes a total of one value, and add, which adds a later
// value to a total. Each owns its arguments, as does emit.
func NewCombiner[K, V, C any](t *task.Context, start func(V) C, add func(C, V) C, emit func(K, C)) (*Combiner[K, V, C], error) {
	types, err := newTyped(t, Spec[K, V]{})
	if err != nil {
		return nil, err
	}
	totalCodec, err := codec.For[C]()
	if err != nil {
		return nil, t.Fail(task.Permanent(err))
	}
	c := &Combiner[K, V, C]{keys: keyEncoder[K, V]{codec: types.keyCodec}, combiner: newCombiner(types, totalCodec, start, add), emit: emit}
	maxLen := min(batchRecords, batch.Len[C]())
	if !totalCodec.PointerFree() {
		maxLen = 1 // A small value may start a huge total.
	}
	c.batcher = batch.New(maxLen, c.take)
	return c, nil
}

// Add takes a record, and keeps nothing that the caller could change.
func (c *Combiner[K, V, C]) Add(key K, value V) {
	if c.batcher.Put(keyValue[K, V]{value, key}) {
		c.batcher.Flush()
	}
}

func (c *Combiner[K, V, C]) take(pairs []keyValue[K, V]) bool {
	for keys := c.keys.encode(pairs); !c.combiner.find(keys); {
		c.emitAll()
	}
	c.combiner.join(pairs)
	return c.combiner.worker.err == nil
}

func (c *Combiner[K, V, C]) emitAll() {
	var arena codec.Arena
	var key K
	for encoded, total := range c.combiner.drain() {
		decodeKey(&c.combiner.typed, &arena, encoded, &key)
		if c.combiner.worker.err != nil {
			return
		}
		c.emit(key, *total)
	}
}

// Flush emits the totals that are left.
func (c *Combiner[K, V, C]) Flush() {
	if c.batcher.Flush() {
		c.emitAll()
	}
}

// Close frees the Combiner's memory, and drops what hasn't been emitted.
func (c *Combiner[K, V, C]) Close() { c.combiner.release() }
