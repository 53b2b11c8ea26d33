// Package replica keeps a ledger the same on every job tracker, with hashicorp/raft.
package replica

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/raft"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

const (
	// electionTimeout is how long followers go without a leader, once to twice
	// over, before they elect another.
	electionTimeout = 400 * time.Millisecond
	// trailingLogs are kept behind a snapshot for a follower that lags a little.
	trailingLogs = 256
)

// Options describe one member.
type Options struct {
	Self wire.Member
	// Founders are the members that a new group starts with, in one order for all.
	// One that isn't among them waits to be added. A member of a group ignores them.
	Founders []wire.Member
	// Dir holds the log and snapshots. With none they are in memory.
	Dir       string
	Token     string // a daemon's
	Authority []byte
	Log       *slog.Logger
	// Applied sees each entry of the log that was appended since this start.
	Applied func(ledger.Entry)
}

// A Replica is one member of a group.
type Replica struct {
	options Options
	raft    *raft.Raft
	machine *machine
	streams *streams
	peers   *wire.Client
	stable  raft.StableStore
	store   *store // nil if the state is in memory
	stop    chan struct{}
	tasks   sync.WaitGroup

	followers followers

	mu       sync.Mutex
	identity identity
	waiting  error // why it hasn't joined a group
}

// Start opens the member's state. One that is a group by itself has joined it by
// the time that Start returns.
func Start(o Options) (*Replica, error) {
	r := &Replica{
		options: o, machine: newMachine(o.Applied), peers: wire.NewClient(o.Token, o.Authority),
		stop: make(chan struct{}), followers: followers{unanswered: map[raft.ServerID]bool{}},
	}
	r.streams = newStreams(o, r.status)
	if err := r.startRaft(); err != nil {
		return nil, errors.Join(cmp.Or(r.machine.failure(), err), r.streams.Close(), r.closeStore())
	}
	if slices.Equal(o.Founders, []wire.Member{o.Self}) {
		if err := r.advance(nil, nil); err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	if len(r.Members()) == 1 {
		// A shorter timeout makes raft look for its leader at once, and a lone
		// member has no reason to wait for one.
		shorter := r.raft.ReloadableConfig()
		shorter.HeartbeatTimeout = electionTimeout
		_ = r.raft.ReloadConfig(shorter) // The configuration is valid, and the change only saves time.
	}
	r.raft.RegisterObserver(raft.NewObserver(nil, false, r.followers.observe))
	r.tasks.Go(r.compact)
	r.tasks.Go(r.found)
	return r, nil
}

func (r *Replica) startRaft() (err error) {
	r.mu.Lock() // raft may dial, and so ask for the status, before NewRaft has returned
	defer r.mu.Unlock()
	o := r.options
	config := raft.DefaultConfig()
	config.LocalID, config.Logger = raft.ServerID(o.Self.Name), newLogger(o.Log)
	config.HeartbeatTimeout, config.ElectionTimeout = electionTimeout+time.Millisecond, electionTimeout+time.Millisecond
	config.LeaderLeaseTimeout = electionTimeout
	config.TrailingLogs, config.ShutdownOnRemove = trailingLogs, false

	memory := raft.NewInmemStore()
	var logs raft.LogStore = memory
	var snapshots raft.SnapshotStore = raft.NewDiscardSnapshotStore()
	r.stable = memory
	if o.Dir != "" {
		if why, err := os.ReadFile(filepath.Join(o.Dir, refusedName)); err == nil {
			return errors.New(string(why))
		}
		if r.store, err = openStore(o, r.streams.open.Done()); err != nil {
			return err
		}
		r.stable = r.store
		logs, _ = raft.NewLogCache(trailingLogs, r.store) // This fails only for a size below 1.
		if snapshots, err = raft.NewFileSnapshotStoreWithLogger(o.Dir, 2, config.Logger); err != nil {
			return err
		}
	}
	if r.identity, err = loadIdentity(logs, r.stable, snapshots); err != nil {
		return fmt.Errorf("read %s: %w", o.Dir, err)
	}
	transport := raft.NewNetworkTransportWithConfig(&raft.NetworkTransportConfig{
		Stream: r.streams, Logger: config.Logger, MaxPool: 3, Timeout: 10 * time.Second,
	})
	err = catchDamage(func() (err error) {
		if r.raft, err = raft.NewRaft(config, r.machine, logs, r.stable, snapshots, transport); err != nil {
			return fmt.Errorf("can't be read: %w", err)
		}
		return nil
	})
	if err != nil {
		return errors.Join(fmt.Errorf("the log or a snapshot in %s %w. %s", o.Dir, err, howToReplace(o.Self)), transport.Close())
	}
	return nil
}

// compact takes a snapshot whenever the log has grown enough, which trims it.
func (r *Replica) compact() {
	for {
		select {
		case <-r.machine.full:
			if err := r.raft.Snapshot().Error(); err != nil && !errors.Is(err, raft.ErrRaftShutdown) {
				r.options.Log.Warn("couldn't take a snapshot, so the log grows until the next", "error", err)
			}
		case <-r.stop:
			return
		}
	}
}

// Trouble returns what keeps this member from doing its part, or nil.
func (r *Replica) Trouble() error {
	if r.store != nil {
		if err := r.store.recentFailure(); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.waiting
}

// Leadership signals when this member may have gained or lost the lead.
func (r *Replica) Leadership() <-chan bool { return r.raft.LeaderCh() }

// Failed yields the reason if the member can't follow the log, or has lost its state.
func (r *Replica) Failed() <-chan error { return r.machine.failed }

// TakeOver waits until a new leader has applied all that earlier ones logged, and
// returns its term and a copy of the ledger.
func (r *Replica) TakeOver() (uint64, *ledger.Ledger, error) {
	term := r.raft.CurrentTerm()
	if err := r.raft.Barrier(0).Error(); err != nil {
		return 0, nil, err
	}
	if r.raft.CurrentTerm() != term {
		return 0, nil, raft.ErrLeadershipLost
	}
	return term, r.machine.clone(), r.machine.failure()
}

// Append returns when entries are in the log of a majority, and applied here.
// After an error they may or may not be, and the term's scheduler must stop.
func (r *Replica) Append(term uint64, entries []ledger.Entry) error {
	encoded, err := ledger.EncodeBatch(term, entries)
	if err != nil {
		return err
	}
	r.machine.own.Store(&ownBatch{encoded, ledger.Batch{Term: term, Entries: entries}})
	defer r.machine.own.Store(nil)
	var futures []raft.ApplyFuture
	for _, record := range ledger.Split(encoded) {
		futures = append(futures, r.raft.Apply(record, 0))
	}
	for _, future := range futures {
		if err := future.Error(); err != nil {
			return err
		}
		if err, failed := future.Response().(error); failed {
			return err
		}
	}
	return nil
}

// View lets read see this member's ledger, which doesn't change meanwhile.
func (r *Replica) View(read func(*ledger.Ledger)) {
	r.machine.mu.Lock()
	defer r.machine.mu.Unlock()
	read(r.machine.ledger)
}

// Resign hands the lead to another member, if there is one that will take it.
func (r *Replica) Resign() {
	if r.raft.State() == raft.Leader && len(r.Members()) > 1 {
		_ = r.raft.LeadershipTransfer().Error() // If this fails, there is an election.
	}
}

// Close stops the member.
func (r *Replica) Close() error {
	close(r.stop)
	stopped := r.raft.Shutdown()
	_ = r.streams.Close() // or raft would wait for a silent peer
	err := stopped.Error()
	r.tasks.Wait()
	return errors.Join(err, r.closeStore())
}

func (r *Replica) closeStore() error {
	if r.store == nil {
		return nil
	}
	return r.store.Close()
}
