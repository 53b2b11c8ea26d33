// Package jobtracker is the daemon that schedules a cluster's work.
//
// One, three or five job trackers form a group that elects a leader. Drivers
// submit jobs to the leader, and task trackers keep a link to it. What a new leader
// can't learn from the task trackers is in a replicated log, so through a failover
// finished tasks stay finished, running attempts are adopted, and cached partitions
// stay where they are. docs/cluster.md tells how to run a group.
package jobtracker

import (
	"cmp"
	"errors"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/blob"
	"example.com/tandem/jobtracker/internal/replica"
	"example.com/tandem/jobtracker/internal/scheduler"
)

// Options are what a job tracker starts with.
type Options struct {
	Config      configs.JobTracker
	Credentials configs.Credentials
	Log         *slog.Logger // nil logs nothing

	// Throwaway is for a cluster that lives inside one driver. Its log is in memory,
	// and neither the driver nor a task tracker is ever given up for being silent.
	Throwaway bool
}

// A Server is a running job tracker.
type Server struct {
	self      wire.Member
	timeouts  scheduler.Config
	secret    wire.Secret
	peers     *wire.Client
	log       *slog.Logger
	port      *wire.Server
	viewer    *wire.Client // for the pages
	replica   *replica.Replica
	blobs     blob.Store
	durable   bool   // its log is on disk
	temporary string // a folder of its own making
	metrics   *metrics

	leader atomic.Pointer[leader] // nil unless it leads
	stop   chan struct{}
	tasks  sync.WaitGroup
	close  func() error
}

// Start runs a job tracker until Close. One that is a group by itself leads
// by the time that Start returns.
func Start(o Options) (*Server, error) {
	config := o.Config
	s := &Server{
		timeouts: scheduler.Config{TrackerTimeout: config.TrackerTimeout, Lease: config.Lease, LocalityWait: config.LocalityWait},
		secret:   wire.Secret(o.Credentials.Secret), stop: make(chan struct{}), durable: !o.Throwaway,
		log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)),
	}
	s.peers = wire.NewClient(s.secret.Token(wire.Daemon), o.Credentials.Authority)
	s.close = sync.OnceValue(s.shutDown)
	founders, err := config.Founders()
	stateDir := config.Dir
	switch {
	case err != nil:
	case s.secret == "":
		err = errors.New("a job tracker needs cluster.secret_file; `tandem cluster init` makes one")
	case o.Throwaway:
		s.timeouts.TrackerTimeout, s.timeouts.Lease, stateDir, founders, config.URL = 0, 0, "", nil, ""
		if config.Dir == "" {
			s.temporary, err = os.MkdirTemp("", "tandem-jobtracker-")
		}
	case config.Dir == "":
		err = errors.New("a job tracker needs jobtracker.dir, to keep its state in")
	default:
		err = os.MkdirAll(config.Dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	s.blobs = blob.Store(filepath.Join(cmp.Or(config.Dir, s.temporary), "blobs"))
	if s.port, err = wire.Listen(config.Listen, o.Credentials.Certificate, s.log); err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.temporary))
	}
	s.self = wire.Member{Name: config.Name, URL: cmp.Or(founders[config.Name], config.URL, s.port.URL)}
	s.metrics, s.viewer = newMetrics(s), wire.NewClient(s.secret.Token(wire.Viewer), o.Credentials.Authority)
	s.replica, err = replica.Start(replica.Options{
		Self: s.self, Founders: group(s.self, founders), Dir: stateDir, Log: s.log,
		Token: s.secret.Token(wire.Daemon), Authority: o.Credentials.Authority, Applied: s.dropBlobs,
	})
	if err != nil {
		return nil, errors.Join(err, s.port.Close(), os.RemoveAll(s.temporary))
	}
	led := make(chan struct{})
	s.tasks.Go(func() { s.followElections(sync.OnceFunc(func() { close(led) })) })
	s.tasks.Go(s.sweepBlobs)
	if members := s.replica.Members(); len(members) == 1 && members[0].Name == s.self.Name {
		select {
		case <-led:
		case err := <-s.replica.Failed():
			return nil, errors.Join(err, s.Close())
		case <-time.After(time.Minute):
			return nil, errors.Join(errors.New("the job tracker couldn't write its log in "+stateDir), s.replica.Trouble(), s.Close())
		}
	}
	s.port.Serve(s.routes())
	s.log.Info("job tracker started", "url", s.self.URL)
	return s, nil
}

// group returns the members that a new group starts with.
func group(self wire.Member, founders map[string]string) []wire.Member {
	if len(founders) == 0 {
		return []wire.Member{self}
	}
	var members []wire.Member
	for _, name := range slices.Sorted(maps.Keys(founders)) {
		members = append(members, wire.Member{Name: name, URL: founders[name]})
	}
	return members
}

// URL returns the address of the job tracker's API.
func (s *Server) URL() string { return s.self.URL }

// Failed yields the reason if the job tracker can't go on, and should be closed.
func (s *Server) Failed() <-chan error { return s.replica.Failed() }

// Close stops the job tracker. A leader first hands over to another member.
func (s *Server) Close() error { return s.close() }

func (s *Server) shutDown() error {
	s.replica.Resign()
	close(s.stop)
	err := errors.Join(s.port.Close(), s.replica.Close())
	s.viewer.Close()
	s.tasks.Wait()
	s.peers.Close()
	return errors.Join(err, os.RemoveAll(s.temporary))
}

// followElections runs a leader for each term in which this member leads.
func (s *Server) followElections(led func()) {
	var current *leader
	var deposed <-chan struct{}
	for leads := false; ; {
		select {
		case leads = <-s.replica.Leadership():
		case <-deposed: // A write has failed, and this member may lead still.
		case <-s.stop:
			leads = false
		}
		if current != nil {
			s.leader.Store(nil)
			current.stop()
			s.log.Info("no longer leading", "term", current.term)
			current, deposed = nil, nil
		}
		select {
		case <-s.stop:
			return
		default:
		}
		if !leads {
			continue
		}
		term, ledger, err := s.replica.TakeOver()
		if err != nil {
			s.log.Warn("couldn't take the lead", "error", err)
			continue
		}
		current = startLeader(s, term, ledger)
		deposed = current.deposed
		s.leader.Store(current)
		s.log.Info("leading", "term", term)
		led()
	}
}
