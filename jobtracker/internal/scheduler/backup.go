package scheduler

import (
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
)

// An attempt straggles when half of its stage is done, and it has run for longer
// than both minStraggle and one and a half times the stage's median.
const (
	minStraggle = time.Second
	timeSamples = 101
)

// noteDuration notes how long a winner took, keeping the latest few.
func (st *stage) noteDuration(elapsed time.Duration) {
	if len(st.times) == timeSamples {
		st.times = st.times[1:]
	}
	st.times = append(st.times, elapsed)
}

// backUp gives j's stragglers a second attempt, in slots that no task wanted.
func (s *Scheduler) backUp(j *job) {
	if !j.Backups || j.Failure != nil || j.app.changed {
		return
	}
	for _, st := range j.stages {
		if st.queue == nil || st.Commit || st.logBarrier > s.logged || len(st.times) == 0 ||
			2*st.output.Missing > len(st.tasks) || s.free.Len() == 0 {
			continue
		}
		median := slices.Sorted(slices.Values(st.times))[(len(st.times)-1)/2]
		limit := max(minStraggle, median*3/2)
		for _, slow := range j.attempts.where(func(a *attempt) bool { return a.stage == st && s.now-a.started > limit }) {
			// Away from its partition, a backup would have to build it again.
			if slow.killed || len(slow.task().running) > 1 || s.locality(st, slow.id.Task, slow.tracker) == wire.BesidePartition {
				continue
			}
			t := s.firstFree(func(t *tracker) bool {
				return t != slow.tracker && !slices.Contains(slow.task().failedOn, t.Name) && s.allowed(j.app, t)
			})
			if t != nil {
				s.launch(st, slow.id.Task, t, wire.Placement{Locality: s.locality(st, slow.id.Task, t), Backup: true})
			}
		}
	}
}
