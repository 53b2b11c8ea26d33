package cachedengine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/tandem"
	ce "example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

var levels = []ce.Level{ce.MemoryAndDisk, ce.MemoryOnly, ce.Encoded, ce.DiskOnly}

// farms names a file, and another that gets a byte for each call of the parser.
type farms struct{ Path, Calls string }

var wheat = ce.Define("wheat", func(f farms) ce.Data[int] {
	lines := ce.Filter(ce.Read(formats.Lines(f.Path)), func(line string) bool { return strings.HasPrefix(line, "wheat,") })
	return ce.Map(lines, func(line string) int {
		noteCall(f.Calls)
		n, _ := strconv.Atoi(strings.TrimPrefix(line, "wheat,"))
		return n
	})
})

func noteCall(path string) {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	if _, err := file.WriteString("."); err != nil {
		panic(err)
	}
}

func calls(path string) int {
	data, _ := os.ReadFile(path) // with no call there is no file
	return len(data)
}

func TestTenActionsParseOnceWithTheCache(t *testing.T) {
	app, dir := tandemtest.App(t), t.TempDir()
	path := writeFile(t, dir, "farms", strings.Repeat("wheat,2\nrice,3\nmaize,5\n", 1000))
	for name, want := range map[string]int{"cached": 1000, "uncached": 10_000} {
		f := farms{path, filepath.Join(dir, name)}
		rows := wheat.New(app, f)
		if name == "cached" {
			rows.Cache()
		}
		equal(t, "calls before any action", calls(f.Calls), 0)
		for range 10 {
			of(sumOf.Run(t.Context(), app, rows)).is(t, 2000)
		}
		equal(t, name+" calls", calls(f.Calls), want)
	}
}

func TestAChangedInputIsNamedAndNotMixedIn(t *testing.T) {
	app, ctx, dir := tandemtest.App(t), t.Context(), t.TempDir()
	path := writeFile(t, dir, "farms", "wheat,2\n")
	rows := wheat.New(app, farms{path, filepath.Join(dir, "calls")}).Cache()
	of(sumOf.Run(ctx, app, rows)).is(t, 2)
	writeFile(t, dir, "farms", "wheat,2\nwheat,3\n")
	of(sumOf.Run(ctx, app, rows)).is(t, 2)
	check(t, rows.Unpersist(ctx))
	of(sumOf.Run(ctx, app, rows)).fails(t, path, "changed")
}

// Records of each kind that the store holds in its own way.
var (
	texts = ce.Define("texts", func(s span) ce.Data[string] {
		return ce.Map(s.data(), func(n int) string { return fmt.Sprintf("%0100d", n) })
	})
	sumOfTexts = ce.DefineAction("sum-of-texts", func(d ce.Dataset[string]) ce.Action[int] {
		return ce.Sum(ce.Map(d, func(text string) int { n, _ := strconv.Atoi(text); return n }))
	})
	lists = ce.Define("lists", func(s span) ce.Data[[]int] {
		return ce.Map(s.data(), func(n int) []int { return slices.Repeat([]int{n}, 12) })
	})
	sumOfLists = ce.DefineAction("sum-of-lists", func(d ce.Dataset[[]int]) ce.Action[int] {
		return ce.Sum(ce.Map(d, func(list []int) int { return list[11] }))
	})
)

// A kind persists about size bytes of one kind of record.
type kind func(app *tandem.App, size configs.Size, partitions int, level ce.Level) stored

type stored struct {
	sum       func(context.Context) outcome[int]
	want      int
	unpersist func(context.Context) error
}

func kindOf[T any](data *ce.Definition[span, T], sum *ce.ActionDefinition[ce.Dataset[T], int], recordSize int) kind {
	return func(app *tandem.App, size configs.Size, partitions int, level ce.Level) stored {
		s := span{int(size) / recordSize, partitions}
		d := data.New(app, s).Persist(level)
		return stored{func(ctx context.Context) outcome[int] { return of(sum.Run(ctx, app, d)) }, s.sum(), d.Unpersist}
	}
}

var kinds = map[string]kind{
	"numbers": kindOf(numbers, sumOf, 8),
	"texts":   kindOf(texts, sumOfTexts, 116),
	"lists":   kindOf(lists, sumOfLists, 120),
}

func residentBytes(tb testing.TB, app *tandem.App) (size int64) {
	for _, holding := range holdings(tb, app).Partitions {
		size += holding.Memory
	}
	return size
}

func TestFiveTimesTheBudgetIsRightAtEveryLevel(t *testing.T) {
	const budget, partitions = 2 * configs.MiB, 20
	app, ctx := squeezed(t, budget), t.Context()
	for name, persist := range kinds {
		for _, level := range levels {
			t.Run(name+"/"+level.String(), func(t *testing.T) {
				d := persist(app, 5*budget, partitions, level)
				first := d.sum(ctx).is(t, d.want).Datasets[0]
				second := d.sum(ctx).is(t, d.want).Datasets[0]
				equal(t, "computed at first", first.Computed, partitions)
				if held := residentBytes(t, app); held > int64(budget) || held != second.ResidentBytes {
					t.Errorf("%d bytes are resident, the report says %d, and the budget is %d", held, second.ResidentBytes, budget)
				}
				// A dataset that evicted its own partitions would find none resident.
				if (second.Resident == 0) != (level == ce.DiskOnly) {
					t.Errorf("the second action reports %v", second)
				}
				rest := partitions - second.Resident
				if level == ce.MemoryOnly {
					equal(t, "causes", second.Causes, map[ce.Cause]int{ce.DidNotFit: rest})
				} else {
					equal(t, "read from disk", second.FromDisk, rest)
				}
				if level != ce.DiskOnly {
					equal(t, "overflowed", first.Overflowed, rest)
				}
				check(t, d.unpersist(ctx))
				equal(t, "held after Unpersist", len(holdings(t, app).Partitions), 0)
			})
		}
	}
}

func TestF22OnePartitionTenTimesTheCache(t *testing.T) {
	app, ctx := squeezed(t, configs.MiB), t.Context()
	for name, persist := range kinds {
		for _, level := range []ce.Level{ce.MemoryAndDisk, ce.MemoryOnly} {
			d := persist(app, 10*configs.MiB, 1, level)
			d.sum(ctx).is(t, d.want)
			usage := d.sum(ctx).is(t, d.want).Datasets[0]
			equal(t, name+" not resident", usage.FromDisk+usage.Causes[ce.DidNotFit], 1)
			equal(t, name+" resident bytes", residentBytes(t, app), 0)
		}
	}
}

func TestEvictionIsReportedWithItsCause(t *testing.T) {
	app, ctx := squeezed(t, 4*configs.MiB), t.Context()
	for level, words := range map[ce.Level]string{ce.MemoryOnly: "1 recomputed (evicted for another dataset)", ce.MemoryAndDisk: "1 read from disk (2.10 MB, no room in memory)"} {
		old, young := kinds["numbers"](app, 2*configs.MiB, 1, level), kinds["numbers"](app, 2*configs.MiB, 1, level)
		old.sum(ctx).is(t, old.want)
		young.sum(ctx).is(t, young.want)
		contains(t, young.sum(ctx).is(t, young.want).String(), "1 resident (2.10 MB)")
		contains(t, old.sum(ctx).is(t, old.want).String(), words)
		check(t, errors.Join(old.unpersist(ctx), young.unpersist(ctx)))
	}
}

func TestPersistShareCapsWhatIsResident(t *testing.T) {
	app, s := tandemtest.App(t), span{1000, 10}
	for share, want := range map[float64]int{0: 0, 0.3: 3, 0.7: 7, 1: 10} {
		d := numbers.New(app, s).PersistShare(ce.MemoryAndDisk, share)
		of(d.Count(t.Context())).is(t, 1000)
		usage := of(sumOf.Run(t.Context(), app, d)).is(t, s.sum()).Datasets[0]
		equal(t, "resident and on disk", []int{usage.Resident, usage.FromDisk}, []int{want, 10 - want})
	}
}

func TestADatasetThatTheProgramHasDroppedIsFreed(t *testing.T) {
	app, ctx, s := tandemtest.App(t), t.Context(), span{10, 1}
	kept := numbers.New(app, s).Cache()
	of(kept.Count(ctx)).is(t, 10)
	made := 0
	testenv.Eventually(t, "most dropped datasets are freed", func() bool {
		made++
		of(numbers.New(app, s).Cache().Count(ctx)).is(t, 10)
		return len(holdings(t, app).Partitions) < made/2
	})
	equal(t, "resident of the one kept", of(kept.Count(ctx)).is(t, 10).Datasets[0].Resident, 1)
}

var (
	zeroBatches = ce.DefineAction("zero-batches", func(d ce.Dataset[int]) ce.Action[int] {
		return ce.AggregateBatches(d, func() int { return 0 }, func(n int, batch []int) int { clear(batch); return n }, add)
	})
	blankBatches = ce.DefineAction("blank-batches", func(d ce.Dataset[string]) ce.Action[int] {
		return ce.AggregateBatches(d, func() int { return 0 }, func(n int, batch []string) int { clear(batch); return n }, add)
	})
	zeroedLists = ce.Define("zeroed-lists", func(d ce.Dataset[[]int]) ce.Data[[]int] {
		return ce.Map(d, func(list []int) []int { clear(list); return list })
	})
	addLists = ce.DefineAction("add-lists", func(d ce.Dataset[[]int]) ce.Action[[]int] { return ce.Reduce(d, addInto) })
	addByKey = ce.DefineAction("add-by-key", func(d ce.Dataset[[]int]) ce.Action[[][]int] {
		return ce.Collect(ce.Values(ce.ReduceByKey(ce.KeyBy(d, func([]int) bool { return true }), addInto)))
	})
)

// addInto changes both its arguments, as a combiner may.
func addInto(a, b []int) []int {
	for i := range a {
		a[i] += b[i]
	}
	clear(b)
	return a
}

func TestChangingARecordInPlaceNeverCorruptsTheCache(t *testing.T) {
	app, ctx, s := tandemtest.App(t), t.Context(), span{5000, 2}
	t.Run("pointer-free records are read-only", func(t *testing.T) {
		d := numbers.New(app, s).Cache()
		of(sumOf.Run(ctx, app, d)).is(t, s.sum())
		of(zeroBatches.Run(ctx, app, d)).fails(t, `"numbers" in place`, "cache_test.go:")
		equal(t, "resident", of(sumOf.Run(ctx, app, d)).is(t, s.sum()).Datasets[0].Resident, 2)
	})
	t.Run("a batch of strings is a copy", func(t *testing.T) {
		d := texts.New(app, s).Cache()
		for range 2 {
			of(blankBatches.Run(ctx, app, d)).must(t)
		}
		equal(t, "resident", of(sumOfTexts.Run(ctx, app, d)).is(t, s.sum()).Datasets[0].Resident, 2)
	})
	t.Run("a change through a slice is found", func(t *testing.T) {
		d := lists.New(app, s).Cache()
		of(sumOfLists.Run(ctx, app, d)).is(t, s.sum())
		of(zeroedLists.New(app, d).Cache().Count(ctx)).fails(t, `"lists" in place`)
		of(sumOfLists.Run(ctx, app, d)).is(t, s.sum())
	})
	t.Run("combiners own their arguments", func(t *testing.T) {
		d, want := lists.New(app, s).Cache(), slices.Repeat([]int{s.sum()}, 12)
		for range 2 {
			of(addLists.Run(ctx, app, d)).is(t, want)
			of(addByKey.Run(ctx, app, d)).is(t, [][]int{want})
		}
	})
}

type blob = ce.Pair[[]byte, []byte]

var reused = ce.Define("reused", func(s span) ce.Data[blob] {
	var key, value []byte
	return ce.FlatMap(s.data(), func(n int, emit func(blob)) {
		key, value = fmt.Appendf(key[:0], "%d", n%10), fmt.Appendf(value[:0], "%05d", n)
		emit(pair(key, value))
	})
})

type keeping struct {
	Blobs ce.Dataset[blob]
	Step  string
}

// keepers are the steps that hold on to records, each giving back all the values.
var keepers = ce.DefineAction("keepers", func(w keeping) ce.Action[[][][]byte] {
	switch w.Step {
	case "GroupByKey":
		return ce.Collect(ce.Values(ce.GroupByKey(w.Blobs, func(_ []byte, values iter.Seq[[]byte]) [][]byte { return slices.Collect(values) })))
	case "AggregateByKey":
		return ce.Collect(ce.Values(ce.AggregateByKey(w.Blobs, func() [][]byte { return nil },
			func(all [][]byte, value []byte) [][]byte { return append(all, value) },
			func(a, b [][]byte) [][]byte { return append(a, b...) })))
	}
	alone := ce.Map(w.Blobs, func(b blob) [][]byte { return [][]byte{b.Value} })
	if w.Step == "Top" {
		return ce.Top(alone, 1<<20, func(a, b [][]byte) int { return bytes.Compare(a[0], b[0]) })
	}
	return ce.Collect(alone)
})

func TestF23RecordsFromOneReusedBufferStayDistinct(t *testing.T) {
	app, s := tandemtest.App(t), span{3000, 2}
	var want [][]byte
	for n := range s.N {
		want = append(want, fmt.Appendf(nil, "%05d", n))
	}
	datasets := []ce.Dataset[blob]{reused.New(app, s)}
	for _, level := range levels {
		datasets = append(datasets, reused.New(app, s).Persist(level))
	}
	for _, d := range datasets {
		for _, step := range []string{"Collect", "GroupByKey", "AggregateByKey", "Top"} {
			got := slices.Concat(of(keepers.Run(t.Context(), app, keeping{d, step})).must(t)...)
			slices.SortFunc(got, bytes.Compare)
			equal(t, step, got, want)
		}
	}
}

// filesToReread is how many more files are open after 500 passes over a partition.
var filesToReread = ce.DefineAction("files-to-reread", func(d ce.Dataset[int]) ce.Action[int] {
	return ce.Sum(ce.MapPartitions(d, func(_ int, numbers iter.Seq[int], emit func(int)) error {
		before, err := os.ReadDir("/dev/fd")
		for range 500 {
			if sum := total(numbers); sum != 45 {
				return fmt.Errorf("a pass gave %d", sum)
			}
		}
		after, failure := os.ReadDir("/dev/fd")
		emit(len(after) - len(before))
		return errors.Join(err, failure)
	}))
})

func TestAPartitionReadManyTimesIsOpenedOnce(t *testing.T) {
	app, ctx := tandemtest.App(t), t.Context()
	d := numbers.New(app, span{10, 1}).Persist(ce.DiskOnly)
	of(d.Count(ctx)).is(t, 10)
	if opened := of(filesToReread.Run(ctx, app, d)).must(t); opened > 50 {
		t.Errorf("%d files were left open", opened)
	}
}
