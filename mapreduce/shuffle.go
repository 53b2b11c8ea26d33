package mapreduce

import (
	"fmt"
	"iter"
	"unsafe"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
)

// writePairs makes the task's map output from what produce emits.
func writePairs[K, V any](t *Task, r shuffleOptions[K, V], produce func(emit func(K, V)) error) error {
	if r.writeSecondarySort != nil {
		return r.writeSecondarySort(t, partitioner(t, r.partition, r.totalOrder), produce)
	}
	spec := shuffleSpec[K, V](t)
	spec.Combine, spec.Partition = r.combine, partitioner(t, r.partition, r.totalOrder)
	out, err := shuffle.NewWriter(t.attempt.Context, spec)
	if err != nil {
		return err
	}
	if err := produce(out.Add); err != nil {
		return err
	}
	return out.Close()
}

// readPairs gives consume the task's partition of all map output.
func readPairs[K, V any](t *Task, r shuffleOptions[K, V], consume func(iter.Seq2[K, iter.Seq[V]]) error) error {
	if r.readSecondarySort != nil {
		return r.readSecondarySort(t, consume)
	}
	return readGroups(t, shuffleSpec[K, V](t), func(key K) K { return key }, consume)
}

func shuffleSpec[K, V any](t *Task) shuffle.Spec[K, V] {
	return shuffle.Spec[K, V]{Partitions: t.attempt.Reducers, Sorted: true, Compress: t.attempt.Compress}
}

// partitioner returns nil for partitioning by hash.
func partitioner[K any](t *Task, own func(K, int) int, totalOrder bool) func(key K, encoded []byte) int {
	switch {
	case own != nil:
		return func(key K, _ []byte) int { return own(key, t.attempt.Reducers) }
	case len(t.attempt.Cuts) > 0:
		return shuffle.ByRange[K](t.attempt.Cuts)
	case totalOrder: // the sample had no key
		return func(K, []byte) int { return 0 }
	}
	return nil
}

// readGroups is readPairs for a shuffle whose keys, of type S, stand for the user's.
func readGroups[S, K, V any](t *Task, spec shuffle.Spec[S, V], keyOf func(S) K, consume func(iter.Seq2[K, iter.Seq[V]]) error) error {
	in, err := shuffle.Open(t.attempt.Context, t.attempt.MapStage, t.Index(), spec)
	if err != nil {
		return err
	}
	defer in.Close()
	var key K
	var started, inGroup, ranged bool
	t.attempt.Where = func() string {
		if !inGroup {
			return ""
		}
		return fmt.Sprintf("key %.200q", fmt.Sprint(key))
	}
	values := func(yield func(V) bool) {
		if ranged {
			// A second pass would see nothing, and give a wrong answer in silence.
			t.attempt.Misuse("a reducer can range over a key's values only once: keep those that it needs again")
			return
		}
		ranged = true
		in.Values()(yield)
	}
	err = consume(func(yield func(K, iter.Seq[V]) bool) {
		if started {
			t.attempt.Misuse("a reducer can range over its groups only once")
			return
		}
		started = true
		for in.NextGroup() {
			key, inGroup, ranged = keyOf(in.Key()), true, false
			if !yield(key, values) {
				return
			}
			inGroup = false
			t.attempt.Meter.Tick()
		}
	})
	if err != nil {
		return err
	}
	return in.Close()
}

// A compositeKey is the key of a secondary sort: the user's key, and then what the value
// sorts by, both encoded. Only the first decides the partition and the group.
type compositeKey struct{ Key, Rank string }

// writeSecondarySort is writePairs for a secondary sort. rank appends what a value sorts by.
func writeSecondarySort[K, V any](t *Task, partition func(K, []byte) int, rank func([]byte, V) []byte, produce func(emit func(K, V)) error) error {
	spec := shuffleSpec[compositeKey, V](t)
	decode := keyDecoder[K](t)
	spec.Partition = func(key compositeKey, _ []byte) int {
		if partition == nil {
			return shuffle.ByHash(bytesOf(key.Key), spec.Partitions)
		}
		return partition(decode(key), bytesOf(key.Key))
	}
	out, err := shuffle.NewWriter(t.attempt.Context, spec)
	if err != nil {
		return err
	}
	keys, _ := codec.KeyFor[K]() // checked with the job
	var arena codec.Arena
	var encoded []byte
	var current K
	guard := t.attempt.Guard("emit")
	err = produce(func(key K, value V) {
		if !guard.Enter() {
			return
		}
		current = key
		encoded = keys.Append(encoded[:0], &current)
		cut := len(encoded)
		encoded = rank(encoded, value)
		both := arena.String(encoded)
		out.Add(compositeKey{both[:cut], both[cut:]}, value)
		guard.Leave()
	})
	if err != nil {
		return err
	}
	return out.Close()
}

func readSecondarySort[K, V any](t *Task, consume func(iter.Seq2[K, iter.Seq[V]]) error) error {
	spec := shuffleSpec[compositeKey, V](t)
	spec.SameGroup = func(a, b compositeKey) bool { return a.Key == b.Key }
	return readGroups(t, spec, keyDecoder[K](t), consume)
}

func keyDecoder[K any](t *Task) func(compositeKey) K {
	keys, _ := codec.KeyFor[K]() // checked with the job
	var arena codec.Arena
	var key K
	return func(r compositeKey) K {
		if err := keys.DecodeIn(&arena, bytesOf(r.Key), &key); err != nil {
			_ = t.attempt.Fail(task.Permanent(err))
		}
		return key
	}
}

// bytesOf returns the bytes of s without copying them, so nothing may change them.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
