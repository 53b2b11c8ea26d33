package records

import (
	"context"
	"io"
	"slices"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/filesys"
)

// Lines reads each line, without its end.
func Lines(paths []string) Input[string] {
	return Input[string]{fileSet{paths: slices.Clone(paths), format: "lines", check: checkText}, readLines}
}

func checkText(r *reader, file filesys.File) error {
	from, err := r.openLines(filesys.Span{File: file, Length: min(file.Size, 1<<10)}, r.asContext)
	if err != nil {
		return err
	}
	return from.Close()
}

func readLines(r *reader, span filesys.Span, yield func([]string) error) error {
	from, err := r.openLines(span, r.counted)
	if err != nil {
		return err
	}
	defer from.Close()
	var lines []string
	for {
		chunk, offset, err := r.next(from)
		if chunk == nil {
			return err
		}
		text := string(chunk)
		r.text, r.offset = text, offset
		lines = filesys.AppendLines(lines[:0], text)
		at := 0
		for batch := range slices.Chunk(lines, batchSize) {
			starts := slices.Grow(r.starts[:0], len(batch))[:len(batch)]
			for i, line := range batch {
				starts[i] = int32(at)
				at += len(line) + 1
				if at < len(text) && text[at-1] == '\r' && text[at] == '\n' {
					at++
				}
			}
			r.starts = starts
			r.meter.Add(meter.RecordsParsed, int64(len(batch)))
			if err := yield(batch); err != nil {
				return err
			}
		}
		r.pass(len(text))
	}
}

func (r *reader) openLines(span filesys.Span, wrap func(io.Reader) io.Reader) (*filesys.LineReader, error) {
	defer r.meter.Enter(r.meter.Enter(meter.Read))
	from, err := r.open(span, wrap)
	return from, storageError(err)
}

// next returns whole lines in a reused buffer, or nil at the end or on an error.
func (r *reader) next(from *filesys.LineReader) (chunk []byte, offset int64, err error) {
	if r.ctx.Err() != nil {
		return nil, 0, context.Cause(r.ctx)
	}
	chunk, offset, err = from.Next()
	if err == io.EOF { //nolint:errorlint // only a bare EOF is the end
		return nil, 0, nil
	}
	return chunk, offset, storageError(err)
}
