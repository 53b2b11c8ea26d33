package scheduler

import "iter"

// updateFree puts t in the list of free trackers, or takes it out, as its state demands.
func (s *Scheduler) updateFree(t *tracker) {
	switch free := t.takesWork() && len(t.attempts) < t.Slots; {
	case free && t.free == nil:
		t.free = s.free.PushBack(t)
		t.turn = s.nextTurn()
	case !free && t.free != nil:
		s.free.Remove(t.free)
		t.free = nil
	}
}

// nextTurn returns a place at the back of a queue, of trackers or of jobs.
func (s *Scheduler) nextTurn() uint64 {
	s.turns++
	return s.turns
}

// moreFreeSlotsThan reports whether more than n slots are free.
func (s *Scheduler) moreFreeSlotsThan(n int) bool {
	for e := s.free.Front(); e != nil && n >= 0; e = e.Next() {
		t := e.Value.(*tracker)
		n -= t.Slots - len(t.attempts)
	}
	return n < 0
}

// freeAfter yields the free trackers whose turns are later than the given one.
func (s *Scheduler) freeAfter(turn uint64) iter.Seq[*tracker] {
	return func(yield func(*tracker) bool) {
		first := s.free.Front()
		if first != nil && first.Value.(*tracker).turn <= turn {
			for first = s.free.Back(); first.Value.(*tracker).turn > turn; {
				first = first.Prev()
			}
			first = first.Next()
		}
		for e := first; e != nil && yield(e.Value.(*tracker)); {
			e = e.Next()
		}
	}
}

// anyTracker reports whether a tracker that takes work passes a test.
func (s *Scheduler) anyTracker(test func(*tracker) bool) bool {
	for _, t := range s.trackers {
		if t.takesWork() && test(t) {
			return true
		}
	}
	return false
}

// firstFree returns the free tracker that passes a test and has waited longest, or nil.
func (s *Scheduler) firstFree(test func(*tracker) bool) *tracker {
	for t := range s.freeAfter(0) {
		if test(t) {
			return t
		}
	}
	return nil
}
