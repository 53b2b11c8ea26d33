package replica

import (
	"testing"
	"time"

	"github.com/hashicorp/raft"
)

func TestAHeartbeatOfAnEarlierTermLeavesAFollowerReachable(t *testing.T) {
	f := followers{unanswered: map[raft.ServerID]bool{}}
	after := func(seen any, want bool) {
		t.Helper()
		f.observe(&raft.Observation{Data: seen})
		if got := f.reachable("b"); got != want {
			t.Errorf("after %T, reachable is %v", seen, got)
		}
	}
	earlierTerm := time.Now().Add(-10 * time.Second)
	after(raft.LeaderObservation{LeaderID: "a"}, true)
	after(raft.FailedHeartbeatObservation{PeerID: "b", LastContact: earlierTerm}, true)
	after(raft.FailedHeartbeatObservation{PeerID: "b", LastContact: time.Now()}, false)
	after(raft.ResumedHeartbeatObservation{PeerID: "b"}, true)
}
