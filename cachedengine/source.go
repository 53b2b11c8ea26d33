package cachedengine

import (
	"fmt"
	"slices"

	"example.com/tandem/formats"
	"example.com/tandem/internal/data/batch"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/engine/lineage"
)

// Read is the records of files, a partition to a split. The files are listed when
// an action first needs them. If one changes after that, a task that must read it
// fails and names it, so old records never mix with new.
func Read[T any](input formats.Input[T]) Data[T] {
	return step[T]{located(lineage.Read("Read", records.Input[T](input)))}
}

// FromSlice is records from the driver, in order, divided evenly. The slice comes
// from the definition's argument, all of which each task decodes, so put a large
// input in files.
func FromSlice[T any](records []T, partitions int) Data[T] {
	s := newStep("FromSlice", func(p lineage.Partition, yield func([]T) bool) {
		out, keep := newBatcher(yield), keeper[T]()
		start, end := portion(len(records), partitions, p.Index)
		for piece := range slices.Chunk(records[start:end], batch.MaxLen) {
			for _, record := range piece {
				out.Add(keep(record))
			}
			if !out.Flush() {
				return
			}
		}
	})
	s.Detail = fmt.Sprintf("%d records", len(records))
	s.Refuse(checkPartitions(partitions))
	s.Divide = lineage.Always(lineage.Into(partitions))
	return s
}

// portion returns the bounds of the ith of parts even parts of n things.
func portion(n, parts, i int) (start, end int) { return n * i / parts, n * (i + 1) / parts }
