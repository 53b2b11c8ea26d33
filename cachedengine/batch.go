package cachedengine

import (
	"example.com/tandem/internal/data/batch"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/engine/lineage"
)

// A batcher gathers the records that a user's function makes.
type batcher[T any] = batch.Batcher[T]

func newBatcher[T any](yield func([]T) bool) *batcher[T] { return batch.New(batch.MaxLen, yield) }

// emitter returns out.Add for a user's function, which might call it from several
// goroutines. Close the guard when that function is done.
func emitter[T any](p lineage.Partition, out *batcher[T]) (emit func(T), guard *task.CallGuard) {
	guard = new(p.Attempt().Guard("emit"))
	return func(record T) {
		if !guard.Enter() {
			return
		}
		if out.Put(record) {
			out.Flush()
		}
		guard.Leave()
	}, guard
}

// keeper returns a function that makes a record safe to keep and to change.
func keeper[T any]() func(T) T {
	c, err := codec.For[T]()
	if err != nil || !c.Shares() {
		return func(record T) T { return record }
	}
	return func(record T) T { return c.Clone([]T{record})[0] }
}
