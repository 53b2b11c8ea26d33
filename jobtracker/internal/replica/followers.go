package replica

import (
	"sync"
	"time"

	"github.com/hashicorp/raft"
)

// followers keeps track of which members miss this leader's heartbeats.
type followers struct {
	mu          sync.Mutex
	leaderSince time.Time
	unanswered  map[raft.ServerID]bool
}

// observe is an observer's filter that lets nothing through. Raft calls a filter as each
// thing happens, whereas what it sends on a channel may be late or dropped.
func (f *followers) observe(o *raft.Observation) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch seen := o.Data.(type) {
	case raft.LeaderObservation:
		f.leaderSince = time.Now()
		clear(f.unanswered)
	case raft.FailedHeartbeatObservation:
		// A heartbeat of an earlier term may time out in this one, and no success would
		// follow it. Each term starts a follower's LastContact afresh.
		if !seen.LastContact.Before(f.leaderSince) {
			f.unanswered[seen.PeerID] = true
		}
	case raft.ResumedHeartbeatObservation:
		delete(f.unanswered, seen.PeerID)
	case raft.PeerObservation:
		delete(f.unanswered, seen.Peer.ID)
	}
	return false
}

func (f *followers) reachable(id raft.ServerID) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return !f.unanswered[id]
}
