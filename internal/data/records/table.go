package records

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
)

// Table reads delimited text into a struct or slice.
func Table[T any](options table.Options, paths []string) Input[T] {
	plan, err := table.New(reflect.TypeFor[T](), options)
	return tableInput(plan, err, describe[T](), options, paths, func(r *reader, span filesys.Span, yield func([]T) error) error {
		return r.readTable(plan, span, func(batch table.Batch) error { return yield(table.As[T](batch)) })
	})
}

// tableInput makes the Input for a plan, or for the error that came in its place.
func tableInput[T any](plan *table.Table, err error, rowType string, options table.Options, paths []string, read source[T]) Input[T] {
	in := Input[T]{fileSet{paths: slices.Clone(paths), err: err}, read}
	if err != nil {
		return in
	}
	in.table, in.targets, in.format = plan, plan.Targets(), fmt.Sprintf("table of %s %v", rowType, plan)
	return in.Encoding(options.Encoding)
}

// readTable reads the rows whose first line is in a span, whatever their type.
func (r *reader) readTable(plan *table.Table, span filesys.Span, yield func(table.Batch) error) error {
	t := tableReader{reader: r, borrow: !plan.KeepsText(), yield: yield}
	return t.read(plan, span)
}

// A tableReader holds what readTable needs from one chunk of text to the next.
type tableReader struct {
	*reader
	parser    *table.Parser
	borrow    bool // rows keep nothing of the text, so it needn't be copied
	batchSize int
	yield     func(table.Batch) error

	first  int64 // the offset of the file's first row
	inside bool  // the next line continues a row that began before the span

	checkErr error // why the file couldn't be read to check for totals
}

// TotalsSkipped counts the rows that were left out because they add up others.
const TotalsSkipped = "TOTALS_ROWS_SKIPPED"

func (t *tableReader) read(plan *table.Table, span filesys.Span) error {
	from, err := t.openLines(span, t.counted)
	if err != nil {
		return err
	}
	defer from.Close()
	var top head
	if span == filesys.Whole(span.File) {
		top, err = t.sniff(plan, t.conventions, span.File, from)
	} else {
		top, err = t.sniffFile(plan, t.conventions, span.File)
		top.text = ""
	}
	if top.layout == nil {
		return err
	}
	if t.fromPath, err = tableFields(top.layout, span.File); err != nil {
		return err
	}
	t.parser, t.first, t.cut = table.NewParser(top.layout, t.feedTotalsCheck), top.offset+int64(top.layout.Start), top.layout.FirstRow
	if t.inside, err = t.startsQuoted(top.layout.Dialect, span, t.first); err != nil {
		return err
	}
	if err := t.take(top.text, top.offset); err != nil {
		return err
	}
	for {
		chunk, offset, err := t.next(from)
		if err != nil {
			return err
		} else if chunk == nil {
			return t.finishRow(span)
		}
		text := unsafe.String(&chunk[0], len(chunk))
		if !t.borrow {
			text = string(chunk)
		}
		if err := t.take(text, offset); err != nil {
			return err
		}
	}
}

// take parses some lines. It leaves in t.text a row whose quoted cell is still open.
func (t *tableReader) take(text string, offset int64) error {
	skip := int(min(max(t.first-offset, 0), int64(len(text))))
	for t.inside && skip < len(text) {
		line := firstLine(text[skip:])
		t.inside, skip = t.parser.EndsQuoted(terminated(line), true), skip+len(line)
	}
	text = text[skip:]
	if text == "" {
		return nil
	}
	if t.text == "" {
		t.offset = offset + int64(skip)
	}
	t.text += terminated(text)
	t.batchSize = max(t.batchSize, min(batchSize, len(t.text)/2+1))
	t.starts = slices.Grow(t.starts[:0], t.batchSize)
	for t.parser.Reset(t.text); !t.parser.Done(); {
		batch, bad := t.parser.Parse(t.starts[:t.batchSize])
		if t.checkErr != nil {
			return t.checkErr
		}
		t.meter.Add(meter.RecordsParsed, t.parser.Lines)
		if t.parser.Totals > 0 {
			t.meter.Add(TotalsSkipped, t.parser.Totals)
		}
		t.starts, t.parser.Lines, t.parser.Totals = t.starts[:batch.Len], 0, 0
		t.fill(batch)
		if err := t.yield(batch); err != nil {
			return err
		}
		switch {
		case bad == nil:
		case errors.Is(bad.Err, table.ErrOpenQuote):
			t.pass(bad.Start)
			t.text = strings.Clone(t.text)
			if len(t.text) > table.MaxQuoted {
				return t.lost(0, table.ErrLongQuote)
			}
			return nil
		case bad.Fatal:
			return t.lost(bad.Start, bad.Err)
		default:
			if err := t.reject(bad.Start, bad.Err); err != nil {
				return err
			}
		}
	}
	t.pass(len(t.text))
	return nil
}

// maxUnlabelled is the size of the largest file whose last row is checked for being
// totals with no label. Those come from spreadsheets, and the check reads all of the file.
const maxUnlabelled = 16 << 20

// feedTotalsCheck reads the file from its start, so that every split of it comes to the same verdict.
func (t *tableReader) feedTotalsCheck(kind table.Aggregate, check *table.TotalsCheck) {
	if t.checkErr != nil || kind == table.Unlabelled && t.file.Size > maxUnlabelled {
		return
	}
	rest := ""
	t.checkErr = t.eachChunk(filesys.Whole(t.file), func(text string, offset int64) (more bool) {
		text = text[min(max(t.first-offset, 0), int64(len(text))):]
		rest, more = check.Feed(rest + terminated(strings.Clone(text)))
		return more
	})
}

// finishRow reads past the span's end, if its last row does.
func (t *tableReader) finishRow(span filesys.Span) error {
	if t.text == "" {
		return nil
	}
	var rest []byte
	if end := span.Start + span.Length; end < span.File.Size {
		after := filesys.Span{File: span.File, Start: end, Length: span.File.Size - end}
		err := t.eachChunk(after, func(text string, _ int64) bool {
			for text != "" {
				line := firstLine(text)
				rest, text = append(rest, line...), text[len(line):]
				if !t.parser.EndsQuoted(terminated(line), true) || len(rest) > table.MaxQuoted {
					return false
				}
			}
			return true
		})
		if err != nil {
			return err
		}
	}
	if err := t.take(string(rest), t.offset+int64(len(t.text))); err != nil || t.text == "" {
		return err
	}
	return t.lost(0, table.ErrOpenQuote)
}

// lost reports a row that can't be skipped as a bad record.
func (t *tableReader) lost(start int, err error) error {
	return task.Permanent(fmt.Errorf("%v: %w", t.positionAt(start), err))
}

// firstLine returns text's first line with its end.
func firstLine(text string) string {
	_, rest := filesys.CutLine(text)
	return text[:len(text)-len(rest)]
}

// terminated gives a file's last line a line break.
func terminated(text string) string {
	if text == "" || text[len(text)-1] == '\n' || text[len(text)-1] == '\r' {
		return text
	}
	return text + "\n"
}
