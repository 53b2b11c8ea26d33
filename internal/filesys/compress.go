package filesys

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// A Compression is a way to compress output.
type Compression string

// The compressions that tandem writes. It reads bzip2 as well.
const (
	None Compression = ""
	Gzip Compression = "gzip"
	Zstd Compression = "zstd"
	// Deflate is zlib's format, which Hadoop writes unless it is told otherwise.
	Deflate Compression = "deflate"
)

// Extension returns the end of a file's name that tells readers of c, dot included.
func (c Compression) Extension() string {
	return map[Compression]string{Gzip: ".gz", Zstd: ".zst", Deflate: ".deflate"}[c]
}

// Compress returns a writer that compresses into w. Its Close ends the stream
// and leaves w open. With an unknown compression, every call on it fails.
func Compress(w io.Writer, c Compression) io.WriteCloser {
	switch c {
	case None:
		return plainWriter{w}
	case Gzip:
		return gzip.NewWriter(w)
	case Deflate:
		return zlib.NewWriter(w)
	case Zstd:
		// One goroutine, the caller's: a task has one core, and w may be metered.
		z, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
		if err != nil {
			return failedWriter{err}
		}
		return z
	}
	return failedWriter{fmt.Errorf("unknown compression %q: there are gzip, zstd and deflate", string(c))}
}

type plainWriter struct{ io.Writer }

func (plainWriter) Close() error { return nil }

type failedWriter struct{ err error }

func (w failedWriter) Write([]byte) (int, error) { return 0, w.err }
func (w failedWriter) Close() error              { return w.err }

// decompressors are keyed by extension. None starts a goroutine or needs closing.
var decompressors = map[string]func(io.Reader) (io.Reader, error){
	".gz":      func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	".bz2":     readBzip2,
	".zst":     func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	".deflate": readZlib,

	// Read as text, these would give nonsense and no error.
	".lz4": unsupported, ".lzo": unsupported,
	".snappy": unsupported, ".xz": unsupported, ".zip": unsupported,
}

// readBzip2 finds no lines in a file of no bytes, as Hadoop does for this codec alone.
func readBzip2(r io.Reader) (io.Reader, error) {
	stored := bufio.NewReader(r)
	if _, err := stored.Peek(1); err != nil {
		return stored, ignore(err, io.EOF)
	}
	return bzip2.NewReader(stored), nil
}

func readZlib(r io.Reader) (io.Reader, error) {
	stored := bufio.NewReader(r) // Given a buffer, zlib reads no byte past its stream.
	stream, err := zlib.NewReader(stored)
	return &zlibStreams{stored, stream}, err
}

// zlibStreams reads one stream after another, as files that were joined hold them.
type zlibStreams struct {
	stored *bufio.Reader
	stream io.Reader
}

func (z *zlibStreams) Read(p []byte) (int, error) {
	for {
		n, err := z.stream.Read(p)
		if err != io.EOF { //nolint:errorlint // only a bare EOF is the end
			return n, err
		}
		if _, err = z.stored.Peek(1); err == nil {
			err = z.stream.(zlib.Resetter).Reset(z.stored, nil)
		}
		if n > 0 || err != nil {
			return n, err
		}
	}
}

func unsupported(io.Reader) (io.Reader, error) {
	return nil, errors.New("of compressed files, tandem reads .gz, .bz2, .zst and .deflate")
}

func decompressor(name string) func(io.Reader) (io.Reader, error) {
	return decompressors[strings.ToLower(path.Ext(name))]
}

// Compressed reports whether a file's name says that it is compressed.
func Compressed(name string) bool { return decompressor(name) != nil }
