package shuffle

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/testkit/property"
)

func sorted[K, V any](r *rig, spec Spec[K, V], pairs []pair[K, V]) *Reader[K, V] {
	s := must(NewSorter(r.reducer(), spec))
	for _, p := range pairs {
		s.Add(p.Key, p.Value)
	}
	return must(s.Sort())
}

func TestGroupsMayBeReadInPart(t *testing.T) {
	attempts := newRig(t, 1)
	property.Check(t, func(t *rapid.T) {
		sizes := rapid.SliceOfN(rapid.SampledFrom([]int{1, 2, batchRecords - 1, batchRecords, 600}), 0, 6).Draw(t, "sizes")
		attempt := attempts.with(rapid.SampledFrom([]int64{8 << 10, 1 << 20}).Draw(t, "memory")).reducer()
		s := must(NewSorter(attempt, Spec[int, int]{}))
		for key, size := range slices.Backward(sizes) {
			for i := range size {
				s.Add(key, i)
			}
		}
		r := must(s.Sort())
		for key, size := range sizes {
			if !r.NextGroup() || r.Key() != key || !slices.Equal(r.EncodedKey(), r.keyCodec.Append(nil, &key)) {
				t.Fatalf("group %d has the key %d", key, r.Key())
			}
			read := 0
			for _, stop := range rapid.SliceOfN(rapid.IntRange(1, 400), 0, 3).Draw(t, "stops") {
				want := min(read+stop, size)
				for value := range r.Values() {
					if value != read {
						t.Fatalf("value %d of key %d is %d", read, key, value)
					}
					if read, stop = read+1, stop-1; stop == 0 {
						break
					}
				}
				if read != want {
					t.Fatalf("read %d values of key %d, want %d", read, key, want)
				}
			}
		}
		if r.NextGroup() || r.Close() != nil {
			t.Fatalf("after the last group: key %d, error %v", r.Key(), r.Err())
		}
		checkNoScratch(t, attempt)
	})
}

func TestSecondarySort(t *testing.T) {
	type key struct {
		District string
		Year     int
	}
	spec := Spec[key, string]{SameGroup: func(a, b key) bool { return a.District == b.District }}
	r := sorted(newRig(t, 1), spec, []pair[key, string]{{key{"Vidisha", 2020}, "c"}, {key{"Sehore", 2019}, "a"}, {key{"Vidisha", 2019}, "b"}})
	var got []string
	for r.NextGroup() {
		group := r.Key().District
		for k, v := range r.Pairs() {
			group += fmt.Sprint(" ", k.Year, v)
		}
		got = append(got, group)
	}
	if want := []string{"Sehore 2019a", "Vidisha 2019b 2020c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSortOfManyAwkwardKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var pairs []pair[string, int]
	for i := range 60_000 {
		pairs = append(pairs, pair[string, int]{awkwardKey(random) + awkwardKey(random), i})
	}
	if got := must(drain(sorted(newRig(t, 1), Spec[string, int]{}, pairs), nil)); !slices.Equal(got, sortedByKey(pairs)) {
		t.Error("the order differs from a stable sort's")
	}
}

func TestRecordsLargerThanTheBudget(t *testing.T) {
	var pairs []pair[string, string]
	for i, size := range []int{10, chunkSize - 20, 3 * chunkSize, 0, usualBlock, chunkSize, 10} {
		pairs = append(pairs, pair[string, string]{strings.Repeat("k", size/2) + fmt.Sprint(9-i), strings.Repeat("v", size/2)})
	}
	for memory, spec := range map[int64]Spec[string, string]{100 << 10: {}, 101 << 10: {Compress: true, Combine: concat}, 64 << 20: {}} {
		if got := must(drain(sorted(newRig(t, 1).with(memory), spec, pairs), nil)); !slices.Equal(got, sortedByKey(pairs)) {
			t.Errorf("with %+v the records differ", spec)
		}
	}
}

func TestF19KeysWhoseHashesCollideStayApart(t *testing.T) {
	long := strings.Repeat("x", 20)
	keys := []string{long + "a", "a", long + "b", "b", "b", long + "b", "a", long + "a"}
	packed := make([]packedKey, len(keys))
	for i, key := range keys {
		if packed[i] = (packedKey{0, longKey}); len(key) == 1 {
			packed[i] = packedKey{uint64(key[0]), 1 << 56}
		}
	}
	table, found := newTable[int](), make([]uint32, len(keys))
	table.reserve(2*len(keys), 0)
	for range 2 {
		table.findPacked(keys, packed, make([]uint64, len(keys)), found)
		if want := []uint32{0, 1, 2, 3, 3, 2, 1, 0}; !slices.Equal(found, want) {
			t.Fatalf("the entries are %v, want %v", found, want)
		}
	}
}

func TestF20OneKeyMayBeManyTimesTheBudget(t *testing.T) {
	const memory = 2 << 20
	peak := watchLiveHeap()
	sortBeyondMemory(t, memory, 3_000_000, func(int) string { return "key" }) // 39 MB as encoded
	if most := peak(); most > 8*memory {
		t.Errorf("the live heap grew by %d MiB", most>>20)
	}
}

func TestValuesThatGrowWhenCombinedAreSpilled(t *testing.T) {
	const memory = 256 << 10
	for name, combine := range map[string]func(a, b []int64) []int64{
		"by what they are given": func(a, b []int64) []int64 { return append(a, b...) },
		"by more":                func(a, _ []int64) []int64 { return append(a, make([]int64, 8)...) },
	} {
		w := must(NewWriter(newRig(t, 1).with(memory).mapper(0), Spec[int, []int64]{Partitions: 1, Combine: combine}))
		for i := range 100_000 {
			w.Add(i%4, []int64{1})
			held := 0
			for _, value := range w.encoder.combiner.table.all() {
				held += 8 * cap(*value)
			}
			if held > 2*memory {
				t.Fatalf("%s: the table's values hold %d bytes", name, held)
			}
		}
		must(w, w.Close())
	}
}

func TestF23RecordsFromOneReusedBufferStayDistinct(t *testing.T) {
	for _, combine := range []func(a, b []byte) []byte{nil, func(_, b []byte) []byte { return b }} {
		s := must(NewSorter(newRig(t, 1).reducer(), Spec[[]byte, []byte]{Combine: combine}))
		var want []pair[[]byte, []byte]
		var reused []byte
		for i := range 2000 {
			reused = fmt.Appendf(reused[:0], "%04d", i/2)
			s.Add(reused, reused)
			if combine == nil || i%2 == 0 {
				want = append(want, pair[[]byte, []byte]{slices.Clone(reused), slices.Clone(reused)})
			}
		}
		got := must(drain(s.Sort()))
		clear(got[0].Key) // which no other record may share
		if !reflect.DeepEqual(got[1:], want[1:]) {
			t.Errorf("combining %t: records were overwritten", combine != nil)
		}
	}
}

func TestRangePartitionsAreInOrder(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		sampler := NewSampler(30, 0)
		for range rapid.IntRange(0, 50).Draw(t, "records") {
			sampler.Add([]byte(awkwardKey(random)))
		}
		partitions := rapid.IntRange(1, 9).Draw(t, "partitions")
		cuts := Cuts([]Sample{sampler.Sample}, partitions)
		for range 50 {
			key, want := awkwardKey(random), 0
			for _, cut := range cuts {
				if key >= string(cut) {
					want++
				}
			}
			if got := ByRange[string](cuts)(key, []byte(key)); got != want || got >= partitions {
				t.Fatalf("%q goes to partition %d of %d, want %d; the cuts are %q", key, got, partitions, want, cuts)
			}
		}
	})
}

func TestCutsDivideTasksOfUnlikeSizesEvenly(t *testing.T) {
	const records, partitions = 100_000, 4
	key := func(i int) []byte { return fmt.Appendf(nil, "%06d", i) }
	small, large := NewSampler(2000, 0), NewSampler(2000, 1)
	for i := range records {
		if i < records/20 {
			small.Add(key(i))
		} else {
			large.Add(key(i))
		}
	}
	partition, counts := ByRange[int](Cuts([]Sample{small.Sample, large.Sample}, partitions)), make([]int, partitions)
	for i := range records {
		counts[partition(i, key(i))]++
	}
	if slices.Min(counts) < 22_000 || slices.Max(counts) > 28_000 {
		t.Errorf("the partitions have %v records", counts)
	}
}

func TestF26PartitionsAreTheSameInEveryProcess(t *testing.T) {
	// XXH3's published hash of no bytes is 0x2d06800538d394c2, which is 0.1758 of 2^64.
	if codec.Hash(nil) != 0x2d06800538d394c2 || ByHash(nil, 10_000) != 1758 {
		t.Errorf("the empty key has the hash %#x and partition %d", codec.Hash(nil), ByHash(nil, 10_000))
	}
	var got []int // checked against the reference implementation, xxHash
	for _, key := range []string{"a", "wheat", "Vidisha,2019", strings.Repeat("long", 100)} {
		got = append(got, ByHash([]byte(key), 1000))
	}
	if want := []int{901, 107, 234, 504}; !slices.Equal(got, want) {
		t.Errorf("the partitions are %v, want %v", got, want)
	}
}
