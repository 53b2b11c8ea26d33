package spill

import "example.com/tandem/internal/data/columns"

// Keep adds a batch that isn't empty, and returns a function that reads that one back.
func (f *File) Keep(b columns.Batch) (read func() (columns.Batch, error), err error) {
	offset := f.size
	return func() (columns.Batch, error) { return (&Reader{from: f, offset: offset}).Next() }, f.Add(b)
}
