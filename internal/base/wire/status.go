package wire

import "time"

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
	EndedApps    []AppInfo     `json:"ended_applications"` // the last few, newest first

	// Lost has the task trackers that are out of reach, and those that were lost and
	// haven't come back. Both it and Events have the newest first.
	Lost   []Event `json:"lost_tasktrackers"`
	Events []Event `json:"events"`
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

	// Silent is how long ago it was last heard from, if it has missed several heartbeats.
	Silent time.Duration `json:"silent_nanoseconds,omitempty"`
}
