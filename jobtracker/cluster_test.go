package jobtracker_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/testenv"
)

// daemonProcess is the argv[0] by which the test binary knows to be a daemon.
const daemonProcess = "tandem-test-daemon"

func TestMain(m *testing.M) {
	if os.Args[0] == daemonProcess {
		if err := serveDaemon(os.Args[1]); err != nil {
			log.Fatal(err)
		}
		return
	}
	tandem.Init()
	m.Run()
}

// serveDaemon runs until standard input closes, as it does when the test ends.
func serveDaemon(file string) error {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	config, err := configs.Load(file, map[string]string{"tasktracker.slots": "2", "tasktracker.memory": "256MiB"})
	if err != nil {
		return err
	}
	if strings.HasPrefix(filepath.Base(file), "jobtracker") {
		return admin.RunJobTracker(ctx, config, slog.Default())
	}
	return admin.RunTaskTracker(ctx, config, slog.Default(), 0)
}

func init() {
	// A gated task signs in to the folder that is its stage's spec, stores a
	// partition, and ends when the folder has a file named for the task.
	task.Register("gated", func(t *task.Context) ([]byte, error) {
		dir := string(t.StageSpec)
		if err := os.WriteFile(filepath.Join(dir, t.Attempt.String()), nil, 0o600); err != nil {
			return nil, err
		}
		t.Host.Stored(wire.Partition{Dataset: 1, Index: t.Attempt.Task}, 100, 0)
		t.Meter.Add("tasks", 1)
		for t.Err() == nil {
			if _, err := os.Stat(filepath.Join(dir, fmt.Sprint(t.Attempt.Task))); err == nil {
				break
			}
			time.Sleep(2 * time.Millisecond)
		}
		return nil, nil
	})
	task.Register("nothing", func(*task.Context) ([]byte, error) { return nil, nil })
	// A sleeper takes ten times as long on the tracker that its stage's spec names.
	task.Register("sleeper", func(t *task.Context) ([]byte, error) {
		nap := 700 * time.Millisecond
		if t.Host.Tracker == string(t.StageSpec) {
			nap *= 10
		}
		select {
		case <-time.After(nap):
		case <-t.Done():
		}
		return nil, nil
	})
}

// A gate is the folder of a stage of gated tasks.
type gate string

func (g gate) stage(id wire.StageID, tasks int) wire.Stage {
	return wire.Stage{ID: id, Kind: "gated", Spec: []byte(g), Tasks: make([]wire.Task, tasks)}
}

// started counts the attempts that have ever begun.
func (g gate) started() int {
	names, _ := filepath.Glob(filepath.Join(string(g), "*_s*"))
	return len(names)
}

func (g gate) open(tb testing.TB, tasks ...int) {
	for _, task := range tasks {
		must(tb, os.WriteFile(filepath.Join(string(g), fmt.Sprint(task)), nil, 0o600))
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A cluster is daemons in processes of their own, laid out as `cluster init` does.
type cluster struct {
	testing.TB
	dir       string
	config    configs.Config
	client    *wire.Cluster
	daemons   []admin.Daemon
	processes map[string]*exec.Cmd
}

func loopback(n int) []string { return slices.Repeat([]string{admin.Loopback}, n) }

func layOutCluster(tb testing.TB, jobTrackers, taskTrackers int) *cluster {
	c := &cluster{TB: tb, dir: tb.TempDir(), processes: map[string]*exec.Cmd{}}
	var err error
	c.daemons, err = admin.Init(c.dir, admin.Hosts{JobTrackers: loopback(jobTrackers), TaskTrackers: loopback(taskTrackers)})
	must(tb, err)
	c.config, c.client = c.dial(admin.ClientFile)
	tb.Cleanup(func() {
		c.killAll()
		if tb.Failed() {
			tb.Logf("the daemons logged:\n%s", c.logged())
		}
	})
	return c
}

func startCluster(tb testing.TB, jobTrackers, taskTrackers int) *cluster {
	c := layOutCluster(tb, jobTrackers, taskTrackers)
	c.startAll()
	testenv.Eventually(tb, "the task trackers have joined", func() bool { return len(c.status().TaskTrackers) == taskTrackers })
	return c
}

func (c *cluster) logged() string {
	text, _ := os.ReadFile(filepath.Join(c.dir, "log")) // there is none before the first start
	return string(text)
}

func (c *cluster) awaitLog(says string, times int) {
	c.Helper()
	testenv.Eventually(c, "the daemons have logged "+says, func() bool { return strings.Count(c.logged(), says) >= times })
}

func (c *cluster) dial(file string) (configs.Config, *wire.Cluster) {
	config, err := configs.Load(filepath.Join(c.dir, file), nil)
	must(c, err)
	client, err := admin.Dial(config.Cluster)
	must(c, err)
	c.Cleanup(client.Close)
	return config, client
}

func (c *cluster) start(d admin.Daemon) {
	self, err := os.Executable()
	must(c, err)
	logs, err := os.OpenFile(filepath.Join(c.dir, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(c, err)
	defer logs.Close()
	process := &exec.Cmd{Path: self, Args: []string{daemonProcess, d.Config}, Stderr: logs}
	_, err = process.StdinPipe()
	must(c, err)
	must(c, process.Start())
	c.processes[d.Name] = process
}

func (c *cluster) startAll() {
	for _, d := range c.daemons {
		c.start(d)
	}
}

func (c *cluster) signal(signal syscall.Signal, names ...string) {
	for _, name := range names {
		must(c, c.processes[name].Process.Signal(signal))
	}
}

func (c *cluster) kill(name string) {
	executors := testenv.Children(c.processes[name].Process.Pid)
	c.signal(syscall.SIGKILL, name)
	_ = c.processes[name].Wait() // it was killed
	delete(c.processes, name)
	testenv.Eventually(c, "its executors have gone", func() bool { return !slices.ContainsFunc(executors, testenv.Alive) })
}

func (c *cluster) killAll() {
	for _, d := range c.daemons { // job trackers first, so that they see nothing else die
		if c.processes[d.Name] != nil {
			c.kill(d.Name)
		}
	}
}

func call[Request, Reply any](c *cluster, method wire.Method[Request, Reply], request Request) Reply {
	c.Helper()
	reply, err := method.Call(c.Context(), c.client, request)
	must(c, err)
	return reply
}

func (c *cluster) status() wire.ClusterInfo { return call(c, wire.ShowCluster, wire.None{}) }

func (c *cluster) app() *driver.App {
	config := c.config
	config.Job.Backups = false // a gated task is no straggler
	app, err := tandem.Connect(c.Context(), config)
	must(c, err)
	c.Cleanup(func() { must(c, app.Close()) })
	return driver.Of(app)
}

// await returns a job that must succeed.
func (c *cluster) await(id wire.JobID) wire.JobDetail {
	c.Helper()
	testenv.Eventually(c, "the job has ended", func() bool { return call(c, wire.AwaitJob, id).State != wire.Running })
	job := call(c, wire.ShowJob, id)
	if job.State != wire.Succeeded {
		c.Fatalf("the job ended as %+v", job)
	}
	return job
}
