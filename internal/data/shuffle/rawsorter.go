package shuffle

import (
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/task"
)

// A RawSorter is a Sorter of bytes. Records with equal keys keep the order of adding.
type RawSorter struct{ collector *collector }

// NewRawSorter returns a sorter that holds nothing yet.
func NewRawSorter(t *task.Context) *RawSorter {
	return &RawSorter{newSortingCollector(newWorker(t, false), meter.Compute)}
}

// Add copies a record, and returns the sorter's first failure.
func (s *RawSorter) Add(key, value []byte) error {
	s.collector.add(0, key, value)
	return s.collector.err
}

// Sort ends the adding. The reader takes over the sorter's memory, files and failure.
func (s *RawSorter) Sort() *RawReader {
	c := s.collector
	sorted := newRawReader(c.worker, c.onlyPartition())
	sorted.release = c.release
	if c.err != nil {
		sorted.from = nil
	}
	return sorted
}
