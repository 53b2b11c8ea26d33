package mapreduce

import (
	"context"
	"fmt"
	"slices"

	"example.com/tandem/formats"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/engine/mapred"
)

// An Extra is a [SideFile], a [SideInput] or a [NamedOutput]. A job declares those
// that it uses, so that they can be sent, committed, and watched by a chain.
type Extra interface{ declare(*job) }

// A SideFile is the path of a file that the driver sends once to each task tracker,
// as with Hadoop's distributed cache. Declare it with [Job.With].
type SideFile string

// Path returns the task tracker's read-only copy.
func (f SideFile) Path(t *Task) string {
	i := slices.Index(t.job.sideFiles, string(f))
	if i < 0 {
		t.attempt.Misuse(fmt.Sprintf("the side file %s isn't declared: pass it to the job's With", string(f)))
		return ""
	}
	return t.attempt.Blob(t.attempt.SideFiles[i])
}

func (f SideFile) declare(j *job) {
	j.sideFiles = append(slices.Clip(j.sideFiles), string(f))
	j.describe("send %s", string(f))
}

// A SideInput is records that a task reads whole from the file system, such as a
// model that the last job wrote. Declare it with [Job.With].
type SideInput[T any] struct{ input records.Input[T] }

// Side returns a side input.
func Side[T any](input formats.Input[T]) SideInput[T] { return SideInput[T]{records.Input[T](input)} }

// sideBytes counts what tasks read of side inputs.
const sideBytes = "SIDE_BYTES_READ"

// Read reads all the records, so call it once, in a task's set-up. If it fails, so
// does the attempt.
func (s SideInput[T]) Read(t *Task) ([]T, error) {
	name := s.input.String()
	i := slices.Index(t.job.sideInputNames, name)
	if i < 0 {
		t.attempt.Misuse(fmt.Sprintf("the side input %s isn't declared: pass it to the job's With", name))
		return nil, context.Cause(t.attempt)
	}
	// The reader's own counters stay those of the job's input.
	m := t.attempt.Meter
	bytes, parsed := m.Counter(meter.InputBytes), m.Counter(meter.RecordsParsed)
	defer func(bytesBefore, parsedBefore int64) {
		m.Add(sideBytes, *bytes-bytesBefore)
		*bytes, *parsed = bytesBefore, parsedBefore
	}(*bytes, *parsed)

	var all []T
	for _, split := range t.attempt.SideInputs[i] {
		err := records.Read(t.attempt.Context, s.input, split, nil, func(batch []T, _ *records.Origin) error {
			all = append(all, batch...)
			return nil
		})
		if err != nil {
			return nil, t.attempt.Fail(err)
		}
	}
	return all, nil
}

func (s SideInput[T]) declare(j *job) {
	j.sideInputs = append(slices.Clip(j.sideInputs), mapred.InputOf(s.input))
	j.sideInputNames = append(slices.Clip(j.sideInputNames), s.input.String())
	j.describe("also read %v", s.input)
	j.refuse(s.input.Err())
}
