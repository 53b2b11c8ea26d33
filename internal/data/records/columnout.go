package records

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/structs"
	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
)

// A ColumnWriter writes one file of a format that stores a table by columns.
type ColumnWriter interface {
	// Write keeps nothing of the batch. A value that the format can't hold is a *columns.ValueError.
	Write(columns.Batch) error
	// Close ends the content, and leaves the file open.
	Close() error
}

// A ColumnOutFormat is the way to write such files.
type ColumnOutFormat struct {
	Name  string // It is also the struct tag.
	Check func(columns.Schema) error
	// Open returns the end of a file's name, and the function that starts a file, which may hold
	// about as much memory as it is given.
	Open func(filesys.Compression) (extension string, start func(to io.Writer, schema columns.Schema, memory int64) ColumnWriter)
}

// ColumnsOut writes a column for each of a struct's fields.
func ColumnsOut[T any](dir string, format ColumnOutFormat) Output[T] {
	out := Output[T]{dir: dir, tag: format.Name}
	plan := func(without []table.Target) (*structs.Builder, error) {
		var leftOut []string
		for _, field := range without {
			leftOut = append(leftOut, field.Field)
		}
		builder, err := structs.NewBuilder(reflect.TypeFor[T](), leftOut)
		if err != nil {
			return nil, err
		} else if len(builder.Schema) == 0 && without != nil {
			return nil, table.ErrNoColumnLeft
		}
		return builder, format.Check(builder.Schema)
	}
	out.without = func(fields []table.Target) (opener[T], error) {
		builder, err := plan(fields)
		return func(compression filesys.Compression, memory int64) (string, func(io.Writer) encoder[T]) {
			extension, start := format.Open(compression)
			return extension, func(to io.Writer) encoder[T] {
				return &columnEncoder[T]{builder: builder, to: start(to, builder.Schema, memory)}
			}
		}, err
	}
	if builder, err := plan(nil); err == nil {
		out.format = fmt.Sprintf("%s of %q", format.Name, builder.Schema)
	}
	out.open, out.err = out.without(nil)
	return out
}

type columnEncoder[T any] struct {
	builder *structs.Builder
	buffer  structs.Buffer
	to      ColumnWriter
	written int64
}

func (e *columnEncoder[T]) write(records []T) error {
	for len(records) > 0 {
		batch, err := structs.Build(e.builder, &e.buffer, records)
		e.written, records = e.written+int64(batch.Len), records[batch.Len:]
		if err != nil {
			return task.Permanent(fmt.Errorf("record %d: %w", e.written+1, err))
		}
		if err := writeColumns(e.to, batch); err != nil {
			return err
		}
	}
	return nil
}

func writeColumns(to ColumnWriter, batch columns.Batch) error {
	err := to.Write(batch)
	if _, isValue := errors.AsType[*columns.ValueError](err); isValue {
		return task.Permanent(err)
	}
	return err
}

func (e *columnEncoder[T]) finish() error { return e.to.Close() }
