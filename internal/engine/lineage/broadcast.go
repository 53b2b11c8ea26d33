package lineage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/store"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/define"
	"example.com/tandem/internal/runtime/driver"
)

// A Broadcast is a large value that goes to each executor once. It reaches a definition in
// its argument, and is freed when the program and its datasets no longer refer to it.
type Broadcast[T any] struct{ handle handle }

type broadcast struct {
	id     int
	digest wire.Digest
	value  any
}

// NewBroadcast sends a copy of value to the cluster.
func NewBroadcast[T any](ctx context.Context, app *driver.App, value T) (Broadcast[T], error) {
	s := sessionOf(app)
	b, shipment := &broadcast{id: s.newID()}, &define.Shipment{App: s.app}
	encoded, err := codec.Marshal(value)
	if err == nil {
		b.value, err = codec.Unmarshal[T](encoded)
	}
	if err == nil {
		b.digest, err = shipment.Add(ctx, driver.Bytes(encoded))
	}
	if err != nil {
		return Broadcast[T]{}, fmt.Errorf("broadcast: %w", err)
	}
	releaseWith(b, shipment)
	return Broadcast[T]{handle{&reference{id: b.id, session: s, target: b}}}, nil
}

// Value returns the value. An executor's tasks share it, so a task that is found to
// have changed it fails the action.
func (b Broadcast[T]) Value() T {
	ref := b.handle.ref
	if ref == nil {
		panic("cachedengine: a Broadcast is used that NewBroadcast didn't make")
	}
	if ref.target == nil {
		ref.target = &broadcast{value: loadBroadcast[T](ref.run, ref.run.stage.Broadcasts[ref.id])}
	}
	return ref.target.(*broadcast).value.(T)
}

func loadBroadcast[T any](r *taskRun, digest wire.Digest) T {
	loaded, err := store.Shared(r.Context, digest, 0, func() (*loadedBroadcast[T], int64, error) {
		defer r.Meter.Enter(r.Meter.Enter(meter.Read))
		encoded, err := os.ReadFile(r.Blob(digest))
		if err != nil {
			return nil, 0, err
		}
		r.Meter.Add(meter.LocalBytesRead, int64(len(encoded)))
		r.Meter.Enter(meter.Parse)
		value, err := codec.Unmarshal[T](encoded)
		if err != nil {
			return nil, 0, err
		}
		b := &loadedBroadcast[T]{digest: digest, value: []T{value}}
		b.codec, _ = codec.For[T]() // It has just decoded one.
		b.size = b.codec.Size(b.value)
		if b.codec.Shares() {
			b.fingerprint = b.codec.Fingerprint(b.value)
		}
		return b, b.size, nil
	})
	if r.failed(err) {
		panic(err) // The user's function can't go on without it.
	}
	if loaded.codec.Shares() {
		r.broadcastChecks = append(r.broadcastChecks, loaded.check)
	}
	return loaded.value[0]
}

// A loadedBroadcast is an executor's copy of a broadcast value.
type loadedBroadcast[T any] struct {
	digest      wire.Digest
	codec       *codec.Codec[T]
	value       []T // of one
	size        int64
	fingerprint uint64

	changed   atomic.Bool
	checkedIn atomic.Int64 // the last stage that found it intact
}

// A value up to this size is checked by every task. A check may take as long as decoding,
// which a large value is broadcast to avoid, so a larger one is checked once in each stage.
const checkedByEveryTask = 4 << 20

var errBroadcastChanged = task.Permanent(errors.New("a function changed the value of a Broadcast in place:" +
	" copy the slice or map before changing it"))

// check fails the attempt if the value has changed, and has later ones load it again.
func (b *loadedBroadcast[T]) check(r *taskRun) {
	stage := int64(r.Attempt.Stage)
	if !b.changed.Load() && (b.size <= checkedByEveryTask || b.checkedIn.Load() != stage) {
		if b.intact() {
			b.checkedIn.Store(stage)
		} else {
			store.Of(r.Host).Release(wire.Release{Blobs: []wire.Digest{b.digest}})
			b.changed.Store(true)
		}
	}
	if b.changed.Load() {
		r.failed(errBroadcastChanged)
	}
}

func (b *loadedBroadcast[T]) intact() bool {
	var err error
	defer codec.Recover(&err) // A change may have left a value with no encoding.
	return b.codec.Fingerprint(b.value) == b.fingerprint
}
