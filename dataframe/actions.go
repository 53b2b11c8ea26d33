package dataframe

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/syntax"
)

// Collect returns all of a frame's rows. T is a struct whose fields are matched with the columns
// by name, a map[string]any, or for a frame of one column the type of its values.
func Collect[T any](ctx context.Context, f Frame) (rows []T, err error) {
	return collect[T](f.acting(ctx, "Collect"), f)
}

func collect[T any](ctx context.Context, f Frame) (rows []T, err error) {
	err = eachBatch(ctx, f, func(batch []T) bool {
		rows = append(rows, batch...)
		return true
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// All yields a frame's rows in order. Unlike [Collect] it holds few of them at a time, so there
// may be any number. An error comes last, with a zero row.
func All[T any](ctx context.Context, f Frame) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		stopped := false
		err := eachBatch(f.acting(ctx, "All"), f, func(batch []T) bool {
			for i := 0; i < len(batch) && !stopped; i++ {
				stopped = !yield(batch[i], nil)
			}
			return !stopped
		})
		if err != nil && !stopped {
			yield(*new(T), err)
		}
	}
}

var errStopped = errors.New("no more rows are wanted")

func eachBatch[T any](ctx context.Context, f Frame, yield func([]T) bool) error {
	if err := f.Err(); err != nil {
		return err
	}
	result, err := f.session.core.Rows(ctx, f.core)
	if err != nil {
		return err
	}
	read, err := newReader[T](result.Schema)
	if err != nil {
		return err
	}
	return result.Batches(func(batch columns.Batch) error {
		rows, err := read(batch)
		if err == nil && !yield(rows) {
			return errStopped
		}
		return err
	})
}

// Count returns how many rows the frame has.
func (f Frame) Count(ctx context.Context) (int64, error) {
	counts, err := collect[int64](f.acting(ctx, "Count"), f.then(&syntax.Select{Input: f.core.Query, Items: []syntax.Expr{syntax.NewCall("count", &syntax.Star{})}}, nil))
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// A Column describes one of a frame's columns.
type Column struct {
	Name     string
	Type     string // as SQL spells it, such as decimal(15,2)
	Nullable bool
}

// Schema returns the frame's columns. It may look inside the files, to find their types.
func (f Frame) Schema(ctx context.Context) (described []Column, err error) {
	schema, err := f.schema(ctx)
	for _, field := range schema {
		described = append(described, Column{field.Name, field.Type.String(), field.Nullable})
	}
	return described, err
}

func (f Frame) schema(ctx context.Context) (columns.Schema, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	return f.session.core.Schema(ctx, f.core)
}

// Explain describes the stages or the jobs that would compute the frame.
func (f Frame) Explain(ctx context.Context) (string, error) {
	if err := f.Err(); err != nil {
		return "", err
	}
	return f.session.core.Explain(ctx, f.core)
}

// CreateView lets the session's SQL read the frame by a name. It replaces any temporary view of that name.
func (f Frame) CreateView(ctx context.Context, name string) error {
	if err := f.Err(); err != nil {
		return err
	}
	return f.session.core.CreateView(ctx, session.View{Name: []string{name}, Replace: true}, f.core)
}

// Uncache frees the rows of a frame that [Frame.Cache] returned. Later actions compute them again.
func (f Frame) Uncache(ctx context.Context) error {
	if err := f.Err(); err != nil {
		return err
	}
	wasCached, err := f.session.core.Uncache(ctx, f.core)
	if !wasCached {
		return errors.New("only the frame that Cache returned can be uncached")
	}
	return err
}

// A SaveMode says what becomes of files that are in a folder already.
type SaveMode = plan.SaveMode

// The save modes.
const (
	ErrorIfExists       SaveMode = plan.ErrorIfExists
	Append              SaveMode = plan.Append
	Overwrite           SaveMode = plan.Overwrite
	OverwritePartitions SaveMode = plan.OverwritePartitions // Only the partitions that get rows are replaced.
)

// An Output says where and how rows are written.
type Output struct {
	Dir         string
	Format      string            // parquet, which is the default, csv, json or text
	Options     map[string]string // Spark's for the format, such as header
	PartitionBy []string
	Mode        SaveMode
}

// Write writes the frame's rows as files, as Spark would.
func (f Frame) Write(ctx context.Context, to Output) error {
	if err := f.Err(); err != nil {
		return err
	}
	if to.Dir == "" {
		return errors.New("the output needs a Dir")
	}
	options := map[string]string{}
	for name, value := range to.Options {
		options[strings.ToLower(name)] = value
	}
	return f.session.core.Write(f.acting(ctx, "Write"), f.core, plan.Destination{
		Dir: to.Dir, Format: cmp.Or(strings.ToLower(to.Format), "parquet"), Options: options, PartitionBy: to.PartitionBy, Mode: to.Mode,
	})
}
