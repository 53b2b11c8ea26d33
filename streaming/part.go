package streaming

import (
	"context"
	"errors"
	"fmt"

	"example.com/tandem/internal/data/records"
)

// writePart writes what produce emits to the task's file of the output.
func (a *attempt) writePart(counter string, keyOnly bool, produce func(emitter) error) (err error) {
	var file *records.Writer[[]byte]
	var text []byte
	flush := func() { // an error fails the attempt
		if file == nil && a.t.Err() == nil {
			output := records.Verbatim(a.Output).Compressed(a.Compression)
			file, _ = records.NewWriter(a.t.Context, output, a.t.Claim, fmt.Sprintf("part-%05d", a.t.Attempt.Task))
		}
		if file != nil {
			_ = file.Write([][]byte{text})
		}
		text = text[:0]
	}
	count := a.t.Meter.Counter(counter)
	err = produce(func(key, value string) {
		text = append(text, key...)
		if !keyOnly {
			text = append(append(text, a.OutputSeparator...), value...)
		}
		*count++
		text = append(text, '\n')
		if len(text) >= bufferSize {
			flush()
		}
	})
	if err == nil && (*count > 0 || !a.LazyOutput) {
		flush()
	}
	if file != nil {
		err = errors.Join(err, file.Close())
	}
	if a.t.Err() != nil {
		return context.Cause(a.t)
	}
	return err
}
