package shuffle

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/testkit/property"
	"example.com/tandem/internal/testkit/tasktest"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

const mapStage, reduceStage wire.StageID = 1, 2

type pair[K, V any] struct {
	Key   K
	Value V
}

// A rig is trackers that serve map output. Reducers run on the first.
type rig struct {
	testing.TB
	hosts   []*task.Host
	urls    []string
	outputs []wire.Output
	memory  int64                                                  // of each attempt, if it is set
	meddle  func(http.ResponseWriter, *http.Request, http.Handler) // if set, stands before each tracker
}

func newRig(tb testing.TB, trackers int) *rig {
	r := &rig{TB: tb}
	for i := range trackers {
		host := tasktest.Host(tb)
		host.Tracker, host.Client = fmt.Sprint("tracker", i), wire.NewClient("token", nil)
		mux := http.NewServeMux()
		mux.Handle(Pattern, Handler(func(wire.AppID) task.OutputDir { return host.Outputs }))
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if r.meddle != nil {
				r.meddle(w, req, mux)
			} else {
				mux.ServeHTTP(w, req)
			}
		}))
		tb.Cleanup(server.Close)
		tb.Cleanup(host.Client.Close)
		r.hosts, r.urls = append(r.hosts, host), append(r.urls, server.URL)
	}
	return r
}

func (r *rig) with(memory int64) *rig {
	r.memory = memory
	return r
}

// mapper returns the next map task's attempt, and lists it as a winner.
func (r *rig) mapper(tracker int) *task.Context {
	t := tasktest.Attempt(r, r.hosts[tracker], mapStage, len(r.outputs))
	t.Memory = cmp.Or(r.memory, t.Memory)
	r.outputs = append(r.outputs, wire.Output{Attempt: t.Attempt, Tracker: t.Host.Tracker, URL: r.urls[tracker]})
	return t
}

func (r *rig) reducer() *task.Context {
	t := tasktest.Attempt(r, r.hosts[0], reduceStage, 0)
	t.Inputs[mapStage], t.Memory = r.outputs, cmp.Or(r.memory, t.Memory)
	return t
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write[K, V any](t *task.Context, spec Spec[K, V], pairs []pair[K, V]) *Writer[K, V] {
	w := must(NewWriter(t, spec))
	for _, p := range pairs {
		w.Add(p.Key, p.Value)
	}
	return must(w, w.Close())
}

func drain[K, V any](r *Reader[K, V], err error) ([]pair[K, V], error) {
	if err != nil {
		return nil, err
	}
	var pairs []pair[K, V]
	for keys, values := range r.Batches() {
		for i := range keys {
			pairs = append(pairs, pair[K, V]{keys[i], values[i]})
		}
	}
	return pairs, r.Close()
}

func sortedByKey[K cmp.Ordered, V any](pairs []pair[K, V]) []pair[K, V] {
	return slices.SortedStableFunc(slices.Values(pairs), func(a, b pair[K, V]) int { return cmp.Compare(a.Key, b.Key) })
}

func combined[K cmp.Ordered, V any](pairs []pair[K, V], combine func(a, b V) V) (result []pair[K, V]) {
	sums := map[K]V{}
	for _, p := range pairs {
		if sum, ok := sums[p.Key]; ok {
			p.Value = combine(sum, p.Value)
		}
		sums[p.Key] = p.Value
	}
	for _, key := range slices.Sorted(maps.Keys(sums)) {
		result = append(result, pair[K, V]{key, sums[key]})
	}
	return result
}

// awkwardKey makes keys that share long prefixes, differ only in trailing zeros,
// and straddle the lengths at which keys are packed.
func awkwardKey(random *rand.Rand) string {
	key := strings.Repeat([]string{"\x00", "k", "\xff"}[random.IntN(3)], []int{0, 0, 5, 7, 13, 30, 200}[random.IntN(7)])
	for range random.IntN(4) {
		key += []string{"\x00", "\x01", "a", "\xff"}[random.IntN(4)]
	}
	return key
}

func concat(a, b string) string { return a + b }

func TestShuffleEqualsReference(t *testing.T) {
	t.Run("strings", func(t *testing.T) {
		checkShuffle(t, awkwardKey, func(i int) string { return fmt.Sprint(i, ",") }, concat)
	})
	t.Run("integers", func(t *testing.T) {
		key := func(random *rand.Rand) int64 { return (random.Int64N(200) - 100) << (8 * random.IntN(7)) }
		checkShuffle(t, key, func(i int) int { return i }, func(a, b int) int { return a + b })
	})
	t.Run("slices", func(t *testing.T) {
		key := func(random *rand.Rand) float32 { return float32(random.IntN(40)) / 3 }
		checkShuffle(t, key, func(i int) []int { return []int{i} }, func(a, b []int) []int { return slices.Concat(a, b) })
	})
}

// checkShuffle numbers the values, so that any change of order shows.
func checkShuffle[K cmp.Ordered, V any](t *testing.T, key func(*rand.Rand) K, value func(int) V, combine func(a, b V) V) {
	r := newRig(t, 3)
	budgets := rapid.SampledFrom([]int64{2 << 10, 16 << 10, 100 << 10, 64 << 20})
	property.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		spec := Spec[K, V]{
			Partitions: rapid.IntRange(1, 4).Draw(t, "partitions"),
			Sorted:     rapid.Bool().Draw(t, "sorted"),
			Compress:   rapid.Bool().Draw(t, "compress"),
		}
		if rapid.Bool().Draw(t, "combine") {
			spec.Combine = combine
		}
		r.outputs = nil
		want := make([][]pair[K, V], spec.Partitions)
		keyCodec, count := must(newTyped(r.reducer(), spec)).keyCodec, 0
		for range rapid.IntRange(0, 5).Draw(t, "maps") {
			var pairs []pair[K, V]
			for range rapid.SampledFrom([]int{0, 1, 50, 700}).Draw(t, "records") {
				p := pair[K, V]{key(random), value(count)}
				partition := ByHash(keyCodec.Append(nil, &p.Key), spec.Partitions)
				pairs, want[partition], count = append(pairs, p), append(want[partition], p), count+1
			}
			r.memory = budgets.Draw(t, "map memory")
			mapper := r.mapper(rapid.IntRange(0, 2).Draw(t, "tracker"))
			write(mapper, spec, pairs)
			checkNoScratch(t, mapper)
		}
		for partition, want := range want {
			r.memory = budgets.Draw(t, "reduce memory")
			open, reducer := Open[K, V], r.reducer()
			if spec.Combine != nil {
				open, want = OpenCombined[K, V], combined(want, combine)
			} else if spec.Sorted {
				want = sortedByKey(want)
			}
			if got := must(drain(open(reducer, mapStage, partition, spec))); !reflect.DeepEqual(got, want) {
				t.Fatalf("partition %d:\n got %#v\nwant %#v", partition, got, want)
			}
			checkNoScratch(t, reducer)
		}
	})
}

func checkNoScratch(t rapid.TB, attempt *task.Context) {
	if left, _ := os.ReadDir(attempt.Dir); len(left) > 0 {
		t.Fatalf("%d scratch files are left", len(left))
	}
}
