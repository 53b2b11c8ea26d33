package shuffle

import (
	"bytes"
	"errors"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/task"
)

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
		decodeValue(&c.typed, nil, c.ahead.value, &c.term)
		if c.worker.err != nil {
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
	run.worker.decoding = meter.Spill // The run is on its way to disk, and hasn't been shuffled.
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
