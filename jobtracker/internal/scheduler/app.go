package scheduler

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

// Limits on what drivers may have at once.
const (
	maxApps        = 1000
	maxRunningJobs = 10_000
)

type app struct {
	*ledger.App
	renewed time.Duration
	jobs    []*job   // running, oldest first
	ready   []*stage // whose tasks may start
	changed bool     // since it was last planned
	running int      // attempts

	// lastLocal is when each tracker last began one of its tasks beside that task's input.
	lastLocal map[*tracker]time.Duration

	stored       map[wire.DatasetID]map[int][]replica
	nodeFailures map[string]*nodeFailures // by tracker
	releases     []wire.Release           // waiting for jobs that use them
	collected    []wire.JobID             // ended jobs whose results the driver has had

	lostPartitions map[wire.Partition]wire.LostWork // the last copy went with a tracker, and none is rebuilt yet
}

// Open admits an application.
func (s *Scheduler) Open(spec wire.App) error {
	if s.appByID[spec.ID] != nil {
		return s.Renew(spec.ID)
	}
	if !wire.ValidName(spec.ID) {
		return wire.Refuse(http.StatusBadRequest, "%q is not an application's id", spec.ID)
	}
	if len(s.apps) >= maxApps {
		return wire.Refuse(http.StatusTooManyRequests, "the cluster already has %d applications, which is its limit", maxApps)
	}
	if err := s.checkPlatform(spec); err != nil {
		return err
	}
	spec.Name = fmt.Sprintf("%.*s", wire.MaxTitle, spec.Name)
	s.record(ledger.Entry{Open: &spec, At: s.wall})
	s.addApp(s.ledger.Apps[spec.ID])
	return nil
}

// Renew extends an application's lease.
func (s *Scheduler) Renew(id wire.AppID) error {
	_, err := s.openApp(id)
	return err
}

// Close kills an application's attached jobs, and retires it when none is running.
func (s *Scheduler) Close(id wire.AppID) error {
	if a := s.appByID[id]; a != nil {
		s.close(a, false)
	}
	return nil
}

// Release gives up what r names, as soon as no running job uses it. A blob that is in use
// now stays until the application ends: the driver may send an equal one meanwhile.
func (s *Scheduler) Release(r wire.Release) error {
	a, err := s.openApp(r.App)
	if err != nil {
		return err
	}
	if copies := a.unused(wire.Release{App: r.App, Blobs: r.Copies}); len(copies.Blobs) > 0 {
		s.orderRelease(copies)
	}
	if a.uses(r) {
		a.releases = append(a.releases, a.unused(wire.Release{App: r.App, Blobs: r.Blobs}))
		r.Blobs = nil
	}
	a.releases = append(a.releases, r)
	s.release(a)
	return nil
}

// openApp finds an application for its driver, whose call renews the lease.
func (s *Scheduler) openApp(id wire.AppID) (*app, error) {
	a := s.appByID[id]
	if a == nil || a.Closed {
		return nil, s.notOpen(id)
	}
	a.renewed = s.now
	return a, nil
}

func (s *Scheduler) addApp(known *ledger.App) {
	a := &app{
		App: known, renewed: s.now, changed: true, lastLocal: map[*tracker]time.Duration{},
		stored: map[wire.DatasetID]map[int][]replica{}, nodeFailures: map[string]*nodeFailures{},
	}
	s.apps = append(s.apps, a)
	s.appByID[a.ID] = a
}

func (s *Scheduler) close(a *app, lapsed bool) {
	why := "its driver closed"
	if lapsed {
		why = "its driver was silent for " + s.config.Lease.String() + " (jobtracker.lease)"
	}
	// The jobs fail first, so that no leader finds one running in a closed application.
	for _, j := range a.jobs {
		if !j.Detached {
			s.fail(j, wire.Failure{Kind: wire.Killed, Message: "the job was killed because " + why})
		}
	}
	if !a.Closed {
		s.record(ledger.Entry{Close: a.ID, Lapsed: lapsed})
	}
	a.changed = true
}

func (s *Scheduler) retire(a *app) {
	for _, dataset := range a.datasets() {
		s.forgetDataset(a, dataset, wire.FreedWithApp)
	}
	s.record(ledger.Entry{Retire: a.ID, At: s.wall})
	s.apps = slices.DeleteFunc(s.apps, func(other *app) bool { return other == a })
	delete(s.appByID, a.ID)
	s.onceLogged(func() {
		for _, t := range inOrder(s.trackers) {
			s.ordersFor(t).End = append(t.orders.End, a.ID)
		}
	})
}

func (s *Scheduler) release(a *app) {
	a.releases = slices.DeleteFunc(a.releases, func(r wire.Release) bool {
		if a.uses(r) {
			return false
		}
		for _, dataset := range r.Datasets {
			s.forgetDataset(a, dataset, wire.Released)
		}
		s.record(ledger.Entry{Release: &r})
		s.onceLogged(func() { s.orderRelease(r) })
		return true
	})
}

func (s *Scheduler) orderRelease(r wire.Release) {
	for _, t := range inOrder(s.trackers) {
		s.ordersFor(t).Release = append(t.orders.Release, r)
	}
}

func (a *app) uses(r wire.Release) bool {
	return slices.ContainsFunc(a.jobs, func(j *job) bool { return j.uses(r) })
}

// repeatReleases frees what a tracker that has just joined holds in vain: it misses
// the releases that are made while it is given up, or sent as its link breaks.
func (s *Scheduler) repeatReleases(t *tracker, held wire.Release) {
	a := s.appByID[held.App]
	if a == nil {
		return
	}
	for _, dataset := range sortedKeys(a.stored) {
		if !a.Persisted[dataset] {
			held.Datasets = append(held.Datasets, dataset)
			s.forgetDataset(a, dataset, wire.Released)
		}
	}
	held = a.unused(held)
	s.onceLogged(func() {
		// A job that an earlier leader began, and never logged, may have been submitted again meanwhile.
		if r := a.unused(held); len(r.Stages)+len(r.Datasets)+len(r.Blobs) > 0 {
			s.ordersFor(t).Release = append(t.orders.Release, r)
		}
	})
}

// unused leaves out of r what the application still needs. A tracker's blobs are
// copies, which it fetches again for a later job.
func (a *app) unused(r wire.Release) wire.Release {
	r.Stages = slices.DeleteFunc(slices.Clone(r.Stages), func(id wire.StageID) bool {
		return a.Kept[id] != nil || slices.Contains(a.Results, id) || a.uses(wire.Release{Stages: []wire.StageID{id}})
	})
	r.Blobs = slices.DeleteFunc(slices.Clone(r.Blobs), func(digest wire.Digest) bool {
		return a.uses(wire.Release{Blobs: []wire.Digest{digest}})
	})
	return r
}

func (s *Scheduler) tickApp(a *app) {
	if lease := s.config.Lease; lease > 0 && !a.Closed && s.now-a.renewed > lease {
		s.close(a, true)
		s.decided.Lapsed = append(s.decided.Lapsed, a.ID)
	}
	if s.trackerJoined {
		a.requeue()
	}
	for _, j := range a.jobs {
		s.timeOut(j)
		s.backUp(j)
	}
	a.changed = true
}

// requeue has the application's waiting tasks found, and given their places, afresh.
func (a *app) requeue() {
	for _, st := range a.ready {
		st.queue = nil
	}
	a.changed = true
}
