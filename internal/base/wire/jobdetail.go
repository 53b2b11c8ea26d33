package wire

import (
	"time"

	"example.com/tandem/internal/base/meter"
)

// JobDetail is all that is remembered of a job.
type JobDetail struct {
	JobInfo
	Query    *Query         `json:"query,omitempty"`
	Stages   []StageInfo    `json:"stages"`
	Counters meter.Counters `json:"counters"` // of the winners
	// Attempts is by stage and task. It leaves out Omitted, if the job is large or old.
	Attempts []AttemptInfo `json:"attempts"`
	Omitted  int           `json:"attempts_omitted,omitempty"`

	LostWork []LostWork `json:"lost_work,omitempty"`
	// Events has, oldest first, the departures and elections during the job, and the
	// earlier departures whose work it did again.
	Events []Event `json:"events,omitempty"`
}

// StageInfo counts a stage's tasks and attempts. Hadoop's job counters are here:
// of a map stage, Launched is TOTAL_LAUNCHED_MAPS and DataLocal is DATA_LOCAL_MAPS.
type StageInfo struct {
	ID        StageID      `json:"id"`
	Name      string       `json:"name"`
	Needs     []StageID    `json:"needs,omitempty"`
	Tasks     int          `json:"tasks"`
	Done      int          `json:"done"` // by this job or an earlier one
	Launched  int          `json:"launched"`
	Running   int          `json:"running"`
	Failed    int          `json:"failed"`
	Killed    int          `json:"killed"`
	Lost      int          `json:"lost"`              // attempts, or their input or output, with a task tracker; they aren't among Killed
	DataLocal int          `json:"data_local"`        // attempts beside a block or a partition
	Phases    meter.Phases `json:"phase_nanoseconds"` // of the winners
}

// AttemptInfo is one attempt, without its result and counters.
type AttemptInfo struct {
	Name    string        `json:"name"` // its AttemptID, as a string
	Stage   StageID       `json:"stage"`
	Task    int           `json:"task"`
	State   JobState      `json:"state"`
	Tracker string        `json:"tracker"`
	URL     string        `json:"tracker_url"`
	Start   time.Time     `json:"start"`
	Elapsed time.Duration `json:"nanoseconds"`
	Message string        `json:"message,omitempty"` // its status, or why it lost
	Placement

	// Lost says what it lost with a task tracker. It may have Succeeded first.
	Lost   Loss `json:"lost,omitempty"`
	Redoes Redo `json:"redoes,omitzero"`
}

// LogPath is where its tracker serves the attempt's log.
func (a AttemptInfo) LogPath() string { return logsPath + a.Name }

// A Placement is why an attempt ran where it did.
type Placement struct {
	Locality Locality `json:"locality,omitempty"`
	Backup   bool     `json:"backup,omitempty"`
}

// Locality is how near an attempt ran to its input. It is empty for a task that
// could run anywhere, and for an attempt adopted from an earlier leader.
type Locality string

// The localities.
const (
	BesidePartition Locality = "partition"
	BesideBlock     Locality = "block"
	Remote          Locality = "remote"
)
