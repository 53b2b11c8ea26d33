package scheduler

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/base/wire"
)

// blockWaitShare is how much shorter the wait for a block's datanode is than that
// for a partition's holder. A remote read costs far less than parsing again.
const blockWaitShare = 10

// placeOne starts one of a stage's tasks, if any should start now.
func (s *Scheduler) placeOne(st *stage) bool {
	return s.placeRetry(st) || s.placeNear(st) || s.placeAnywhere(st) || s.placeAwayFromBlock(st) || s.placeAwayFromPartition(st)
}

// placeRetry keeps a task from the trackers where it failed, if there are others.
func (s *Scheduler) placeRetry(st *stage) bool {
	a, q := st.job.app, st.queue
	q.retries = slices.DeleteFunc(q.retries, func(index int) bool {
		return st.tasks[index].waiting != forRetry || st.output.Parts[index].Present
	})
	for _, index := range q.retries {
		untried := func(t *tracker) bool { return !slices.Contains(st.tasks[index].failedOn, t.Name) && s.allowed(a, t) }
		t := s.firstFree(untried)
		if t == nil && !s.anyTracker(untried) {
			t = s.firstFree(func(t *tracker) bool { return s.allowed(a, t) })
		}
		if t != nil {
			s.launch(st, index, t, wire.Placement{Locality: s.locality(st, index, t)})
			return true
		}
	}
	return false
}

func (s *Scheduler) placeNear(st *stage) bool {
	q := st.queue
	_, partitions := q.partitions.front(st, forPartition)
	if _, blocks := q.blocks.front(st, forBlock); !partitions && !blocks {
		return false
	}
	passed := false // The search has passed a tracker that may be allowed later.
	for t := range s.freeAfter(q.searched) {
		index, ok := q.near[t].front(st, forPartition, forBlock)
		if ok && s.allowed(st.job.app, t) {
			locality := wire.BesideBlock
			if st.tasks[index].waiting == forPartition {
				locality = wire.BesidePartition
			}
			t.lastLocal, st.job.app.lastLocal[t] = s.now, s.now
			s.launch(st, index, t, wire.Placement{Locality: locality})
			return true
		}
		passed = passed || ok
		if !passed {
			q.searched = t.turn
		}
	}
	return false
}

func (s *Scheduler) placeAnywhere(st *stage) bool {
	index, ok := st.queue.anywhere.front(st, forAnySlot)
	return ok && s.placeOn(st, index, func(*tracker) bool { return true })
}

// placeAwayFromBlock uses a tracker that has gone a while with no block of its own.
func (s *Scheduler) placeAwayFromBlock(st *stage) bool {
	wait := s.config.LocalityWait / blockWaitShare
	index, ok := st.queue.blocks.front(st, forBlock)
	return ok && s.now-st.since >= wait &&
		s.placeOn(st, index, func(t *tracker) bool { return s.now-t.lastLocal >= wait })
}

// placeAwayFromPartition takes a task from holders that can't run it, or have begun none
// of the application's local tasks for a while. One that is working through them keeps them all.
func (s *Scheduler) placeAwayFromPartition(st *stage) bool {
	q, a := st.queue, st.job.app
	if _, ok := q.partitions.front(st, forPartition); !ok {
		return false
	}
	stuck := func(t *tracker) bool {
		return t.draining || s.now-max(st.since, a.lastLocal[t]) >= s.config.LocalityWait || !s.allowed(a, t)
	}
	if s.now >= q.nextSearch {
		q.nextSearch, q.stuck = s.now+TickEvery/2, nil
		for holder := range q.near {
			if stuck(holder) {
				q.stuck = append(q.stuck, holder)
			}
		}
		slices.SortFunc(q.stuck, func(a, b *tracker) int { return cmp.Compare(a.Name, b.Name) })
	}
	for ; len(q.stuck) > 0; q.stuck = q.stuck[1:] {
		if index, ok := q.near[q.stuck[0]].front(st, forPartition, forBlock); ok {
			holders, _ := s.nearest(a, &st.Tasks[index])
			if !slices.ContainsFunc(holders, func(t *tracker) bool { return !stuck(t) }) {
				return s.placeOn(st, index, func(*tracker) bool { return true })
			}
		}
	}
	return false
}

func (s *Scheduler) placeOn(st *stage, index int, test func(*tracker) bool) bool {
	t := s.firstFree(func(t *tracker) bool { return test(t) && s.allowed(st.job.app, t) })
	if t != nil {
		s.launch(st, index, t, wire.Placement{Locality: s.locality(st, index, t)})
	}
	return t != nil
}

func (s *Scheduler) locality(st *stage, index int, t *tracker) wire.Locality {
	switch near, way := s.nearest(st.job.app, &st.Tasks[index]); {
	case way == forAnySlot:
		return ""
	case !slices.Contains(near, t):
		return wire.Remote
	case way == forPartition:
		return wire.BesidePartition
	}
	return wire.BesideBlock
}
