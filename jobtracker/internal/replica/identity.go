package replica

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/raft"
	raftboltdb "github.com/hashicorp/raft-boltdb/v2"

	"example.com/tandem/internal/base/wire"
)

// Raft is safe only while no member forgets its votes or its log. So a member talks
// raft only once it has joined a group, and only with that group. It joins by
// founding the group, or by the leader's invitation, and either is on its disk
// before any other member counts on it. One that has nothing on its disk, and that
// a group lists all the same, has therefore lost its state.

// An identity is a member's place in a group, which it keeps beside its votes.
type identity struct {
	Group string // random, but empty for a group that the first release founded
	Phase phase
}

type phase string

const (
	blank    phase = ""
	founding phase = "founding" // it has the group's id, which another founder may lack
	joined   phase = "joined"
)

const (
	identityKey = "Identity"
	// refusedName is a file that keeps a member from starting, and says why.
	refusedName = "refused"
)

// A status is what a member tells others of itself.
type status struct {
	identity
	Name    string
	Members []string
}

func howToReplace(m wire.Member) string {
	return fmt.Sprintf("To bring %[1]s back, run `tandem cluster member remove %[1]s`, empty its jobtracker.dir, list the other members in its jobtracker.members, "+
		"start it, and run `tandem cluster member add %[1]s %[2]s`. If the group has no other members, only empty the folder: the cluster starts again with no jobs", m.Name, m.URL)
}

func loadIdentity(logs raft.LogStore, stable raft.StableStore, snapshots raft.SnapshotStore) (id identity, err error) {
	stored, err := stable.Get([]byte(identityKey))
	if err == nil {
		return id, json.Unmarshal(stored, &id)
	}
	if err.Error() != raftboltdb.ErrKeyNotFound.Error() { // The store in memory has another error of the same text.
		return id, err
	}
	used, err := raft.HasExistingState(logs, stable, snapshots)
	if used {
		id.Phase = joined // The first release stored no identity.
	}
	return id, err
}

// become needs r.mu.
func (r *Replica) become(id identity) error {
	stored, err := json.Marshal(id)
	if err == nil {
		err = r.stable.Set([]byte(identityKey), stored)
	}
	if err != nil {
		return fmt.Errorf("%s can't write in %s: %w", r.options.Self.Name, r.options.Dir, err)
	}
	r.identity, r.waiting = id, nil
	if id.Phase == joined {
		r.options.Log.Info("joined its group")
	}
	return nil
}

func (r *Replica) status() status {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := status{identity: r.identity, Name: r.options.Self.Name}
	for _, server := range r.raft.GetConfiguration().Configuration().Servers {
		s.Members = append(s.Members, string(server.ID))
	}
	return s
}

// counts reports whether a peer's group relies on the named member.
func (s status) counts(name string) bool {
	return s.Phase == joined && slices.Contains(s.Members, name)
}

// admit refuses a raft connection unless both ends have joined one group.
func (r *Replica) admit(caller status) error {
	own := r.status()
	if own.Phase == joined && own.Group == caller.Group {
		return nil
	}
	if own.Phase == blank && caller.counts(own.Name) {
		r.machine.stop(r.lostState(caller))
	}
	// A group's only founder has no one to ask, so with an empty folder it founds another.
	if own.Phase == joined && len(own.Members) == 1 && caller.counts(own.Name) {
		file := filepath.Join(r.options.Dir, refusedName)
		err := fmt.Errorf("%w. To keep the group that it has founded since, stop the old group's members and delete %s", r.lostState(caller), file)
		r.machine.stop(errors.Join(err, os.WriteFile(file, []byte(err.Error()), 0o600)))
	}
	return fmt.Errorf("%s is not in the group of %s", own.Name, caller.Name)
}

func (r *Replica) lostState(witness status) error {
	return fmt.Errorf("%s has lost its state: %s counts it as a member, but %s holds none of their group's log and votes. %s",
		r.options.Self.Name, witness.Name, r.options.Dir, howToReplace(r.options.Self))
}

// accept joins the group of a leader that is about to add this member.
func (r *Replica) accept(leader status) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.identity == leader.identity && r.raft.LastIndex() == 0 {
		return nil // An earlier try got this far.
	}
	if r.identity.Phase != blank {
		return fmt.Errorf("%s already has a log: start it with an empty jobtracker.dir, and with jobtracker.members listing only the others", r.options.Self.Name)
	}
	return r.become(leader.identity)
}

// Handler takes other members' connections, questions and invitations. The caller
// checks their tokens.
func (r *Replica) Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var caller status
		var err error
		switch {
		case request.Method == http.MethodPost:
			err = json.NewDecoder(request.Body).Decode(&caller)
			if err == nil {
				err = r.accept(caller)
			}
		case request.Header.Get("Upgrade") == "":
			_ = json.NewEncoder(w).Encode(r.status()) // A caller that misses the answer asks again.
		default:
			if told := request.Header.Get(statusHeader); told != "" { // The first release sends no status.
				err = json.Unmarshal([]byte(told), &caller)
			}
			if err == nil {
				err = r.admit(caller)
			}
			if err == nil {
				r.streams.ServeHTTP(w, request)
			}
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		}
	})
}
