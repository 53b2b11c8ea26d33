package store

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/testkit/tasktest"
)

var memoryAndDisk = Policy{Memory: true, Disk: true}

// attempt runs on a host with room for three partitions of oneMiB, and not four.
func attempt(t *testing.T) *task.Context {
	host := tasktest.Host(t)
	host.Memory.Store(6 << 20)
	if err := os.MkdirAll(host.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return tasktest.Attempt(t, host, 1, 0)
}

var oneMiB = slices.Repeat([]int64{1, 2, 3, 4}, 1<<15)

func part(dataset wire.DatasetID, index int) wire.Partition {
	return wire.Partition{Dataset: dataset, Index: index}
}

func put[T any](t *testing.T, a *task.Context, id wire.Partition, policy Policy, records []T) {
	c, _ := codec.For[T]()
	w := Create(a, c, id, policy)
	for batch := range slices.Chunk(records, 100) {
		if w.Add(batch); a.Host.Cached.Load() > a.Host.CacheMemory() {
			t.Fatalf("%d bytes are used, of %d", a.Host.Cached.Load(), a.Host.CacheMemory())
		}
	}
	if _, _, err := w.Commit(nil); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, a *task.Context, want map[wire.Partition]Place) {
	t.Helper()
	for id, place := range want {
		if e := Of(a.Host).datasets[id.Dataset][id.Index]; e.place != place {
			t.Errorf("%v is in place %d, want %d", id, e.place, place)
		}
	}
}

func read(a *task.Context, lease *Lease) (records []int64, err error) {
	c, _ := codec.For[int64]()
	err = Read(lease, a.Meter, c, func(batch []int64) bool { records = append(records, batch...); return true })
	return records, err
}

func TestEvictionIsLeastRecentlyUsedAndSparesTheDatasetBeingStored(t *testing.T) {
	a := attempt(t)
	for i := range 3 {
		put(t, a, part(1, i), memoryAndDisk, oneMiB)
	}
	put(t, a, part(1, 3), Policy{Memory: true}, oneMiB)
	lease, _ := Of(a.Host).Open(part(1, 0))
	lease.Close()
	put(t, a, part(2, 0), memoryAndDisk, oneMiB)
	expect(t, a, map[wire.Partition]Place{
		part(1, 0): InMemory, part(1, 1): OnDisk, part(1, 2): InMemory, part(1, 3): DidNotFit, part(2, 0): InMemory,
	})
	a.Host.Memory.Store(2 << 20)
	Of(a.Host).Fit()
	expect(t, a, map[wire.Partition]Place{part(1, 0): OnDisk, part(1, 2): OnDisk, part(2, 0): InMemory})
}

func TestALeaseOutlastsEvictionAndRelease(t *testing.T) {
	a := attempt(t)
	s := Of(a.Host)
	put(t, a, part(1, 0), memoryAndDisk, oneMiB)
	lease, _ := s.Open(part(1, 0))
	put(t, a, part(2, 0), memoryAndDisk, slices.Repeat(oneMiB, 10))
	expect(t, a, map[wire.Partition]Place{part(1, 0): InMemory, part(2, 0): OnDisk})
	s.Release(wire.Release{Datasets: []wire.DatasetID{1, 2}})
	if got, err := read(a, lease); err != nil || !slices.Equal(got, oneMiB) {
		t.Errorf("read %d records: %v", len(got), err)
	}
	lease.Close()
	_ = a.Fail(task.ErrKilled)
	put(t, a, part(1, 1), memoryAndDisk, oneMiB) // by a late attempt
	if files, _ := os.ReadDir(a.Host.Dir); a.Host.Cached.Load() != 0 || len(s.datasets) != 0 || len(files) != 0 {
		t.Errorf("%d bytes and %d files are left", a.Host.Cached.Load(), len(files))
	}
}

func TestADamagedFileIsAnErrorAndIsDropped(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"cut short":      func(b []byte) []byte { return b[:len(b)/2] },
		"flipped bit":    func(b []byte) []byte { b[len(b)/2] ^= 1; return b },
		"another length": func(b []byte) []byte { b[7] = 0x7f; return b },
	} {
		a := attempt(t)
		put(t, a, part(1, 0), Policy{Disk: true}, oneMiB)
		files, _ := filepath.Glob(filepath.Join(a.Host.Dir, "partition-*"))
		data, _ := os.ReadFile(files[0])
		if err := os.WriteFile(files[0], damage(data), 0o600); err != nil {
			t.Fatal(err)
		}
		lease, _ := Of(a.Host).Open(part(1, 0))
		if _, err := read(a, lease); err == nil {
			t.Errorf("%s: no error", name)
		}
		lease.Close()
		expect(t, a, map[wire.Partition]Place{part(1, 0): Unknown})
	}
}

func TestTheBudgetCountsWhatTheHeapHolds(t *testing.T) {
	type record struct {
		Name   string
		Values []float64
	}
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	a := attempt(t)
	// Each name is part of a long string, which a stored record mustn't keep alive.
	records := func() (list []record) {
		for i := range 10_000 {
			list = append(list, record{strings.Repeat("x", 1000)[:10+i%50], make([]float64, i%20)})
		}
		return list
	}
	before := heap()
	put(t, a, part(1, 0), memoryAndDisk, records())
	if grown, used := heap()-before, a.Host.Cached.Load(); used < grown*9/10 || used > grown*11/10 {
		t.Errorf("the heap grew by %d bytes, and %d are counted", grown, used)
	}
}
