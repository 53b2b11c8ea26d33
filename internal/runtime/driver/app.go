// Package driver is a program's side of a cluster: it opens an application, ships
// blobs and runs jobs. The engines reach it from a *tandem.App through [Of].
package driver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/hadoopconf"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/blob"
	"example.com/tandem/internal/runtime/executor"
)

// An App is an open application. It is safe for concurrent use.
type App struct {
	id      wire.AppID
	binary  wire.Digest
	config  configs.Config
	fs      *filesys.FS
	cluster *wire.Cluster
	fetcher *wire.Client // with the application's own token

	jobs, stages, datasets atomic.Int64
	state                  sync.Map // by type
	blobs                  blobRefs
	lastFlags              atomic.Pointer[wire.Digest] // holds a reference to that blob

	observer atomic.Pointer[func(*Result)] // hears of every job

	embedded     *Embedded // nil on any other cluster
	lease        time.Duration
	closed       atomic.Bool
	stopRenewing context.CancelFunc
	closing      sync.Once
	closeHooks   closeHooks
}

// Dial returns a client of the configured job trackers.
func Dial(config configs.Cluster, credentials configs.Credentials) *wire.Cluster {
	return &wire.Cluster{
		Client:   wire.NewClient(credentials.Token, credentials.Authority),
		URLs:     config.JobTrackers,
		Patience: config.Patience,
	}
}

// Embedded is a cluster in the driver's own process.
type Embedded struct {
	ScratchDir string
	// WorkDir is the driver's working folder, if the tasks run on its machine.
	WorkDir string
	Stop    func() error
	// Reaches, if set, refuses a resolved path that the tasks wouldn't find.
	Reaches func(path string) error
}

// Open starts an application that runs this program. If it succeeds, Close will
// stop embedded, which is nil for any other cluster.
func Open(ctx context.Context, config configs.Config, credentials configs.Credentials, embedded *Embedded) (*App, error) {
	self, err := blob.Self()
	if err != nil {
		return nil, fmt.Errorf("read this program's binary: %w", err)
	}
	files, err := fileSystems(config)
	if err != nil {
		return nil, err
	}
	if config.Job.AppName == "" {
		config.Job.AppName = programName()
	}
	a := &App{
		id:      wire.AppID(time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:8])),
		binary:  self.Digest,
		config:  config,
		fs:      files,
		cluster: Dial(config.Cluster, credentials),
	}
	forExecutors := executor.Settings{HDFS: config.HDFS.Options(), DiskBandwidth: int64(config.Job.DiskBandwidth)}
	if embedded != nil {
		forExecutors.DriverDir = embedded.WorkDir
	}
	settings, err := json.Marshal(forExecutors)
	if err != nil {
		return nil, err
	}
	grant, err := wire.OpenApp.Call(ctx, a.cluster, wire.App{
		ID:       a.id,
		Name:     config.Job.AppName,
		Binary:   self.Digest,
		Platform: runtime.GOOS + "/" + runtime.GOARCH,
		Memory:   int64(config.Job.ExecutorMemory),
		Settings: settings,
	})
	if err == nil && grant.Protocol != wire.Protocol {
		err = errors.New("its daemons are of another release of tandem than this program: run the same release on every machine")
	}
	if err != nil {
		a.cluster.Close()
		return nil, fmt.Errorf("join the cluster: %w", err)
	}
	a.fetcher = wire.NewClient(grant.Token, credentials.Authority)
	renewing, stopRenewing := context.WithCancel(context.Background())
	a.lease, a.stopRenewing = grant.Lease, stopRenewing
	go a.renew(renewing)
	if err := a.upload(ctx, self.Digest, File(self.Path)); err != nil {
		return nil, errors.Join(fmt.Errorf("send this program to the cluster: %w", err), a.Close())
	}
	a.embedded = embedded
	return a, nil
}

// fileSystems heeds hadoop.settings, since on Hadoop too it is this program that writes the output.
func fileSystems(config configs.Config) (*filesys.FS, error) {
	files := filesys.New(config.HDFS.Options())
	if config.Job.Runner != configs.OnHadoop {
		return files, nil
	}
	settings := map[string]string{}
	for _, setting := range config.Hadoop.Settings {
		key, value, _ := strings.Cut(setting, "=")
		settings[hadoopconf.NewName(key)] = value
	}
	files, err := files.With(settings)
	if err != nil {
		return nil, fmt.Errorf("hadoop.settings: %w", err)
	}
	return files, nil
}

// Close ends the application, but for its detached jobs.
func (a *App) Close() (err error) {
	a.closing.Do(func() {
		a.closed.Store(true)
		a.stopRenewing()
		if a.Embedded() {
			err = a.embedded.Stop()
		} else {
			ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
			defer cancel()
			// If this doesn't arrive, the lease lapses to the same effect.
			_, _ = wire.CloseApp.Call(ctx, a.cluster, a.id)
		}
		a.cluster.Close()
		a.fetcher.Close()
		err = errors.Join(err, a.closeHooks.runAll(), a.fs.Close())
	})
	return err
}

// ID names the application.
func (a *App) ID() wire.AppID { return a.id }

// Binary identifies the program's code.
func (a *App) Binary() wire.Digest { return a.binary }

// Config returns the application's settings, with its name filled in.
func (a *App) Config() configs.Config { return a.config }

// FS reaches the file systems from the driver.
func (a *App) FS() *filesys.FS { return a.fs }

// Embedded reports whether the cluster runs in this process, and ends with it.
func (a *App) Embedded() bool { return a.embedded != nil }

// ScratchDir is the embedded task tracker's folder, or "" on another cluster.
func (a *App) ScratchDir() string {
	if !a.Embedded() {
		return ""
	}
	return a.embedded.ScratchDir
}

// Reaches refuses paths that are known to be out of the tasks' reach.
func (a *App) Reaches(paths ...string) (err error) {
	for i := 0; a.Embedded() && a.embedded.Reaches != nil && err == nil && i < len(paths); i++ {
		var resolved string
		resolved, err = a.fs.Resolve(paths[i])
		if err == nil {
			err = a.embedded.Reaches(resolved)
		}
	}
	return err
}

// NewJob returns an empty job with an id and the configured policy on failure.
func (a *App) NewJob(name string) wire.Job {
	return wire.Job{
		ID:          wire.JobID(fmt.Sprintf("%s-%d", a.id, a.jobs.Add(1))),
		App:         a.id,
		Name:        name,
		MaxAttempts: a.config.Job.MaxAttempts,
		Timeout:     a.config.Job.TaskTimeout,
		Backups:     a.config.Job.Backups,
	}
}

// NewStage returns an unused id, from 1.
func (a *App) NewStage() wire.StageID { return wire.StageID(a.stages.Add(1)) }

// NewDataset returns an unused id, from 1.
func (a *App) NewDataset() wire.DatasetID { return wire.DatasetID(a.datasets.Add(1)) }

// Trackers lists the task trackers that take work now.
func (a *App) Trackers(ctx context.Context) ([]wire.Tracker, error) {
	return wire.Capacity.Call(ctx, a.cluster, wire.None{})
}

// Slots returns how many attempts the cluster can run at once, and at least 1.
func (a *App) Slots(ctx context.Context) (int, error) {
	trackers, err := a.Trackers(ctx)
	slots := 0
	for _, tracker := range trackers {
		slots += tracker.Slots
	}
	return max(slots, 1), err
}

// Holdings lists the partitions and map output that trackers keep for the application.
func (a *App) Holdings(ctx context.Context) (wire.Holdings, error) {
	holdings, err := wire.AppHoldings.Call(ctx, a.cluster, a.id)
	return holdings, a.explainEnd(ctx, err)
}

// State returns the application's one *T, in which an engine keeps what it knows
// between jobs. It starts as T's zero value.
func State[T any](a *App) *T {
	state, ok := a.state.Load(reflect.TypeFor[T]())
	if !ok {
		state, _ = a.state.LoadOrStore(reflect.TypeFor[T](), new(T))
	}
	return state.(*T)
}
