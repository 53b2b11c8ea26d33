package cachedengine_test

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/tandem"
	ce "example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

// The definitions here use unseeded random numbers, so they differ each time they are
// computed. Each test asks for something that is the same in any one draw.

var thousand = span{1000, 8}

type scattering struct {
	Gate gate
	Keys ce.Accumulator[int64]
}

var (
	// scattered always adds up to thousand.sum(), though its partitions don't keep their sums.
	scattered = ce.Define("scattered", func(s scattering) ce.Data[int] {
		totals := ce.ReduceByKey(ce.KeyBy(thousand.data(), func(int) int { return rand.IntN(1000) }), add)
		return ce.MapPartitions(totals, func(index int, totals iter.Seq[cell], emit func(int)) error {
			if index == 6 && s.Gate != "" {
				s.Gate.hold()
			}
			for c := range totals {
				s.Keys.Add(1)
				emit(c.Value)
			}
			return nil
		})
	})
	drawn    = ce.Define("drawn", func(s span) ce.Data[int] { return ce.Map(s.data(), func(int) int { return rand.IntN(1 << 30) }) })
	shuffled = ce.Define("shuffled", func(d ce.Dataset[int]) ce.Data[int] { return ce.Repartition(d, 8) })
	alike    = ce.Define("alike", func(d ce.Dataset[int]) ce.Data[int] { return ce.Filter(d, func(int) bool { return true }) })

	difference = ce.DefineAction("difference", func(d [2]ce.Dataset[int]) ce.Action[int] {
		return ce.Sum(ce.Union(d[0], ce.Map(d[1], func(n int) int { return -n })))
	})
	saveNumbers = ce.DefineAction("save-numbers", func(s savingNumbers) ce.Action[int64] {
		return ce.Save(s.Numbers, formats.RecordsOut[int](s.Dir))
	})
	sumSaved = ce.DefineAction("sum-saved", func(dir string) ce.Action[int] { return ce.Sum(ce.Read(formats.Records[int](dir))) })
)

type savingNumbers struct {
	Numbers ce.Dataset[int]
	Dir     string
}

// A failing is two task trackers, of which a test kills one.
type failing struct {
	*testing.T
	cluster *clustertest.Cluster
	app     *tandem.App
	ctx     context.Context
}

func startFailing(t *testing.T) failing {
	t.Parallel()
	cluster := clustertest.Start(t, 2, quickLoss)
	f := failing{t, cluster, cluster.App(func(c *configs.Config) { c.Job.Backups = false }), t.Context()}
	ce.Squeeze(t, f.app, 64*configs.MiB) // so that both have an executor ready
	return f
}

func (f failing) scattered(g gate) (ce.Dataset[int], ce.Accumulator[int64]) {
	keys := ce.NewAccumulator[int64](f.app)
	return scattered.New(f.app, scattering{g, keys}), keys
}

func (f failing) kill() { f.cluster.Trackers()[0].Kill() }

func (f failing) same(a, b ce.Dataset[int]) outcome[int] {
	return of(difference.Run(f.ctx, f.app, [2]ce.Dataset[int]{a, b}))
}

func TestPartitionsMadeFromMapOutputThatHasChangedAreMadeAgain(t *testing.T) {
	for _, level := range []ce.Level{ce.MemoryAndDisk, ce.DiskOnly} {
		t.Run(level.String(), func(t *testing.T) {
			f := startFailing(t)
			d, keys := f.scattered("")
			later := shuffled.New(f.app, d.Persist(level)).Cache()
			of(sumOf.Run(f.ctx, f.app, later)).is(t, 499_500)
			f.kill()
			report := of(sumOf.Run(f.ctx, f.app, d)).is(t, 499_500)
			contains(t, report.String(), "8 recomputed (it, or its input, came out differently)")
			equal(t, "the accumulator", keys.Value(), of(d.Count(f.ctx)).must(t))
			first, second := of(d.Collect(f.ctx)).must(t), of(later.Collect(f.ctx)).must(t)
			equal(t, "what was made from it", slices.Sorted(slices.Values(second)), slices.Sorted(slices.Values(first)))
		})
	}
}

func TestAnActionNeverMixesTwoOutputsOfAMap(t *testing.T) {
	for name, action := range map[string]func(failing, ce.Dataset[int]) (int, ce.Report, error){
		"Sum": func(f failing, d ce.Dataset[int]) (int, ce.Report, error) { return sumOf.Run(f.ctx, f.app, d.Cache()) },
		"Take, which runs several jobs": func(f failing, d ce.Dataset[int]) (int, ce.Report, error) {
			all, report, err := d.Take(f.ctx, 1000)
			return total(slices.Values(all)), report, err
		},
		"Save": func(f failing, d ce.Dataset[int]) (int, ce.Report, error) {
			dir := filepath.Join(f.TempDir(), "out")
			if _, report, err := saveNumbers.Run(f.ctx, f.app, savingNumbers{d.Cache(), dir}); err != nil {
				return 0, report, err
			}
			return sumSaved.Run(f.ctx, f.app, dir)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, g := startFailing(t), newGate(t)
			d, _ := f.scattered(g)
			done := inBackground(func() (int, ce.Report, error) { return action(f, d) })
			g.holder(t, f.cluster).Kill()
			(<-done).is(t, 499_500)
		})
	}
}

func TestAShuffleThatWasReleasedIsComparedWhenItIsMadeAgain(t *testing.T) {
	f := startFailing(t)
	d, _ := f.scattered("")
	testenv.Eventually(t, "the shuffle is released", func() bool {
		d = alike.New(f.app, d).Cache()
		of(sumOf.Run(f.ctx, f.app, d)).is(t, 499_500)
		return len(holdings(t, f.app).Stages) == 0
	})
	f.kill()
	of(sumOf.Run(f.ctx, f.app, d)).is(t, 499_500)
}

func TestWhatWasMadeFromAPartitionThatHasChangedIsMadeAgain(t *testing.T) {
	for name, lose := range map[string]func(failing, ce.Dataset[int]){
		"tracker killed":  func(f failing, _ ce.Dataset[int]) { f.kill() },
		"executor killed": func(f failing, _ ce.Dataset[int]) { f.cluster.Trackers()[0].KillExecutors() },
		"unpersisted":     func(f failing, d ce.Dataset[int]) { check(f, d.Unpersist(f.ctx)) },
	} {
		t.Run(name, func(t *testing.T) {
			f := startFailing(t)
			d := drawn.New(f.app, thousand).Cache()
			later := shuffled.New(f.app, d).Cache()
			f.same(d, later).is(t, 0)
			lose(f, d)
			f.same(d, later).is(t, 0)
		})
	}
}

func TestPartitionsThatDontFitAndDifferEachTimeArePinned(t *testing.T) {
	f := startFailing(t)
	d := drawn.New(f.app, thousand).PersistShare(ce.MemoryOnly, 0.5)
	f.same(shuffled.New(f.app, d), shuffled.New(f.app, d)).is(t, 0)
	f.same(d, d).is(t, 0)
	explained, err := d.Explain(f.ctx)
	check(t, err)
	contains(t, explained, "Pin = drawn")
}

// lookedUp has, in each partition, the sum of all of the small side.
var lookedUp = ce.Define("looked-up", func(struct{}) ce.Data[int] {
	small := ce.Map(thousand.data(), func(int) cell { return pair(0, rand.IntN(1000)) })
	joined := ce.BroadcastJoin(ce.KeyBy(span{16, 16}.data(), func(int) int { return 0 }), small)
	return ce.MapPartitions(joined, func(_ int, rows iter.Seq[ce.Pair[int, ce.Joined[int, int]]], emit func(int)) error {
		sum := 0
		for row := range rows {
			sum += row.Value.Right
		}
		emit(sum)
		return nil
	})
})

func TestEveryExecutorJoinsWithTheSameSmallSide(t *testing.T) {
	f := startFailing(t)
	d := lookedUp.New(f.app, struct{}{})
	equal(t, "tables", len(slices.Compact(of(d.Collect(f.ctx)).must(t))), 1)
	f.kill()
	f.cluster.AddTracker()
	ce.Squeeze(t, f.app, 64*configs.MiB)
	for range 3 {
		equal(t, "tables after a loss", len(slices.Compact(of(d.Collect(f.ctx)).must(t))), 1)
	}
}

func TestACheckpointIsNotMixedWithASourceThatHasChanged(t *testing.T) {
	f := startFailing(t)
	d, steady := drawn.New(f.app, thousand).Cache(), numbers.New(f.app, thousand).Cache()
	saved, steadySaved := shuffled.New(f.app, d), shuffled.New(f.app, steady)
	for _, each := range []ce.Dataset[int]{saved, steadySaved} {
		_, err := each.Checkpoint(f.ctx, t.TempDir())
		check(t, err)
	}
	before := of(sumOf.Run(f.ctx, f.app, d)).must(t)
	f.kill()
	f.same(d, saved).fails(t, `the checkpoint of "shuffled"`, `the dataset "drawn"`, "come out differently")
	of(sumOf.Run(f.ctx, f.app, saved)).is(t, before)
	f.same(steady, steadySaved).is(t, 0)
}

type crashing struct {
	Numbers ce.Dataset[int]
	Gate    gate
}

// crashBetween reads its input before and after a shuffle, and loses it between the two.
var crashBetween = ce.DefineAction("crash-between", func(c crashing) ce.Action[int] {
	return ce.Sum(ce.ZipPartitions(ce.Repartition(c.Numbers, 1), c.Numbers, func(_ int, before, after iter.Seq[int], emit func(int)) error {
		if c.Gate.first() {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
		emit(total(before) - total(after))
		return os.Remove(string(c.Gate))
	}))
})

func TestAnActionStartsAgainOrFailsAndSaysWhy(t *testing.T) {
	t.Parallel()
	app := tandemtest.App(t)
	of(crashBetween.Run(t.Context(), app, crashing{drawn.New(app, span{10, 1}).Cache(), newGate(t)})).is(t, 0)
	ce.LimitStarts(app, 1)
	d := drawn.New(app, span{10, 1}).Cache()
	of(crashBetween.Run(t.Context(), app, crashing{d, newGate(t)})).fails(t, `the dataset "drawn"`, "came out differently", "random")
}

type tallying struct {
	Seen                ce.Accumulator[int64]
	Partitions          int
	Between, Gate, Open gate
}

// tallied counts in its maps. One task reads them all at Between, and the last waits for Open.
var tallied = ce.Define("tallied", func(c tallying) ce.Data[int] {
	seen := ce.Map(span{c.Partitions, c.Partitions}.data(), func(n int) int {
		c.Seen.Add(1)
		return n
	})
	between := ce.MapPartitions(ce.Repartition(ce.Coalesce(seen, 4), 1), func(_ int, numbers iter.Seq[int], emit func(int)) error {
		emit(total(numbers))
		c.Between.first()
		return nil
	})
	return ce.MapPartitions(ce.Repartition(between, 1), func(_ int, numbers iter.Seq[int], emit func(int)) error {
		emit(total(numbers))
		if c.Gate.first() {
			c.Open.await()
		}
		return nil
	})
})

func TestWhatALostMapAddedStillCounts(t *testing.T) {
	f := startFailing(t)
	// With a tally for each of so many partitions, a map's result stays on its tracker.
	c := tallying{ce.NewAccumulator[int64](f.app), 6000, newGate(t), newGate(t), newGate(t)}
	ctx, jobs := watch(f.ctx)
	done := inBackground(func() ([]int, ce.Report, error) { return tallied.New(f.app, c).Collect(ctx) })
	c.Gate.holder(t, f.cluster)
	reducer := c.Between.holder(t, f.cluster)
	for _, tracker := range f.cluster.Trackers() {
		if tracker != reducer {
			tracker.Kill()
		}
	}
	testenv.Eventually(t, "the map output is lost", func() bool { return len(holdings(t, f.app).Stages) == 1 })
	c.Open.first()
	(<-done).is(t, []int{6000 * 5999 / 2})
	equal(t, "the count", c.Seen.Value(), 6000)
	if !slices.ContainsFunc((*jobs)[0].Losers, func(o wire.Outcome) bool { return strings.Contains(o.Failure.Message, "result was lost") }) {
		t.Error("no map's result was lost")
	}
}

func TestAnActionCountsTheMapsThatARunningActionRanForIt(t *testing.T) {
	f := startFailing(t)
	c := tallying{ce.NewAccumulator[int64](f.app), 8, newGate(t), newGate(t), newGate(t)}
	d := tallied.New(f.app, c)
	done := inBackground(func() ([]int, ce.Report, error) { return d.Collect(f.ctx) })
	c.Gate.holder(t, f.cluster)
	report := of(d.Collect(f.ctx)).is(t, []int{28})
	equal(t, "the count", c.Seen.Value(), 8)
	equal(t, "the second action's work", fmt.Sprint(report.Jobs, " job, ", report.Tasks, " task"), "1 job, 1 task")
	c.Open.first()
	(<-done).is(t, []int{28})
}

// residues has each number below 20,000 once, and a map's keys overflow a small combiner.
var residues = ce.Define("residues", func(struct{}) ce.Data[int] {
	return ce.Distinct(ce.Map(span{240_000, 4}.data(), func(n int) int { return n % 20_000 }))
})

func TestAnotherMemoryBudgetDoesNotMakeAShuffleComeOutDifferently(t *testing.T) {
	f := startFailing(t)
	d := residues.New(f.app, struct{}{}).Cache()
	saved := shuffled.New(f.app, d)
	_, err := saved.Checkpoint(f.ctx, t.TempDir())
	check(t, err)
	ce.Squeeze(t, f.app, configs.MiB)
	f.kill()
	f.same(d, saved).is(t, 0)
}

// rare has one record, which is 1 and is counted only the first time that it is made.
var rare = ce.Define("rare", func(c tallying) ce.Data[int] {
	return ce.Map(span{1, 1}.data(), func(int) int {
		if !c.Gate.first() {
			return 0
		}
		c.Seen.Add(1)
		return 1
	})
})

func TestAnAccumulatorForgetsAPartitionThatNowAddsNothing(t *testing.T) {
	t.Parallel()
	app := tandemtest.App(t)
	c := tallying{Seen: ce.NewAccumulator[int64](app), Gate: newGate(t)}
	d := rare.New(app, c)
	for _, want := range []int{1, 0} {
		of(sumOf.Run(t.Context(), app, d)).is(t, want)
		equal(t, "the count", c.Seen.Value(), int64(want))
	}
}
