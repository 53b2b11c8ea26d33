package replica

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/raft"

	"example.com/tandem/internal/base/wire"
)

func configuration(members []wire.Member) raft.Configuration {
	var c raft.Configuration
	for _, m := range members {
		c.Servers = append(c.Servers, raft.Server{ID: raft.ServerID(m.Name), Address: raft.ServerAddress(m.URL)})
	}
	return c
}

// Leader returns the leader, which has no name if this member knows of none.
func (r *Replica) Leader() wire.Member {
	url, id := r.raft.LeaderWithID()
	return wire.Member{Name: string(id), URL: string(url)}
}

// Term returns the latest term that this member has seen.
func (r *Replica) Term() uint64 { return r.raft.CurrentTerm() }

// Members lists the group. Only the leader knows which are reachable.
func (r *Replica) Members() []wire.Member {
	servers := r.raft.GetConfiguration().Configuration().Servers
	var members []wire.Member
	for _, s := range servers {
		members = append(members, wire.Member{Name: string(s.ID), URL: string(s.Address), Reachable: r.followers.reachable(s.ID)})
	}
	return members
}

// Add gives a running job tracker a vote. One that can't be reached is refused,
// since it would count against the majority that the change itself needs. So is one
// with a log of its own, which raft would take for a copy of this group's, and
// one that has lost its state but not yet been removed.
func (r *Replica) Add(m wire.Member) error {
	defer r.peers.Close()
	peer, err := r.ask(m)
	if err != nil && peer.Name == "" {
		err = fmt.Errorf("start %s before adding it: %w", m.Name, err)
	}
	if err != nil {
		return err
	}
	if own := r.status(); !own.counts(m.Name) {
		err = r.invite(m)
	} else if peer.identity != own.identity {
		err = fmt.Errorf("%s has lost its state. %s", m.Name, howToReplace(m))
	}
	if err != nil {
		return err
	}
	return changed(r.raft.AddVoter(raft.ServerID(m.Name), raft.ServerAddress(m.URL), 0, 0))
}

// Remove takes a member out of the group, unless the rest would have no majority.
func (r *Replica) Remove(name string) error {
	rest := slices.DeleteFunc(r.Members(), func(m wire.Member) bool { return m.Name == name })
	reachable := 0
	for _, m := range rest {
		if m.Reachable {
			reachable++
		}
	}
	if 2*reachable <= len(rest) {
		return fmt.Errorf("without %s, %d of %d job trackers would be reachable, which is no majority", name, reachable, len(rest))
	}
	return changed(r.raft.RemoveServer(raft.ServerID(name), 0, 0))
}

func changed(future raft.Future) error {
	err := future.Error()
	if errors.Is(err, raft.ErrNotLeader) || errors.Is(err, raft.ErrLeadershipLost) || errors.Is(err, raft.ErrRaftShutdown) {
		return wire.ErrNotLeader
	}
	return err
}
