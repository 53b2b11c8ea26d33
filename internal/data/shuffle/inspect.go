package shuffle

import "example.com/tandem/internal/data/task"

// A Region is one partition's part of a map output, for showing to people.
type Region[K, V any] struct {
	Offset, Length int64
	Keys           []K
	Values         []V
}

// Inspect reads all of a small map output, region by region, as its reducers would.
func Inspect[K, V any](t *task.Context, path string, partitions int) ([]Region[K, V], error) {
	w, err := newTyped(t, Spec[K, V]{})
	if err != nil {
		return nil, err
	}
	regions := make([]Region[K, V], partitions)
	for i := range regions {
		found := w.worker.locate(path, i, nil)
		shown := &regions[i]
		shown.Offset, shown.Length = found.offset, found.length
		for keys, values := range newReader(w, newRawReader(w.worker, w.worker.concatenate([]region{found}))).Batches() {
			shown.Keys, shown.Values = append(shown.Keys, keys...), append(shown.Values, values...)
		}
	}
	return regions, w.worker.err
}
