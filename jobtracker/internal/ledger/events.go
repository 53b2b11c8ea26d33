package ledger

import (
	"slices"

	"example.com/tandem/internal/base/wire"
)

// eventsOfAKind is how many are kept of each kind, so that a crashing executor can't push out a lost tracker.
const eventsOfAKind = 100

// NextEvent returns the Serial that the next event must have.
func (l *Ledger) NextEvent() uint64 {
	if len(l.Events) == 0 {
		return 1
	}
	return l.Events[len(l.Events)-1].Serial + 1
}

// Away returns the departure of a task tracker that hasn't come back, or nil.
func (l *Ledger) Away(tracker string) *wire.Event {
	for i, e := range l.Events {
		if e.Daemon == tracker && e.Departed() && e.CameBack.IsZero() {
			return &l.Events[i]
		}
	}
	return nil
}

func (l *Ledger) note(event wire.Event) {
	if departure := l.Away(event.Daemon); departure != nil && event.Kind == wire.TrackerCameBack {
		departure.CameBack = event.At
	}
	l.Events = append(l.Events, event)
	var alike []int
	for i, e := range l.Events {
		if e.Kind == event.Kind {
			alike = append(alike, i)
		}
	}
	if len(alike) > eventsOfAKind {
		l.Events = slices.Delete(l.Events, alike[0], alike[0]+1)
	}
}
