package hdfsio

import (
	"io"

	"example.com/tandem/internal/filesys"
)

// A Span is a range of one file's stored bytes.
//
//	type Span struct {
//		File          File
//		Start, Length int64
//	}
type Span = filesys.Span

// A Split is the input of one task: a part of a big file, or several small ones.
//
//	type Split struct {
//		Spans []Span
//		Hosts []string // datanodes that hold it, as host:port; none if unknown
//	}
type Split = filesys.Split

// SplitOptions say how to cut an input.
//
//	type SplitOptions struct {
//		Size        int64           // of a split; 0 to choose from the input, its blocks and Slots
//		Slots       int             // how many tasks can run at once
//		OneFileEach bool            // never pack files together
//		Whole       func(File) bool // files that must not be cut, besides the compressed ones
//	}
type SplitOptions = filesys.SplitOptions

// Splits divides files among tasks, keeping their order.
func (f *FS) Splits(files []File, options SplitOptions) ([]Split, error) {
	return f.inner().Splits(files, options)
}

// A LineReader reads the lines of one span, a chunk at a time. As in Hadoop, a
// line that starts at offset p belongs to the span with start < p <= end, and
// the first line to the first span.
type LineReader filesys.LineReader

// OpenLines opens a span to read its lines. A compressed file is decompressed. wrap,
// which may be nil, is put around the stored bytes.
func (f *FS) OpenLines(span Span, wrap func(io.Reader) io.Reader) (*LineReader, error) {
	r, err := f.inner().OpenLines(span, wrap)
	return (*LineReader)(r), err
}

// Next returns some whole lines, with their ends, and the offset of the first
// in the file's content. The next call reuses chunk. After the last line the
// error is io.EOF.
func (r *LineReader) Next() (chunk []byte, offset int64, err error) {
	return (*filesys.LineReader)(r).Next()
}

// Close releases the file.
func (r *LineReader) Close() error { return (*filesys.LineReader)(r).Close() }

// AppendLines appends the lines of chunk, without their ends. They share its memory.
func AppendLines[T string | []byte](lines []T, chunk T) []T {
	return filesys.AppendLines(lines, chunk)
}
