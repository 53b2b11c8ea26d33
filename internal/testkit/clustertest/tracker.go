package clustertest

import (
	"encoding/gob"
	"io"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tasktracker"
)

// trackerProcess is the argv[0] by which the test binary knows to be a task tracker.
const trackerProcess = "tandem-test-tracker"

// A Tracker is a task tracker's process.
type Tracker struct {
	Name string
	URL  string
	Dir  string // has its scratch folder in it

	cmd    *exec.Cmd
	killed atomic.Bool
}

func startTracker(config configs.Config) (*Tracker, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: self, Args: []string{trackerProcess}, Stderr: os.Stderr}
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	return &Tracker{Name: config.TaskTracker.Name, Dir: config.TaskTracker.Dir, cmd: cmd}, gob.NewEncoder(stdin).Encode(config)
}

// serveTracker runs until standard input closes, as it does when the test ends.
func serveTracker() {
	var config configs.Config
	if err := gob.NewDecoder(os.Stdin).Decode(&config); err != nil {
		log.Fatal(err)
	}
	credentials, err := config.Cluster.Credentials()
	if err != nil {
		log.Fatal(err)
	}
	tracker, err := tasktracker.Start(tasktracker.Options{Config: config, Credentials: credentials, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	if err := tracker.Close(); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// Executors returns the process ids of the tracker's executors.
func (t *Tracker) Executors() []int { return testenv.Children(t.cmd.Process.Pid) }

// KillExecutors ends the executors with SIGKILL, and leaves the tracker.
func (t *Tracker) KillExecutors() {
	for _, pid := range t.Executors() {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have just ended
	}
}

// Signal sends the tracker's process a signal, such as SIGSTOP.
func (t *Tracker) Signal(signal syscall.Signal) error { return t.cmd.Process.Signal(signal) }

// Kill ends the tracker with SIGKILL, and waits for its executors to follow by themselves.
func (t *Tracker) Kill() {
	if t.killed.Swap(true) {
		return
	}
	executors := t.Executors()
	_ = t.cmd.Process.Kill()
	_ = t.cmd.Wait()
	for deadline := time.Now().Add(10 * time.Second); slices.ContainsFunc(executors, testenv.Alive) && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
}
