// Package shuffle moves records from map tasks to reduce tasks, for both engines.
//
// Its lower layer works on bytes. A map task adds keyed records or whole blocks to a
// RawWriter, which leaves one file with a region for each partition. A reduce task
// calls OpenRaw to read its region of every map's file. Writer and Reader are the same
// for Go values, which they encode, combine and decode. A Sorter groups or combines
// records within one task, with no shuffle. Each reserves its memory from the attempt,
// and spills when it is refused.
//
// Order is stable: records with equal keys come out in map order, and within a
// map in the order of adding. Every failure also goes through task.Context.Fail,
// so the user's code can't hide one. Each value here belongs to the attempt's
// goroutine. docs/shuffle.md has the method and the file format.
package shuffle

import (
	"context"
	"os"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// The counters that a shuffle keeps, under Hadoop's names where it has one.
const (
	MapOutputRecords     = "MAP_OUTPUT_RECORDS"            // added to a Writer
	MapOutputBytes       = "MAP_OUTPUT_BYTES"              // of their keys and values; with Combine, those are never encoded
	MaterializedBytes    = "MAP_OUTPUT_MATERIALIZED_BYTES" // of its regions, as stored
	ShuffledRecords      = "SHUFFLED_RECORDS"              // in its regions, after combining
	CombineInputRecords  = "COMBINE_INPUT_RECORDS"
	CombineOutputRecords = "COMBINE_OUTPUT_RECORDS"
	SpilledRecords       = "SPILLED_RECORDS" // written to local disk, map output included
	ShuffledMaps         = "SHUFFLED_MAPS"
	MergedMapOutputs     = "MERGED_MAP_OUTPUTS"   // those of them that were read in key order
	ReduceInputRecords   = "REDUCE_INPUT_RECORDS" // read from map output
	ReduceInputGroups    = "REDUCE_INPUT_GROUPS"
)

// A Spec describes a shuffle of typed records. Its writers and readers must agree on Sorted.
type Spec[K, V any] struct {
	Partitions int

	// Partition returns a key's partition, and keeps nothing of encoded, the key's
	// codec.Key form. If it is nil, keys go by hash. See also ByRange.
	Partition func(key K, encoded []byte) int

	// Combine, if set, joins two values of a key, the earlier first. It must be
	// associative. It owns both, so it may change and return either.
	Combine func(a, b V) V

	// CombineRun, if set, is given each sorted run of a partition on its way to
	// disk, and emits what is written instead, in key order. It needs Sorted.
	CombineRun func(run *Reader[K, V], emit func(K, V)) error

	// Sorted orders each partition by key, which Reader.NextGroup needs.
	Sorted bool

	// SameGroup, if set, joins adjacent keys in one group, for a secondary sort.
	SameGroup func(a, b K) bool

	Compress bool

	// Result marks records that are on their way to the driver, and so don't count as shuffled.
	Result bool
}

// A worker is what the parts of one Writer, Reader or Sorter have in common.
// They report a failure to it, and stop when it has one.
type worker struct {
	t        *task.Context
	compress bool
	anyOrder bool // The order of the records that it writes means nothing, and depends on the budget.
	err      error
	scratch  map[string]bool // files to remove

	// These are the phases of encoding records and of decoding them. Only a writer's are sure to
	// end on disk, and only a reader's came through a shuffle, so a sorter has others.
	encoding, decoding meter.Phase
}

func newWorker(t *task.Context, compress bool) *worker {
	return &worker{t: t, compress: compress, scratch: map[string]bool{}, encoding: meter.Spill, decoding: meter.Shuffle}
}

func (w *worker) fail(err error) {
	if err != nil && w.err == nil {
		w.err = w.t.Fail(err)
	}
}

// alive is called once a block or batch. It notices a kill, and shows progress.
func (w *worker) alive() bool {
	w.t.Meter.Tick()
	if w.err == nil && w.t.Err() != nil {
		w.err = context.Cause(w.t)
	}
	return w.err == nil
}

// recover, when deferred, fails the attempt for a value that has no encoding.
func (w *worker) recover() {
	switch value := recover().(type) {
	case nil:
	case codec.Error:
		w.fail(task.Permanent(w.t.Locate(value)))
	default:
		// The caller may be the user's function, which could swallow the panic and
		// carry on with records missing.
		w.fail(w.t.Locate(task.Panicked(value)))
	}
}

func createScratch(t *task.Context) (*os.File, error) {
	dir, err := t.Scratch()
	if err != nil {
		return nil, err
	}
	return os.CreateTemp(dir, "spill-")
}

// createScratch returns nil if it fails.
func (w *worker) createScratch() *os.File {
	file, err := createScratch(w.t)
	if err != nil {
		w.fail(err)
		return nil
	}
	w.scratch[file.Name()] = true
	return file
}

func (w *worker) removeScratch(path string) {
	delete(w.scratch, path)
	_ = os.Remove(path) // what stays goes with the attempt's folder
}

func (w *worker) removeAllScratch() {
	for path := range w.scratch {
		w.removeScratch(path)
	}
}

// A typed is a worker and its records' types.
//
// It has no methods, and no generic type here embeds one that has: the compiler
// makes four wrappers of each promoted method for every job in a user's program.
type typed[K, V any] struct {
	t          *task.Context
	worker     *worker
	spec       Spec[K, V]
	keyCodec   *codec.Key[K]
	valueCodec *codec.Codec[V]
	keyShares  bool // see codec.Codec.Shares
}

func newTyped[K, V any](t *task.Context, spec Spec[K, V]) (typed[K, V], error) {
	w := typed[K, V]{t: t, spec: spec, worker: newWorker(t, spec.Compress)}
	var err error
	w.keyCodec, err = codec.KeyFor[K]()
	if err == nil {
		w.keyShares = w.keyCodec.Shares()
		w.valueCodec, err = codec.For[V]()
	}
	if err != nil {
		w.worker.fail(task.Permanent(err))
	}
	return w, w.worker.err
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
