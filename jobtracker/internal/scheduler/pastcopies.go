package scheduler

import (
	"maps"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
)

// A cached run may be over before anyone looks, so the leader remembers where partitions
// were. Like the places of those that are held, that is never logged: it would swamp the log.

// What the leader remembers of partitions that have gone.
const (
	maxPastDatasets       = 2000
	maxPastDatasetsPerApp = 100 // so that one which persists a dataset each round doesn't push out the others'
	maxPastCopies         = 1_000_000
)

// pastCopies are the datasets of which some copies have gone.
type pastCopies struct {
	datasets []*pastDataset // by when a copy last went
	copies   int            // in all of them
}

type pastDataset struct {
	wire.Dataset
	app    wire.AppID
	groups copyGroups
	copies int
}

// copyGroups gathers the copies of one dataset's partitions.
type copyGroups map[copyKey]*wire.Copies

type copyKey struct {
	tracker string
	onDisk  bool
	fate    wire.Fate
}

// add returns how many of the replicas were new to their groups.
func (g copyGroups) add(partitions map[int][]replica, fate wire.Fate, gone time.Time) (added int) {
	for index, replicas := range partitions {
		for _, r := range replicas {
			key := copyKey{r.tracker.Name, r.disk > 0, fate}
			group := g[key]
			if group == nil {
				group = &wire.Copies{Tracker: key.tracker, OnDisk: key.onDisk, Fate: fate, Sizes: map[int]int64{}}
				g[key] = group
			}
			before := len(group.Sizes)
			group.Gone, group.Sizes[index] = gone, r.memory+r.disk
			added += len(group.Sizes) - before
		}
	}
	return added
}

// list shares nothing with g, since an answer is encoded while the scheduler goes on.
func (g copyGroups) list() (list []wire.Copies) {
	for _, group := range g {
		copies := *group
		copies.Sizes = maps.Clone(group.Sizes)
		list = append(list, copies)
	}
	return list
}

func (d *pastCopies) find(app wire.AppID, id wire.DatasetID) *pastDataset {
	for _, past := range slices.Backward(d.datasets) {
		if past.ID == id && past.app == app {
			return past
		}
	}
	return nil
}

func (d *pastCopies) of(app wire.AppID) (found []*pastDataset) {
	for _, past := range d.datasets {
		if past.app == app {
			found = append(found, past)
		}
	}
	return found
}

// rememberGone notes that some replicas of a dataset's partitions have gone.
func (s *Scheduler) rememberGone(a *app, id wire.DatasetID, gone map[int][]replica, fate wire.Fate) {
	d := &s.pastCopies
	past := d.find(a.ID, id)
	if past == nil {
		if own := d.of(a.ID); len(own) >= maxPastDatasetsPerApp {
			s.forgetOneOf(own)
		}
		past = &pastDataset{Dataset: a.Dataset(id), app: a.ID, groups: copyGroups{}}
	} else if a.Persisted[id] {
		past.Dataset = a.Dataset(id) // It may have been renamed.
	}
	if last := len(d.datasets) - 1; last < 0 || d.datasets[last] != past {
		d.remove(past)
		d.datasets = append(d.datasets, past)
	}
	added := past.groups.add(gone, fate, s.wall)
	past.copies, d.copies = past.copies+added, d.copies+added
	for len(d.datasets) > maxPastDatasets || d.copies > maxPastCopies {
		s.forgetOneOf(d.datasets)
	}
}

// forgetOneOf drops the oldest, but spares those that are still persisted if it can.
func (s *Scheduler) forgetOneOf(candidates []*pastDataset) {
	oldest := candidates[max(0, slices.IndexFunc(candidates, func(past *pastDataset) bool {
		a := s.appByID[past.app]
		return a == nil || !a.Persisted[past.ID]
	}))]
	s.pastCopies.copies -= oldest.copies
	s.pastCopies.remove(oldest)
}

func (d *pastCopies) remove(past *pastDataset) {
	d.datasets = slices.DeleteFunc(d.datasets, func(other *pastDataset) bool { return other == past })
}
