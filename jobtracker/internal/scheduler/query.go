package scheduler

import (
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
)

// withWholeQuery adds the other jobs of a job's query to its detail, and their figures.
func (s *Scheduler) withWholeQuery(detail wire.JobDetail) wire.JobDetail {
	if detail.Query == nil {
		return detail
	}
	whole := *detail.Query
	whole.Operators, whole.Jobs = meter.Operators{}, nil
	isPart := func(app wire.AppID, q *wire.Query) bool {
		return app == detail.App && q != nil && q.Number == whole.Number
	}
	for past := range s.ledger.History.All() {
		if isPart(past.App, past.Query) {
			whole.Operators.Add(past.Query.Operators)
			whole.Jobs = append(whole.Jobs, wire.QueryJob{ID: past.ID, Job: past.Query.Job, Name: past.Name, State: past.ShownState()})
		}
	}
	for _, j := range inOrder(s.jobs) {
		if isPart(j.App, j.Query) {
			whole.Operators.Add(j.MeasuredQuery().Operators)
			whole.Jobs = append(whole.Jobs, wire.QueryJob{ID: j.ID, Job: j.Query.Job, Name: j.Name, State: j.State})
		}
	}
	detail.Query = &whole
	return detail
}
