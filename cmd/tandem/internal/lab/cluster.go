package lab

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/jobtracker"
)

// joinTimeout bounds the wait for task trackers to start.
const joinTimeout = 30 * time.Second

// A cluster has its task trackers in processes of their own, so that one can be killed.
type cluster struct {
	config     configs.Config // for a driver
	jobTracker *jobtracker.Server
	trackers   map[string]*exec.Cmd
}

// startCluster runs this program, as `tandem tasktracker`, once for each name.
func startCluster(ctx context.Context, config configs.Config, names []string) (_ *cluster, err error) {
	dir, err := os.MkdirTemp(config.TaskTracker.Dir, "cluster")
	if err != nil {
		return nil, err
	}
	secret := wire.Secret(rand.Text())
	config.JobTracker.Dir, config.TaskTracker.Dir = dir, dir
	config.Cluster.SecretFile, config.Cluster.TokenFile = filepath.Join(dir, "secret"), filepath.Join(dir, "token")
	credentials := configs.Credentials{Secret: string(secret), Token: secret.Token(wire.Operator)}
	if err := errors.Join(os.WriteFile(config.Cluster.SecretFile, []byte(secret), 0o600), os.WriteFile(config.Cluster.TokenFile, []byte(credentials.Token), 0o600)); err != nil {
		return nil, err
	}
	server, err := jobtracker.Start(jobtracker.Options{Config: config.JobTracker, Credentials: credentials, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, err
	}
	config.Cluster.JobTrackers = []string{server.URL()}
	c := &cluster{config, server, map[string]*exec.Cmd{}}
	defer func() {
		if err != nil {
			err = errors.Join(err, c.stop())
		}
	}()
	for _, name := range names {
		if err := c.startTracker(name, len(names)); err != nil {
			return nil, fmt.Errorf("start %s: %w", name, err)
		}
	}
	return c, c.awaitTrackers(ctx, credentials)
}

func (c *cluster) startTracker(name string, sharers int) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(program, "tasktracker", "--"+admin.SupervisedFlag, "--log-level=error")
	// The user's own settings could send it to another cluster.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TANDEM_") })
	tracker := c.config.TaskTracker
	command.Env = append(command.Env,
		"TANDEM_CLUSTER_JOBTRACKERS="+c.jobTracker.URL(),
		"TANDEM_CLUSTER_SECRET_FILE="+c.config.Cluster.SecretFile,
		"TANDEM_TASKTRACKER_NAME="+name,
		"TANDEM_TASKTRACKER_DIR="+tracker.Dir,
		"TANDEM_TASKTRACKER_SLOTS="+fmt.Sprint(tracker.Slots),
		"TANDEM_TASKTRACKER_MEMORY="+(tracker.Memory/configs.Size(sharers)).String())
	command.Stderr = os.Stderr
	// Ctrl-C is for the driver, which needs its trackers to clean up.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := command.StdinPipe(); err != nil { // The tracker stops when this pipe closes, however the lesson ends.
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	c.trackers[name] = command
	return nil
}

func (c *cluster) awaitTrackers(ctx context.Context, credentials configs.Credentials) error {
	client := driver.Dial(c.config.Cluster, credentials)
	defer client.Close()
	for deadline := time.Now().Add(joinTimeout); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if joined, err := wire.Capacity.Call(ctx, client, wire.None{}); err != nil || len(joined) == len(c.trackers) {
			return err
		}
	}
	return fmt.Errorf("the task trackers didn't start within %v", joinTimeout)
}

// kill ends a task tracker with SIGKILL. Its executor follows by itself.
func (c *cluster) kill(name string) error { return c.trackers[name].Process.Kill() }

func (c *cluster) stop() error {
	for _, tracker := range c.trackers {
		_ = tracker.Process.Signal(os.Interrupt) // This fails for the tracker that the lesson killed.
	}
	for _, tracker := range c.trackers {
		_ = tracker.Wait()
	}
	return c.jobTracker.Close()
}
