package wire

import "time"

// An Event is something that happened to a cluster's daemons. Its times are the leader's.
type Event struct {
	Serial uint64    `json:"serial,omitempty"` // rises with each event, through failovers too
	At     time.Time `json:"at"`
	Kind   EventKind `json:"kind"`
	Daemon string    `json:"daemon"`          // a task tracker's name, or the new leader's
	Cause  string    `json:"cause,omitempty"` // a clause, such as "its connection broke"

	// These name the application whose executor died, or which excluded the tracker.
	App     AppID  `json:"application,omitempty"`
	AppName string `json:"application_name,omitempty"`

	Departure
}

// A Departure is what is known of a task tracker that has gone.
type Departure struct {
	LastHeard time.Time `json:"last_heard,omitzero"` // zero if this leader never heard from it
	CameBack  time.Time `json:"came_back,omitzero"`

	// These count what went with it. Only Outputs is known if LastHeard is zero.
	Attempts   int `json:"attempts,omitempty"`
	Outputs    int `json:"map_outputs,omitempty"`
	Partitions int `json:"partitions,omitempty"`

	// Jobs are the first that it cost work, of those that are remembered. MoreJobs counts the rest.
	Jobs     []AffectedJob `json:"jobs,omitempty"`
	MoreJobs int           `json:"more_jobs,omitempty"`
}

// An EventKind says what happened.
type EventKind string

// The kinds of event.
const (
	TrackerJoined   EventKind = "joined"
	TrackerCameBack EventKind = "came-back"
	TrackerLost     EventKind = "lost"
	TrackerLeft     EventKind = "left" // after draining
	TrackerExcluded EventKind = "excluded"
	ExecutorDied    EventKind = "executor-died"
	LeaderElected   EventKind = "elected"

	// TrackerOutOfReach describes a tracker that has no link, and isn't given up yet. It is
	// never recorded, and so has no Serial.
	TrackerOutOfReach EventKind = "out-of-reach"
)

// Departed reports whether the event is a task tracker's going.
func (e Event) Departed() bool {
	return e.Kind == TrackerLost || e.Kind == TrackerLeft || e.Kind == TrackerOutOfReach
}

// LostWork counts the work that one task tracker cost a job, by going or by not answering.
type LostWork struct {
	Tracker string `json:"tracker"`
	Event   uint64 `json:"event,omitempty"` // the Serial of its departure, if that came first

	Attempts int `json:"attempts_lost,omitempty"`      // that were running on it
	Outputs  int `json:"outputs_lost,omitempty"`       // map outputs and stored results that this job had made there
	Readers  int `json:"readers_stopped,omitempty"`    // attempts elsewhere that couldn't read its map output
	Remade   int `json:"outputs_remade,omitempty"`     // by this job, whichever job first made them
	Retried  int `json:"attempts_replaced,omitempty"`  // tasks of those Attempts and Readers that another attempt then won
	Rebuilt  int `json:"partitions_rebuilt,omitempty"` // and stored again
}

// An AffectedJob is a job, and what a departure cost it.
type AffectedJob struct {
	ID   JobID  `json:"id"`
	Name string `json:"name"`
	LostWork
}

// A Loss is a kind of work that can go with a task tracker.
type Loss string

// The kinds of loss.
const (
	LostAttempt   Loss = "attempt"   // it was running there
	LostOutput    Loss = "output"    // map output, or a stored result
	LostInput     Loss = "input"     // it ran elsewhere, and was reading map output from there
	LostPartition Loss = "partition" // of a persisted dataset
)

// A Redo says whose lost work an attempt did again.
type Redo struct {
	Tracker string `json:"tracker"`
	What    Loss   `json:"what"`
}
