package tandem_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

// These tests run bare tasks, below either engine, on real executors.

func TestMain(m *testing.M) { clustertest.Main(m) }

func init() {
	for kind, body := range map[string]task.Body{
		"nothing": func(*task.Context) ([]byte, error) { return nil, nil },
		"pid":     func(*task.Context) ([]byte, error) { return fmt.Append(nil, os.Getpid()), nil },
		"large":   func(t *task.Context) ([]byte, error) { return bytes.Repeat([]byte{byte(t.Attempt.Task)}, 1<<20), nil },
		"huge":    func(*task.Context) ([]byte, error) { return make([]byte, wire.MaxResults+1), nil },
		"blob":    func(t *task.Context) ([]byte, error) { return os.ReadFile(t.Blob(t.Blobs[0])) },
		"environ": func(*task.Context) ([]byte, error) { return fmt.Append(nil, os.Environ()), nil },
		"print": func(*task.Context) ([]byte, error) {
			_, err := fmt.Println("<b>hello</b>")
			return nil, err
		},
		"flood": func(*task.Context) ([]byte, error) {
			_, err := os.Stdout.Write(make([]byte, flood))
			return nil, err
		},
		"crash": func(*task.Context) ([]byte, error) {
			go func() { panic("in another goroutine") }()
			select {}
		},
		"hang-at-first": func(t *task.Context) ([]byte, error) {
			if t.Attempt.Try == 0 {
				select {}
			}
			return nil, nil
		},
		"start-child": func(*task.Context) ([]byte, error) {
			child := exec.Command("sleep", "600")
			if err := child.Start(); err != nil {
				return nil, err
			}
			return fmt.Append(nil, child.Process.Pid), nil
		},
		"wait": func(t *task.Context) ([]byte, error) {
			if err := os.WriteFile(string(t.StageSpec), nil, 0o600); err != nil {
				return nil, err
			}
			<-t.Done()
			return nil, nil
		},
	} {
		task.Register(kind, body)
	}
}

func run(ctx context.Context, app *tandem.App, tasks int, stage wire.Stage) (*driver.Result, error) {
	d := driver.Of(app)
	job := d.NewJob("test")
	stage.ID, stage.Tasks = d.NewStage(), make([]wire.Task, tasks)
	job.Stages = []wire.Stage{stage}
	return d.Run(ctx, job)
}

func mustRun(tb testing.TB, app *tandem.App, tasks int, stage wire.Stage) *driver.Result {
	tb.Helper()
	result, err := run(tb.Context(), app, tasks, stage)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func pidFrom(t *testing.T, app *tandem.App, kind string) int {
	t.Helper()
	pid, err := strconv.Atoi(string(mustRun(t, app, 1, wire.Stage{Kind: kind}).Winners[0].Result))
	if err != nil {
		t.Fatal(err)
	}
	return pid
}

func TestOneExecutorServesAnApplicationAndGoesWithIt(t *testing.T) {
	dir := t.TempDir()
	app := tandemtest.App(t, func(c *configs.Config) { c.TaskTracker.Dir = dir })
	executor, child := pidFrom(t, app, "pid"), pidFrom(t, app, "start-child")
	if again := pidFrom(t, app, "pid"); again != executor || executor == os.Getpid() {
		t.Errorf("driver %d ran tasks in %d and %d", os.Getpid(), executor, again)
	}
	if err := app.Close(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 || testenv.Alive(executor) {
		t.Errorf("after Close: files %v, executor alive %v", left, testenv.Alive(executor))
	}
	testenv.Eventually(t, "the task's child has ended", func() bool { return !testenv.Alive(child) })
}

func TestExecutorsEndWithAKilledTracker(t *testing.T) {
	cluster := clustertest.Start(t, 1)
	app := cluster.App()
	processes := []int{pidFrom(t, app, "pid"), pidFrom(t, app, "start-child")}
	cluster.Trackers()[0].Kill()
	testenv.Eventually(t, "the executor and its child have ended", func() bool { return !slices.ContainsFunc(processes, testenv.Alive) })
}

func TestResultsPastTheLimitAreRefused(t *testing.T) {
	_, err := run(t.Context(), tandemtest.App(t), 1, wire.Stage{Kind: "huge"})
	if err == nil || !strings.Contains(err.Error(), "pass the limit of 2 GiB") {
		t.Error(err)
	}
}

func TestFetchingResultsEndsWhenItIsCancelled(t *testing.T) {
	cluster := clustertest.Start(t, 1)
	app := cluster.App()
	// The only requests that don't go to the job tracker are for results.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GetConn: func(address string) {
		if !strings.HasSuffix(cluster.Config.Cluster.JobTrackers[0], address) {
			cancel()
		}
	}})
	if _, err := run(ctx, app, 8, wire.Stage{Kind: "large"}); !errors.Is(err, context.Canceled) {
		t.Errorf("the job ended with %v", err)
	}
}

func TestLargeResultsAndBlobsArriveWhole(t *testing.T) {
	app := clustertest.Start(t, 2).App()
	for i, winner := range mustRun(t, app, 4, wire.Stage{Kind: "large"}).Winners {
		if !bytes.Equal(winner.Result, bytes.Repeat([]byte{byte(i)}, 1<<20)) {
			t.Errorf("task %d gave %d other bytes", i, len(winner.Result))
		}
	}
	digest, err := driver.Of(app).Upload(t.Context(), driver.Bytes([]byte("side file")))
	if err != nil {
		t.Fatal(err)
	}
	for _, winner := range mustRun(t, app, 4, wire.Stage{Kind: "blob", Blobs: []wire.Digest{digest}}).Winners {
		if string(winner.Result) != "side file" {
			t.Errorf("%s read %q", winner.Tracker, winner.Result)
		}
	}
}

func TestACrashEndsTheExecutorAlone(t *testing.T) {
	app := tandemtest.App(t)
	result, err := run(t.Context(), app, 1, wire.Stage{Kind: "crash"})
	if err == nil || !strings.Contains(err.Error(), "panic: in another goroutine") || !strings.Contains(err.Error(), "cluster_test.go") {
		t.Fatalf("got %v, want the panic and its stack", err)
	}
	if len(result.Losers) != 4 {
		t.Errorf("%d attempts failed, want 4", len(result.Losers))
	}
	mustRun(t, app, 1, wire.Stage{Kind: "nothing"})
}

func TestAHungAttemptIsEndedAndRetried(t *testing.T) {
	app := tandemtest.App(t, func(c *configs.Config) { c.Job.TaskTimeout, c.TaskTracker.Slots = 2*time.Second, 1 })
	if winner := mustRun(t, app, 1, wire.Stage{Kind: "hang-at-first"}).Winners[0]; winner.Attempt.Try == 0 {
		t.Errorf("the hung attempt %s won", winner.Attempt)
	}
}

func TestAnEndedContextStopsTheJobAndKeepsTheExecutor(t *testing.T) {
	app := tandemtest.App(t, func(c *configs.Config) { c.TaskTracker.Slots = 1 })
	executor, started := pidFrom(t, app, "pid"), filepath.Join(t.TempDir(), "started")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := run(ctx, app, 3, wire.Stage{Kind: "wait", Spec: []byte(started)})
		ended <- err
	}()
	testenv.Eventually(t, "the task has started", func() bool { _, err := os.Stat(started); return err == nil })
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if again := pidFrom(t, app, "pid"); again != executor {
		t.Errorf("executor %d was replaced by %d", executor, again)
	}
}

// flood is more than a pipe holds.
const flood = 1 << 20

func TestASlowReaderOfStandardErrorHoldsUpNoWorkAndMissesNothing(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	stderr := os.Stderr
	os.Stderr = w
	app := tandemtest.App(t)
	os.Stderr = stderr
	defer r.Close()
	mustRun(t, app, 1, wire.Stage{Kind: "flood"})
	if _, err := r.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err := run(ctx, app, 1, wire.Stage{Kind: "flood"}); err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = app.Close(), w.Close() }()
	if rest, err := io.Copy(io.Discard, r); err != nil || 1+rest != 2*flood {
		t.Errorf("%d bytes came of %d, %v", 1+rest, 2*flood, err)
	}
}

func get(t *testing.T, token, url string) (string, error) {
	client := wire.NewClient(token, nil)
	defer client.Close()
	body, err := client.Do(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	defer body.Close()
	text, err := io.ReadAll(body)
	return string(text), err
}

func TestATrackerServesLogsAndMetricsToItsClusterAlone(t *testing.T) {
	t.Setenv("TANDEM_ANYTHING", "kept from executors")
	cluster := clustertest.Start(t, 1)
	app := cluster.App()
	winner := mustRun(t, app, 1, wire.Stage{Kind: "print"}).Winners[0]
	ownToken := cluster.Secret.Token(wire.AppRole(driver.Of(app).ID()))
	for path, want := range map[string]string{
		wire.LogPath(winner.Attempt): "<b>hello</b>\n",
		"/metrics":                   `tandem_tasktracker_attempts_total{outcome="succeeded"} 1`,
		"/healthz":                   "ok",
	} {
		if text, err := get(t, cluster.Secret.Token(wire.Viewer), winner.URL+path); !strings.Contains(text, want) {
			t.Errorf("%s gave %.200q, %v; want %q", path, text, err, want)
		}
		if _, err := get(t, "", winner.URL+path); !wire.Refused(err, http.StatusUnauthorized) {
			t.Errorf("%s with no token: %v", path, err)
		}
		if _, err := get(t, ownToken, winner.URL+path); !wire.Refused(err, http.StatusForbidden) {
			t.Errorf("%s with an executor's token: %v", path, err)
		}
	}
	if _, err := get(t, ownToken, winner.URL+wire.ResultPath("another", winner.Attempt)); !wire.Refused(err, http.StatusForbidden) {
		t.Errorf("another application's result: %v", err)
	}
	environ := string(mustRun(t, app, 1, wire.Stage{Kind: "environ"}).Winners[0].Result)
	if strings.Contains(environ, "TANDEM_") || strings.Contains(environ, ownToken) || strings.Contains(environ, string(cluster.Secret)) {
		t.Error("an executor's environment has a setting or a credential")
	}
}

func BenchmarkEmptyJobOfFourTasks(b *testing.B) {
	app := tandemtest.App(b)
	mustRun(b, app, 4, wire.Stage{Kind: "nothing"})
	for b.Loop() {
		mustRun(b, app, 4, wire.Stage{Kind: "nothing"})
	}
}
