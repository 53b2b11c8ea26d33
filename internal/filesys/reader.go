package filesys

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// MaxLine is the length of the longest line that can be read.
const MaxLine = 128 << 20

const (
	chunkSize = 128 << 10 // stays in the processor's cache while it is parsed
	overshoot = 256       // the first read past a span's end, for the rest of its last line
	utf8BOM   = "\xef\xbb\xbf"
)

// A LineReader reads the lines of one span, a chunk at a time. As in Hadoop, a
// line that starts at offset p belongs to the span with start < p <= end, and
// the first line to the first span. LF, CR, CRLF and the end of the file each
// end a line. A byte order mark is dropped, and UTF-16 with one becomes UTF-8.
type LineReader struct {
	from   io.Reader
	closer io.Closer
	name   string
	end    int64 // the last line is the one that holds this offset

	buffer  []byte // buffer[head:] is read and not yet returned
	head    int
	offset  int64 // of buffer[head]
	scanned int   // bytes from head on that are known to end no line
	drained bool  // from has no more
	err     error // what Next returns from now on
}

// OpenLines opens span as OpenSpan does, to read its lines. If the span starts
// a file of a known binary format, the error is ErrNotText.
func (f *FS) OpenLines(span Span, wrap func(io.Reader) io.Reader) (*LineReader, error) {
	return f.openLines(span, nil, wrap)
}

// OpenEncoded is OpenLines for a whole file whose text is in another encoding than
// UTF-8. A byte order mark overrules that.
func (f *FS) OpenEncoded(file File, charset encoding.Encoding, wrap func(io.Reader) io.Reader) (*LineReader, error) {
	return f.openLines(Whole(file), charset, wrap)
}

func (f *FS) openLines(span Span, charset encoding.Encoding, wrap func(io.Reader) io.Reader) (*LineReader, error) {
	from, err := f.OpenSpan(span, wrap)
	if err != nil {
		return nil, err
	}
	r := &LineReader{from: from, closer: from, name: span.File.Path, offset: span.Start, end: span.Start + span.Length}
	size := min(chunkSize, span.Length+overshoot)
	if r.end >= span.File.Size {
		r.end = math.MaxInt64 / 2 // decoded, the content is longer than the file
	}
	if Compressed(r.name) {
		size = chunkSize
	}
	r.buffer = make([]byte, 0, size)
	if span.Start == 0 {
		err = r.start(charset)
	} else {
		err = r.skipLine()
	}
	if err != nil {
		_ = from.Close()
		return nil, err
	}
	return r, nil
}

// Next returns some whole lines, with their ends, and the offset of the first
// in the file's content. The next call reuses chunk. After the last line the
// error is io.EOF.
func (r *LineReader) Next() (chunk []byte, offset int64, err error) {
	for r.err == nil {
		pending := r.buffer[r.head:]
		if n := r.wholeLines(pending); n > 0 {
			offset = r.offset
			r.advance(n)
			return pending[:n:n], offset, nil
		}
		switch {
		case r.drained:
			r.err = io.EOF
		case r.scanned > MaxLine:
			r.err = fmt.Errorf("%s, at byte %d: %w", r.name, r.offset, ErrLineTooLong)
		default:
			r.err = r.fill()
		}
	}
	return nil, r.offset, r.err
}

// Close releases the file.
func (r *LineReader) Close() error { return r.closer.Close() }

// wholeLines returns how much of pending is complete lines of this span.
func (r *LineReader) wholeLines(pending []byte) int {
	known := r.known(pending)
	if last := max(r.end-r.offset, int64(r.scanned)); last < int64(known) {
		if i := indexLineEnd(pending[last:known]); i >= 0 {
			return afterLineEnd(pending, int(last)+i)
		}
	}
	if r.drained {
		return len(pending)
	}
	for i := known - 1; i >= r.scanned; i-- {
		if pending[i] == '\n' || pending[i] == '\r' {
			return i + 1
		}
	}
	r.scanned = known
	return 0
}

// known leaves out a final CR, since an LF may follow it.
func (r *LineReader) known(pending []byte) int {
	if n := len(pending); n > 0 && pending[n-1] == '\r' && !r.drained {
		return n - 1
	}
	return len(pending)
}

// advance passes n bytes, and stops the reader if that takes it past its span.
func (r *LineReader) advance(n int) {
	r.head += n
	r.offset += int64(n)
	r.scanned = 0
	if r.offset > r.end {
		r.err = io.EOF
	}
}

// fill reads more. Near the span's end it asks for little, then twice as much each time.
func (r *LineReader) fill() error {
	pending := r.buffer[r.head:]
	if len(pending) > cap(r.buffer)/2 && cap(r.buffer) < MaxLine+chunkSize {
		r.buffer = append(make([]byte, 0, min(2*cap(r.buffer), MaxLine+chunkSize)), pending...)
	} else if r.head > 0 {
		r.buffer = append(r.buffer[:0], pending...)
	}
	r.head = 0
	toEnd := r.end - r.offset - int64(len(pending))
	want := int(min(max(toEnd, -toEnd)+overshoot, chunkSize, int64(cap(r.buffer)-len(pending))))
	for limit := len(pending) + want; len(r.buffer) < limit; {
		n, err := r.from.Read(r.buffer[len(r.buffer):limit])
		r.buffer = r.buffer[:len(r.buffer)+n]
		if err == io.EOF {
			r.drained = true
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// skipLine passes the end of the line that the span before this one reads.
func (r *LineReader) skipLine() error {
	for r.err == nil && !r.drained {
		if err := r.fill(); err != nil {
			return err
		}
		known := r.known(r.buffer)
		if i := indexLineEnd(r.buffer[:known]); i >= 0 {
			r.advance(afterLineEnd(r.buffer, i))
			break
		}
		r.advance(known)
	}
	return nil
}

// start checks that the file is text, and finds out how to decode it.
func (r *LineReader) start(charset encoding.Encoding) error {
	if err := r.fill(); err != nil {
		return err
	}
	if err := checkText(r.name, r.buffer); err != nil {
		return err
	}
	if bytes.HasPrefix(r.buffer, []byte(utf8BOM)) {
		// The first line starts at 0, so it is this span's however short that is.
		r.end = max(r.end, int64(len(utf8BOM)))
		r.advance(len(utf8BOM))
		return nil
	}
	if isUTF16(r.buffer) {
		charset = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	}
	if charset != nil {
		r.from = charset.NewDecoder().Reader(io.MultiReader(bytes.NewReader(r.buffer), r.from))
		r.buffer, r.drained = make([]byte, 0, cap(r.buffer)), false
	}
	return nil
}

func isUTF16(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}

// LineNumber returns the number, from 1, of the line that holds an offset that Next
// gave. r must be a new reader of the whole file, and reads up to there, so this is
// for error messages.
func (r *LineReader) LineNumber(offset int64) (int64, error) {
	for number := int64(1); ; {
		chunk, start, err := r.Next()
		if errors.Is(err, io.EOF) {
			return number, nil
		} else if err != nil {
			return 0, err
		}
		for end := start + int64(len(chunk)); len(chunk) > 0; number++ {
			_, chunk = CutLine(chunk)
			if end-int64(len(chunk)) > offset {
				return number, nil
			}
		}
	}
}
