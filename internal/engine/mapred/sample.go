package mapred

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
)

// A total order's ranges come from mapping the first records at many places, spread
// evenly through the input so that one which is sorted already is sampled fairly.
const (
	placesPerReducer     = 16
	minPlaces, maxPlaces = 64, 4096
	placeSpacing         = 16 << 10 // bytes, at least

	sampleRecords = 100_000 // read, over all places
	sampleTasks   = 4       // for each input
	wholeTasks    = 32      // the same, when all of it is read

	keysPerTask = 1000 // sent to the driver, at least
)

// findCuts runs a job that samples the keys, and returns the bounds of the ranges.
func (s *submission) findCuts(ctx context.Context) ([][]byte, error) {
	places := min(max(placesPerReducer*s.spec.Reducers, minPlaces), maxPlaces)
	spacing := max(s.inputSize/int64(places), placeSpacing)
	var tasks, whole []wire.Task
	var atStarts int64 // bytes for which the start of a file stands
	for i, in := range s.job.Inputs {
		splits, err := s.split(ctx, in, filesys.SplitOptions{Size: spacing})
		if err != nil {
			return nil, err
		}
		splits = slices.DeleteFunc(splits, func(split records.Split) bool { return len(split.Spans) == 0 })
		for group := range slices.Chunk(splits, len(splits)/sampleTasks+1) {
			// A file that can't be cut is one place, so more is read there.
			each := max(sampleRecords*sizeOf(group)/int64(len(group))/(s.inputSize+1), 1)
			tasks = append(tasks, wire.Task{Spec: encode(mapSpec{i, group, each})})
		}
		for group := range slices.Chunk(splits, len(splits)/wholeTasks+1) {
			whole = append(whole, wire.Task{Spec: encode(mapSpec{i, group, math.MaxInt64})})
		}
		atStarts += sizeOf(slices.DeleteFunc(splits, func(split records.Split) bool { return split.Spans[0].Start > 0 }))
	}
	samples, err := s.takeSamples(ctx, tasks)
	// Compressed and small files are sampled at their starts, which misleads if they are sorted.
	if atStarts > s.inputSize/4 && slices.ContainsFunc(samples, keySample.looksSorted) {
		samples, err = s.takeSamples(ctx, whole)
	}
	keys := make([]shuffle.Sample, len(samples))
	for i := range samples {
		keys[i] = samples[i].Sample
	}
	return shuffle.Cuts(keys, s.spec.Reducers), err
}

func (s *submission) takeSamples(ctx context.Context, tasks []wire.Task) ([]keySample, error) {
	if len(tasks) == 0 {
		return nil, nil
	}
	job := s.app.NewJob(s.call.Name + " (sample)")
	job.Stages = []wire.Stage{s.stage(sampleKind, wire.MapRole, s.app.NewStage(), tasks)}
	result, err := s.app.Run(ctx, job)
	for tries := 1; errors.Is(err, driver.ErrResultLost) && tries < job.MaxAttempts; tries++ {
		job.ID, job.Stages[0].ID = s.app.NewJob("").ID, s.app.NewStage()
		result, err = s.app.Run(ctx, job)
	}
	if err != nil {
		return nil, err
	}
	samples := make([]keySample, len(result.Winners))
	for i, winner := range result.Winners {
		if samples[i], err = codec.Unmarshal[keySample](winner.Result); err != nil {
			return nil, err
		}
	}
	return samples, nil
}

// A keySample is a sample of the keys that one task's mapper emitted.
type keySample struct {
	shuffle.Sample

	Partial      bool // some of its input wasn't read
	Rises, Falls int  // from one key to the next
}

// looksSorted reports whether the keys mostly rise or mostly fall, so that those which
// were left unread are likely to lie beyond those that were sampled.
func (s keySample) looksSorted() bool {
	return s.Partial && max(s.Rises, s.Falls) > 3*min(s.Rises, s.Falls)
}

func sample(t *Task, job *Job) ([]byte, error) {
	spec, err := codec.Unmarshal[mapSpec](t.TaskSpec)
	if err != nil {
		return nil, task.Permanent(err)
	}
	sampler := shuffle.NewSampler(min(max(25*t.Reducers, keysPerTask), sampleRecords), t.Attempt.Task)
	var s keySample
	var last []byte
	s.Partial, err = job.SampleKeys(t, spec.Input, spec.Splits, spec.Sample, func(key []byte) {
		if order := bytes.Compare(key, last); order > 0 && sampler.Records > 0 {
			s.Rises++
		} else if order < 0 {
			s.Falls++
		}
		last = append(last[:0], key...)
		sampler.Add(key)
	})
	s.Sample = sampler.Sample
	return encode(s), err
}

func sizeOf(splits []records.Split) (size int64) {
	for _, split := range splits {
		for _, span := range split.Spans {
			size += span.Length
		}
	}
	return size
}
