package cachedengine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/data/records"
)

// Read is the records of files, a partition to a split. The files are listed when
// an action first needs them. If one changes after that, a task that must read it
// fails and names it, so old records never mix with new.
func Read[T any](input formats.Input[T]) Data[T] {
	in := records.Input[T](input)
	s := readSplits("Read", in)
	s.detail = in.String()
	s.settle = func(ctx context.Context, session *session, s *site) error {
		slots, err := session.app.Slots(ctx)
		if err != nil {
			return err
		}
		options := hdfsio.SplitOptions{Size: int64(session.app.Config().Job.SplitSize), Slots: slots}
		if s.splits, err = records.Plan(session.app.FS().WithContext(ctx), in, options); len(s.splits) == 0 {
			s.splits = make([]records.Split, 1) // a dataset has at least one partition
		}
		s.layout = divided(len(s.splits))
		return err
	}
	return s
}

var errEnough = errors.New("no more records are wanted")

func readSplits[T any](op string, in records.Input[T]) typed[T] {
	s := newStep(op, func(r *run, s *site, partition int, yield func([]T) bool) {
		split, ok := r.task.Splits[s.at(partition)]
		if !ok {
			panic("cachedengine: a task was sent without its split")
		}
		err := records.Read(r.Context, in, split, nil, func(batch []T, _ *records.Origin) error {
			if !yield(batch) {
				return errEnough
			}
			return nil
		})
		if !errors.Is(err, errEnough) {
			r.failed(err)
		}
	})
	s.refuse(in.Err())
	return s
}

// FromSlice is records from the driver, in order, divided evenly. The slice comes
// from the definition's argument, all of which each task decodes, so put a large
// input in files.
func FromSlice[T any](records []T, partitions int) Data[T] {
	s := newStep("FromSlice", func(_ *run, _ *site, partition int, yield func([]T) bool) {
		out, keep := newBatcher(yield), keeper[T]()
		start, end := portion(len(records), partitions, partition)
		for piece := range slices.Chunk(records[start:end], batchRecords) {
			for _, record := range piece {
				out.add(keep(record))
			}
			if !out.flush() {
				return
			}
		}
	})
	s.detail = fmt.Sprintf("%d records", len(records))
	s.refuse(checkPartitions(partitions))
	s.settle = func(_ context.Context, _ *session, s *site) error {
		s.layout = divided(partitions)
		return nil
	}
	return s
}

// portion returns the bounds of the ith of parts even parts of n things.
func portion(n, parts, i int) (start, end int) { return n * i / parts, n * (i + 1) / parts }

func divided(partitions int) layout { return layout{Partitions: partitions, Width: partitions} }
