package tandem_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/runtime/executor"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

// These tests run several jobs of one application at once, and cancel them.

// A gate is a folder through which a test holds up tasks.
type gate string

// pass signs in, and waits until the gate is open for name. It ignores cancellation.
func (g gate) pass(name any) {
	_ = os.WriteFile(filepath.Join(string(g), fmt.Sprint("at-", name)), nil, 0o600) // the test would miss it
	for !g.has(name) && !g.has("all") {
		time.Sleep(2 * time.Millisecond)
	}
}

func (g gate) has(name any) bool {
	_, err := os.Stat(filepath.Join(string(g), fmt.Sprint(name)))
	return err == nil
}

func (g gate) awaitArrivals(t *testing.T, n int) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint(n, " tasks are at the gate"), func() bool {
		arrived, _ := filepath.Glob(filepath.Join(string(g), "at-*"))
		return len(arrived) >= n
	})
}

func (g gate) open(t *testing.T, name any) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(string(g), fmt.Sprint(name)), nil, 0o600); err != nil {
		t.Fatal(err)
	}
}

func init() {
	task.Register("gated", func(t *task.Context) ([]byte, error) {
		gate(t.StageSpec).pass(t.Attempt.Task)
		return nil, nil
	})
	task.Register("count-attempts", func(*task.Context) ([]byte, error) {
		stacks := make([]byte, 1<<20)
		return fmt.Append(nil, strings.Count(string(stacks[:runtime.Stack(stacks, true)]), "executor.(*server).run(")), nil
	})
	task.Register("large-then-gated", func(t *task.Context) ([]byte, error) {
		if t.Attempt.Task > 0 {
			gate(t.StageSpec).pass(t.Attempt.Task)
		}
		return make([]byte, 1<<20), nil
	})
	task.Register("live-heap", func(*task.Context) ([]byte, error) { return fmt.Append(nil, liveHeap()), nil })
	// A late writer leaves map output before its gate, and again once it is through.
	task.Register("late-writer", func(t *task.Context) ([]byte, error) {
		write := func() error {
			return errors.Join(os.MkdirAll(t.Host.Outputs.Stage(t.Attempt.Stage), 0o700), os.WriteFile(t.Host.Outputs.MapOutput(t.Attempt), nil, 0o600))
		}
		if err := write(); err != nil {
			return nil, err
		}
		g := gate(t.StageSpec)
		g.pass(t.Attempt.Task)
		err := write()
		g.pass("written")
		return nil, err
	})
}

// inBackground starts an action. Its result cancels the action, which must then say so.
func inBackground(t *testing.T, action func(context.Context) error) (cancel func()) {
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- action(ctx) }()
	return func() {
		t.Helper()
		stop()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the cancelled action gave %v", err)
		}
	}
}

// startGated returns when every slot has one of the job's tasks.
func startGated(t *testing.T, app *tandem.App, kind string, tasks int) (g gate, cancel func()) {
	g = gate(t.TempDir())
	cancel = inBackground(t, func(ctx context.Context) error {
		_, err := run(ctx, app, tasks, wire.Stage{Kind: kind, Spec: []byte(g)})
		return err
	})
	g.awaitArrivals(t, min(tasks, driver.Of(app).Config().TaskTracker.Slots))
	return g, cancel
}

func TestAShortJobNeedsOnlyOneTaskOfALongJobToEnd(t *testing.T) {
	t.Parallel()
	cluster := clustertest.Start(t, 1)
	app := cluster.App()
	g, cancel := startGated(t, app, "gated", 100)
	defer cancel()

	d := driver.Of(app)
	short := d.NewJob("short")
	first, second := d.NewStage(), d.NewStage()
	short.Stages = []wire.Stage{
		{ID: first, Kind: "nothing", Tasks: make([]wire.Task, 3)},
		{ID: second, Kind: "nothing", Tasks: make([]wire.Task, 3), Needs: []wire.StageID{first}},
		{ID: d.NewStage(), Kind: "nothing", Tasks: make([]wire.Task, 1), Needs: []wire.StageID{second}, Commit: true},
	}
	if _, err := wire.RunJob.Call(t.Context(), cluster.Client, short); err != nil {
		t.Fatal(err)
	}
	g.open(t, 0)
	testenv.Eventually(t, "the short job has succeeded", func() bool {
		status, err := wire.AwaitJob.Call(t.Context(), cluster.Client, short.ID)
		return err == nil && status.State == wire.Succeeded
	})
}

var cachedNumbers = cachedengine.Define("numbers", func(n int) cachedengine.Data[int] {
	return cachedengine.FromSlice(make([]int, n), n)
})

type gatedSave struct {
	Numbers cachedengine.Dataset[int]
	Gate    gate
	Output  string
}

var saveThroughGate = cachedengine.DefineAction("save-through-gate", func(a gatedSave) cachedengine.Action[int64] {
	lines := cachedengine.Map(a.Numbers, func(int) string {
		a.Gate.pass(rand.Text())
		return "late"
	})
	return cachedengine.Save(lines, formats.TextOut[string](a.Output))
})

var countNumbers = cachedengine.DefineAction("count-numbers", func(numbers cachedengine.Dataset[int]) cachedengine.Action[int64] {
	return cachedengine.Count(numbers)
})

func TestCancellingAFunctionThatWillNotStopKeepsTheCache(t *testing.T) {
	t.Parallel()
	app := tandemtest.App(t, func(c *configs.Config) { c.TaskTracker.Slots = 2 })
	numbers := cachedNumbers.New(app, 4).Cache()
	resident := func() int {
		_, report, err := countNumbers.Run(t.Context(), app, numbers)
		if err != nil {
			t.Fatal(err)
		}
		return report.Datasets[0].Resident
	}
	resident()
	g, parent := gate(t.TempDir()), t.TempDir()
	cancel := inBackground(t, func(ctx context.Context) error {
		_, _, err := saveThroughGate.Run(ctx, app, gatedSave{numbers, g, filepath.Join(parent, "out")})
		return err
	})
	g.awaitArrivals(t, 2)
	cancel()
	if left := entriesUnder(parent); len(left) > 0 {
		t.Errorf("the cancelled action left %v", left)
	}
	if n := resident(); n != 4 {
		t.Errorf("while the function runs on, %d of 4 partitions are resident", n)
	}
	g.open(t, "all")
	testenv.Eventually(t, "the functions have returned", func() bool {
		return string(mustRun(t, app, 1, wire.Stage{Kind: "count-attempts"}).Winners[0].Result) == "1"
	})
	if n, left := resident(), entriesUnder(parent); n != 4 || len(left) > 0 {
		t.Errorf("after the function has returned, %d of 4 partitions are resident, and there is %v", n, left)
	}
}

func entriesUnder(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && path != dir {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// localOutput lists the map output and stored results on an embedded tracker, and their folders.
func localOutput(app *tandem.App) []string {
	return slices.DeleteFunc(entriesUnder(driver.Of(app).ScratchDir()), func(path string) bool { return !strings.Contains(path, "/outputs/") })
}

func TestACancelledJobLeavesNoStoredResults(t *testing.T) {
	t.Parallel()
	app := tandemtest.App(t, func(c *configs.Config) { c.TaskTracker.Slots = 1 })
	_, cancel := startGated(t, app, "large-then-gated", 2)
	if stored := localOutput(app); len(stored) != 2 {
		t.Fatalf("the first task stored %v", stored)
	}
	cancel()
	testenv.Eventually(t, "the result has gone", func() bool { return len(localOutput(app)) == 0 })
}

func TestAZombiesMapOutputIsRemovedHoweverItEnds(t *testing.T) {
	for _, end := range []string{"it returns", "its executor dies"} {
		t.Run(end, func(t *testing.T) {
			t.Parallel()
			app := tandemtest.App(t, func(c *configs.Config) { c.TaskTracker.Slots = 1 })
			g, cancel := startGated(t, app, "late-writer", 1)
			cancel()
			// The release comes in its own time, and would take the late output too.
			testenv.Eventually(t, "the stage has been released", func() bool { return len(localOutput(app)) == 0 })
			g.open(t, 0)
			g.awaitArrivals(t, 2)
			if written := localOutput(app); len(written) != 2 {
				t.Fatalf("the zombie wrote %v", written)
			}
			if end == "it returns" {
				g.open(t, "all")
			} else if err := syscall.Kill(pidFrom(t, app, "pid"), syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
			testenv.Eventually(t, "its files have gone", func() bool { return len(localOutput(app)) == 0 })
		})
	}
}

func TestAnExecutorWithTooManyZombiesIsReplaced_Long(t *testing.T) {
	t.Parallel()
	const slots = 8
	app := tandemtest.App(t, func(c *configs.Config) { c.TaskTracker.Slots = slots })
	first := pidFrom(t, app, "pid")
	for zombies := 0; zombies <= executor.MaxZombies(slots); zombies += slots {
		if pid := pidFrom(t, app, "pid"); pid != first {
			t.Fatalf("the executor was replaced at %d zombies", zombies)
		}
		_, cancel := startGated(t, app, "gated", slots)
		cancel()
	}
	testenv.Eventually(t, "the executor has ended", func() bool { return !testenv.Alive(first) })
	mustRun(t, app, slots, wire.Stage{Kind: "nothing"})
}

func TestAZombieThatOutlastsTheTaskTimeoutGoesWithItsExecutor(t *testing.T) {
	t.Parallel()
	app := tandemtest.App(t, func(c *configs.Config) { c.Job.TaskTimeout, c.TaskTracker.Slots = 4*time.Second, 1 })
	first := pidFrom(t, app, "pid")
	_, cancel := startGated(t, app, "gated", 1)
	cancel()
	testenv.Eventually(t, "the executor has ended", func() bool { return !testenv.Alive(first) })
	mustRun(t, app, 1, wire.Stage{Kind: "nothing"})
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc + stats.StackInuse
}

// BenchmarkLongApplication runs 60,000 short jobs, four at a time. It reports how the last
// third compares with the one before: 1 is no growth. The raft log in memory grows until
// each snapshot, so the heap of the driver and its two trackers is a mean.
func BenchmarkLongApplication(b *testing.B) {
	const third, samples, atOnce = 20_000, 100, 4
	for b.Loop() {
		app := tandemtest.App(b)
		var own, executors, files [3]float64
		for i := range 3 {
			var actions errgroup.Group
			actions.SetLimit(atOnce)
			for n := range third {
				if n%(third/samples) == 0 {
					own[i] += float64(liveHeap()) / samples
				}
				actions.Go(func() error {
					_, err := run(b.Context(), app, 1, wire.Stage{Kind: "nothing"})
					return err
				})
			}
			if err := actions.Wait(); err != nil {
				b.Fatal(err)
			}
			executors[i], _ = strconv.ParseFloat(string(mustRun(b, app, 1, wire.Stage{Kind: "live-heap"}).Winners[0].Result), 64)
			files[i] = float64(len(entriesUnder(driver.Of(app).ScratchDir())))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(own[2]/own[1], "heap-growth")
		b.ReportMetric(executors[2]/executors[1], "executor-heap-growth")
		b.ReportMetric(files[2]/files[1], "files-growth")
		b.ReportMetric(own[2]/(1<<20), "heap-MiB")
	}
}
