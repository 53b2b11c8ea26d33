// Package describe puts a cluster's events and losses into the words that its pages and commands share.
package describe

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
)

// Event says in one sentence what happened.
func Event(e wire.Event) string {
	switch e.Kind {
	case wire.TrackerLost:
		return fmt.Sprintf("Task tracker %s was lost: %s.", e.Daemon, e.Cause)
	case wire.TrackerOutOfReach:
		return fmt.Sprintf("Task tracker %s is out of reach: %s.", e.Daemon, e.Cause)
	case wire.TrackerLeft:
		return fmt.Sprintf("Task tracker %s left: %s.", e.Daemon, e.Cause)
	case wire.TrackerExcluded:
		return fmt.Sprintf("Task tracker %s was excluded by an application after %s.", e.Daemon, e.Cause)
	case wire.ExecutorDied:
		return fmt.Sprintf("An executor died on %s (%s).", e.Daemon, e.Cause)
	case wire.LeaderElected:
		return fmt.Sprintf("Job tracker %s became the leader.", e.Daemon)
	}
	return fmt.Sprintf("Task tracker %s %s.", e.Daemon, Kind(e.Kind))
}

// Kind names a kind of event.
func Kind(kind wire.EventKind) string { return strings.ReplaceAll(string(kind), "-", " ") }

// Losses says what went with a task tracker that was lost or left, and nothing of other events.
func Losses(e wire.Event) string {
	if e.Kind != wire.TrackerLost && e.Kind != wire.TrackerLeft {
		return ""
	}
	went := sentence("With it went ", part(e.Attempts, "%s", "running attempt"), outputs(e.Outputs), part(e.Partitions, "%s", "stored partition"))
	switch {
	case e.LastHeard.IsZero():
		return strings.TrimSpace(went + " What it was running and storing under the earlier leader isn't known.")
	case went == "":
		return "It held no work."
	}
	return went
}

// LostWork says what a job lost with a task tracker, and what it has done again. It follows the job's name.
func LostWork(t wire.LostWork) string {
	lost := sentence("lost ", part(t.Attempts, "%s", "running attempt"), outputs(t.Outputs), part(t.Readers, "%s reading from it", "attempt"))
	redone := sentence("", part(t.Remade+t.Retried, "ran %s again", "task"), part(t.Rebuilt, "rebuilt %s", "stored partition"))
	if lost != "" && redone != "" {
		return lost + " It " + redone
	}
	return lost + redone
}

// State is an attempt's state, unless it or its output was lost with a task tracker.
func State(a wire.AttemptInfo) string {
	if a.Lost == "" {
		return string(a.State)
	}
	if a.Lost == wire.LostAttempt {
		return "lost"
	}
	return string(a.Lost) + " lost"
}

// Why returns the line that says what an attempt is doing, or why it lost.
func Why(a wire.AttemptInfo) string {
	if a.Lost == wire.LostInput {
		return "it couldn't read a map's output"
	}
	return prose.Cause(a.Message)
}

// Redo says which lost work an attempt does again, if any.
func Redo(r wire.Redo) string {
	switch r.What {
	case wire.LostAttempt:
		return "takes the place of the attempt lost with " + r.Tracker
	case wire.LostOutput:
		return "remakes the output lost on " + r.Tracker
	case wire.LostInput:
		return "takes the place of the attempt that couldn't read from " + r.Tracker
	case wire.LostPartition:
		return "rebuilds a partition lost on " + r.Tracker
	}
	return ""
}

func outputs(tasks int) string { return part(tasks, "the output of %s", "finished task") }

// part puts a count of things in a format, and is empty for none.
func part(n int, format, thing string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, prose.Plural(n, thing))
}

// sentence lists the parts that aren't empty, and is empty if they all are.
func sentence(opening string, parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return ""
	}
	return opening + prose.List(parts) + "."
}
