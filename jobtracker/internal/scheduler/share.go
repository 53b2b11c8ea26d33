package scheduler

import (
	"cmp"
	"slices"
)

// place fills free slots, each for the application that has the fewest, and there for
// the first stage in fairOrder that can use it.
//
// A stage that waits only for the log reserves a slot in its turn. Otherwise a long task
// of another job would take the slot that the stage's own job has just given up.
func (s *Scheduler) place() {
	var wanting []*app
	for _, a := range s.apps {
		if len(a.ready) > 0 {
			wanting = append(wanting, a)
		}
	}
	reserved := map[*stage]bool{}
	takeSlot := func(st *stage) bool {
		if st.logBarrier <= s.logged {
			return s.placeOne(st)
		}
		first := !reserved[st]
		reserved[st] = true
		return first
	}
	for len(wanting) > 0 && s.moreFreeSlotsThan(len(reserved)) {
		next := slices.MinFunc(wanting, func(a, b *app) int { return a.running - b.running })
		slices.SortStableFunc(next.ready, fairOrder)
		if !slices.ContainsFunc(next.ready, takeSlot) {
			wanting = slices.DeleteFunc(wanting, func(a *app) bool { return a == next })
		}
	}
}

// fairOrder puts commits and clean-ups first, since they are brief and end their jobs.
// Then comes the job that has the fewest slots, and among equals the one that has waited longest.
func fairOrder(a, b *stage) int {
	if a.endsJob() != b.endsJob() {
		if a.endsJob() {
			return -1
		}
		return 1
	}
	return cmp.Or(len(a.job.attempts)-len(b.job.attempts), cmp.Compare(a.job.turn, b.job.turn))
}

func (st *stage) endsJob() bool { return st.Commit || st == st.job.cleanup }
