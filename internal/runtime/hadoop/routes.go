package hadoop

import (
	"context"
	"net/http"
	"time"

	"example.com/tandem/internal/base/wire"
)

func (g *Gateway) routes() http.Handler {
	mux := http.NewServeMux()
	route(mux, wire.OpenApp, func(app wire.App) (wire.Grant, error) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.app = app
		return wire.Grant{Lease: 24 * time.Hour, Protocol: wire.Protocol}, nil
	})
	route(mux, wire.RenewApp, func(wire.AppID) (none wire.None, _ error) { return none, nil })
	route(mux, wire.CloseApp, func(wire.AppID) (none wire.None, _ error) { return none, nil })
	route(mux, wire.ReleaseApp, func(wire.Release) (none wire.None, _ error) { return none, nil }) // all goes with Close
	route(mux, wire.AppHoldings, func(wire.AppID) (none wire.Holdings, _ error) { return none, nil })
	route(mux, wire.Capacity, func(wire.None) ([]wire.Tracker, error) {
		tracker := wire.Tracker{Name: trackerName, Slots: g.config.Hadoop.Slots, Memory: g.memory()}
		if g.config.Hadoop.Dir == "" && !onHDFS(g.shared) {
			tracker.URL = g.URL() // the tasks are on this machine
		}
		return []wire.Tracker{tracker}, nil
	})
	route(mux, wire.RunJob, g.submit)
	route(mux, wire.AwaitJob, g.await)
	route(mux, wire.KillJob, func(id wire.JobID) (none wire.None, _ error) {
		j, err := g.find(id)
		if err == nil {
			j.cancel()
		}
		return none, err
	})
	mux.HandleFunc(wire.BlobPath("{app}", "{digest}"), g.serveBlob)
	return mux
}

func route[Request, Reply any](mux *http.ServeMux, method wire.Method[Request, Reply], serve func(Request) (Reply, error)) {
	mux.Handle(method.Pattern(), method.Handler(func(_ context.Context, request Request) (Reply, error) { return serve(request) }))
}

// serveBlob takes a blob, or says whether it has it.
func (g *Gateway) serveBlob(w http.ResponseWriter, r *http.Request) {
	app, digest := wire.AppID(r.PathValue("app")), wire.Digest(r.PathValue("digest"))
	if r.Method == http.MethodPut {
		if err := g.blobs.Put(app, digest, r.Body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	} else if _, err := g.blobs.Path(app, digest); err != nil {
		http.NotFound(w, r)
	}
}
