package wire

import (
	"time"

	"example.com/tandem/internal/base/meter"
)

// The job tracker's methods for those who watch a cluster. A viewer may call them.
var (
	ShowCluster = Method[None, ClusterInfo]("show-cluster")
	// ListJobs lists the running jobs and the latest to end, newest first.
	ListJobs = Method[None, []JobInfo]("list-jobs")
	ShowJob  = Method[JobID, JobDetail]("show-job")
)

// The methods that change the group of job trackers. They take a daemon's token.
var (
	AddMember    = Method[Member, None]("add-member")
	RemoveMember = Method[string, None]("remove-member")
)

// HealthPath is where a daemon says whether it can do its work.
const HealthPath = "/healthz"

// ClusterInfo is the leader's view of its cluster.
type ClusterInfo struct {
	Leader       string        `json:"leader"`
	Term         uint64        `json:"term"`
	JobTrackers  []Member      `json:"jobtrackers"`
	TaskTrackers []TrackerInfo `json:"tasktrackers"` // the live ones
	Apps         []AppInfo     `json:"applications"`
}

// A Member is one job tracker of the group.
type Member struct {
	Name      string `json:"name"`
	URL       string `json:"url"`
	Reachable bool   `json:"reachable"` // from the leader
}

// TrackerInfo is a task tracker and its load.
type TrackerInfo struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Platform string `json:"platform"`
	Datanode string `json:"datanode,omitempty"`
	Slots    int    `json:"slots"`
	Running  int    `json:"running"`
	Memory   int64  `json:"memory_bytes"`
	Resident int64  `json:"resident_bytes"` // of partitions in memory
	Draining bool   `json:"draining"`
}

// AppInfo is an application and its share. AppHoldings tells what it has stored.
type AppInfo struct {
	ID       AppID    `json:"id"`
	Name     string   `json:"name"`
	Jobs     int      `json:"running_jobs"`
	Running  int      `json:"running_attempts"`
	Excluded []string `json:"excluded,omitempty"` // trackers that it avoids, for failing
}

// JobInfo is a job's line in a list.
type JobInfo struct {
	ID        JobID     `json:"id"`
	Name      string    `json:"name"`
	App       AppID     `json:"application"`
	AppName   string    `json:"application_name"`
	Detached  bool      `json:"detached,omitempty"`
	State     JobState  `json:"state"`
	Done      int       `json:"tasks_done"`
	Total     int       `json:"tasks"`
	Submitted time.Time `json:"submitted"`
	Ended     time.Time `json:"ended,omitzero"`
	Waiting   string    `json:"waiting,omitempty"`
	Failure   string    `json:"failure,omitempty"`
}

// JobDetail is all that is remembered of a job.
type JobDetail struct {
	JobInfo
	Stages   []StageInfo    `json:"stages"`
	Counters meter.Counters `json:"counters"` // of the winners
	// Attempts is by stage and task. It leaves out Omitted, if the job is large or old.
	Attempts []AttemptInfo `json:"attempts"`
	Omitted  int           `json:"attempts_omitted,omitempty"`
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
