package wire

// AppInfo is an application and its share. AppHoldings tells what it has stored.
type AppInfo struct {
	ID       AppID    `json:"id"`
	Name     string   `json:"name"`
	Jobs     int      `json:"running_jobs"`
	Running  int      `json:"running_attempts"`
	Excluded []string `json:"excluded,omitempty"` // trackers that it avoids, for failing
}

// Holdings are what the task trackers keep for an application.
type Holdings struct {
	Partitions []Holding `json:",omitempty"`
	Stages     []StageID `json:",omitempty"` // Local stages whose output is whole
}

// A Holding is one stored copy of a partition.
type Holding struct {
	Storage
	Tracker string
}
