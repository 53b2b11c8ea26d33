package scheduler

import (
	"net/http"
	"slices"
	"time"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

const (
	latestEndedApps = 5   // that a description of the cluster has
	maxListed       = 500 // of an application's datasets
)

// Apps lists the open applications and then the latest to end, each newest first.
func (s *Scheduler) Apps() []wire.AppInfo {
	var open []wire.AppInfo
	for _, a := range slices.Backward(s.apps) {
		open = append(open, s.describeApp(a))
	}
	return append(open, s.endedApps(ledger.MaxEndedApps)...)
}

func (s *Scheduler) endedApps(most int) []wire.AppInfo {
	all := s.ledger.EndedApps
	latest := append([]wire.AppInfo{}, all[max(len(all)-most, 0):]...)
	slices.Reverse(latest)
	return latest
}

func (s *Scheduler) describeApp(a *app) wire.AppInfo {
	info := a.Info()
	info.Jobs, info.Running = len(a.jobs), a.running
	if a.Closed && slices.ContainsFunc(a.jobs, func(j *job) bool { return j.Detached }) {
		info.State = wire.AppDetached
	}
	for _, name := range sortedKeys(a.nodeFailures) {
		if s.now < a.nodeFailures[name].until {
			info.Excluded = append(info.Excluded, name)
		}
	}
	return info
}

// findApp describes an application that is open, or that left any trace when it ended.
func (s *Scheduler) findApp(id wire.AppID) (wire.AppInfo, error) {
	if a := s.appByID[id]; a != nil {
		return s.describeApp(a), nil
	}
	for _, ended := range s.ledger.EndedApps {
		if ended.ID == id {
			return ended, nil
		}
	}
	for job := range s.ledger.History.All() {
		if job.App == id {
			return wire.AppInfo{ID: id, Name: job.AppName, State: wire.AppEnded}, nil
		}
	}
	return wire.AppInfo{}, wire.Refuse(http.StatusNotFound,
		"the cluster knows no application %q: it remembers those that are open, and the last %s to end", id, prose.Count(ledger.MaxEndedApps))
}

// notOpen refuses a call that needs an open application.
func (s *Scheduler) notOpen(id wire.AppID) error {
	info, err := s.findApp(id)
	switch {
	case err != nil:
		return err
	case info.State == wire.AppLapsed:
		return wire.Refuse(http.StatusNotFound, "application %s has ended: its lease lapsed", id)
	case info.Over():
		return wire.Refuse(http.StatusNotFound, "application %s has ended", id)
	}
	return wire.Refuse(http.StatusNotFound, "application %s takes no more work: it was closed, or its lease lapsed", id)
}

// App describes an application, open or ended.
func (s *Scheduler) App(id wire.AppID) (wire.AppDetail, error) {
	info, err := s.findApp(id)
	detail := wire.AppDetail{AppInfo: info, Recovering: s.Recovering() && !info.Over()}
	if info.Opened.Before(s.began) {
		detail.TookOver = s.began
	}
	a := s.appByID[id]
	if a != nil {
		for _, dataset := range slices.Backward(a.datasets()) {
			detail.Known = append(detail.Known, a.Dataset(dataset))
		}
	}
	for _, dataset := range slices.Backward(s.pastCopies.of(id)) {
		if a == nil || !a.has(dataset.ID) {
			detail.Known = append(detail.Known, dataset.Dataset)
		}
	}
	detail.Known = detail.Known[:min(len(detail.Known), maxListed)]
	return detail, err
}

// Dataset says where a dataset's partitions are, and where the leader has seen them before.
func (s *Scheduler) Dataset(id wire.AppDataset) (detail wire.DatasetDetail, _ error) {
	past := s.pastCopies.find(id.App, id.Dataset)
	if past != nil {
		detail = wire.DatasetDetail{Dataset: past.Dataset, Copies: past.groups.list()}
	}
	a := s.appByID[id.App]
	if past == nil && (a == nil || !a.has(id.Dataset)) {
		return detail, wire.Refuse(http.StatusNotFound, "the leader knows no dataset %d of an application %q", id.Dataset, id.App)
	}
	if a == nil {
		return detail, nil
	}
	if past == nil || a.Persisted[id.Dataset] {
		detail.Dataset = a.Dataset(id.Dataset)
	}
	held := copyGroups{}
	held.add(a.stored[id.Dataset], wire.Held, time.Time{})
	detail.Copies = append(detail.Copies, held.list()...)
	return detail, nil
}
