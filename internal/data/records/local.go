package records

import (
	"context"
	"errors"
	"iter"

	"example.com/tandem/internal/filesys"
)

var errEnough = errors.New("enough records")

// All reads an input in the calling process, in order, with no cluster. An error
// is the last thing that it yields.
func All[T any](ctx context.Context, fs *filesys.FS, in Input[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := Scan(ctx, fs, in, func(batch []T) error {
			for _, record := range batch {
				if !yield(record, nil) {
					return errEnough
				}
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			var none T
			yield(none, err)
		}
	}
}

// Scan is All, a batch at a time as Read gives them.
func Scan[T any](ctx context.Context, fs *filesys.FS, in Input[T], yield func([]T) error) error {
	splits, err := Plan(fs.WithContext(ctx), in, filesys.SplitOptions{Slots: 1})
	for i := 0; i < len(splits) && err == nil; i++ {
		err = ScanSplit(ctx, fs, in, splits[i], yield)
	}
	return err
}

// ScanSplit is Scan for one of the splits that Plan gave.
func ScanSplit[T any](ctx context.Context, fs *filesys.FS, in Input[T], split Split, yield func([]T) error) error {
	r := localReader(fs)
	r.ctx = ctx
	return read(r, in, split, func(batch []T, _ *Origin) error { return yield(batch) })
}
