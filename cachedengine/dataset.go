package cachedengine

import (
	"context"
	"iter"

	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
)

// A Dataset is the driver's handle on the records that a [Definition] describes.
// It goes into other definitions in their arguments, and there it is [Data].
// Its methods are for the driver, and are safe for concurrent use.
//
// Copies are the same dataset. When the program has none left, what the cluster
// stores for the dataset is freed, unless a later one still reads it.
type Dataset[T any] struct{ core lineage.Dataset[T] }

func (d Dataset[T]) last() step[T] { return step[T]{located(d.core.Operator())} }

func (d Dataset[T]) open() (*driver.App, *methods[T], error) {
	app, definition, err := d.core.Origin()
	if err != nil {
		return nil, nil, err
	}
	defined, _ := definedMethods.Load(definition)
	return app, defined.(*methods[T]), nil
}

// Count runs [Count] on the dataset.
func (d Dataset[T]) Count(ctx context.Context) (int64, Report, error) {
	app, methods, err := d.open()
	if err != nil {
		return 0, Report{}, err
	}
	return methods.count.Run(ctx, app, d)
}

// Collect runs [Collect] on the dataset.
func (d Dataset[T]) Collect(ctx context.Context) ([]T, Report, error) {
	app, methods, err := d.open()
	if err != nil {
		return nil, Report{}, err
	}
	return methods.collect.Run(ctx, app, d)
}

// Take runs [Take] on the dataset.
func (d Dataset[T]) Take(ctx context.Context, n int) ([]T, Report, error) {
	app, methods, err := d.open()
	if err != nil {
		return nil, Report{}, err
	}
	return methods.take.Run(ctx, app, takeArgument[T]{d, n})
}

// All yields the records in order of partition, as Spark's toLocalIterator does. Unlike
// Collect it holds few of them at a time, so there may be any number. Partitions are
// computed as the loop nears them. An error comes last, with a zero record.
func (d Dataset[T]) All(ctx context.Context) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		stopped := false
		_, err := d.core.Stream(ctx, func(batch []T) bool {
			for i := 0; i < len(batch) && !stopped; i++ {
				stopped = !yield(batch[i], nil)
			}
			return !stopped
		})
		if err != nil && !stopped {
			yield(zeroOf[T](), err)
		}
	}
}

// Partitions returns how many partitions the dataset has. It lists the input files,
// if nothing has yet, and runs no job.
func (d Dataset[T]) Partitions(ctx context.Context) (int, error) { return d.core.Partitions(ctx) }

// Explain describes the dataset's lineage, last step first, with what the cluster
// has stored now. It runs no job. Each stage begins with its number of partitions
// in brackets, and +- marks a shuffle.
func (d Dataset[T]) Explain(ctx context.Context) (string, error) { return d.core.Explain(ctx) }

// BadRecords returns the records that actions have so far skipped in the dataset's inputs,
// as [SkipBadRecords] allows. It runs no job. Use it after [Dataset.All], which has no report.
func (d Dataset[T]) BadRecords() ([]BadRecord, error) { return d.core.BadRecords() }

// A Level says where a persisted dataset's partitions are kept.
type Level = lineage.Level

// The levels.
const (
	// MemoryAndDisk keeps records in memory, and on local disk what doesn't fit.
	MemoryAndDisk = lineage.MemoryAndDisk
	// MemoryOnly computes again what doesn't fit.
	MemoryOnly = lineage.MemoryOnly
	// Encoded is MemoryAndDisk with records held as bytes. Those with strings, slices
	// or maps then take less room, and are decoded on each use.
	Encoded = lineage.Encoded
	// DiskOnly keeps records on local disk.
	DiskOnly = lineage.DiskOnly
)

// Cache is Persist at the default level, [MemoryAndDisk].
func (d Dataset[T]) Cache() Dataset[T] { return d.Persist(MemoryAndDisk) }

// Persist has each partition kept when an action next computes it, and returns d.
// Partitions that are stored already stay where they are. It panics if d isn't a
// driver's handle.
func (d Dataset[T]) Persist(level Level) Dataset[T] { return d.PersistShare(level, 1) }

// PersistShare is Persist with only a share of the partitions, from 0 to 1, allowed
// in memory. The rest are treated as if they didn't fit. It leaves room for other
// datasets, and shows what a smaller cluster would do.
func (d Dataset[T]) PersistShare(level Level, share float64) Dataset[T] {
	if err := d.core.Persist(level, share); err != nil {
		panic("cachedengine: Persist: " + err.Error())
	}
	return d
}

// Named gives the dataset a name on the job trackers' pages, in place of its definition's,
// and returns d. It tells apart the persisted datasets that one definition has made.
func (d Dataset[T]) Named(name string) Dataset[T] {
	d.core.SetName(name)
	return d
}

// Name returns what [Dataset.Named] gave, or else the name of the dataset's definition.
func (d Dataset[T]) Name() string { return d.core.Name() }

// Unpersist frees the dataset's stored partitions. It can still be used, and is
// then computed again.
func (d Dataset[T]) Unpersist(ctx context.Context) error { return d.core.Unpersist(ctx) }

// Release gives the dataset up now, as dropping every copy would in time. Its partitions and
// shuffles are freed, but for those that a later dataset or a running action still reads.
// To use it afterwards is an error.
func (d Dataset[T]) Release(ctx context.Context) error { return d.core.Release(ctx) }

// Checkpoint computes the dataset now, saves it in a new folder under dir, and
// forgets how it was made: from then on, what is lost is read back from there. Every
// tracker must reach dir, so on a cluster it is on HDFS or S3. A persisted dataset stays so.
//
// The files are deleted when no dataset can need them, or the application ends.
// To keep records for another program, use [Save].
func (d Dataset[T]) Checkpoint(ctx context.Context, dir string) (Report, error) {
	return d.core.Checkpoint(ctx, dir)
}
