package replica

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/raft"

	"example.com/tandem/internal/base/wire"
)

const (
	// askEvery is how often a member that hasn't joined asks the founders.
	askEvery = 100 * time.Millisecond
	// quietFor is how long it waits before it logs why.
	quietFor = 2 * time.Second
)

// found asks the other founders until this member has joined a group, or can't.
func (r *Replica) found() {
	defer r.peers.Close()
	others := slices.DeleteFunc(slices.Clone(r.options.Founders), func(m wire.Member) bool { return m.Name == r.options.Self.Name })
	began, logged := time.Now(), ""
	for r.status().Phase != joined {
		var peers []status
		var silent []string
		var failures []error
		for _, m := range others {
			if peer, err := r.ask(m); err == nil {
				peers = append(peers, peer)
			} else {
				silent, failures = append(silent, m.Name), append(failures, err)
			}
		}
		if err := r.advance(peers, silent); err != nil {
			r.machine.stop(err)
			return
		}
		if why := r.Trouble(); why != nil && why.Error() != logged && time.Since(began) > quietFor {
			logged = why.Error()
			r.options.Log.Warn("not in a group yet", "reason", why, "errors", failures)
		}
		select {
		case <-r.stop:
			return
		case <-time.After(askEvery):
		}
	}
}

// advance goes as far as the other founders' answers allow. A group is founded by
// all of its founders, not by a majority: two blank members of three can't tell a
// new group from one whose log is with the third.
func (r *Replica) advance(peers []status, silent []string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	self := r.options.Self
	running := slices.DeleteFunc(slices.Clone(peers), func(p status) bool { return p.Phase != joined })
	if r.identity.Phase == blank {
		switch begun := slices.IndexFunc(peers, func(p status) bool { return p.Phase == founding }); {
		// A member that lags may still list one that has been removed.
		case len(running) > 0 && !slices.ContainsFunc(running, func(p status) bool { return !p.counts(self.Name) }):
			return r.lostState(running[0])
		case len(running) > 0 || !slices.Contains(r.options.Founders, self):
			r.waiting = fmt.Errorf("%[1]s waits for `tandem cluster member add %[1]s %[2]s`", self.Name, self.URL)
			return nil
		case len(silent) > 0:
		case begun >= 0:
			return r.become(peers[begun].identity)
		case self == r.options.Founders[0]:
			if err := r.become(identity{Group: rand.Text(), Phase: founding}); err != nil {
				return err
			}
		}
	}
	if r.identity.Phase == joined {
		return nil // A leader has invited this member meanwhile.
	}
	ours := func(p status) bool { return p.Phase != blank && p.Group == r.identity.Group }
	lacking := slices.Clone(silent)
	for _, p := range peers {
		if !ours(p) {
			lacking = append(lacking, p.Name)
		}
	}
	// One that has joined has seen that every founder has the group's id.
	if r.identity.Phase == founding && (len(lacking) == 0 || slices.ContainsFunc(running, ours)) {
		return r.bootstrap()
	}
	if len(silent) > 0 {
		lacking = silent
	}
	r.waiting = fmt.Errorf("%s has no log and waits to hear from %s, since a new group needs all of jobtracker.members", self.Name, strings.Join(lacking, ", "))
	return nil
}

// bootstrap needs r.mu.
func (r *Replica) bootstrap() error {
	err := r.raft.BootstrapCluster(configuration(r.options.Founders)).Error()
	if err != nil && !errors.Is(err, raft.ErrCantBootstrap) { // That error means that an earlier start got this far.
		return fmt.Errorf("found a group in %s: %w", r.options.Dir, err)
	}
	return r.become(identity{Group: r.identity.Group, Phase: joined})
}

// ask returns the status of a member, which needn't have joined.
func (r *Replica) ask(m wire.Member) (peer status, err error) {
	ctx, cancel := context.WithTimeout(r.streams.open, answerWithin)
	defer cancel()
	answer, err := r.peers.Do(ctx, http.MethodGet, m.URL+Path, nil)
	if err != nil {
		return peer, err
	}
	defer answer.Close()
	err = json.NewDecoder(answer).Decode(&peer)
	if err == nil && peer.Name != m.Name {
		err = fmt.Errorf("the job tracker at %s is named %s, not %s", m.URL, peer.Name, m.Name)
	}
	return peer, err
}

// invite has a blank member join this one's group.
func (r *Replica) invite(m wire.Member) error {
	ctx, cancel := context.WithTimeout(r.streams.open, answerWithin)
	defer cancel()
	own, err := json.Marshal(r.status())
	if err != nil {
		return err
	}
	answer, err := r.peers.Do(ctx, http.MethodPost, m.URL+Path, bytes.NewReader(own))
	if err != nil {
		return err
	}
	return answer.Close()
}
