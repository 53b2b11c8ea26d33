package dataframe

import (
	"context"
	"errors"
	"iter"
	"reflect"
	"unsafe"

	"example.com/tandem/cachedengine"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/structs"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/source"
)

// Records converts between frames and the cached engine's datasets of a struct T, whose fields
// are the columns. The conversions run in the tasks, so no row passes through the driver.
type Records[T any] struct {
	name      string
	toColumns *lineage.Definition[lineage.Dataset[T], engine.Block]
	toRecords *cachedengine.Definition[blocks, T]
}

// blocks are the rows of a frame.
type blocks struct {
	Schema columns.Schema
	Rows   cachedengine.Dataset[engine.Block]
}

// DefineRecords names the conversions for a type. Like any definition it is made while the
// package initialises, so that executors have it too. It panics if the name is taken.
func DefineRecords[T any](name string) *Records[T] {
	return &Records[T]{name, lineage.Define[lineage.Dataset[T], engine.Block](name+".Frame", toColumns[T]), cachedengine.Define(name+".Dataset", toRecords[T])}
}

// Frame returns a dataset's records as rows. The session must be on the cached engine.
func (r *Records[T]) Frame(s *Session, records cachedengine.Dataset[T]) Frame {
	app, _, err := coreOf(records).Origin()
	if err == nil && app != driver.Of(s.app) {
		err = errors.New("the dataset and the session come from different applications")
	}
	if err != nil {
		return Frame{err: err}
	}
	schema, _, err := newWriter[T]()
	if err != nil {
		return Frame{err: err}
	}
	core, err := s.core.DatasetFrame(r.name, schema, r.toColumns.New(app, coreOf(records)))
	return Frame{session: s, core: core, err: err}
}

// Dataset returns a frame's rows as records. It runs no job. The frame must be on the cached engine.
func (r *Records[T]) Dataset(ctx context.Context, f Frame) (none cachedengine.Dataset[T], err error) {
	if err := f.Err(); err != nil {
		return none, err
	}
	schema, rows, err := f.session.core.Dataset(ctx, f.core)
	if err == nil {
		_, err = newReader[T](schema)
	}
	if err != nil {
		return none, err
	}
	return r.toRecords.New(f.session.app, blocks{schema, datasetOf(rows)}), nil
}

// A cachedengine.Dataset holds a lineage.Dataset and nothing else. Converting the memory keeps
// the inner one out of that package's API.
func coreOf[T any](d cachedengine.Dataset[T]) lineage.Dataset[T] {
	return *(*lineage.Dataset[T])(unsafe.Pointer(&d))
}

func datasetOf[T any](core lineage.Dataset[T]) cachedengine.Dataset[T] {
	return *(*cachedengine.Dataset[T])(unsafe.Pointer(&core))
}

func toRecords[T any](in blocks) cachedengine.Data[T] {
	return cachedengine.MapPartitions(in.Rows, func(_ int, batches iter.Seq[engine.Block], emit func(T)) error {
		read, err := newReader[T](in.Schema)
		if err != nil {
			return err
		}
		for block := range batches {
			records, err := read(block.Batch)
			if err != nil {
				return err
			}
			for _, record := range records {
				emit(record)
			}
		}
		return nil
	})
}

func toColumns[T any](in lineage.Dataset[T]) *lineage.Operator {
	return lineage.NewOperator("Frame", func(p lineage.Partition, yield func([]engine.Block) bool) {
		_, write, err := newWriter[T]()
		if p.Failed(err) {
			return
		}
		err = columns.Coalesce(write(lineage.Batches[T](p.Parent(0))))(func(batch columns.Batch) error {
			if !yield([]engine.Block{{Batch: batch}}) {
				return errStopped
			}
			return nil
		})
		if !errors.Is(err, errStopped) {
			p.Failed(err)
		}
	}, in.Operator())
}

// newWriter returns the columns of a type's records, and what makes batches of them.
func newWriter[T any]() (columns.Schema, func(iter.Seq[[]T]) columns.Stream, error) {
	builder, err := structs.NewBuilder(reflect.TypeFor[T](), nil)
	if err != nil {
		return nil, nil, err
	}
	schema, adapt, err := source.Adapt(builder.Schema)
	return schema, func(batches iter.Seq[[]T]) columns.Stream {
		return func(yield func(columns.Batch) error) error {
			for records := range batches {
				for len(records) > 0 {
					batch, err := structs.Build(builder, &structs.Buffer{}, records)
					if err == nil {
						batch.Columns, err = adapt(batch.Columns)
					}
					if err == nil {
						err = yield(batch)
					}
					if err != nil {
						return err
					}
					records = records[batch.Len:]
				}
			}
			return nil
		}
	}, err
}
