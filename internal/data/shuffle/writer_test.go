package shuffle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

// Attempts in these tests have already done their work: running one only shows
// what the scheduler would be told, had the body ignored every error.
func init() { task.Register("careless", func(*task.Context) ([]byte, error) { return nil, nil }) }

func outcome(t *task.Context) wire.Failure {
	t.Kind = "careless"
	if _, failure := t.Run(); failure != nil {
		return *failure
	}
	return wire.Failure{}
}

func numbered(count, keys int) (pairs []pair[int, int]) {
	for i := range count {
		pairs = append(pairs, pair[int, int]{i % keys, i})
	}
	return pairs
}

func TestF15TwoAttemptsOfAMapDoNotMix(t *testing.T) {
	r, spec := newRig(t, 1).with(16<<10), Spec[int, int]{Partitions: 1}
	winner, twin := r.mapper(0), r.mapper(0)
	twin.Attempt, r.outputs = winner.Attempt, r.outputs[:1]
	twin.Attempt.Try++
	want := numbered(5000, 7)
	var both sync.WaitGroup
	both.Go(func() { write(winner, spec, want) })
	both.Go(func() { write(twin, spec, numbered(9000, 3)) })
	both.Wait()
	if got := must(drain(Open(r.reducer(), mapStage, 0, spec))); !slices.Equal(got, want) {
		t.Errorf("read %d records, which are not the winner's %d", len(got), len(want))
	}
}

func TestF16TenRecordsIn2001Partitions(t *testing.T) {
	r, spec := newRig(t, 2), Spec[int, int]{Partitions: 2001, Sorted: true}
	want := numbered(10, 10)
	write(r.mapper(0), spec, want[:5])
	write(r.mapper(1), spec, want[5:])
	var got []pair[int, int]
	for partition := range spec.Partitions {
		got = append(got, must(drain(Open(r.reducer(), mapStage, partition, spec)))...)
	}
	if !slices.Equal(sortedByKey(got), want) {
		t.Errorf("got %v", got)
	}
}

func TestThousandMapsNeedFewOpenFiles(t *testing.T) {
	var limit syscall.Rlimit
	must(0, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	must(0, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 64, Max: limit.Max}))
	defer func() { must(0, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)) }()

	r, spec := newRig(t, 2), Spec[int, int]{Partitions: 1, Sorted: true}
	want := numbered(3*(2*maxRequested+2), 50)
	for i, pairs := range slices.Collect(slices.Chunk(want, 3)) {
		write(r.mapper(i%2), spec, pairs)
	}
	for _, r.memory = range []int64{8 << 10, 64 << 20} {
		if got := must(drain(Open(r.reducer(), mapStage, 0, spec))); !slices.Equal(got, sortedByKey(want)) {
			t.Errorf("with %d bytes the records differ", r.memory)
		}
	}
}

func TestChecksumFollowsTheRecords(t *testing.T) {
	r := newRig(t, 1)
	sum := func(pairs []pair[int, int]) uint64 {
		mapper := r.mapper(0)
		write(mapper, Spec[int, int]{Partitions: 3, Combine: add}, pairs)
		return mapper.Checksum
	}
	first, rerun, other := sum(numbered(1000, 300)), sum(numbered(1000, 300)), sum(numbered(1001, 300))
	if first != rerun || first == other {
		t.Errorf("the checksum is %x; on a rerun %x; with another record %x", first, rerun, other)
	}
}

func TestChecksumOfCombinedRecordsIsTheSameWithAnyBudget(t *testing.T) {
	r, sums := newRig(t, 1), map[uint64]bool{}
	for _, memory := range []int64{8 << 10, 64 << 10, 64 << 20} {
		mapper := r.with(memory).mapper(0)
		write(mapper, Spec[int, int]{Partitions: 3, Combine: add}, numbered(20_000, 3000))
		sums[mapper.Checksum] = true
	}
	if len(sums) != 1 {
		t.Errorf("three budgets gave %d checksums", len(sums))
	}
}

func TestCounters(t *testing.T) {
	r, spec := newRig(t, 2), Spec[int, int]{Partitions: 1, Combine: add, Sorted: true}
	got := meter.Counters{}
	for tracker := range 2 {
		mapper := r.mapper(tracker)
		write(mapper, spec, numbered(10, 3))
		got.Add(mapper.Meter.Stop().Counters)
	}
	reducer := r.reducer()
	for in := must(Open(reducer, mapStage, 0, spec)); in.NextGroup(); {
		continue
	}
	got.Add(reducer.Meter.Stop().Counters)
	const regions = 2 * (headerSize + 3*(2+8+8))
	want := meter.Counters{
		MapOutputRecords: 20, CombineInputRecords: 20, CombineOutputRecords: 6, ShuffledRecords: 6, SpilledRecords: 6,
		MaterializedBytes: regions, meter.LocalBytesWritten: regions + 2*entrySize, meter.ShuffleBytes: regions,
		ShuffledMaps: 2, MergedMapOutputs: 2, ReduceInputRecords: 6, ReduceInputGroups: 3,
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestUsersTimeIsLeftInCompute(t *testing.T) {
	r := newRig(t, 1)
	attempt := r.mapper(0)
	check := func(where string) {
		if phase := attempt.Meter.Enter(meter.Compute); phase != meter.Compute {
			t.Fatalf("%s is in the phase %v", where, phase)
		}
	}
	spec := Spec[int, int]{Partitions: 1, Sorted: true, Combine: func(a, b int) int { check("Combine"); return a + b }}
	write(attempt, spec, numbered(2000, 600))
	check("what follows Close")
	attempt = r.reducer()
	for in := must(Open(attempt, mapStage, 0, spec)); in.NextGroup(); {
		check("a reducer")
	}
}

func TestCombineRun(t *testing.T) {
	r := newRig(t, 1).with(16 << 10)
	spec := Spec[int, int]{Partitions: 1, Sorted: true, CombineRun: func(run *Reader[int, int], emit func(int, int)) error {
		for run.NextGroup() {
			sum := 0
			for value := range run.Values() {
				sum += value
			}
			emit(run.Key(), sum)
		}
		return nil
	}}
	pairs := numbered(5000, 7)
	write(r.mapper(0), spec, pairs)
	got := must(drain(Open(r.reducer(), mapStage, 0, spec)))
	if len(got) > len(pairs)/10 || !slices.Equal(combined(got, add), combined(pairs, add)) {
		t.Errorf("got %v", got)
	}
}

type ring struct{ next *ring }

func TestWriterFailures(t *testing.T) {
	cycle := &ring{}
	cycle.next = cycle
	type spec = Spec[int, *ring]
	backwards := func(_ *Reader[int, *ring], emit func(int, *ring)) error { emit(2, nil); emit(1, nil); return nil }
	refusing := func(*Reader[int, *ring], func(int, *ring)) error { return errors.New("exit status 3") }
	for want, c := range map[string]struct {
		spec  spec
		value *ring
		kind  wire.FailureKind
	}{
		"refers to itself":         {value: cycle, kind: wire.Permanent},
		"the key 7 in partition 1": {spec: spec{Partition: func(int, []byte) int { return 1 }}, kind: wire.Permanent},
		"panic: no sum":            {spec: spec{Combine: func(_, _ *ring) *ring { panic("no sum") }}, kind: wire.Retryable},
		"out of order":             {spec: spec{Sorted: true, CombineRun: backwards}, kind: wire.Permanent},
		"exit status 3":            {spec: spec{Sorted: true, CombineRun: refusing}, kind: wire.Retryable},
	} {
		mapper := newRig(t, 1).mapper(0)
		c.spec.Partitions = 1
		w := must(NewWriter(mapper, c.spec))
		w.Add(7, c.value)
		w.Add(7, c.value)
		err := w.Close()
		if failure := outcome(mapper); err == nil || failure.Kind != c.kind || !strings.Contains(failure.Message, want) {
			t.Errorf("want %q; Close gave %v, and the attempt %+v", want, err, failure)
		}
		if _, err := os.Stat(mapper.Host.Outputs.MapOutput(mapper.Attempt)); err == nil {
			t.Errorf("%s: a map output is left", want)
		}
	}
}

func TestFailureToSpillFailsTheAttempt(t *testing.T) {
	mapper := newRig(t, 1).with(1 << 10).mapper(0)
	must(0, os.WriteFile(mapper.Host.Dir, nil, 0o600)) // so that no folder can be made there
	w := must(NewWriter(mapper, Spec[int, int]{Partitions: 1}))
	for i := range 1000 {
		w.Add(i, i)
	}
	if err := w.Close(); !errors.Is(err, syscall.ENOTDIR) || outcome(mapper).Kind != wire.Retryable {
		t.Errorf("got %v", err)
	}
}

func TestKilledAttemptStopsReading(t *testing.T) {
	r, spec := newRig(t, 1), Spec[int, int]{Partitions: 1}
	write(r.mapper(0), spec, numbered(10*batchRecords, 5))
	reducer, batches := r.reducer(), 0
	in := must(Open(reducer, mapStage, 0, spec))
	for range in.Batches() {
		batches++
		_ = reducer.Fail(context.Canceled)
	}
	if err := in.Close(); batches != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("read %d batches, and then %v", batches, err)
	}
}

func TestLoadNamesTheHeavyKey(t *testing.T) {
	r := newRig(t, 1)
	var loads []Load
	for m := range 4 {
		var pairs []pair[string, int]
		for i := range 50_000 {
			if pairs = append(pairs, pair[string, int]{fmt.Sprint(m, "/", i), 0}); i%4 == 0 {
				pairs[i].Key = "hot"
			}
		}
		loads = append(loads, write(r.mapper(0), Spec[string, int]{Partitions: 8}, pairs).Load())
	}
	load := SumLoads(loads)
	if len(load.Heavy) != 1 || load.Heavy[0].Key != "hot" || load.Heavy[0].Records < 35_000 || load.Heavy[0].Records > 65_000 {
		t.Errorf("the heavy keys are %v, want hot with about 50000", load.Heavy)
	}
	if total(load.Records) != 200_000 || load.Records[ByHash([]byte("hot"), 8)] != slices.Max(load.Records) {
		t.Errorf("the partitions have %v", load.Records)
	}
}

func TestAddDoesNotAllocate(t *testing.T) {
	words := zipfWords(100_000, 1000)
	for _, combine := range []func(a, b int) int{nil, add} {
		w := must(NewWriter(newRig(t, 1).mapper(0), Spec[string, int]{Partitions: 2, Combine: combine}))
		allocations := testing.AllocsPerRun(1, func() {
			for _, word := range words {
				w.Add(word, 1)
			}
		})
		if allocations > float64(len(words))/100 {
			t.Errorf("%v allocations for %d records", allocations, len(words))
		}
	}
}
