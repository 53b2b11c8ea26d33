package filesys

import (
	"fmt"
	"io"
	"io/fs"
	"math"
	"sync"
)

// A RangeReader reads a file's content at any offset, as a columnar file's footer and
// columns are read. It keeps one stream open, so a read that starts where the last
// ended costs no more than with OpenSpan. Calls at the same time take turns.
//
// A compressed file is decompressed, again from its start for each step backwards.
type RangeReader struct {
	fs   *FS
	file File
	wrap func(io.Reader) io.Reader

	mu     sync.Mutex
	stream io.ReadCloser // nil before the first read, and after a failure
	offset int64         // of the stream's next byte
	size   int64         // of the content, or -1 until a compressed file has been read to its end
}

// OpenRanges returns a reader of file. wrap and the errors are as for OpenSpan.
func (f *FS) OpenRanges(file File, wrap func(io.Reader) io.Reader) *RangeReader {
	r := &RangeReader{fs: f, file: file, wrap: wrap, size: file.Size}
	if Compressed(file.Path) {
		r.size = -1
	}
	return r
}

// ReadAt implements io.ReaderAt.
func (r *RangeReader) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, fmt.Errorf("read at byte %d: %w", offset, fs.ErrInvalid)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.size >= 0 && offset >= r.size {
		return 0, io.EOF
	}
	err = r.seek(offset)
	for err == nil && n < len(p) {
		var more int
		more, err = r.stream.Read(p[n:])
		n, r.offset = n+more, r.offset+int64(more)
	}
	if err == io.EOF { //nolint:errorlint // only a bare EOF is the end
		r.size = r.offset
	} else if err != nil {
		_ = r.closeStream()
	}
	return n, err
}

// Size returns the length of the content. A compressed file is read to its end for that.
func (r *RangeReader) Size() (int64, error) {
	_, err := r.ReadAt(nil, math.MaxInt64)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == io.EOF { //nolint:errorlint // only a bare EOF is the end
		return r.size, nil
	}
	return 0, err
}

func (r *RangeReader) seek(offset int64) error {
	compressed := Compressed(r.file.Path)
	if r.stream == nil || offset < r.offset || offset > r.offset && !compressed {
		_ = r.closeStream() // It has only been read.
		span := Whole(r.file)
		if !compressed {
			span.Start, span.Length = offset, r.file.Size-offset
		}
		stream, err := r.fs.OpenSpan(span, r.wrap)
		if err != nil {
			return err
		}
		r.stream, r.offset = stream, span.Start
	}
	if offset == r.offset {
		return nil
	}
	skipped, err := io.CopyN(io.Discard, r.stream, offset-r.offset)
	r.offset += skipped
	return err
}

// Close releases the file.
func (r *RangeReader) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.closeStream()
}

func (r *RangeReader) closeStream() error {
	stream := r.stream
	r.stream = nil
	if stream == nil {
		return nil
	}
	return stream.Close()
}
