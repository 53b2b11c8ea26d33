package jobtracker

import (
	"context"
	"net/http"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/scheduler"
)

// routeAppViews serves what the pages show of applications.
func (s *Server) routeAppViews(mux *http.ServeMux) {
	route(s, mux, wire.ListApps, watchers, view((*scheduler.Scheduler).Apps))
	route(s, mux, wire.ShowApp, watchers, lookUp((*scheduler.Scheduler).App))
	route(s, mux, wire.ShowDataset, watchers, lookUp((*scheduler.Scheduler).Dataset))
}

func lookUp[Key, Reply any](find func(*scheduler.Scheduler, Key) (Reply, error)) handler[Key, Reply] {
	return func(l *leader, ctx context.Context, key Key) (Reply, error) {
		return ask(ctx, l, func(s *scheduler.Scheduler) (Reply, error) { return find(s, key) })
	}
}
