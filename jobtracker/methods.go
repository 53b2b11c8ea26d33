package jobtracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/scheduler"
)

// Who may do what.
var (
	daemons   = []wire.Role{wire.Daemon}
	operators = []wire.Role{wire.Daemon, wire.Operator}
	watchers  = []wire.Role{wire.Daemon, wire.Operator, wire.Viewer}
)

func (s *Server) routeMethods(mux *http.ServeMux) {
	route(s, mux, wire.OpenApp, operators, (*leader).openApp)
	route(s, mux, wire.RenewApp, operators, command((*scheduler.Scheduler).Renew))
	route(s, mux, wire.CloseApp, operators, command((*scheduler.Scheduler).Close))
	route(s, mux, wire.ReleaseApp, operators, command((*scheduler.Scheduler).Release))
	route(s, mux, wire.RunJob, operators, (*leader).runJob)
	route(s, mux, wire.AwaitJob, operators, (*leader).awaitJob)
	route(s, mux, wire.KillJob, operators, (*leader).killJob)

	route(s, mux, wire.AppHoldings, watchers, (*leader).holdings)
	route(s, mux, wire.Capacity, watchers, view((*scheduler.Scheduler).Capacity))
	route(s, mux, wire.ListJobs, watchers, view((*scheduler.Scheduler).Jobs))
	route(s, mux, wire.FindJobs, watchers, (*leader).findJobs)
	route(s, mux, wire.ShowJob, watchers, lookUp((*scheduler.Scheduler).Job))
	route(s, mux, wire.ShowCluster, watchers, (*leader).showCluster)
	route(s, mux, wire.ListApps, watchers, view((*scheduler.Scheduler).Apps))
	route(s, mux, wire.ShowApp, watchers, lookUp((*scheduler.Scheduler).App))
	route(s, mux, wire.ShowDataset, watchers, lookUp((*scheduler.Scheduler).Dataset))

	route(s, mux, wire.AddMember, daemons, (*leader).addMember)
	route(s, mux, wire.RemoveMember, daemons, (*leader).removeMember)
}

// A handler is a method's body.
type handler[Request, Reply any] func(*leader, context.Context, Request) (Reply, error)

// route serves a method to the given roles, while this member leads.
func route[Request, Reply any](s *Server, mux *http.ServeMux, method wire.Method[Request, Reply], roles []wire.Role, serve handler[Request, Reply]) {
	mux.Handle(method.Pattern(), s.secret.Guard(method.Handler(func(ctx context.Context, request Request) (Reply, error) {
		l := s.leader.Load()
		if l == nil {
			return *new(Reply), s.notLeader()
		}
		reply, err := serve(l, ctx, request)
		if errors.Is(err, wire.ErrNotLeader) {
			err = s.notLeader() // This says why, if this member is at fault.
		}
		return reply, err
	}), roles...))
}

func command[Request any](do func(*scheduler.Scheduler, Request) error) handler[Request, wire.None] {
	return func(l *leader, ctx context.Context, request Request) (wire.None, error) {
		return ask(ctx, l, func(s *scheduler.Scheduler) (wire.None, error) { return wire.None{}, do(s, request) })
	}
}

func view[Reply any](read func(*scheduler.Scheduler) Reply) handler[wire.None, Reply] {
	return func(l *leader, ctx context.Context, _ wire.None) (Reply, error) {
		return ask(ctx, l, func(s *scheduler.Scheduler) (Reply, error) { return read(s), nil })
	}
}

func lookUp[Key, Reply any](find func(*scheduler.Scheduler, Key) (Reply, error)) handler[Key, Reply] {
	return func(l *leader, ctx context.Context, key Key) (Reply, error) {
		return ask(ctx, l, func(s *scheduler.Scheduler) (Reply, error) { return find(s, key) })
	}
}

func (l *leader) openApp(ctx context.Context, app wire.App) (wire.Grant, error) {
	return ask(ctx, l, func(s *scheduler.Scheduler) (wire.Grant, error) {
		return wire.Grant{
			Protocol: wire.Protocol,
			Token:    l.server.secret.Token(wire.AppRole(app.ID)),
			Lease:    cmp.Or(l.server.timeouts.Lease, time.Hour), // A throwaway cluster doesn't enforce it.
		}, s.Open(app)
	})
}

func (l *leader) runJob(ctx context.Context, job wire.Job) (wire.JobStatus, error) {
	err := l.submit(ctx, job)
	switch {
	case err != nil:
		return ask(ctx, l, func(*scheduler.Scheduler) (wire.JobStatus, error) { return wire.JobStatus{}, err })
	case job.Detached:
		return l.collect(ctx, job.ID)
	}
	return l.awaitJob(ctx, job.ID)
}

func (l *leader) awaitJob(ctx context.Context, id wire.JobID) (wire.JobStatus, error) {
	l.mu.Lock()
	ending := l.endings[id]
	if ending == nil && l.scheduler.Running(id) {
		ending = make(chan struct{})
		l.endings[id] = ending
	}
	l.mu.Unlock()
	if ending != nil {
		select {
		case <-ending:
		case <-time.After(wire.AwaitFor):
		case <-l.deposed:
		case <-ctx.Done():
			return wire.JobStatus{}, ctx.Err()
		}
	}
	return l.collect(ctx, id)
}

func (l *leader) killJob(ctx context.Context, id wire.JobID) (wire.None, error) {
	if err := l.awaitOffload(ctx, id); err != nil {
		return wire.None{}, err
	}
	return command((*scheduler.Scheduler).Kill)(l, ctx, id)
}

func (l *leader) collect(ctx context.Context, id wire.JobID) (wire.JobStatus, error) {
	return ask(ctx, l, func(s *scheduler.Scheduler) (wire.JobStatus, error) { return s.Collect(id) })
}

func (l *leader) holdings(ctx context.Context, id wire.AppID) (wire.Holdings, error) {
	return ask(ctx, l, func(s *scheduler.Scheduler) (wire.Holdings, error) {
		if s.Recovering() {
			return wire.Holdings{}, wire.Refuse(http.StatusServiceUnavailable, "the new leader is still hearing from the task trackers")
		}
		return s.Holdings(id)
	})
}

func (l *leader) showCluster(ctx context.Context, _ wire.None) (wire.ClusterInfo, error) {
	info, err := view((*scheduler.Scheduler).Cluster)(l, ctx, wire.None{})
	info.Leader, info.JobTrackers = l.server.self.Name, l.server.replica.Members()
	return info, err
}

func (l *leader) addMember(ctx context.Context, member wire.Member) (wire.None, error) {
	if !wire.ValidName(member.Name) {
		return wire.None{}, fmt.Errorf("%q is not a job tracker's name", member.Name)
	}
	if err := configs.CheckDaemonURL(member.URL); err != nil {
		return wire.None{}, err
	}
	if err := l.server.replica.Add(member); err != nil {
		return wire.None{}, err
	}
	l.server.log.Info("added a job tracker", "name", member.Name, "url", member.URL)
	// The copy goes on if the caller tires of waiting, and a repeated call skips what is done.
	if err := l.server.copyBlobs(context.WithoutCancel(ctx), member); err != nil {
		return wire.None{}, fmt.Errorf("%s is a member, but must be added again: %w", member.Name, err)
	}
	return wire.None{}, nil
}

func (l *leader) removeMember(ctx context.Context, name string) (wire.None, error) {
	// A blob's majority may have counted on the member that goes.
	for _, member := range l.server.replica.Members() {
		if member.Reachable && member.Name != name && member.Name != l.server.self.Name {
			if err := l.server.copyBlobs(context.WithoutCancel(ctx), member); err != nil {
				l.server.log.Warn("couldn't copy blobs", "error", err)
			}
		}
	}
	if err := l.server.replica.Remove(name); err != nil {
		return wire.None{}, err
	}
	l.server.log.Info("removed a job tracker", "name", name)
	return wire.None{}, nil
}
