package lab

import (
	"slices"
	"strings"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/shuffle"
)

// A fate is what became of a partition, or of its task, at one moment.
type fate string

const (
	ran     fate = "ran"
	reused  fate = "reused"
	lost    fate = "lost"
	rebuilt fate = "rebuilt"
	idle    fate = "idle"
)

// A moment is an action, a round or a loss, with what it did to each partition of each stage.
type moment struct {
	Title  string       `json:"title"`
	Note   string       `json:"-"`
	Stages []stageFates `json:"stages"`
}

type stageFates struct {
	Name string `json:"name"`
	// Via is how it gets its input from the stage before: viaShuffle, viaPartition or "".
	Via        string      `json:"via,omitempty"`
	Partitions []partition `json:"partitions"`
}

const (
	viaShuffle   = "shuffle"
	viaPartition = "narrow"
)

type partition struct {
	Fate     fate   `json:"fate"`
	Tracker  string `json:"tracker,omitempty"`
	Why      string `json:"why,omitempty"` // it was lost
	Read     int64  `json:"records_read,omitempty"`
	Shuffled int64  `json:"records_shuffled,omitempty"`
}

func newStageFates(name, via string, partitions int, all fate) stageFates {
	return stageFates{name, via, slices.Repeat([]partition{{Fate: all}}, partitions)}
}

// attempted is the partition that an attempt worked on.
func attempted(attempt wire.Outcome, what fate) partition {
	counters := attempt.Meter.Counters
	p := partition{what, attempt.Tracker, "", counters[meter.RecordsParsed] + counters[shuffle.ReduceInputRecords], counters[shuffle.ShuffledRecords]}
	if attempt.Failure != nil {
		p.Why = attempt.Failure.Message
	}
	return p
}

// TrackerNumber is the 2 of "tracker-2".
func (p partition) TrackerNumber() string { return strings.TrimPrefix(p.Tracker, "tracker-") }

// count returns how many of the stage's partitions had a fate.
func (s stageFates) count(what fate) (n int) {
	for _, p := range s.Partitions {
		if p.Fate == what {
			n++
		}
	}
	return n
}

func (m moment) count(what fate) (n int) {
	for _, stage := range m.Stages {
		n += stage.count(what)
	}
	return n
}

// A history is the picture of some moments, a row for each.
type history struct {
	Title, Note string
	Moments     []moment
	ByTracker   bool // marks bear their trackers' numbers
}

type legendEntry struct {
	Fate    fate
	Meaning string
}

// Legend explains the marks that the picture has.
func (h history) Legend() []legendEntry {
	all := []legendEntry{{ran, "ran"}, {reused, "kept, and reused"}, {lost, "lost"}, {rebuilt, "rebuilt"}, {idle, "not touched"}}
	return slices.DeleteFunc(all, func(entry legendEntry) bool {
		return !slices.ContainsFunc(h.Moments, func(m moment) bool { return m.count(entry.Fate) > 0 })
	})
}

// Columns is the most stages of any moment.
func (h history) Columns() (most int) {
	for _, m := range h.Moments {
		most = max(most, len(m.Stages))
	}
	return most
}
