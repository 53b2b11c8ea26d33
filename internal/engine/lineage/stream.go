package lineage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
)

// A stream's tasks write all but small partitions as map output, and the driver reads those one at
// a time, as a reducer would. So it needs no limit of size, and no transport of its own.

// maxWaves bounds the tasks of one of a stream's jobs, in waves of the cluster's slots, and with
// them what waits on the trackers' disks. Until a task has written anything, the jobs keep doubling.
const maxWaves = 8

// Stream passes the dataset's records to yield, in order of partition, until that returns
// false. A batch is good only during the call.
func (d Dataset[T]) Stream(ctx context.Context, yield func([]T) bool) (Report, error) {
	return d.StreamPartitions(ctx, "", nil, func(_ int, batch []T) bool { return yield(batch) })
}

// StreamPartitions is Stream for the listed partitions, in that order, and tells yield their places
// in the list. With nil it is for all of them. A title that isn't empty names its jobs.
// The job tracker may hear that small results have been read only after it has returned.
func (d Dataset[T]) StreamPartitions(ctx context.Context, title string, partitions []int, yield func(place int, batch []T) bool) (Report, error) {
	s, in, err := d.handle.open()
	if err != nil {
		return Report{}, err
	}
	action := in.builtins.(*builtins[T]).stream.instantiate(s, d)
	action.name = cmp.Or(title, action.name)
	return s.execute(ctx, action, func(x *Execution) error {
		return x.stream(ctx, partitions, func(place int, part streamedPart, output wire.Output) error {
			pass := func(batch []T) error {
				if x.streaming = true; !yield(place, batch) {
					return errEnough
				}
				return nil
			}
			if part.Written {
				return x.app.ReadMapOutput(ctx, output, func(t *task.Context) error { return readWritten(t, x.action.name, output, pass) })
			}
			batch, err := recordsOf[T](part)
			if err != nil || len(batch) == 0 {
				return err
			}
			return pass(batch)
		})
	})
}

func readWritten[T any](t *task.Context, action string, output wire.Output, pass func([]T) error) error {
	reader, err := shuffle.OpenOne(t, output.Attempt.Stage, 0, shuffle.Spec[struct{}, T]{})
	if err != nil {
		return err
	}
	defer reader.Close()
	for _, batch := range reader.Batches() {
		if err := pass(batch); err != nil {
			return err
		}
	}
	if err := reader.Close(); err != nil {
		// Some records may have gone by, so this must not pass for a loss that can be made good.
		return fmt.Errorf("%s: read the result: %s", action, err.Error())
	}
	return nil
}

// A streamedPart is a task's result. It has the records themselves if they are few, which saves a file and a fetch.
type streamedPart struct {
	Written bool // as map output
	Count   int
	Records []byte
}

// mostInResult is small, since results pass through the job tracker's log.
const mostInResult = 4 << 10

// streamedPartOf goes by the task, and not by its partition, which may be listed twice.
func streamedPartOf(winner wire.Outcome) (streamedPart, error) {
	result, err := codec.Unmarshal[taskResult](winner.Result)
	if err != nil {
		return streamedPart{}, err
	}
	return codec.Unmarshal[streamedPart](result.Value)
}

func recordsOf[T any](part streamedPart) (records []T, err error) {
	c, err := codec.For[T]()
	records = make([]T, part.Count)
	for i := 0; i < len(records) && err == nil; i++ {
		part.Records, err = c.Decode(part.Records, &records[i])
	}
	return records, err
}

func streamAction[T any](d Dataset[T]) Action[struct{}] {
	c, err := codec.For[T]()
	op := Finish("the result", d.Operator(), func(p Partition) (part streamedPart) {
		var w *shuffle.Writer[struct{}, T]
		for batch := range Batches[T](p) {
			for ; w == nil && len(batch) > 0; batch = batch[1:] {
				part.Count, part.Records = part.Count+1, c.Append(part.Records, &batch[0])
				if part.Count+len(part.Records) <= mostInResult {
					continue
				}
				if w = startWriting[T](p, part); w == nil {
					return part
				}
				part = streamedPart{Written: true}
			}
			for _, record := range batch {
				w.Add(struct{}{}, record)
			}
		}
		if w != nil && p.Attempt().Err() == nil {
			p.Failed(w.Close())
		}
		return part
	})
	op.Refuse(err)
	return Action[struct{}]{Last: op}
}

// startWriting begins map output with the records so far. It returns nil if the attempt has failed.
func startWriting[T any](p Partition, first streamedPart) *shuffle.Writer[struct{}, T] {
	records, err := recordsOf[T](first)
	if p.Failed(err) {
		return nil
	}
	w, err := shuffle.NewWriter(p.Attempt(), shuffle.Spec[struct{}, T]{Partitions: 1, Result: true})
	if p.Failed(err) {
		return nil
	}
	for _, record := range records {
		w.Add(struct{}{}, record)
	}
	return w
}

// stream computes the partitions a few at a time, so that a reader who stops early has
// cost little, and passes each one's output to read. A reader who lists partitions wants them all.
func (x *Execution) stream(ctx context.Context, partitions []int, read func(place int, part streamedPart, output wire.Output) error) (err error) {
	slots, firstWaves, listed := 1, maxWaves, partitions != nil
	if !listed {
		partitions, firstWaves = between(0, x.Partitions()), 1
	}
	if len(partitions) > firstWaves {
		slots, err = x.app.Slots(ctx)
	}
	anyWritten := false
	for next := 0; err == nil && next < len(partitions); {
		tasks := max(next, firstWaves*slots)
		if anyWritten {
			tasks = min(tasks, maxWaves*slots)
		}
		end := min(next+tasks, len(partitions))
		err = x.replanWhileMissing(ctx, func(recompute int) error {
			g := x.resultGoal()
			g.localStage = x.app.NewStage()
			mayWait := false
			defer func() { x.releaseResult(ctx, g.localStage, mayWait) }()
			job, err := x.runJob(ctx, x.newJob(), g, partitions[next:end], recompute, map[int][]byte{})
			if err == nil {
				err = x.rerunUnreportedMaps(ctx)
			}
			if err != nil {
				return err
			}
			for _, winner := range lastWinners(job) {
				part, err := streamedPartOf(winner)
				if err == nil {
					err = read(next, part, winner.Output)
				}
				if err != nil {
					return err
				}
				next, anyWritten = next+1, anyWritten || part.Written
			}
			mayWait = listed && !anyWritten
			return nil
		})
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// releaseResult frees a stream's stage. One that may wait goes a little later, with others, so that
// a small action is a single call to the job tracker. What can't be freed goes with the application.
func (s *session) releaseResult(ctx context.Context, stage wire.StageID, mayWait bool) {
	const wait = 200 * time.Millisecond
	if !mayWait {
		_ = s.release(ctx, wire.Release{Stages: []wire.StageID{stage}})
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.spent = append(s.spent, stage); len(s.spent) > 1 {
		return
	}
	time.AfterFunc(wait, func() {
		s.mu.Lock()
		release := wire.Release{Stages: s.spent}
		s.spent = nil
		s.mu.Unlock()
		_ = s.release(context.WithoutCancel(ctx), release)
	})
}
