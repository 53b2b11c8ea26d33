package cachedengine

import (
	"context"
	"errors"
	"fmt"

	"example.com/tandem/internal/base/wire"
)

// A Dataset is the driver's handle on the records that a [Definition] describes.
// It goes into other definitions in their arguments, and there it is [Data].
// Its methods are for the driver, and are safe for concurrent use.
//
// Copies are the same dataset. When the program has none left, what the cluster
// stores for the dataset is freed, unless a later one still reads it.
type Dataset[T any] struct{ ref reference }

func (d Dataset[T]) last() typed[T] {
	s := newStep("Dataset", readDataset[T])
	if s.link = d.ref.link; s.link == nil {
		s.refuse(errNotMade)
	}
	return s
}

var errNotOnDriver = errors.New("a Dataset's methods are for the driver, not for use within a definition")

func (d Dataset[T]) open() (*session, *instance, error) {
	switch l := d.ref.link; {
	case l == nil:
		return nil, nil, errNotMade
	case l.session == nil:
		return nil, nil, errNotOnDriver
	default:
		return l.session, l.target.(*instance), nil
	}
}

// Count runs [Count] on the dataset.
func (d Dataset[T]) Count(ctx context.Context) (int64, Report, error) {
	s, in, err := d.open()
	if err != nil {
		return 0, Report{}, err
	}
	return in.builtins.(*builtins[T]).count.run(ctx, s, d)
}

// Collect runs [Collect] on the dataset.
func (d Dataset[T]) Collect(ctx context.Context) ([]T, Report, error) {
	s, in, err := d.open()
	if err != nil {
		return nil, Report{}, err
	}
	return in.builtins.(*builtins[T]).collect.run(ctx, s, d)
}

// Take runs [Take] on the dataset.
func (d Dataset[T]) Take(ctx context.Context, n int) ([]T, Report, error) {
	s, in, err := d.open()
	if err != nil {
		return nil, Report{}, err
	}
	return in.builtins.(*builtins[T]).take.run(ctx, s, with[T, int]{d, n})
}

// Partitions returns how many partitions the dataset has. It lists the input files,
// if nothing has yet, and runs no job.
func (d Dataset[T]) Partitions(ctx context.Context) (int, error) {
	s, in, err := d.open()
	if err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.settleLocked(ctx, in); err != nil {
		return 0, err
	}
	return in.last().Partitions, nil
}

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
	s, in, err := d.open()
	if err == nil && (level > DiskOnly || !(share >= 0 && share <= 1)) {
		err = errors.New("the level must be one of the four, and the share from 0 to 1")
	}
	if err != nil {
		panic("cachedengine: Persist: " + err.Error())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if in.err == nil {
		in.err = in.encodable()
	}
	if !in.storage.active() {
		// A new id, so that an earlier release still on its way can't touch it.
		in.storage = &storage{persistence: persistence{ID: s.app.NewDataset()}}
		s.storages[in.storage] = true
	}
	if in.history == nil {
		in.history = s.newHistory(fmt.Sprintf("the dataset %q", in.name))
	}
	in.storage.Level, in.storage.Share = level, share
	return d
}

// Unpersist frees the dataset's stored partitions. It can still be used, and is
// then computed again.
func (d Dataset[T]) Unpersist(ctx context.Context) error {
	s, in, err := d.open()
	if err != nil {
		return err
	}
	var release wire.Release
	s.mu.Lock()
	if in.storage.active() {
		s.dropStorage(in.storage, &release)
	}
	s.mu.Unlock()
	return s.release(ctx, release)
}
