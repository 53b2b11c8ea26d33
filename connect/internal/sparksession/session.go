// Package sparksession answers the requests of one client's SparkSession. It knows nothing of
// gRPC: its caller checks each request, and fills in the ids of each response.
package sparksession

import (
	"context"

	"example.com/tandem/connect/internal/convert"
	"example.com/tandem/connect/internal/pb"
	"example.com/tandem/connect/internal/rdd"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/sqlerr"
)

// A Host is what the sessions of one server share: the cluster, the tables and the global views.
type Host struct {
	App    *driver.App
	shared *session.Shared
	engine engine.Kind
}

// NewHost returns a host whose sessions start on an engine.
func NewHost(app *driver.App, kind engine.Kind) *Host {
	shared := session.NewShared(app)
	shared.SplitAggregates = true
	return &Host{app, shared, kind}
}

// Close removes the checkpoints that global views still read. Every session must have been closed.
func (h *Host) Close() { h.shared.Close() }

// A Session is safe for concurrent use.
type Session struct {
	RDDs      *rdd.Session
	core      *session.Session
	converter *convert.Converter
}

// NewSession returns a session with no temporary views, and the default settings.
func (h *Host) NewSession(artifacts convert.Artifacts) *Session {
	core := h.shared.NewSession(h.engine)
	s := &Session{core: core, converter: convert.New(core, artifacts)}
	s.RDDs = rdd.NewSession(core, s.frame)
	return s
}

// Name returns the session's appName, or "".
func (s *Session) Name() string { return s.core.Name() }

// Close frees all that the session holds. No other call may be running.
func (s *Session) Close(ctx context.Context) error { return s.core.Close(ctx) }

func (s *Session) frame(ctx context.Context, r *pb.Relation) (session.Frame, error) {
	if r == nil {
		return session.Frame{}, sqlerr.New("INVALID_PLAN_INPUT", "the request has no DataFrame")
	}
	return s.converter.Frame(ctx, r)
}
