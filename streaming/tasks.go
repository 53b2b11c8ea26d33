package streaming

import (
	"slices"
	"strings"

	"example.com/tandem/formats"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/mapreduce"
)

// An emitter takes a record. Its errors fail the attempt.
type emitter = func(key, value string)

// groups are sorted records, whose keys are in the form that attempt.withSortKeys gives.
type groups = shuffle.Reader[string, string]

func (s *spec) mapTask(t *mapred.Task, _ int, splits []filesys.Split) error {
	return noteSideFiles(t, s.runMap(t, splits))
}

func (s *spec) reduceTask(t *mapred.Task) error { return noteSideFiles(t, s.runReduce(t)) }

// noteSideFiles tells the commit of what scripts wrote to mapreduce.task.output.dir,
// unless the attempt has failed.
func noteSideFiles(t *mapred.Task, failure error) error {
	if failure != nil {
		return failure
	}
	return records.NoteOtherFiles(t.Context, t.Claim)
}

func (s *spec) runMap(t *mapred.Task, splits []filesys.Split) error {
	var span *filesys.Span // an empty folder has none
	if len(splits) > 0 {
		span = &splits[0].Spans[0]
	}
	a, err := s.newAttempt(t, "m", span)
	if err != nil {
		return err
	}
	if s.Reducers == 0 && span == nil {
		return nil
	} else if s.Reducers == 0 {
		return a.writePart(mapreduce.MapOutputRecords, s.Mapper.KeyOnlyOut, func(emit emitter) error { return a.mapSpan(span, emit) })
	}
	out, err := shuffle.NewWriter(t.Context, a.shuffleSpec())
	if err != nil {
		return err
	}
	if err := a.mapSpan(span, a.withSortKeys(out.Add)); err != nil {
		return err
	}
	return out.Close()
}

func (a *attempt) mapSpan(span *filesys.Span, emit emitter) error {
	if span == nil {
		return nil
	}
	if a.Mapper.Words == nil {
		return a.read(*span, true, func(key, value string) error { emit(key, value); return nil })
	}
	return a.pipe(a.Mapper, emit, func(in *script) error {
		if a.IgnoreKey && !a.Mapper.KeyOnlyIn {
			return a.read(*span, false, func(_, value string) error { return in.writeLine(value) })
		}
		return a.read(*span, true, in.writeRecord)
	})
}

func (s *spec) runReduce(t *mapred.Task) error {
	a, err := s.newAttempt(t, "r", nil)
	if err != nil {
		return err
	}
	in, err := shuffle.Open(t.Context, t.MapStage, t.Attempt.Task, shuffle.Spec[string, string]{Sorted: true})
	if err != nil {
		return err
	}
	defer in.Close()
	keyOnly := s.Reducer.KeyOnlyOut
	if s.Reducer.Words == nil {
		keyOnly = s.Mapper.KeyOnlyOut && !s.Aggregate
	}
	return a.writePart(mapreduce.ReduceOutputRecords, keyOnly, func(emit emitter) error { return a.reduce(s.Reducer, in, true, emit) })
}

// reduce runs the reducer or, unless it is final, the combiner.
func (a *attempt) reduce(c command, in *groups, final bool, emit emitter) error {
	more := in.NextGroup()
	if !more {
		emit = func(_, _ string) {} // Hadoop runs the script, and drops what it prints
	}
	each := func(take func(key, value string) error) error {
		for ; more; more = in.NextGroup() {
			key := a.plainKey(in.Key())
			for value := range in.Values() {
				if err := take(key, value); err != nil {
					return err
				}
			}
		}
		return in.Err()
	}
	switch {
	case a.Aggregate:
		for ; more; more = in.NextGroup() {
			if err := aggregate(a.plainKey(in.Key()), in.Values(), final, emit); err != nil {
				return err
			}
		}
		return in.Err()
	case c.Words == nil:
		return each(func(key, value string) error { emit(key, value); return nil })
	}
	return a.pipe(c, emit, func(script *script) error { return each(script.writeRecord) })
}

func (a *attempt) shuffleSpec() shuffle.Spec[string, string] {
	spec := shuffle.Spec[string, string]{Partitions: a.t.Reducers, Sorted: true, Compress: a.t.Compress}
	if spec.Partitions > 1 {
		spec.Partition = func(key string, _ []byte) int { return a.Partition.part(a.plainKey(key), a.t.Reducers) }
	}
	if a.Aggregate || a.Combiner.Words != nil {
		spec.CombineRun = a.combine
	}
	return spec
}

// combine sorts what the combiner prints, since one that gathers its keys in a hash
// table prints them in any order.
func (a *attempt) combine(run *groups, emit emitter) error {
	type record = formats.Pair[string, string]
	var combined []record
	err := a.reduce(a.Combiner, run, false, a.withSortKeys(func(key, value string) {
		combined = append(combined, record{Key: key, Value: value})
	}))
	slices.SortStableFunc(combined, func(a, b record) int { return strings.Compare(a.Key, b.Key) })
	for _, r := range combined {
		emit(r.Key, r.Value)
	}
	return err
}
