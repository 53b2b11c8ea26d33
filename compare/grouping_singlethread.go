package compare

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"example.com/tandem/formats"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
)

func (j *groupingJob[A, Row, K, V]) onSingleThread(_ context.Context, t *trial) (groupingPass, error) {
	rows := readOnce(j.Input)
	return func(ctx context.Context, dir string) (totals Totals, err error) {
		err = t.inDriver(ctx, func(attempt *task.Context) error {
			all, err := rows(attempt)
			if err != nil {
				return err
			}
			pairs, emitted := j.group(attempt, all)
			if attempt.Err() != nil {
				return context.Cause(attempt)
			}
			totals = Totals{Rows: int64(len(all)), Pairs: emitted, Lines: int64(len(pairs))}
			if j.Sorted {
				if pairs, err = sortByKey(pairs); err != nil {
					return err
				}
			}
			return j.writeInDriver(attempt, dir, pairs)
		})
		return totals, err
	}, nil
}

func (g Grouping[Row, K, V]) group(attempt *task.Context, rows []Row) (pairs []formats.Pair[K, V], emitted int64) {
	places := map[K]int{}
	add := func(key K, value V) {
		emitted++
		if g.Combine != nil {
			if place, seen := places[key]; seen {
				pairs[place].Value = g.Combine(pairs[place].Value, value)
				return
			}
			places[key] = len(pairs)
		}
		pairs = append(pairs, formats.Pair[K, V]{Key: key, Value: value})
	}
	guard := attempt.Guard("emit")
	emit := func(key K, value V) {
		if guard.Enter() {
			add(key, value)
			guard.Leave()
		}
	}
	for _, row := range rows {
		g.Map(row, emit)
	}
	return pairs, emitted
}

// sortByKey is stable, and orders keys as the engines do.
func sortByKey[K, V any](pairs []formats.Pair[K, V]) ([]formats.Pair[K, V], error) {
	keys, err := codec.KeyFor[K]()
	if err != nil {
		return nil, err
	}
	type entry struct {
		key   []byte
		place int
	}
	entries := make([]entry, len(pairs))
	for i := range pairs {
		entries[i] = entry{keys.Append(nil, &pairs[i].Key), i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(bytes.Compare(a.key, b.key), a.place-b.place) })
	sorted := make([]formats.Pair[K, V], len(pairs))
	for i, e := range entries {
		sorted[i] = pairs[e.place]
	}
	return sorted, nil
}

func (g Grouping[Row, K, V]) writeInDriver(attempt *task.Context, dir string, pairs []formats.Pair[K, V]) error {
	claim, err := attempt.FS.Claim(dir, "single-thread")
	if err != nil {
		return err
	}
	w, err := records.NewWriter(attempt, records.TextOut[string](dir), claim, "part-r-00000")
	if err != nil {
		return err
	}
	defer w.Close()
	var lines []string
	for batch := range slices.Chunk(pairs, 1024) {
		lines = lines[:0]
		for _, pair := range batch {
			lines = append(lines, g.Line(pair.Key, pair.Value))
		}
		if err := w.Write(lines); err != nil {
			return err
		}
	}
	if err := w.Close(); err != nil {
		return err
	}
	return claim.Commit(attempt.FS, []string{attempt.Attempt.String()}, records.Manifest(attempt.Files))
}
