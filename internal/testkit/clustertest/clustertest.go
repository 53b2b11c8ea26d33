// Package clustertest gives a test a cluster whose task trackers are processes of
// their own, so that it can kill them, and their executors, for real.
package clustertest

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/jobtracker"
)

// Main is the body of a TestMain, in place of tandemtest.Main.
func Main(m *testing.M) {
	if os.Args[0] == trackerProcess {
		serveTracker()
	}
	tandem.Init()
	m.Run()
}

// A Cluster ends with its test. Its methods are safe for concurrent use.
type Cluster struct {
	Config configs.Config // for a driver
	Client *wire.Cluster  // an operator's
	Secret wire.Secret

	tb       testing.TB
	dir      string
	mu       sync.Mutex
	trackers []*Tracker
}

// Start runs a job tracker in this process, and task trackers of two slots each.
// adjust changes the configuration of them all, and of drivers.
func Start(tb testing.TB, trackers int, adjust ...func(*configs.Config)) *Cluster {
	tb.Helper()
	c := &Cluster{Config: configs.Default(), Secret: wire.Secret(rand.Text()), tb: tb, dir: tb.TempDir()}
	c.Config.Cluster.SecretFile = c.write("secret", string(c.Secret))
	c.Config.Cluster.TokenFile = c.write("token", c.Secret.Token(wire.Operator))
	c.Config.JobTracker.Dir = filepath.Join(c.dir, "jobtracker")
	c.Config.JobTracker.TrackerTimeout = 5 * time.Second
	c.Config.TaskTracker.Slots = 2
	c.Config.TaskTracker.Memory = configs.GiB
	for _, change := range adjust {
		change(&c.Config)
	}
	credentials, err := c.Config.Cluster.Credentials()
	c.must(err)
	server, err := jobtracker.Start(jobtracker.Options{Config: c.Config.JobTracker, Credentials: credentials, Log: slog.New(slog.DiscardHandler)})
	c.must(err)
	c.Config.Cluster.JobTrackers = []string{server.URL()}
	c.Client = driver.Dial(c.Config.Cluster, credentials)
	tb.Cleanup(func() {
		for _, tracker := range c.Trackers() {
			tracker.Kill()
		}
		c.Client.Close()
		c.must(server.Close())
	})
	for range trackers {
		c.AddTracker()
	}
	return c
}

// App connects a driver, which is closed with the test.
func (c *Cluster) App(adjust ...func(*configs.Config)) *tandem.App {
	c.tb.Helper()
	config := c.Config
	for _, change := range adjust {
		change(&config)
	}
	app, err := tandem.Connect(c.tb.Context(), config)
	c.must(err)
	c.tb.Cleanup(func() { c.must(app.Close()) })
	return app
}

// AddTracker starts a task tracker, and returns once it takes work.
func (c *Cluster) AddTracker(adjust ...func(*configs.Config)) *Tracker {
	c.tb.Helper()
	config := c.Config
	c.mu.Lock()
	config.TaskTracker.Name = fmt.Sprint("tracker-", len(c.trackers)+1)
	config.TaskTracker.Dir = filepath.Join(c.dir, config.TaskTracker.Name)
	for _, change := range adjust {
		change(&config)
	}
	tracker, err := startTracker(config)
	if err == nil {
		c.trackers = append(c.trackers, tracker)
	}
	c.mu.Unlock()
	c.must(err)
	testenv.Eventually(c.tb, tracker.Name+" has joined", func() bool {
		joined, err := wire.Capacity.Call(c.tb.Context(), c.Client, wire.None{})
		c.must(err)
		i := slices.IndexFunc(joined, func(t wire.Tracker) bool { return t.Name == tracker.Name })
		if i >= 0 {
			tracker.URL = joined[i].URL
		}
		return i >= 0
	})
	return tracker
}

// Trackers lists the task trackers that haven't been killed.
func (c *Cluster) Trackers() []*Tracker {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.trackers), func(t *Tracker) bool { return t.killed.Load() })
}

func (c *Cluster) write(name, text string) string {
	path := filepath.Join(c.dir, name)
	c.must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (c *Cluster) must(err error) {
	c.tb.Helper()
	if err != nil {
		c.tb.Fatal(err)
	}
}
