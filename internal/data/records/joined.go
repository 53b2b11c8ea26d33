package records

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
)

// JoinedLines reads records of text that may take several lines, so one task reads each file.
// length returns that of the first record in some whole lines, with its line break, or -1 if the
// record goes on after them. What is left at a file's end is a record too.
func JoinedLines(length func(lines string) int, paths []string) Input[string] {
	files := fileSet{paths: slices.Clone(paths), format: "joined lines", check: checkText, whole: true}
	return Input[string]{files, func(r *reader, span filesys.Span, yield func([]string) error) error {
		from, err := r.openLines(span, r.counted)
		if err != nil {
			return err
		}
		defer from.Close()
		for last := false; !last; {
			if last, err = r.extendText(from); err != nil {
				return err
			}
			if err := r.yieldJoined(length, last, yield); err != nil {
				return err
			}
			if len(r.text) > filesys.MaxLine {
				return task.Permanent(fmt.Errorf("%v: the record that starts here is longer than the limit of %d MiB", r.positionAt(0), filesys.MaxLine>>20))
			}
		}
		return nil
	}}
}

// extendText at least doubles r.text, so that a long record is scanned only a few times.
func (r *reader) extendText(from *filesys.LineReader) (last bool, _ error) {
	var text strings.Builder
	text.WriteString(r.text)
	for !last && text.Len() <= min(2*len(r.text), filesys.MaxLine) {
		chunk, offset, err := r.next(from)
		if err != nil {
			return false, err
		} else if text.Len() == 0 {
			r.offset = offset
		}
		text.Write(chunk)
		last = chunk == nil
	}
	r.text = text.String()
	return last, nil
}

// yieldJoined passes on the whole records in r.text, and leaves the rest there.
func (r *reader) yieldJoined(length func(string) int, last bool, yield func([]string) error) error {
	var records []string
	at := 0
	for at < len(r.text) {
		n := length(r.text[at:])
		if n < 0 && !last {
			break
		} else if n < 0 {
			n = len(r.text) - at
		}
		records, r.starts = append(records, r.text[at:at+n]), append(r.starts, int32(at))
		at += n
	}
	r.meter.Add(meter.RecordsParsed, int64(len(records)))
	err := yield(records)
	r.pass(at)
	return err
}
