package scheduler

import "example.com/tandem/internal/base/wire"

// Holdings lists what is stored for an application.
func (s *Scheduler) Holdings(id wire.AppID) (wire.Holdings, error) {
	var holdings wire.Holdings
	a := s.appByID[id]
	if a == nil {
		return holdings, endedApp(id)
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
