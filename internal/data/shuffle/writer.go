package shuffle

import (
	"context"

	"example.com/tandem/internal/data/task"
)

// A Writer is a RawWriter of typed records. With Spec.Combine, a key is in the output once.
type Writer[K, V any] struct {
	// Add takes a record, and keeps nothing that the caller could change. After a
	// failure it does nothing.
	Add func(key K, value V)

	encoder *encoder[K, V]
	raw     *RawWriter
}

// NewWriter starts the attempt's map output.
func NewWriter[K, V any](t *task.Context, spec Spec[K, V]) (*Writer[K, V], error) {
	types, err := newTyped(t, spec)
	if err != nil {
		return nil, err
	}
	raw, err := newRawWriter(types.worker, spec.Partitions, spec.Sorted)
	if err != nil {
		return nil, err
	}
	raw.result = spec.Result
	types.worker.anyOrder = spec.Combine != nil && !spec.Sorted
	e := newEncoder(types, raw.collector, &raw.keys)
	return &Writer[K, V]{Add: e.adder(), encoder: e, raw: raw}, nil
}

// Close is as for a RawWriter.
func (w *Writer[K, V]) Close() error {
	t := w.encoder.t
	if !w.encoder.end() {
		return context.Cause(t)
	}
	if err := w.raw.close(); err != nil {
		return err
	}
	if w.encoder.spec.Combine != nil {
		t.Meter.Add(CombineInputRecords, w.raw.keys.seen)
		t.Meter.Add(CombineOutputRecords, total(w.raw.load.Records))
	} else {
		t.Meter.Add(MapOutputBytes, w.raw.collector.added)
	}
	return nil
}

// Load describes what a closed Writer wrote.
func (w *Writer[K, V]) Load() Load {
	return w.raw.Load(func(encoded []byte) string {
		var key K
		_ = w.encoder.keyCodec.Decode(encoded, &key) // a reducer reports a key that can't be decoded
		return showKey(key)
	})
}
