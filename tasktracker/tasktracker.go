// Package tasktracker is the worker daemon. It offers slots to the job tracker,
// runs each application's attempts in an executor process, keeps their map output
// on local disk and serves it to other trackers.
//
// A tracker knows neither engine. All that it holds is scratch: when it stops,
// the job tracker has the lost work done again.
package tasktracker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/machine"
	"example.com/tandem/internal/base/scratch"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/blob"
)

// Options are what a tracker starts with.
type Options struct {
	Config      configs.Config // its Cluster, HDFS and TaskTracker sections
	Credentials configs.Credentials
	Log         *slog.Logger

	// Echo, if set, gets what executors print, and no logs are kept. The embedded
	// cluster sets it, because its logs would go before anyone could read them.
	Echo io.Writer
}

// A Tracker is a running task tracker.
type Tracker struct {
	options Options
	self    wire.Tracker
	secret  wire.Secret
	cluster *wire.Cluster
	server  *wire.Server
	scratch *scratch.Dir
	blobs   blob.Store
	logs    logStore
	metrics *metrics

	ctx        context.Context
	stop       context.CancelFunc
	background sync.WaitGroup

	mu            sync.Mutex
	leader        *leaderLink // nil between leaders
	term          uint64
	draining      bool
	heardDraining func() // ends Drain's wait for the leader
	discarded     int    // folders so far
	apps          map[wire.AppID]*app
	running       map[wire.AttemptID]*attempt
	unacked       map[wire.AttemptID]wire.Outcome
}

// Start starts a tracker, which looks for the leader until it is closed.
func Start(options Options) (*Tracker, error) {
	config := options.Config.TaskTracker
	if len(options.Config.Cluster.JobTrackers) == 0 || options.Credentials.Secret == "" {
		return nil, errors.New("a task tracker needs cluster.jobtrackers and cluster.secret_file; `tandem cluster init` writes them")
	}
	t := &Tracker{
		options: options,
		secret:  wire.Secret(options.Credentials.Secret),
		apps:    map[wire.AppID]*app{},
		running: map[wire.AttemptID]*attempt{},
		unacked: map[wire.AttemptID]wire.Outcome{},
	}
	var err error
	if t.server, err = wire.Listen(config.Listen, options.Credentials.Certificate, options.Log); err != nil {
		return nil, fmt.Errorf("tasktracker.listen: %w", err)
	}
	if t.scratch, err = scratch.New(config.Dir); err != nil {
		return nil, errors.Join(fmt.Errorf("make a scratch folder (see tasktracker.dir): %w", err), t.server.Close())
	}
	host, _ := os.Hostname() // The job tracker refuses an empty name.
	if config.Datanode == "" {
		config.Datanode = ownAddress(options.Config.Cluster.JobTrackers)
	}
	t.self = wire.Tracker{
		Name:     cmp.Or(config.Name, host),
		Boot:     rand.Text(),
		URL:      cmp.Or(config.URL, t.server.URL),
		Platform: runtime.GOOS + "/" + runtime.GOARCH,
		Slots:    config.Slots,
		Memory:   cmp.Or(int64(config.Memory), machine.Memory()/2),
		Datanode: cmp.Or(config.Datanode, host),
	}
	t.cluster = &wire.Cluster{
		Client:   wire.NewClient(t.secret.Token(wire.Daemon), options.Credentials.Authority),
		URLs:     options.Config.Cluster.JobTrackers,
		Patience: options.Config.Cluster.Patience,
	}
	t.blobs = blob.Store(filepath.Join(t.scratch.Path, "blobs"))
	t.logs = logStore(filepath.Join(cmp.Or(config.Dir, t.scratch.Path), "attempt-logs"))
	t.metrics = newMetrics(t)
	t.ctx, t.stop = context.WithCancel(context.Background())
	t.server.Serve(t.routes())
	t.background.Go(t.followLeaders)
	t.background.Go(t.runPeriodicWork)
	options.Log.Info("task tracker started", "name", t.self.Name, "url", t.self.URL, "slots", t.self.Slots, "scratch", t.scratch.Path)
	return t, nil
}

// URL is where the tracker serves map output, logs and metrics.
func (t *Tracker) URL() string { return t.self.URL }

// Drain asks for no more work, and waits until the attempts here have ended and
// the job tracker knows it, or until ctx is done.
func (t *Tracker) Drain(ctx context.Context) {
	// However short ctx is, the leader must hear of it, or it would take the tracker for lost.
	heard, stopWaiting := context.WithTimeout(context.WithoutCancel(ctx), leaderSilence)
	defer stopWaiting()
	t.mu.Lock()
	t.draining, t.heardDraining = true, stopWaiting
	t.report(wire.Report{})
	if t.leader == nil {
		stopWaiting()
	}
	t.mu.Unlock()
	<-heard.Done()
	for ctx.Err() == nil {
		t.mu.Lock()
		idle := len(t.running) == 0 && (len(t.unacked) == 0 || t.leader == nil)
		t.mu.Unlock()
		if idle {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// Close ends the executors and removes the scratch files.
func (t *Tracker) Close() error {
	t.mu.Lock()
	t.stop()
	for _, a := range t.apps {
		t.end(a)
	}
	t.mu.Unlock()
	err := t.server.Close()
	t.background.Wait()
	t.cluster.Close()
	return errors.Join(err, t.scratch.Remove())
}

// runPeriodicWork sends heartbeats and prunes logs.
func (t *Tracker) runPeriodicWork() {
	beat, prune := time.Tick(wire.HeartbeatEvery), time.Tick(time.Minute)
	for {
		select {
		case <-t.ctx.Done():
			return
		case <-prune:
			t.logs.prune(keepLogFiles)
		case <-beat:
			t.mu.Lock()
			t.report(wire.Report{})
			t.mu.Unlock()
		}
	}
}
