package tasktracker

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
)

func (t *Tracker) routes() http.Handler {
	watchers := []wire.Role{wire.Viewer, wire.Operator, wire.Daemon}
	mux := http.NewServeMux()
	mux.Handle(shuffle.Pattern, t.forApp(shuffle.Handler(t.outputs)))
	mux.Handle("GET /v1/results/{app}/{stage}/{attempt}", t.forApp(http.HandlerFunc(t.serveResult)))
	mux.Handle("GET /v1/logs/{attempt}", t.secret.Guard(http.HandlerFunc(t.serveLog), watchers...))
	mux.Handle("GET /metrics", t.secret.Guard(promhttp.HandlerFor(t.metrics.registry, promhttp.HandlerOpts{}), watchers...))
	mux.Handle("GET /healthz", t.secret.Guard(http.HandlerFunc(t.serveHealth), watchers...))
	mux.Handle(wire.ProfilePattern, t.secret.Guard(http.HandlerFunc(wire.ServeProfile), wire.Operator, wire.Daemon))
	mux.Handle("/", t.secret.Guard(http.NotFoundHandler(), watchers...))
	return mux
}

// forApp admits only the application that the path names.
func (t *Tracker) forApp(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if t.secret.Admit(w, r, wire.AppRole(wire.AppID(r.PathValue("app")))) {
			next.ServeHTTP(w, r)
		}
	})
}

func (t *Tracker) serveResult(w http.ResponseWriter, r *http.Request) {
	app, attempt := wire.AppID(r.PathValue("app")), r.PathValue("attempt")
	stage, err := strconv.Atoi(r.PathValue("stage"))
	if err != nil || !wire.ValidName(app) || !wire.ValidName(attempt) {
		http.NotFound(w, r)
		return
	}
	http.ServeFile(w, r, filepath.Join(t.outputs(app).Stage(wire.StageID(stage)), attempt+task.ResultSuffix))
}

func (t *Tracker) serveLog(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("attempt")
	if !wire.ValidName(name) {
		http.NotFound(w, r)
		return
	}
	text, running := t.runningLog(name)
	if !running {
		var err error
		text, err = os.ReadFile(t.logs.path(name))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, _ = w.Write(text)
}

func (t *Tracker) runningLog(name string) (text []byte, running bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id, at := range t.running {
		if id.String() == name && at.executor != nil {
			return at.executor.output.since(at.logStart), true
		}
	}
	return nil, false
}

func (t *Tracker) serveHealth(w http.ResponseWriter, _ *http.Request) {
	t.mu.Lock()
	linked := t.leader != nil
	t.mu.Unlock()
	if !linked {
		http.Error(w, "no link to a leading job tracker", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
