package lineage

import (
	"context"
	"errors"
	"sync"

	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
)

var errEnough = errors.New("no more records are wanted")

// Read returns the operator that reads an input's files, a partition to a split.
func Read[T any](name string, in records.Input[T]) *Operator {
	op := ReadLazily(name, func() records.Input[T] { return in })
	op.Detail = in.String()
	op.Refuse(in.Err())
	return op
}

// ReadLazily is Read for a graph with very many sources. Every task builds the whole graph, but
// makes only the inputs that it reads.
func ReadLazily[T any](name string, input func() records.Input[T]) *Operator {
	in := lazyInput[T](sync.OnceValue(input))
	op := NewOperator(name, func(p Partition, yield func([]T) bool) {
		split, ok := p.run.task.Splits[p.position()]
		if !ok {
			panic("lineage: a task was sent without its split")
		}
		skipped := skipReport{position: p.position()}
		err := records.Read(p.Attempt(), in(), split, skipped.onBad(p.node.budget), func(batch []T, _ *records.Origin) error {
			if !yield(batch) {
				return errEnough
			}
			return nil
		})
		if !errors.Is(err, errEnough) {
			p.Failed(err)
		}
		if p.node.budget > 0 {
			skipped.Complete = err == nil
			p.run.result.Skips = append(p.run.result.Skips, skipped)
		}
	})
	op.input = in
	op.Splits = func(ctx context.Context, app *driver.App) ([]records.Split, error) {
		slots, err := app.Slots(ctx)
		if err != nil {
			return nil, err
		}
		options := filesys.SplitOptions{Size: int64(app.Config().Job.SplitSize), Slots: slots}
		return records.Plan(app.FS().WithContext(ctx), in(), options)
	}
	return op
}

type lazyInput[T any] func() records.Input[T]

func (in lazyInput[T]) Paths() []string { return in().Paths() }

func (in lazyInput[T]) Files(fs *filesys.FS) ([]filesys.File, error) { return in().Files(fs) }
