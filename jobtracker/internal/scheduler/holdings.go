package scheduler

import (
	"slices"

	"example.com/tandem/internal/base/wire"
)

// A replica is what one tracker holds of a partition.
type replica struct {
	tracker      *tracker
	memory, disk int64
}

// Holdings lists what is stored for an application.
func (s *Scheduler) Holdings(id wire.AppID) (wire.Holdings, error) {
	var holdings wire.Holdings
	a := s.appByID[id]
	if a == nil {
		return holdings, s.notOpen(id)
	}
	for _, dataset := range sortedKeys(a.stored) {
		for _, index := range sortedKeys(a.stored[dataset]) {
			for _, r := range a.stored[dataset][index] {
				holdings.Partitions = append(holdings.Partitions, wire.Holding{Tracker: r.tracker.Name, Storage: wire.Storage{
					App: id, Partition: wire.Partition{Dataset: dataset, Index: index}, Memory: r.memory, Disk: r.disk,
				}})
			}
		}
	}
	for _, stage := range sortedKeys(a.Kept) {
		if a.Kept[stage].Missing == 0 {
			holdings.Stages = append(holdings.Stages, stage)
		}
	}
	return holdings, nil
}

// store takes a tracker's word of what it now holds of a partition.
func (s *Scheduler) store(a *app, t *tracker, storage wire.Storage) {
	id := storage.Partition
	old, had := a.removeReplica(t, id)
	switch {
	case storage.Memory > 0 || storage.Disk > 0:
		if a.stored[id.Dataset] == nil {
			a.stored[id.Dataset] = map[int][]replica{}
		}
		a.stored[id.Dataset][id.Index] = append(a.stored[id.Dataset][id.Index], replica{t, storage.Memory, storage.Disk})
	case had:
		s.rememberGone(a, id.Dataset, map[int][]replica{id.Index: {old}}, a.whyDropped(old, storage))
	case a.Persisted[id.Dataset] && !storage.Lost:
		s.rememberGone(a, id.Dataset, map[int][]replica{id.Index: {{tracker: t}}}, wire.DidNotFit)
	}
}

// whyDropped explains a tracker's word that it no longer has a replica.
func (a *app) whyDropped(r replica, storage wire.Storage) wire.Fate {
	switch {
	case storage.Lost:
		return wire.LostWithExecutor
	case !a.Persisted[storage.Dataset]:
		return wire.Released // A task stored it while the release was on its way.
	case r.disk > 0:
		return wire.Unreadable // Only memory is evicted.
	}
	return wire.Evicted
}

func (a *app) removeReplica(t *tracker, id wire.Partition) (removed replica, had bool) {
	partitions := a.stored[id.Dataset]
	i := slices.IndexFunc(partitions[id.Index], func(r replica) bool { return r.tracker == t })
	if i < 0 {
		return replica{}, false
	}
	removed = partitions[id.Index][i]
	partitions[id.Index] = slices.Delete(partitions[id.Index], i, i+1)
	if len(partitions[id.Index]) == 0 {
		delete(partitions, id.Index)
	}
	if len(partitions) == 0 {
		delete(a.stored, id.Dataset)
	}
	return removed, true
}

// forgetStorage gives up what a tracker held. The partitions that it is about to report again don't meet the fate.
func (s *Scheduler) forgetStorage(t *tracker, fate wire.Fate, reported ...wire.Storage) {
	if !t.hasStored {
		return
	}
	kept := map[wire.Storage]bool{}
	for _, storage := range reported {
		kept[wire.Storage{App: storage.App, Partition: storage.Partition}] = true
	}
	for _, a := range s.apps {
		for _, dataset := range sortedKeys(a.stored) {
			gone := map[int][]replica{}
			for index := range a.stored[dataset] {
				id := wire.Partition{Dataset: dataset, Index: index}
				if r, had := a.removeReplica(t, id); had && !kept[wire.Storage{App: a.ID, Partition: id}] {
					gone[index] = []replica{r}
				}
			}
			if len(gone) > 0 {
				s.rememberGone(a, dataset, gone, fate)
			}
		}
	}
}

// forgetDataset gives up every replica of a dataset. It must come before the ledger forgets the dataset's name.
func (s *Scheduler) forgetDataset(a *app, id wire.DatasetID, fate wire.Fate) {
	if a.has(id) {
		s.rememberGone(a, id, a.stored[id], fate)
		delete(a.stored, id)
	}
}

// has reports whether a dataset is persisted, or some of it is stored all the same.
func (a *app) has(id wire.DatasetID) bool { return a.Persisted[id] || a.stored[id] != nil }

// datasets lists those that the application has, oldest first.
func (a *app) datasets() []wire.DatasetID {
	ids := append(sortedKeys(a.Persisted), sortedKeys(a.stored)...)
	slices.Sort(ids)
	return slices.Compact(ids)
}
