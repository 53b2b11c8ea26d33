package cachedengine_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	ce "example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/minidfstest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

// A gate is a file. The first attempt to come to it leaves its process id there.
type gate string

func newGate(tb testing.TB) gate { return gate(filepath.Join(tb.TempDir(), "gate")) }

func (g gate) first() bool { return os.Symlink(strconv.Itoa(os.Getpid()), string(g)) == nil }

// hold keeps the first attempt until its executor is killed.
func (g gate) hold() {
	if g.first() {
		time.Sleep(time.Minute)
	}
}

// await returns when someone has come to the gate.
func (g gate) await() {
	for _, err := os.Lstat(string(g)); err != nil; _, err = os.Lstat(string(g)) {
		time.Sleep(time.Millisecond)
	}
}

// holder waits for an attempt to come to the gate, and returns its tracker.
func (g gate) holder(tb testing.TB, cluster *clustertest.Cluster) (found *clustertest.Tracker) {
	testenv.Eventually(tb, "an attempt is at the gate", func() bool {
		text, _ := os.Readlink(string(g))
		pid, _ := strconv.Atoi(text)
		for _, tracker := range cluster.Trackers() {
			if slices.Contains(tracker.Executors(), pid) {
				found = tracker
			}
		}
		return found != nil
	})
	return found
}

func inBackground[R any](action func() (R, ce.Report, error)) <-chan outcome[R] {
	done := make(chan outcome[R], 1)
	go func() { done <- of(action()) }()
	return done
}

func quickLoss(c *configs.Config) { c.JobTracker.TrackerTimeout = 2 * time.Second }

func TestALostTrackerCostsExactlyItsPartitions(t *testing.T) {
	t.Parallel()
	const partitions, rows = 20, 50
	text := strings.Repeat("wheat,2\n", rows)
	cluster, ctx, dir := clustertest.Start(t, 2), t.Context(), t.TempDir()
	app := cluster.App(func(c *configs.Config) { c.Job.SplitSize, c.Job.Backups = configs.Size(len(text)), false })
	for i := range partitions {
		writeFile(t, dir, fmt.Sprint("farms-", i), text)
	}
	d := wheat.New(app, farms{dir, filepath.Join(t.TempDir(), "calls")}).Cache()
	equal(t, "computed", of(d.Count(ctx)).is(t, partitions*rows).Datasets[0].Computed, partitions)

	victim, held := cluster.Trackers()[0], 0
	for _, holding := range holdings(t, app).Partitions {
		if holding.Tracker == victim.Name {
			held++
		}
	}
	if held == 0 || held == partitions {
		t.Fatalf("one tracker of two holds %d partitions of %d", held, partitions)
	}
	victim.Kill()
	watched, jobs := watch(ctx)
	report := of(d.Count(watched)).is(t, partitions*rows)
	equal(t, "parsed after the loss", report.Counters[ce.RecordsParsed], int64(held*rows))
	equal(t, "causes", report.Datasets[0].Causes, map[ce.Cause]int{ce.Lost: held})
	equal(t, "resident", report.Datasets[0].Resident, partitions-held)
	if size := planSize((*jobs)[0].Job); size >= 10_000 {
		t.Errorf("the lineage takes %d bytes", size)
	}
	equal(t, "parsed by the next action", of(d.Count(ctx)).is(t, partitions*rows).Counters[ce.RecordsParsed], 0)
}

type dealing struct {
	span
	Gate gate
}

var dealtTwice = ce.Define("dealt-twice", func(d dealing) ce.Data[int] {
	// A table that has spilled mustn't give another order than one that hasn't.
	distinct := ce.Distinct(d.data(), ce.Partitions(5))
	return ce.MapPartitions(ce.Repartition(ce.Repartition(distinct, 7), 12), func(index int, numbers iter.Seq[int], emit func(int)) error {
		if index == 6 {
			d.Gate.hold()
		}
		for n := range numbers {
			emit(n)
		}
		return nil
	})
})

func TestF14RepartitionThroughALostTracker(t *testing.T) {
	t.Parallel()
	cluster, job := clustertest.Start(t, 2, quickLoss), dealing{span{100_000, 6}, newGate(t)}
	app := cluster.App(func(c *configs.Config) { c.Job.Backups = false })
	ce.Squeeze(t, app, configs.MiB)
	ctx, jobs := watch(t.Context())
	done := inBackground(func() ([]int, ce.Report, error) { return dealtTwice.New(app, job).Collect(ctx) })
	victim := job.Gate.holder(t, cluster)
	cluster.AddTracker() // with more memory, and other outputs near and far
	victim.Kill()
	got := (<-done).must(t)
	slices.Sort(got)
	equal(t, "the numbers", got, job.slice())
	// The scheduler would hide a rerun that differed, by running its readers again.
	first := map[string]uint64{}
	reruns := 0
	for _, outcome := range slices.Concat((*jobs)[0].Losers, (*jobs)[0].Winners) {
		task := fmt.Sprint(outcome.Attempt.Stage, " ", outcome.Attempt.Task)
		if outcome.Checksum == 0 || outcome.Attempt.Stage == (*jobs)[0].Job.Stages[0].ID {
			continue
		}
		if sum, ok := first[task]; ok {
			reruns++
			equal(t, "the checksum of a rerun of "+task, outcome.Checksum, sum)
		}
		first[task] = outcome.Checksum
	}
	if reruns == 0 {
		t.Error("no map of a Repartition ran again")
	}
}

type counting struct {
	span
	Seen        ce.Accumulator[int64]
	Halves      ce.Accumulator[float64]
	Fault       string
	Gate, Other gate
}

var counted = ce.Define("counted", func(c counting) ce.Data[int] {
	return ce.Map(c.data(), func(n int) int {
		c.Seen.Add(1)
		c.Halves.Add(0.5)
		switch last := n == c.N-1; {
		case last && c.Fault == "retry" && c.Gate.first():
			panic("once")
		case last && c.Fault == "twin" && c.Gate.first():
			c.Other.await()
		case last && c.Fault == "twin":
			c.Other.first()
		}
		return n
	})
})

type afterCounting struct {
	Numbers ce.Dataset[int]
	Fault   string
	Gate    gate
}

var sumAfterCounting = ce.DefineAction("sum-after-counting", func(a afterCounting) ce.Action[int] {
	var numbers ce.Data[int] = a.Numbers
	if a.Fault == "map rerun" {
		numbers = ce.Repartition(numbers, 4)
	}
	return ce.Sum(ce.MapPartitions(numbers, func(index int, numbers iter.Seq[int], emit func(int)) error {
		if a.Fault == "map rerun" && index == 0 {
			a.Gate.hold()
		}
		emit(total(numbers))
		if a.Fault == "retry after storing" && a.Gate.first() {
			return errors.New("once")
		}
		return nil
	}))
})

func TestF21AnAccumulatorCountsEachPartitionOnce(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"retry", "retry after storing", "twin", "map rerun"} {
		t.Run(fault, func(t *testing.T) {
			trackers := 2
			if fault == "retry after storing" {
				trackers = 1 // so that the retry finds the partition
			}
			cluster := clustertest.Start(t, trackers, quickLoss)
			app := cluster.App(func(c *configs.Config) { c.Job.Backups = fault == "twin" })
			c := counting{span{1000, 4}, ce.NewAccumulator[int64](app), ce.NewAccumulator[float64](app), fault, newGate(t), newGate(t)}
			d := counted.New(app, c)
			if fault == "retry after storing" {
				d.Cache()
			}
			ctx, jobs := watch(t.Context())
			done := inBackground(func() (int, ce.Report, error) { return sumAfterCounting.Run(ctx, app, afterCounting{d, fault, c.Gate}) })
			if fault == "map rerun" {
				c.Gate.holder(t, cluster).Kill()
			}
			(<-done).is(t, c.sum())
			if len((*jobs)[0].Losers) == 0 {
				t.Error("no task ran twice")
			}
			equal(t, "the count", c.Seen.Value(), 1000)
			of(d.Take(ctx, 1)).is(t, []int{0})
			of(d.Count(ctx)).is(t, 1000)
			equal(t, "the count after more actions", c.Seen.Value(), 1000)
			equal(t, "the sum of halves", c.Halves.Value(), 500)
		})
	}
}

type cell = ce.Pair[int, int]

var (
	ring = ce.Define("ring", func(s span) ce.Data[cell] {
		return ce.Map(s.data(), func(n int) cell { return pair(n, n) })
	})
	// turned moves each value to the next key, and adds one to it.
	turned = ce.Define("turned", func(r round) ce.Data[cell] {
		return ce.ReduceByKey(ce.Map(r.Last, func(c cell) cell { return pair((c.Key+1)%r.Size, c.Value+1) }), add)
	})
)

type round struct {
	Last ce.Dataset[cell]
	Size int
}

func checkRing(ctx context.Context, tb testing.TB, d ce.Dataset[cell], size, rounds int) ce.Report {
	tb.Helper()
	want := make([]cell, size)
	for n := range size {
		want[(n+rounds)%size] = pair((n+rounds)%size, n+rounds)
	}
	got := of(d.Collect(ctx))
	slices.SortFunc(got.value, func(a, b cell) int { return a.Key - b.Key })
	return got.is(tb, want)
}

func TestALoopReleasesOldShufflesAndRecoversFromTheStart(t *testing.T) {
	t.Parallel()
	const size, rounds = 10, 60
	cluster, ctx := clustertest.Start(t, 2, quickLoss), t.Context()
	app := cluster.App()
	watched, jobs := watch(ctx)
	d, done := ring.New(app, span{size, 4}), 0
	next := func() {
		last := d
		d, done = turned.New(app, round{last, size}).Cache(), done+1
		of(d.Count(watched)).is(t, size)
		check(t, last.Unpersist(ctx))
	}
	for range rounds {
		next()
	}
	if early, late := planSize((*jobs)[10].Job), planSize((*jobs)[rounds-1].Job); late > early*11/10 {
		t.Errorf("a round's plan grew from %d bytes to %d", early, late)
	}
	testenv.Eventually(t, "old shuffles are released", func() bool {
		next()
		return len(holdings(t, app).Stages) <= 2
	})
	for _, tracker := range cluster.Trackers() {
		if slices.ContainsFunc(holdings(t, app).Partitions, func(h wire.Holding) bool { return h.Tracker == tracker.Name }) {
			tracker.Kill()
			break
		}
	}
	if report := checkRing(ctx, t, d, size, done); report.Datasets[0].Causes[ce.Lost] == 0 {
		t.Errorf("after a loss the report is: %v", report)
	}
	// A plan that didn't go back far enough is no failure of the user's.
	failed, err := wire.FindJobs.Call(ctx, cluster.Client, wire.JobSearch{State: wire.Failed})
	check(t, err)
	equal(t, "the jobs listed as failed", len(failed), 0)
}

func TestF24CheckpointsKeepThePlanFromGrowing(t *testing.T) {
	t.Parallel()
	const size = 10
	app, dir := tandemtest.App(t), t.TempDir()
	ctx, jobs := watch(t.Context())
	// With no action between checkpoints, nothing else cuts the lineage.
	d := ring.New(app, span{size, 1})
	for i := 1; i <= 1000; i++ {
		if d = turned.New(app, round{d, size}); i%50 == 0 {
			_, err := d.Checkpoint(ctx, dir)
			check(t, err)
		}
	}
	if early, late := planSize((*jobs)[3].Job), planSize((*jobs)[19].Job); late > early*11/10 {
		t.Errorf("the plan grew from %d bytes to %d", early, late)
	}
	checkRing(ctx, t, d, size, 1000)
	lineage, err := d.Explain(ctx)
	check(t, err)
	if !strings.HasPrefix(lineage, "(1) Checkpoint(") || strings.Count(lineage, "\n") != 1 {
		t.Errorf("the lineage is:\n%s", lineage)
	}
}

func TestF25CheckpointsStayWhileTheyAreNeeded(t *testing.T) {
	t.Parallel()
	const size = 10
	cluster, ctx, dir := clustertest.Start(t, 1), t.Context(), t.TempDir()
	app := cluster.App()
	mine := writeFile(t, dir, "notes", "")
	d := ring.New(app, span{size, 2})
	for i := 1; i <= 23; i++ {
		d = turned.New(app, round{d, size}).Persist(ce.MemoryOnly)
		of(d.Count(ctx)).is(t, size)
		if i%5 == 0 {
			_, err := d.Checkpoint(ctx, dir)
			check(t, err)
		}
	}
	folders := func() []string {
		found, _ := filepath.Glob(filepath.Join(dir, "*"))
		return found
	}
	testenv.Eventually(t, "only the last checkpoint is left", func() bool {
		runtime.GC()
		return len(folders()) == 2
	})
	cluster.AddTracker()
	cluster.Trackers()[0].Kill()
	if report := checkRing(ctx, t, d, size, 23); report.Counters[ce.InputBytes] == 0 {
		t.Error("the checkpoint wasn't read")
	}
	runtime.KeepAlive(d)
	check(t, app.Close())
	equal(t, "what is left at the end", folders(), []string{mine})
}

func TestACheckpointOnHDFSOutlivesTrackersAndKeepsThePartitioner(t *testing.T) {
	t.Parallel()
	const size = 50_000
	dir := minidfstest.Dir(t)
	cluster, ctx := clustertest.Start(t, 1, quickLoss), t.Context()
	app := cluster.App()
	d := turned.New(app, round{ring.New(app, span{size, 2}), size}).Cache()
	_, err := d.Checkpoint(ctx, dir)
	check(t, err)
	cluster.AddTracker()
	cluster.Trackers()[0].Kill()
	equal(t, "shuffled to recover", checkRing(ctx, t, d, size, 1).Counters[ce.ShuffledRecords], 0)
	equal(t, "shuffled to join", of(joinedCells.New(app, [2]ce.Dataset[cell]{d, d}).Count(ctx)).is(t, size).Counters[ce.ShuffledRecords], 0)
}

var held = ce.Define("held", func(c counting) ce.Data[int] {
	return ce.Repartition(ce.Map(c.data(), func(n int) int {
		if c.Seen.Add(1); n == c.N-1 && c.Gate.first() {
			time.Sleep(time.Second)
		}
		return n
	}), 2)
})

func TestAnInterruptedActionCanBeRunAgain(t *testing.T) {
	t.Parallel()
	cluster := clustertest.Start(t, 1)
	app := cluster.App()
	c := counting{span: span{100, 8}, Seen: ce.NewAccumulator[int64](app), Gate: newGate(t)}
	d := held.New(app, c)
	ctx, cancel := context.WithCancel(t.Context())
	done := inBackground(func() (int64, ce.Report, error) { return d.Count(ctx) })
	c.Gate.holder(t, cluster)
	cancel()
	// On a busy machine the job may have ended first.
	if err := (<-done).err; err != nil && !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	of(d.Count(t.Context())).is(t, 100)
	equal(t, "the count", c.Seen.Value(), 100)
}
