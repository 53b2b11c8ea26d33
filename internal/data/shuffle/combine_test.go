package shuffle

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"example.com/tandem/internal/data/task"
)

func TestSumsOfFloatsDoNotDependOnWhoElseHoldsMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var pairs []pair[int, float64]
	for range 40_000 {
		pairs = append(pairs, pair[int, float64]{random.IntN(1200), random.Float64()})
	}
	sum := func(a, b float64) float64 { return a + b }
	sumRun := func(run *Reader[int, float64], emit func(int, float64)) error {
		for run.NextGroup() {
			var total float64
			for value := range run.Values() {
				total += value
			}
			emit(run.Key(), total)
		}
		return nil
	}
	for name, spec := range map[string]Spec[int, float64]{"Combine": {Combine: sum}, "CombineRun": {CombineRun: sumRun, Sorted: true}} {
		spec.Partitions = 1
		run := func(crowd func(*task.Context)) (checksums []uint64, sums []pair[int, float64]) {
			r := newRig(t, 2).with(128 << 10)
			for tracker := range 2 {
				mapper := r.mapper(tracker)
				crowd(mapper)
				write(mapper, spec, pairs)
				checksums = append(checksums, mapper.Checksum)
			}
			reducer := r.reducer()
			crowd(reducer)
			return checksums, must(drain(OpenCombined(reducer, mapStage, 0, Spec[int, float64]{Combine: sum})))
		}
		wantChecksums, want := run(func(*task.Context) {})
		for other, crowd := range map[string]func(*task.Context){
			"a full cache":        func(t *task.Context) { t.Host.Cached.Store(t.Host.CacheMemory()) },
			"an earlier operator": func(t *task.Context) { t.Reserve(task.Buffering).Hold(t.Memory / 2) },
		} {
			if checksums, got := run(crowd); !slices.Equal(checksums, wantChecksums) || !slices.Equal(got, want) {
				t.Errorf("%s gives other sums beside %s", name, other)
			}
		}
	}
}

func TestOperatorsGiveTheirMemoryBack(t *testing.T) {
	r, spec := newRig(t, 2).with(64<<10), Spec[int, int]{Partitions: 1, Combine: add, Sorted: true}
	mapper := r.mapper(1)
	write(mapper, spec, numbered(20_000, 700))
	reducer := r.reducer()
	must(drain(Open(reducer, mapStage, 0, spec)))
	must(drain(OpenCombined(reducer, mapStage, 0, spec)))
	for _, attempt := range []*task.Context{mapper, reducer} {
		if limit := attempt.Reserve(task.Buffering).Limit(); limit != attempt.Memory/2 {
			t.Errorf("%v has only %d bytes for another operator", attempt.Attempt, limit)
		}
	}
}

func TestACombinerWithAFullTableLosesNoValue(t *testing.T) {
	const memory, keys = 64 << 10, 100
	got, want := map[int][]int{}, map[int][]int{}
	var waiting, most int
	start := func(value []int) []int { return append(make([]int, 0, 100), value...) }
	c := must(NewCombiner(newRig(t, 1).with(memory).mapper(0), start, func(total, value []int) []int { return append(total, value...) }, func(key int, total []int) {
		got[key] = append(got[key], total...)
		waiting -= len(total)
	}))
	reused := make([]int, 1)
	for i := range 50_000 {
		reused[0] = i
		c.Add(i%keys, reused)
		want[i%keys] = append(want[i%keys], i)
		waiting++
		most = max(most, waiting)
	}
	c.Flush()
	if !reflect.DeepEqual(got, want) {
		t.Error("the totals differ")
	}
	if most > memory/2/800 {
		t.Errorf("the table held %d totals of 800 bytes", most)
	}
}
