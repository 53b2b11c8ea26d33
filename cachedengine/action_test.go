package cachedengine_test

import (
	"cmp"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	ce "example.com/tandem/cachedengine"
	"example.com/tandem/formats"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

var (
	meanOf  = ce.DefineAction("mean", func(s span) ce.Action[float64] { return ce.Mean(s.data()) })
	spelled = ce.DefineAction("spelled", func(s span) ce.Action[string] {
		return ce.Reduce(ce.Map(s.data(), strconv.Itoa), func(a, b string) string { return a + b })
	})
	topByLastDigit = ce.DefineAction("top", func(s span) ce.Action[[]int] {
		return ce.Top(s.data(), 3, func(a, b int) int { return cmp.Compare(a%10, b%10) })
	})
	byParity = ce.DefineAction("by-parity", func(s span) ce.Action[map[bool]int64] {
		return ce.CountByKey(ce.KeyBy(s.data(), func(n int) bool { return n%2 == 0 }))
	})
)

func TestActions(t *testing.T) {
	app, ctx, empty := tandemtest.App(t), t.Context(), span{0, 3}
	of(meanOf.Run(ctx, app, span{10, 3})).is(t, 4.5)
	of(spelled.Run(ctx, app, span{12, 20})).is(t, "01234567891011")
	of(topByLastDigit.Run(ctx, app, span{1000, 3})).is(t, []int{9, 19, 29})
	of(topByLastDigit.Run(ctx, app, span{2, 3})).is(t, []int{1, 0})
	of(byParity.Run(ctx, app, span{7, 3})).is(t, map[bool]int64{true: 4, false: 3})
	large := span{100_000, 3} // whose results don't pass through the job tracker
	of(numbers.New(app, large).Collect(ctx)).is(t, large.slice())

	of(numbers.New(app, empty).Collect(ctx)).is(t, nil)
	for _, err := range []error{of(meanOf.Run(ctx, app, empty)).err, of(spelled.Run(ctx, app, empty)).err} {
		if !errors.Is(err, ce.ErrEmpty) {
			t.Errorf("with no records the error is %v", err)
		}
	}
	of(words.New(app, writeFile(t, t.TempDir(), "empty", "")).Count(ctx)).is(t, 0)
}

func TestTakeComputesOnlyWhatItNeeds(t *testing.T) {
	app, s := tandemtest.App(t), span{1000, 100}
	d := numbers.New(app, s)
	for n, tasks := range map[int]int{0: 0, 10: 1, 11: 5, 2000: 100} {
		got := of(d.Take(t.Context(), n))
		if !slices.Equal(got.must(t), s.slice()[:min(n, s.N)]) || got.report.Tasks != tasks {
			t.Errorf("Take(%d) gave %d records with %d tasks", n, len(got.value), got.report.Tasks)
		}
	}
}

type sampling struct {
	span
	Seed uint64
}

var sampled = ce.Define("sampled", func(s sampling) ce.Data[int] { return ce.Sample(s.data(), 0.1, s.Seed) })

func TestSampleIsRepeatable(t *testing.T) {
	app, ctx, s := tandemtest.App(t), t.Context(), span{100_000, 4}
	first := of(sampled.New(app, sampling{s, 1}).Collect(ctx)).must(t)
	if len(first) < 9500 || len(first) > 10_500 { // five standard deviations
		t.Errorf("a tenth of 100,000 is %d", len(first))
	}
	of(sampled.New(app, sampling{s, 1}).Collect(ctx)).is(t, first)
	if slices.Equal(of(sampled.New(app, sampling{s, 2}).Collect(ctx)).must(t), first) {
		t.Error("another seed picked the same records")
	}
}

type lookup struct {
	Keys  []int
	Names ce.Broadcast[map[int]string]
}

var named = ce.Define("named", func(l lookup) ce.Data[string] {
	return ce.Map(ce.FromSlice(l.Keys, 3), func(n int) string { return l.Names.Value()[n] })
})

func TestBroadcastsAndLargeArgumentsTravelOnceAndAreFreed(t *testing.T) {
	cluster := clustertest.Start(t, 1)
	app, names, keys := cluster.App(), map[int]string{}, span{N: 20_000}.slice()
	var want []string
	for _, n := range keys {
		names[n] = strconv.Itoa(-n)
		want = append(want, names[n])
	}
	blobs := func() (found int) {
		_ = filepath.WalkDir(cluster.Config.JobTracker.Dir, func(path string, _ os.DirEntry, _ error) error {
			if filepath.Base(filepath.Dir(filepath.Dir(path))) == "blobs" {
				found++
			}
			return nil
		})
		return found
	}
	of(sumOf.Run(t.Context(), app, numbers.New(app, span{1, 1}))).is(t, 0) // This sends the flags.
	before := blobs()
	table, err := ce.NewBroadcast(t.Context(), app, names)
	check(t, err)
	clear(names)
	d := named.New(app, lookup{keys, table})
	ctx, jobs := watch(t.Context())
	of(d.Collect(ctx)).is(t, want)
	runtime.GC()
	equal(t, "bytes read to use it again", of(d.Collect(ctx)).is(t, want).Counters["FILE_BYTES_READ"], 0)
	equal(t, "blobs in use", blobs(), before+2)
	runtime.KeepAlive(d)
	if size := planSize((*jobs)[0].Job); size > 2000 {
		t.Errorf("the job holds %d bytes of plan", size)
	}
	testenv.Eventually(t, "the blobs are freed", func() bool {
		runtime.GC()
		return blobs() == before
	})
}

type scaling struct {
	Weights ce.Broadcast[[]int]
	By      int
}

var scaledInPlace = ce.DefineAction("scaled-in-place", func(s scaling) ce.Action[int] {
	return ce.Sum(ce.Map(span{1, 1}.data(), func(int) int {
		s.Weights.Value()[0] *= s.By
		return s.Weights.Value()[0]
	}))
})

func TestAChangedBroadcastFailsTheActionAndIsLoadedAgain(t *testing.T) {
	app, ctx := tandemtest.App(t), t.Context()
	for _, length := range []int{1, 1 << 20} { // checked by each task, and by each stage
		weights, err := ce.NewBroadcast(ctx, app, slices.Repeat([]int{7}, length))
		check(t, err)
		of(scaledInPlace.Run(ctx, app, scaling{weights, 1})).is(t, 7)
		of(scaledInPlace.Run(ctx, app, scaling{weights, 2})).fails(t, "Broadcast in place")
		of(scaledInPlace.Run(ctx, app, scaling{weights, 1})).is(t, 7)
	}
}

func TestExplain(t *testing.T) {
	app, ctx := tandemtest.App(t), t.Context()
	left := hashed.New(app, ring.New(app, span{300, 2})).Cache()
	d := joinedCells.New(app, [2]ce.Dataset[cell]{left, ring.New(app, span{300, 4})})
	of(left.Count(ctx)).is(t, 300)
	got, err := d.Explain(ctx)
	check(t, err)
	const want = `(3) MapValues at shuffle_test.go:N = joined-cells
    Join at shuffle_test.go:N
    | MapValues at shuffle_test.go:N
      PartitionBy(hash, 3 partitions) at shuffle_test.go:N = hashed [memory and disk: 3 of 3 resident (SIZE)]
      +-(2) Map at recovery_test.go:N = ring [shuffle output kept]
            MapPartitions at main_test.go:N
            FromSlice(0 records) at main_test.go:N
    +-(4) Map at recovery_test.go:N = ring
          MapPartitions at main_test.go:N
          FromSlice(0 records) at main_test.go:N
`
	got = regexp.MustCompile(`go:\d+`).ReplaceAllString(got, "go:N")
	if got = regexp.MustCompile(`[\d.]+ kB`).ReplaceAllString(got, "SIZE"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// setByTheTest stands for a flag that main sets.
var (
	setByTheTest int
	global       ce.Dataset[int]
)

type mistake struct {
	Name, Path string
	Numbers    ce.Dataset[int]
}

type unsendable struct{ Callback func() }

var mistaken = ce.DefineAction("mistaken", func(m mistake) ce.Action[int64] {
	ten := span{10, 2}.data()
	switch m.Name {
	case "global":
		return ce.Count(ce.Coalesce(ten, 1+setByTheTest))
	case "global dataset":
		return ce.Count(global)
	case "zero dataset", "other application":
		return ce.Count(m.Numbers)
	case "no partitions":
		return ce.Count(ce.Repartition(ten, 0))
	case "unsendable":
		return ce.Count(ce.PartitionBy(ce.Map(ten, func(n int) ce.Pair[int, unsendable] { return pair(n, unsendable{}) }), byRest, 2))
	case "partition out of range":
		return ce.Count(ce.PartitionBy(ce.KeyBy(ten, func(n int) int { return -n }), byRest, 2))
	case "error":
		return ce.Count(ce.MapPartitions(ten, func(int, iter.Seq[int], func(int)) error { return errors.New("no rain") }))
	case "bad value":
		return ce.Save(ce.Read(formats.Parse(formats.Lines(m.Path), strconv.Atoi)), formats.TextOut[int](m.Path+".out"))
	}
	third := ce.Map(ce.Read(formats.Lines(m.Path)), func(line string) string { return strings.Fields(line)[2] })
	return ce.Save(third, formats.TextOut[string](m.Path+".out"))
})

func TestMistakesAreExplained(t *testing.T) {
	app, dir := tandemtest.App(t), t.TempDir()
	path := writeFile(t, dir, "input", "1\ntwo\n")
	setByTheTest, global = 1, numbers.New(app, span{1, 1})
	for _, test := range []struct {
		mistake
		words []string
	}{
		{mistake{Name: "global"}, []string{"Coalesce(2)", "Coalesce(1)", "pass them in the argument"}},
		{mistake{Name: "global dataset"}, []string{"isn't in its argument"}},
		{mistake{Name: "zero dataset"}, []string{"action_test.go:", "no Definition.New has made"}},
		{mistake{Name: "other application", Numbers: numbers.New(tandemtest.App(t), span{1, 1})}, []string{"another application"}},
		{mistake{Name: "no partitions"}, []string{"Repartition at action_test.go:", "not 0"}},
		{mistake{Name: "unsendable"}, []string{"PartitionBy", "Callback"}},
		{mistake{Name: "partition out of range"}, []string{"partition -1"}},
		{mistake{Name: "error"}, []string{"MapPartitions at action_test.go:", "no rain"}},
		{mistake{Name: "missing input", Path: path + "s"}, []string{path + "s"}},
		{mistake{Name: "bad value", Path: path}, []string{path, "2", `"two"`}},
		{mistake{Name: "panic", Path: path}, []string{path, "index out of range", "action_test.go:"}},
	} {
		t.Run(test.Name, func(t *testing.T) {
			got := of(mistaken.Run(t.Context(), app, test.mistake))
			got.fails(t, test.words...)
			t.Log(got.err)
			left, _ := filepath.Glob(filepath.Join(dir, "*"))
			equal(t, "what is in the folder", left, []string{path})
		})
	}
}
