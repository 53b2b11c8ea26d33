package scheduler

import "example.com/tandem/internal/base/wire"

// Queries returns what asked for each job that [Scheduler.Jobs] lists, or nil. They are never changed.
func (s *Scheduler) Queries() map[wire.JobID]*wire.Query {
	queries := map[wire.JobID]*wire.Query{}
	for past := range s.ledger.History.All() {
		queries[past.ID] = past.Query
	}
	for id, j := range s.jobs {
		queries[id] = j.Query
	}
	return queries
}
