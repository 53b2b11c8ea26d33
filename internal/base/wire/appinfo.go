package wire

import "time"

// The job tracker's methods for those who watch applications. A viewer may call them.
var (
	// ListApps lists the open applications and then the latest to end, each newest first.
	ListApps    = Method[None, []AppInfo]("list-apps")
	ShowApp     = Method[AppID, AppDetail]("show-app")
	ShowDataset = Method[AppDataset, DatasetDetail]("show-dataset")
)

// MaxTitle is how many characters are kept of the name of an application or a dataset.
const MaxTitle = 200

// An AppState is how far an application has got.
type AppState string

// The states of an application.
const (
	AppRunning  AppState = "running"
	AppDetached AppState = "detached" // Its driver has gone, and some of its jobs go on.
	AppEnded    AppState = "ended"
	AppLapsed   AppState = "lapsed" // It was ended because its driver fell silent.
)

// AppInfo is an application's line in a list.
type AppInfo struct {
	ID    AppID    `json:"id"`
	Name  string   `json:"name"`
	State AppState `json:"state"`
	AppActivity
	Ended    time.Time `json:"ended,omitzero"`
	Jobs     int       `json:"running_jobs"`
	Running  int       `json:"running_attempts"`
	Excluded []string  `json:"excluded,omitempty"` // trackers that it avoids, for failing
}

// Over reports whether the application has ended, in either way.
func (a AppInfo) Over() bool { return a.State == AppEnded || a.State == AppLapsed }

// AppActivity is what an application has done so far. State that an earlier
// release stored has no Opened, and its counts may then be short.
type AppActivity struct {
	Opened    time.Time `json:"opened,omitzero"`
	Submitted int       `json:"submitted_jobs"`
	Failed    int       `json:"failed_jobs"`
	Datasets  int       `json:"persisted_datasets"`   // that its jobs have ever named
	LatestJob string    `json:"latest_job,omitempty"` // the name of the last to be submitted
	Progress  string    `json:"progress,omitempty"`   // as that job gave it
}

// AppDetail is an application, and the datasets of which the leader knows.
type AppDetail struct {
	AppInfo
	Known []Dataset // those that are still persisted, newest first, and then the rest, from the last to go

	// TookOver is when the leader began, if that was after the application did.
	// Partitions aren't logged, so it knows of none that had gone by then.
	TookOver   time.Time `json:",omitzero"`
	Recovering bool      `json:",omitempty"` // Some task trackers have yet to say what they hold.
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
