package shuffle

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"
)

func add(a, b int) int { return a + b }

// zipfWords returns words of one text, the kth commonest about 1/k as often.
func zipfWords(count, distinct int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := make([]string, distinct)
	for i := range vocabulary {
		word := make([]byte, 3+random.IntN(8))
		for j := range word {
			word[j] = byte('a' + random.IntN(26))
		}
		vocabulary[i] = string(word)
	}
	zipf := rand.NewZipf(random, 1.01, 1, uint64(distinct-1))
	var text strings.Builder
	for range count {
		text.WriteString(vocabulary[zipf.Uint64()] + " ")
	}
	return strings.Fields(text.String())
}

func perRecord(b *testing.B, records int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*records), "ns/record")
}

func BenchmarkCombineWords(b *testing.B) {
	benchmarkCombine(b, zipfWords(8_000_000, 500_000))
}

func BenchmarkCombineIntegers(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := make([]int64, 8_000_000)
	for i := range keys {
		keys[i] = random.Int64N(500_000)
	}
	benchmarkCombine(b, keys)
}

// benchmarkCombine sets a whole map task beside Go's map, which only counts.
func benchmarkCombine[K comparable](b *testing.B, keys []K) {
	b.Run("writer", func(b *testing.B) {
		t := newRig(b, 1).with(256 << 20).mapper(0)
		for b.Loop() {
			w := must(NewWriter(t, Spec[K, int]{Partitions: 2, Combine: add, Sorted: true}))
			for _, key := range keys {
				w.Add(key, 1)
			}
			must(w, w.Close())
		}
		perRecord(b, len(keys))
	})
	b.Run("map", func(b *testing.B) {
		for b.Loop() {
			counts := map[K]int{}
			for _, key := range keys {
				counts[key]++
			}
		}
		perRecord(b, len(keys))
	})
}

// BenchmarkCombineVectors has values that can't wait in a batch.
func BenchmarkCombineVectors(b *testing.B) {
	w := must(NewWriter(newRig(b, 1).mapper(0), Spec[int, []float64]{Partitions: 2, Combine: func(sum, term []float64) []float64 {
		for i := range sum {
			sum[i] += term[i]
		}
		return sum
	}}))
	point := make([]float64, 10)
	for i := 0; b.Loop(); i++ {
		w.Add(i%10, point)
	}
}

// randomLines returns count lines of 99 printable characters.
func randomLines(random *rand.Rand, count int) []string {
	text := make([]byte, 99*count)
	for i := range text {
		text[i] = byte(' ' + random.IntN(95))
	}
	all, lines := string(text), make([]string, count)
	for i := range lines {
		lines[i] = all[99*i : 99*(i+1)]
	}
	return lines
}

func BenchmarkSortLines(b *testing.B) {
	const maps, each = 4, 500_000
	lines := randomLines(rand.New(rand.NewPCG(1, 2)), maps*each)
	spec := Spec[string, struct{}]{Partitions: 2, Sorted: true, Partition: ByRange[string]([][]byte{{'O'}})}
	r := newRig(b, 1).with(256 << 20)
	mapAll := func() {
		r.outputs = nil
		for m := range maps {
			w := must(NewWriter(r.mapper(0), spec))
			for _, line := range lines[m*each:][:each] {
				w.Add(line, struct{}{})
			}
			must(w, w.Close())
		}
	}
	mapAll()
	b.Run("map", func(b *testing.B) {
		for b.Loop() {
			mapAll()
		}
		perRecord(b, len(lines))
	})
	b.Run("reduce", func(b *testing.B) {
		for b.Loop() {
			for partition := range spec.Partitions {
				in := must(Open(r.reducer(), mapStage, partition, spec))
				for in.NextGroup() {
					for range in.Values() {
						continue
					}
				}
				must(in, in.Close())
			}
		}
		perRecord(b, len(lines))
	})
}

func BenchmarkEmptyTask(b *testing.B) {
	t := newRig(b, 1).mapper(0)
	for b.Loop() {
		write(t, Spec[string, int]{Partitions: 4, Combine: add, Sorted: true}, nil)
		must(0, os.Remove(t.Host.Outputs.MapOutput(t.Attempt)))
	}
}

// BenchmarkBeyondMemory sorts 2 GB, and 50 million values of one key, within the
// budget of one of two slots in 128 MiB. It reports the largest live heap.
func BenchmarkBeyondMemory(b *testing.B) {
	lines := randomLines(rand.New(rand.NewPCG(1, 2)), 1000)
	for _, c := range []struct {
		name    string
		records int
		key     func(i int) string
	}{
		{"lines", 20_000_000, func(i int) string { return fmt.Sprint(uint32(i)*2654435761, lines[i%len(lines)][:84]) }},
		{"one-key", 50_000_000, func(int) string { return "key" }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				peak := watchLiveHeap()
				sortBeyondMemory(b, 19<<20, c.records, c.key)
				b.ReportMetric(float64(peak()>>20), "live-MiB")
			}
			perRecord(b, c.records)
		})
	}
}

// sortBeyondMemory shuffles numbered records from a far tracker, and checks them.
func sortBeyondMemory(tb testing.TB, memory int64, records int, key func(i int) string) {
	const maps = 4
	r, spec := newRig(tb, 2).with(memory), Spec[string, int]{Partitions: 1, Sorted: true}
	for m := range maps {
		w := must(NewWriter(r.mapper(1), spec))
		for i := m * records / maps; i < (m+1)*records/maps; i++ {
			w.Add(key(i), i)
		}
		must(w, w.Close())
	}
	in := must(Open(r.reducer(), mapStage, 0, spec))
	count, sum := 0, 0
	for previous := ""; in.NextGroup(); previous = in.Key() {
		last := -1
		for i := range in.Values() {
			if in.Key() <= previous || i <= last {
				tb.Fatalf("%q, %d comes after %q, %d", in.Key(), i, previous, last)
			}
			count, sum, last = count+1, sum+i, i
		}
	}
	if err := in.Close(); err != nil || count != records || sum != records*(records-1)/2 {
		tb.Fatalf("read %d of %d records, whose numbers add up to %d: %v", count, records, sum, err)
	}
}

// watchLiveHeap returns a function that stops watching, and gives the most by
// which any collection found the live heap to have grown.
func watchLiveHeap() (peak func() int64) {
	live := func() int64 {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		return int64(sample[0].Value.Uint64())
	}
	debug.FreeOSMemory()
	debug.FreeOSMemory() // pools take two collections to empty
	percent, base := debug.SetGCPercent(20), live()
	stop, result := make(chan bool), make(chan int64)
	go func() {
		for most := int64(0); ; most = max(most, live()-base) {
			select {
			case <-stop:
				result <- most
				return
			case <-time.After(time.Millisecond):
			}
		}
	}()
	return func() int64 {
		close(stop)
		debug.SetGCPercent(percent)
		return <-result
	}
}
