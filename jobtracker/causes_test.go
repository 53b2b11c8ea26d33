package jobtracker_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tasktracker"
)

// logFile returns a logger, and a function that reads what it has logged.
func logFile(t *testing.T) (*slog.Logger, func() string) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	t.Cleanup(func() { must(t, file.Close()) })
	return slog.New(slog.NewTextHandler(file, nil)), func() string {
		text, err := os.ReadFile(file.Name())
		must(t, err)
		return string(text)
	}
}

func TestASecondTaskTrackerOfOneNameIsToldSo(t *testing.T) {
	t.Parallel()
	// A file that is copied to another host gives both the same URL too.
	for name, url := range map[string]string{"their own URLs": "", "one URL": "http://127.0.0.1:1"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := startLone(t, options(t.TempDir()))
			start := func(log *slog.Logger, slots int) *tasktracker.Tracker {
				config := configs.Default()
				config.Cluster.JobTrackers = []string{l.URL()}
				config.TaskTracker.Name, config.TaskTracker.URL, config.TaskTracker.Slots, config.TaskTracker.Dir = "twin", url, slots, t.TempDir()
				tracker, err := tasktracker.Start(tasktracker.Options{Config: config, Credentials: configs.Credentials{Secret: string(secret)}, Log: log})
				must(t, err)
				return tracker
			}
			joined := func(slots int) func() bool {
				return func() bool {
					trackers := l.status().TaskTrackers
					return len(trackers) == 1 && trackers[0].Slots == slots
				}
			}
			first := start(slog.New(slog.DiscardHandler), 1)
			testenv.Eventually(t, "the first has joined", joined(1))
			log, logged := logFile(t)
			second := start(log, 2)
			defer func() { must(t, second.Close()) }()
			testenv.Eventually(t, "the second has been turned away twice", func() bool { return strings.Count(logged(), "level=WARN") >= 2 })
			if text := logged(); strings.Count(text, "tasktracker.name") < 2 || strings.Contains(text, "EOF") || !joined(1)() {
				t.Errorf("the cluster has %+v, and the second logged:\n%s", l.status().TaskTrackers, text)
			}
			must(t, first.Close())
			testenv.Eventually(t, "the second has taken its place", joined(2))
		})
	}
}

func TestADriverIsToldThatItsLeaseLapsed(t *testing.T) {
	t.Parallel()
	o := options(t.TempDir())
	o.Config.Lease = time.Second
	var logged func() string
	o.Log, logged = logFile(t)
	l := startLone(t, o)
	target, err := url.Parse(l.URL())
	must(t, err)
	var cutOff atomic.Bool
	proxy := httputil.NewSingleHostReverseProxy(target)
	network := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cutOff.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
	defer network.Close()
	config := configs.Default()
	config.Cluster.JobTrackers = []string{network.URL}
	app, err := driver.Open(t.Context(), config, configs.Credentials{Token: secret.Token(wire.Operator)}, nil)
	must(t, err)
	run := func() error {
		job := app.NewJob("waiting")
		job.Stages = []wire.Stage{{ID: app.NewStage(), Tasks: make([]wire.Task, 1)}}
		_, err := app.Run(t.Context(), job)
		return err
	}

	during := make(chan error)
	go func() { during <- run() }()
	testenv.Eventually(t, "the job is running", func() bool { return len(call(&l.cluster, wire.ListJobs, wire.None{})) == 1 })
	cutOff.Store(true)
	testenv.Eventually(t, "every application has ended", func() bool { return len(l.status().Apps) == 0 })
	cutOff.Store(false)
	_, holdings := app.Holdings(t.Context())
	for what, err := range map[string]error{"the running job": <-during, "the next job": run(), "the cached engine's question": holdings} {
		if err == nil || !strings.Contains(err.Error(), "1s (jobtracker.lease)") || strings.Contains(err.Error(), "closed") {
			t.Errorf("%s got %v", what, err)
		}
	}
	if text := logged(); !strings.Contains(text, `lease lapsed" application=`+string(app.ID())) {
		t.Errorf("the job tracker logged:\n%s", text)
	}

	must(t, app.Close())
	if err := run(); err == nil || !strings.Contains(err.Error(), "closed") || strings.Contains(err.Error(), "lease") {
		t.Errorf("a job after Close got %v", err)
	}
}
