package pages

import (
	"fmt"
	"slices"
	"time"

	"example.com/tandem/internal/base/describe"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
)

const (
	latestEvents  = 6   // are in sight
	earlierEvents = 100 // are a click away

	// Trackers that arrive within arrivingTogether of each other share a line, which names namedArrivals of them.
	arrivingTogether = time.Minute
	namedArrivals    = 4
)

type event struct{ wire.Event }

func (e event) Badge() string  { return describe.Kind(e.Kind) }
func (e event) What() string   { return describe.Event(e.Event) }
func (e event) Losses() string { return describe.Losses(e.Event) }

// Cost says what the event cost one of its Jobs.
func (event) Cost(job wire.AffectedJob) string { return describe.LostWork(job.LostWork) }

// An eventLine is an event, or the last of several arrivals.
type eventLine struct {
	event
	arrivals []string
}

func (l eventLine) What() string {
	names := l.arrivals
	if len(names) < 2 {
		return l.event.What()
	}
	if len(names) > namedArrivals {
		return fmt.Sprintf("%s %s.", prose.Plural(len(names), "task tracker"), l.Badge())
	}
	return fmt.Sprintf("Task trackers %s %s.", prose.List(slices.Sorted(slices.Values(names))), l.Badge())
}

// An eventList is what the overview tells of a cluster's events, newest first.
type eventList struct {
	Lost            []event
	Latest, Earlier []eventLine
}

func listEvents(cluster wire.ClusterInfo) (list eventList) {
	for _, e := range cluster.Lost {
		list.Lost = append(list.Lost, event{e})
	}
	var lines []eventLine
	for _, e := range cluster.Events {
		arrival := e.Kind == wire.TrackerJoined || e.Kind == wire.TrackerCameBack
		if last := len(lines) - 1; arrival && last >= 0 && lines[last].Kind == e.Kind && lines[last].At.Sub(e.At) < arrivingTogether {
			lines[last].arrivals = append(lines[last].arrivals, e.Daemon)
		} else {
			lines = append(lines, eventLine{event{e}, []string{e.Daemon}})
		}
	}
	latest := min(len(lines), latestEvents)
	list.Latest, list.Earlier = lines[:latest], lines[latest:min(len(lines), latest+earlierEvents)]
	return list
}
