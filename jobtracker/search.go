package jobtracker

import (
	"context"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/scheduler"
)

// findJobs reads through the jobs' texts once it has let go of the scheduler, since they may be long.
func (l *leader) findJobs(ctx context.Context, search wire.JobSearch) ([]wire.JobInfo, error) {
	var queries map[wire.JobID]*wire.Query
	jobs, err := ask(ctx, l, func(s *scheduler.Scheduler) ([]wire.JobInfo, error) {
		if search.Words != "" {
			queries = s.Queries()
		}
		return s.Jobs(), nil
	})
	if err != nil {
		return nil, err
	}
	return search.Filter(jobs, queries), nil
}
