package pages

import (
	"fmt"
	"slices"
	"time"

	"example.com/tandem/internal/base/narrate"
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

func (e event) Badge() string { return narrate.Kind(e.Kind) }
func (e event) What() string  { return narrate.Event(e.Event) }
func (e event) Went() string  { return narrate.Went(e.Event) }

// Cost says what the event cost one of its Jobs.
func (event) Cost(job wire.JobToll) string { return narrate.Toll(job.Toll) }

// A line is an event, or the last of several arrivals.
type line struct {
	event
	arrivals []string
}

func (l line) What() string {
	names := l.arrivals
	if len(names) < 2 {
		return l.event.What()
	}
	if len(names) > namedArrivals {
		return fmt.Sprintf("%s %s.", prose.Plural(len(names), "task tracker"), l.Badge())
	}
	return fmt.Sprintf("Task trackers %s %s.", prose.List(slices.Sorted(slices.Values(names))), l.Badge())
}

// news is what the overview tells of a cluster's events, newest first.
type news struct {
	Lost            []event
	Latest, Earlier []line
}

func newsOf(cluster wire.ClusterInfo) (n news) {
	for _, e := range cluster.Lost {
		n.Lost = append(n.Lost, event{e})
	}
	var lines []line
	for _, e := range cluster.Events {
		arrival := e.Kind == wire.TrackerJoined || e.Kind == wire.TrackerCameBack
		if last := len(lines) - 1; arrival && last >= 0 && lines[last].Kind == e.Kind && lines[last].At.Sub(e.At) < arrivingTogether {
			lines[last].arrivals = append(lines[last].arrivals, e.Daemon)
		} else {
			lines = append(lines, line{event{e}, []string{e.Daemon}})
		}
	}
	latest := min(len(lines), latestEvents)
	n.Latest, n.Earlier = lines[:latest], lines[latest:min(len(lines), latest+earlierEvents)]
	return n
}
