package shuffle

import (
	"bytes"
	"iter"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

// A RawReader yields a partition's records once, either by Records or, if they are
// sorted, by NextGroup. If it fails it just ends, so check Err or Close before trusting
// that it has yielded everything.
//
// It isn't worth reading the clock for a record, so the time is left in the caller's phase.
type RawReader struct {
	*worker
	from            source // It is nil at the end.
	records, groups *int64 // These count what has been read.
	release         func()

	key     []byte  // of the group
	ahead   *record // It has been read but not yielded.
	inGroup bool
}

func newRawReader(w *worker, from source) *RawReader {
	return &RawReader{worker: w, from: from, records: new(int64), groups: new(int64), release: func() {}}
}

// OpenRaw reads a partition of a stage's map output: in key order if the spec is
// Sorted, and otherwise in map order.
func OpenRaw(t *task.Context, stage wire.StageID, partition int, spec RawSpec) (*RawReader, error) {
	return OpenRawFrom(t, stage, 0, len(t.Inputs[stage]), partition, spec)
}

// OpenRawFrom is OpenRaw for only the map tasks from first up to end.
func OpenRawFrom(t *task.Context, stage wire.StageID, first, end, partition int, spec RawSpec) (*RawReader, error) {
	outputs, ok := t.Inputs[stage]
	if !ok {
		return nil, t.Fail(task.Missing(stage))
	}
	return newWorker(t, spec.Compress).open(outputs[first:end], partition, spec.Sorted)
}

func (w *worker) open(outputs []wire.Output, partition int, sorted bool) (*RawReader, error) {
	m := w.t.Meter
	defer m.Enter(m.Enter(meter.Shuffle))
	fetched, merging := w.t.Reserve(task.Buffering), w.t.Reserve(task.Buffering)
	regions := w.gather(outputs, partition, fetched, stallLimit)
	r := newRawReader(w, w.concatenate(regions))
	r.records = m.Counter(ReduceInputRecords)
	r.release = func() {
		fetched.Release()
		merging.Release()
		w.removeAllScratch()
	}
	if sorted {
		m.Add(MergedMapOutputs, int64(len(regions)))
		r.from, r.groups = w.merge(regions, merging), m.Counter(ReduceInputGroups)
	}
	if w.err != nil {
		return nil, r.Close()
	}
	return r, nil
}

func (r *RawReader) next() *record {
	if r.from == nil {
		return nil
	}
	next := r.from.next()
	if next == nil {
		r.from = nil
		return nil
	}
	*r.records++
	return next
}

// Records yields each key and value, or each block with an empty key. They must not be
// changed, and are valid until the next are yielded.
func (r *RawReader) Records() iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		for next := r.next(); next != nil && yield(next.key, next.value); next = r.next() {
			continue
		}
	}
}

// NextGroup moves to the next key, past any values that weren't read.
func (r *RawReader) NextGroup() bool {
	for r.nextInGroup() != nil {
		continue
	}
	if r.ahead == nil {
		r.ahead = r.next()
	}
	if r.ahead == nil {
		return false
	}
	r.key, r.inGroup = append(r.key[:0], r.ahead.key...), true
	*r.groups++
	return true
}

// Key returns the group's key, which is valid until NextGroup.
func (r *RawReader) Key() []byte { return r.key }

// Values yields the values of the current group that haven't been read yet, each valid
// until the next. They are read as they are needed, so a group may be larger than memory.
func (r *RawReader) Values() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for next := r.nextInGroup(); next != nil && yield(next.value); next = r.nextInGroup() {
			continue
		}
	}
}

func (r *RawReader) nextInGroup() *record {
	if !r.inGroup {
		return nil
	}
	next := r.ahead
	if next != nil {
		r.ahead = nil
		return next
	}
	next = r.next()
	if next == nil || !bytes.Equal(next.key, r.key) {
		r.ahead, r.inGroup = next, false
		return nil
	}
	return next
}

// Err returns the failure that ended the reading, if any.
func (r *RawReader) Err() error { return r.err }

// Close frees the reader's memory and files, and returns Err. It may be repeated.
func (r *RawReader) Close() error {
	r.from, r.ahead, r.inGroup = nil, nil, false
	r.release()
	return r.err
}
