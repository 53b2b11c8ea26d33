package shuffle

import (
	"bytes"
	"errors"
	"slices"
	"unsafe"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// A combiner joins the values of equal keys in a table, before they are encoded.
type combiner[K, V any] struct {
	typed[K, V]
	table   *table[V]
	budget  int64
	found   []uint32
	encoded []byte

	held  int64 // by the table's values, when they were last measured
	added int64 // by those taken since
}

// find gives each key an entry, or reports false if the table must be emptied first.
func (c *combiner[K, V]) find(keys []string) bool {
	if c.full() || !c.table.reserve(len(keys), c.budget-c.held-c.added) {
		return false
	}
	c.found = slices.Grow(c.found[:0], len(keys))[:len(keys)]
	c.table.find(keys, c.found)
	return true
}

// join puts values in the entries just found, of which those from fresh on are new.
func (c *combiner[K, V]) join(values []V, fresh int) {
	if !c.valueCodec.PointerFree() && !c.own(values) {
		return
	}
	entries, combine := c.table.entries, c.spec.Combine
	for i, index := range c.found {
		if e := &entries[index]; int(index) == fresh {
			e.value = values[i]
			fresh++
		} else {
			e.value = combine(e.value, values[i])
		}
	}
}

// own replaces values with copies. The caller may go on to change a slice, and a
// string may be part of a much longer one, which the table would keep alive.
func (c *combiner[K, V]) own(values []V) bool {
	for i := range values {
		c.encoded = c.valueCodec.Append(c.encoded[:0], &values[i])
		decodeValue(&c.typed, nil, c.encoded, &values[i])
	}
	c.added += c.valueCodec.Size(values)
	return c.worker.err == nil
}

// full measures the values only when enough have been added to pay for it.
func (c *combiner[K, V]) full() bool {
	size := c.table.size()
	if len(c.table.entries) == 0 {
		return false
	}
	if c.valueCodec.PointerFree() {
		return size > c.budget
	}
	if c.added < max((size+c.held)/4, min(c.budget/64, batchBytes)) && size+c.held+c.added < c.budget {
		return false
	}
	c.held, c.added = 0, 0
	for i := range c.table.entries {
		value := &c.table.entries[i].value
		c.held += c.valueCodec.Size(unsafe.Slice(value, 1)) - int64(unsafe.Sizeof(*value))
	}
	return size+c.held > c.budget/4*3
}

func (c *combiner[K, V]) reset() {
	c.table.reset()
	c.held, c.added = 0, 0
}

func decodeValue[K, V any](w *typed[K, V], arena *codec.Arena, src []byte, value *V) {
	if rest, err := w.valueCodec.DecodeIn(arena, src, value); err != nil {
		w.worker.undecodable(err)
	} else if len(rest) > 0 {
		w.worker.undecodable(codec.ErrCorrupt)
	}
}

func decodeKey[K, V any](w *typed[K, V], arena *codec.Arena, src []byte, key *K) {
	if err := w.keyCodec.DecodeIn(arena, src, key); err != nil {
		w.worker.undecodable(err)
	}
}

// undecodable is for bytes that have passed their checksum, so no rerun would help.
func (w *worker) undecodable(err error) { w.fail(task.Permanent(err)) }

// A combining is a source that joins the adjacent equal keys of another.
type combining[K, V any] struct {
	typed[K, V]
	from      source
	ahead     *record
	record    record
	sum, term V
}

func newCombining[K, V any](w typed[K, V], from source) source {
	return &combining[K, V]{typed: w, from: from, ahead: from.next()}
}

func (c *combining[K, V]) next() *record {
	if c.ahead == nil || c.worker.err != nil {
		return nil
	}
	r := &c.record
	r.key, r.value = append(r.key[:0], c.ahead.key...), append(r.value[:0], c.ahead.value...)
	joined := false
	for c.ahead = c.from.next(); c.ahead != nil && bytes.Equal(c.ahead.key, r.key); c.ahead = c.from.next() {
		if !joined {
			decodeValue(&c.typed, nil, r.value, &c.sum)
		}
		if decodeValue(&c.typed, nil, c.ahead.value, &c.term); c.worker.err != nil {
			return nil
		}
		c.sum, joined = c.spec.Combine(c.sum, c.term), true
	}
	if joined {
		r.value = c.valueCodec.Append(r.value[:0], &c.sum)
		c.worker.checkSize(r.key, r.value)
	}
	return r
}

// combineRun writes what Spec.CombineRun makes of a sorted run.
func combineRun[K, V any](w *typed[K, V], from source, out *fileWriter) {
	run := newReader(*w, newRawReader(w.worker, from))
	run.spec.SameGroup, run.raw.records = nil, w.t.Meter.Counter(CombineInputRecords)
	var key K
	var value V
	var r record
	var previous []byte
	emitted := w.t.Meter.Counter(CombineOutputRecords)
	w.worker.fail(w.spec.CombineRun(run, func(k K, v V) {
		key, value = k, v
		previous, r.key = r.key, w.keyCodec.Append(previous[:0], &key)
		r.value = w.valueCodec.Append(r.value[:0], &value)
		if bytes.Compare(previous, r.key) > 0 {
			w.worker.fail(task.Permanent(errors.New("the combiner emitted keys out of order: it must keep the keys that it is given")))
		}
		if w.worker.checkSize(r.key, r.value) {
			out.add(r.key, r.value)
			*emitted++
		}
	}))
}
