package jobtracker

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/pages"
	"example.com/tandem/jobtracker/internal/replica"
)

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	s.routeMethods(mux)
	mux.HandleFunc(wire.BlobPath("{app}", "{digest}"), s.serveBlob)
	mux.Handle("GET "+wire.LinkPath, s.secret.Guard(http.HandlerFunc(s.serveLink), wire.Daemon))
	mux.Handle("GET "+replica.Path, s.secret.Guard(s.replica.Handler(), wire.Daemon))
	mux.Handle("POST "+replica.Path, s.secret.Guard(s.replica.Handler(), wire.Daemon))
	mux.Handle("GET "+wire.HealthPath, s.secret.Guard(http.HandlerFunc(s.serveHealth), watchers...))
	mux.Handle("GET /metrics", s.secret.Guard(s.metrics.handler(), watchers...))
	mux.Handle(wire.ProfilePattern, s.secret.Guard(http.HandlerFunc(wire.ServeProfile), operators...))
	// The pages ask this member, which sends them on if it doesn't lead.
	asked := &wire.Cluster{Client: s.viewer, URLs: []string{s.self.URL}, Patience: 3 * time.Second}
	mux.Handle("/", s.secret.Guard(pages.Handler(asked), watchers...))
	return mux
}

// notLeader sends a caller on to the leader. A member that knows of none, as one
// that has been removed never will, guesses.
func (s *Server) notLeader() *wire.Refusal {
	leader := s.replica.Leader()
	if members := s.replica.Members(); leader.URL == "" && len(members) > 0 {
		leader = members[rand.N(len(members))]
	}
	why := cmp.Or(s.replica.Trouble(), wire.ErrNotLeader)
	return &wire.Refusal{Status: http.StatusServiceUnavailable, Message: why.Error(), Leader: leader.URL}
}

// serveHealth answers 200 while this member knows of a leader, and can follow it.
func (s *Server) serveHealth(w http.ResponseWriter, _ *http.Request) {
	if err := s.replica.Trouble(); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	} else if leader := s.replica.Leader(); leader.Name == "" {
		http.Error(w, "no job tracker leads", http.StatusServiceUnavailable)
	} else {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintln(w, leader.Name, "leads")
	}
}
