package shuffle

import (
	"bytes"
	"iter"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// A Reader decodes what a RawReader reads, and yields it once, either by Batches or, if
// it is sorted, by NextGroup. Keys and values are safe to keep. If it fails it just
// ends, so check Err or Close before trusting that it has yielded everything.
type Reader[K, V any] struct {
	typed[K, V]
	raw   *RawReader
	arena codec.Arena

	// The batch.
	keys    []K
	values  []V
	changes []bool // whether each key differs from the one before
	at      int

	lastKey     K // of the last record decoded
	lastEncoded []byte
	started     bool

	// The group.
	key     K
	inGroup bool
	taken   bool // some of its records have been
	encoded []byte
	each    iter.Seq[V]
}

// Open reads a partition of a stage's map output: in key order if the spec is
// Sorted, and otherwise in map order. It doesn't combine; see OpenCombined.
func Open[K, V any](t *task.Context, stage wire.StageID, partition int, spec Spec[K, V]) (*Reader[K, V], error) {
	outputs, ok := t.Inputs[stage]
	if !ok {
		return nil, t.Fail(task.Missing(stage))
	}
	return open(t, outputs, partition, spec)
}

// OpenOne is Open for all that one map wrote, when it wrote one partition.
func OpenOne[K, V any](t *task.Context, stage wire.StageID, mapTask int, spec Spec[K, V]) (*Reader[K, V], error) {
	outputs, ok := t.Inputs[stage]
	if !ok {
		return nil, t.Fail(task.Missing(stage))
	}
	return open(t, outputs[mapTask:mapTask+1], 0, spec)
}

func open[K, V any](t *task.Context, outputs []wire.Output, partition int, spec Spec[K, V]) (*Reader[K, V], error) {
	types, err := newTyped(t, spec)
	if err != nil {
		return nil, err
	}
	raw, err := types.worker.open(outputs, partition, spec.Sorted)
	if err != nil {
		return nil, err
	}
	return newReader(types, raw), nil
}

func newReader[K, V any](types typed[K, V], raw *RawReader) *Reader[K, V] {
	r := &Reader[K, V]{typed: types, raw: raw}
	r.each = func(yield func(V) bool) {
		for r.step() && yield(r.values[r.at-1]) {
			continue
		}
	}
	return r
}

// Batches yields keys and their values. The two slices are reused.
func (r *Reader[K, V]) Batches() iter.Seq2[[]K, []V] {
	return func(yield func([]K, []V) bool) {
		for r.fill() && yield(r.keys, r.values) {
			continue
		}
	}
}

// NextGroup moves to the next key, past any values that weren't read.
func (r *Reader[K, V]) NextGroup() bool {
	for r.step() {
		continue
	}
	if r.at == len(r.keys) && !r.fill() {
		return false
	}
	r.key, r.inGroup, r.taken = r.keys[r.at], true, false
	*r.raw.groups++
	return true
}

// Key returns the group's first key.
func (r *Reader[K, V]) Key() K { return r.key }

// EncodedKey returns Key in its codec.Key form, by which two readers can be kept
// in step. It is valid until the next call.
func (r *Reader[K, V]) EncodedKey() []byte {
	r.encoded = r.keyCodec.Append(r.encoded[:0], &r.key)
	return r.encoded
}

// Values yields the values of the current group that haven't been read yet. They
// are read as they are needed, so a group may be larger than memory.
func (r *Reader[K, V]) Values() iter.Seq[V] { return r.each }

// Pairs is Values with each value's own key, which varies under Spec.SameGroup.
func (r *Reader[K, V]) Pairs() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for r.step() && yield(r.keys[r.at-1], r.values[r.at-1]) {
			continue
		}
	}
}

// step moves past one record of the group, if it has another.
func (r *Reader[K, V]) step() bool {
	if !r.inGroup {
		return false
	}
	if r.at == len(r.keys) && !r.fill() ||
		r.taken && r.changes[r.at] && (r.spec.SameGroup == nil || !r.spec.SameGroup(r.key, r.keys[r.at])) {
		r.inGroup = false
		return false
	}
	r.at++
	r.taken = true
	return true
}

// fill decodes the next batch, and reports whether there is one.
func (r *Reader[K, V]) fill() bool {
	r.keys, r.values, r.changes, r.at = r.keys[:0], r.values[:0], r.changes[:0], 0
	if r.raw.from == nil || !r.worker.alive() {
		return false
	}
	defer r.t.Meter.Enter(r.t.Meter.Enter(r.worker.decoding))
	r.decode()
	if r.worker.err != nil {
		r.keys = r.keys[:0]
	}
	return len(r.keys) > 0
}

func (r *Reader[K, V]) decode() {
	defer r.worker.recover()
	var zero V
	for size := 0; size < batchBytes && len(r.keys) < batchRecords; {
		next := r.raw.next()
		if next == nil {
			return
		}
		changed := !r.spec.Sorted || !r.started || !bytes.Equal(next.key, r.lastEncoded)
		if changed || r.keyShares {
			decodeKey(&r.typed, &r.arena, next.key, &r.lastKey)
		}
		if changed && r.spec.Sorted {
			r.lastEncoded, r.started = append(r.lastEncoded[:0], next.key...), true
		}
		r.keys, r.values, r.changes = append(r.keys, r.lastKey), append(r.values, zero), append(r.changes, changed)
		decodeValue(&r.typed, &r.arena, next.value, &r.values[len(r.values)-1])
		size += len(next.key) + len(next.value)
	}
}

// Err returns the failure that ended the reading, if any.
func (r *Reader[K, V]) Err() error { return r.worker.err }

// Close frees the Reader's memory and files, and returns Err. It may be repeated.
func (r *Reader[K, V]) Close() error {
	r.keys, r.values, r.at, r.inGroup = nil, nil, 0, false
	return r.raw.Close()
}
