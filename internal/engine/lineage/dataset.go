package lineage

import (
	"context"
	"errors"
	"fmt"

	"example.com/tandem/internal/base/secret"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/store"
	"example.com/tandem/internal/runtime/driver"
)

// A Definition makes datasets of T from arguments of type A.
type Definition[A, T any] struct {
	instantiate func(*session, A) *instance
	builtins    builtins[T]
}

// builtins are the definitions behind a Dataset's methods. They are registered
// with each Definition, as only then does an executor know T.
type builtins[T any] struct {
	stream     *ActionDefinition[Dataset[T], struct{}]
	checkpoint *ActionDefinition[checkpointArgument[T], int64]
	restore    func(*session, string) *instance
}

// Define names a way to make a dataset, whose last operator makes records of type T.
// Call it while packages initialise. It panics if the name is taken. The argument may be
// any encodable value, and may hold Datasets, Broadcasts and Accumulators.
//
// T must be encodable for the dataset to be persisted, streamed or checkpointed. If its
// records never change, as batches of columns don't, give it a method Form() store.Form[T],
// and they are kept in memory as they are.
func Define[A, T any](name string, build func(A) *Operator) *Definition[A, T] {
	return &Definition[A, T]{
		register(name, newPin[T], func(argument A) (*Operator, any) { return build(argument), nil }),
		builtins[T]{
			stream: DefineAction(name+".All", streamAction[T]),
			checkpoint: DefineAction(name+".Checkpoint", func(c checkpointArgument[T]) Action[int64] {
				return Save(c.Dataset.Operator(), records.RecordsOut[T](c.Dir))
			}),
			restore: register(name+".Restore", newPin[T], func(dir string) (*Operator, any) { return readCheckpoint[T](dir), nil }),
		},
	}
}

// Titled gives the jobs that stream the definition's datasets a name for people to read.
func (d *Definition[A, T]) Titled(title string) *Definition[A, T] {
	d.builtins.stream.Titled(title)
	return d
}

// New returns the dataset for an argument. It does no I/O, and leaves any mistake in the
// definition for the first action to report.
func (d *Definition[A, T]) New(app *driver.App, argument A) Dataset[T] {
	s := sessionOf(app)
	in := d.instantiate(s, argument)
	in.builtins = &d.builtins
	ref := &reference{id: in.id, session: s, target: in}
	s.track(ref)
	return Dataset[T]{handle{ref}}
}

// A Dataset is a handle on the records that a [Definition] describes. Copies are the same
// dataset. Its methods, but for Operator, are for the driver, and safe for concurrent use.
type Dataset[T any] struct{ handle handle }

var (
	errNotMade     = errors.New("a Dataset is used that no Definition.New has made")
	errNotOnDriver = errors.New("a Dataset's methods are for the driver, not for use within a definition")
	errReleased    = errors.New("a Dataset is used after its Release")
)

// Operator returns the operator that reads the dataset, within a definition that has it in its argument.
func (d Dataset[T]) Operator() *Operator { return d.OperatorOfPart(nil) }

// OperatorOfPart is Operator for a reader that needs only a part of each record. Records that come
// from disk are decoded by the given form, which may leave the rest out. Others come whole.
func (d Dataset[T]) OperatorOfPart(form store.Form[T]) *Operator {
	op := NewOperator("Dataset", func(p Partition, yield func([]T) bool) { readDataset(p, form, yield) })
	op.dataset = d.handle.ref
	if op.dataset == nil {
		op.Refuse(errNotMade)
	}
	return op
}

// Origin returns the application that made the dataset, and the name of its definition.
func (d Dataset[T]) Origin() (app *driver.App, definition string, err error) {
	s, in, err := d.handle.open()
	if err != nil {
		return nil, "", err
	}
	return s.app, in.name, nil
}

func (h handle) open() (*session, *instance, error) {
	if h.ref == nil {
		return nil, nil, errNotMade
	}
	s := h.ref.session
	if s == nil {
		return nil, nil, errNotOnDriver
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if h.ref.target == nil {
		return nil, nil, errReleased
	}
	return s, h.ref.target.(*instance), nil
}

// Partitions returns how many partitions the dataset has. It runs no job.
func (d Dataset[T]) Partitions(ctx context.Context) (int, error) {
	s, in, err := d.handle.open()
	if err == nil {
		err = s.resolve(ctx, in)
	}
	if err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return in.last().Partitions, nil
}

// Persist has each partition kept when an action next computes it. Only a share of them,
// from 0 to 1, is allowed in memory. Partitions that are stored already stay where they are.
func (d Dataset[T]) Persist(level Level, share float64) error {
	_, unencodable := codec.For[T]()
	return d.handle.persist(level, share, unencodable)
}

func (h handle) persist(level Level, share float64, unencodable error) error {
	s, in, err := h.open()
	if err != nil {
		return err
	}
	if level > DiskOnly || !(share >= 0 && share <= 1) {
		return errors.New("the level must be one of the four, and the share from 0 to 1")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if in.err == nil {
		in.err = unencodable
	}
	if !in.storage.active() {
		// The id is new, so that an earlier release that is still on its way can't touch it.
		in.storage = &storage{persistence: persistence{ID: s.app.NewDataset()}}
		s.storages[in.storage] = true
	}
	if in.history == nil {
		in.history = s.newHistory(fmt.Sprintf("the dataset %q", in.name))
	}
	in.storage.Level, in.storage.Share = level, share
	return nil
}

// SetName names the dataset on the job trackers' pages, from the next job that uses it.
// With no name, it has its definition's.
func (d Dataset[T]) SetName(name string) {
	if s, in, err := d.handle.open(); err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		in.title = secret.Conceal(name)
	}
}

// Name returns the dataset's name on those pages, or "" if the handle can't be used.
func (d Dataset[T]) Name() string {
	s, in, err := d.handle.open()
	if err != nil {
		return ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return in.shownName()
}

// Filled reports whether the dataset is persisted, and the driver believes that all of it is stored.
func (d Dataset[T]) Filled() bool {
	s, in, err := d.handle.open()
	if err != nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return in.storage.complete()
}

// Unpersist frees the dataset's stored partitions. It is computed again if it is used again.
func (d Dataset[T]) Unpersist(ctx context.Context) error {
	s, in, err := d.handle.open()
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

// Forget is Release, but it leaves the freeing to the next call of that. It takes no time, whereas
// Release walks the lineage of every dataset.
func (d Dataset[T]) Forget() {
	if s, _, err := d.handle.open(); err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		d.handle.ref.target = nil
	}
}

// Release gives the dataset up without waiting for the garbage collector. Its partitions
// and shuffles are freed now, but for those that a later dataset or a running action reads.
func (d Dataset[T]) Release(ctx context.Context) error {
	s, _, err := d.handle.open()
	if errors.Is(err, errReleased) {
		return nil
	} else if err != nil {
		return err
	}
	var release wire.Release
	s.mu.Lock()
	d.handle.ref.target = nil
	s.dropUnreachable(&release)
	s.mu.Unlock()
	return s.release(ctx, release)
}
