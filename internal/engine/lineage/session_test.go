package lineage_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

// ones has a record in each partition, after calling before.
func ones(partitions int, before func()) *lineage.Operator {
	op := lineage.NewOperator("Ones", func(_ lineage.Partition, yield func([]int) bool) {
		before()
		yield([]int{1})
	})
	op.Divide = lineage.Always(lineage.Into(partitions))
	return op
}

func count(parent *lineage.Operator) lineage.Action[int] {
	last := lineage.Finish("Count", parent, func(p lineage.Partition) (n int) {
		for batch := range lineage.Batches[int](p) {
			n += len(batch)
		}
		return n
	})
	return lineage.Action[int]{Last: last, Drive: func(ctx context.Context, x *lineage.Execution) (total int, err error) {
		counts, err := lineage.Gather[int](ctx, x, 0, x.Partitions())
		for _, n := range counts {
			total += n
		}
		return total, err
	}}
}

// listing hears when a listing has begun. It then hangs, as on a namenode that doesn't answer, until it is sent to.
var listing = make(chan bool)

var (
	small = lineage.Define[int, int]("small", func(partitions int) *lineage.Operator { return ones(partitions, func() {}) })
	short = lineage.DefineAction("short", func(d lineage.Dataset[int]) lineage.Action[int] { return count(d.Operator()) })
	// long would take hours, though each of its tasks soon frees its slot.
	long = lineage.DefineAction("long", func(started string) lineage.Action[int] {
		return count(ones(50_000, func() {
			_ = os.WriteFile(started, nil, 0o600) // The test waits in vain if this fails.
			time.Sleep(200 * time.Millisecond)
		}))
	})
	slowFolder = lineage.DefineAction("slow-folder", func(struct{}) lineage.Action[int] {
		op := ones(1, func() {})
		op.Splits = func(context.Context, *driver.App) ([]records.Split, error) {
			listing <- true
			<-listing
			return nil, nil
		}
		return count(op)
	})
)

func TestAShortActionPassesALongOneAndASlowListing(t *testing.T) {
	app := driver.Of(clustertest.Start(t, 1).App())
	// The deadline only ends a test that has failed.
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	cached := small.New(app, 6)
	if err := cached.Persist(lineage.MemoryOnly, 1); err != nil {
		t.Fatal(err)
	}
	runShort := func(wantResident int) {
		t.Helper()
		n, report, err := short.Run(ctx, app, cached)
		if err != nil || n != 6 || report.Datasets[0].Resident != wantResident {
			t.Fatalf("counted %d, with %v: %v", n, report, err)
		}
	}
	runShort(0)

	others, cancel := context.WithCancel(ctx)
	defer cancel()
	ended, started := make(chan error, 2), filepath.Join(t.TempDir(), "started")
	go func() {
		_, _, err := long.Run(others, app, started)
		ended <- err
	}()
	testenv.Eventually(t, "the long action has begun", func() bool {
		_, err := os.Stat(started)
		return err == nil
	})
	go func() {
		_, _, err := slowFolder.Run(others, app, struct{}{})
		ended <- err
	}()
	<-listing
	context.AfterFunc(ctx, func() { listing <- true })
	runShort(6)

	cancel()
	for range 2 {
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("an action ended with %v before it was cancelled", err)
		}
	}
	runShort(6)
}
