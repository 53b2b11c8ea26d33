package records

import (
	"context"
	"fmt"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
)

// A Writer fills one of an attempt's output files. Any failure dooms the attempt,
// so user code can't hide it.
type Writer[T any] struct {
	t       *task.Context
	dir     string
	name    string       // where in dir the file will be
	file    *countedFile // nil once closed
	encoder encoder[T]
}

// NewWriter starts the file that will be claim.Dir/name, with the format's
// extension, if the attempt wins. name may have folders in it. Always Close it.
func NewWriter[T any](t *task.Context, out Output[T], claim filesys.Output, name string) (*Writer[T], error) {
	if err := out.Err(); err != nil {
		return nil, t.Fail(task.Permanent(err))
	}
	defer t.Meter.Enter(t.Meter.Enter(meter.Write))
	extension, start := out.open(out.compression)
	file, err := claim.Create(t.FS, t.Attempt.String(), name+extension)
	if err != nil {
		return nil, t.Fail(err)
	}
	counted := &countedFile{WriteCloser: file}
	return &Writer[T]{t, claim.Dir, name + extension, counted, start(t.Meter.Writer(counted, meter.Write, meter.OutputBytes))}, nil
}

// Write appends records, and keeps nothing of them. It reads the clock, so give it
// many at a time.
func (w *Writer[T]) Write(batch []T) error {
	if w.t.Err() != nil {
		return context.Cause(w.t)
	}
	defer w.t.Meter.Enter(w.t.Meter.Enter(meter.Write))
	return w.fail(w.encoder.write(batch))
}

// Close completes the file. A second call does nothing, so it can be deferred too.
func (w *Writer[T]) Close() error {
	if w.file == nil {
		return nil
	}
	defer w.t.Meter.Enter(w.t.Meter.Enter(meter.Write))
	err := context.Cause(w.t)
	if err == nil {
		err = w.fail(w.encoder.finish())
	}
	if closeErr := w.file.Close(); err == nil {
		err = w.fail(closeErr)
	}
	noteFile(w.t, w.name, w.file.size)
	w.file = nil
	return err
}

func (w *Writer[T]) fail(err error) error {
	if err == nil {
		return nil
	}
	return w.t.Fail(fmt.Errorf("writing %s: %w", filesys.Join(w.dir, w.name), err))
}
