package records

import (
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding"

	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/filesys"
)

// A Position is a record's place, counted from 1: a line of text, or a record of
// another kind of file. Both are 0 if the file can no longer be read to find out.
type Position struct {
	Path         string
	Line, Record int64
}

func (p Position) String() string {
	switch {
	case p.Line > 0:
		return fmt.Sprintf("%s, line %d", p.Path, p.Line)
	case p.Record > 0:
		return fmt.Sprintf("%s, record %d", p.Path, p.Record)
	}
	return p.Path
}

// An Origin says where the records of the current batch came from.
type Origin struct {
	fs       *filesys.FS
	file     filesys.File
	encoding encoding.Encoding // nil for UTF-8
	starts   []int32           // of each record: a byte of text, or else a record of the block

	text   string
	offset int64                            // of text in the file, or of the block in records
	line   int64                            // of text; 0 until someone asks
	cut    func(text string) (first string) // finds a record's end, if it may not be its line's

	// A user's reader doesn't know how many records come before its range. countEarlier
	// finds that out, and is nil once it has or if offset includes them.
	countEarlier func() (int64, error)
	earlier      int64
}

// numberRecords starts a batch of n records that aren't text.
func (o *Origin) numberRecords(n int) {
	o.starts = slices.Grow(o.starts[:0], n)[:n]
	for i := range o.starts {
		o.starts[i] = int32(i)
	}
}

// Path returns the file that the batch is from.
func (o *Origin) Path() string { return o.file.Path }

// Position returns the place of record i. It is for errors: the first call in a
// span reads the file up to there.
func (o *Origin) Position(i int) Position {
	if i < 0 || i >= len(o.starts) {
		return Position{Path: o.file.Path}
	}
	return o.positionAt(int(o.starts[i]))
}

// Offset returns the byte at which record i starts, in a text file's content.
func (o *Origin) Offset(i int) int64 { return o.offset + int64(o.starts[i]) }

// Text returns what record i was parsed from, or nothing if the input isn't text.
// Clone it to keep it.
func (o *Origin) Text(i int) string {
	if i < 0 || i >= len(o.starts) {
		return ""
	}
	return o.textAt(int(o.starts[i]))
}

func (o *Origin) textAt(start int) string {
	if o.text == "" {
		return ""
	}
	if o.cut != nil {
		return o.cut(o.text[start:])
	}
	line, _ := filesys.CutLine(o.text[start:])
	return line
}

func (o *Origin) positionAt(start int) Position {
	if o.text == "" {
		return o.recordPosition(start)
	}
	if o.line == 0 {
		line, err := o.lineNumber()
		if err != nil {
			return Position{Path: o.file.Path}
		}
		o.line = line
	}
	return Position{Path: o.file.Path, Line: o.line + int64(table.CountLines(o.text[:start]))}
}

func (o *Origin) recordPosition(i int) Position {
	if o.countEarlier != nil {
		earlier, err := o.countEarlier()
		if err != nil {
			return Position{Path: o.file.Path}
		}
		o.earlier, o.countEarlier = earlier, nil
	}
	return Position{Path: o.file.Path, Record: o.earlier + o.offset + int64(i) + 1}
}

func (o *Origin) lineNumber() (int64, error) {
	from, err := o.open(filesys.Whole(o.file), nil)
	if err != nil {
		return 0, err
	}
	defer from.Close()
	return from.LineNumber(o.offset)
}

// open reads a span's lines. Plan doesn't cut a file that has an encoding.
func (o *Origin) open(span filesys.Span, wrap func(io.Reader) io.Reader) (*filesys.LineReader, error) {
	if o.encoding != nil {
		return o.fs.OpenEncoded(span.File, o.encoding, wrap)
	}
	return o.fs.OpenLines(span, wrap)
}

// pass moves on by n bytes of text. Lines are counted only once they have mattered.
func (o *Origin) pass(n int) {
	if o.line > 0 {
		o.line += int64(table.CountLines(o.text[:n]))
	}
	o.text, o.offset, o.starts = o.text[n:], o.offset+int64(n), o.starts[:0]
}

// where names the batch as closely as it can be named.
func (o *Origin) where() string {
	first, last := o.Position(0), o.Position(len(o.starts)-1)
	if first == last {
		return first.String()
	}
	return fmt.Sprintf("%v to %d", first, last.Line+last.Record)
}
