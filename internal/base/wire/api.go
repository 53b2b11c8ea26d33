package wire

import "time"

// The job tracker's methods for drivers. Only the leader answers, and each may
// be repeated safely.
var (
	OpenApp  = Method[App, Grant]("open-app")
	RenewApp = Method[AppID, None]("renew-app")
	// CloseApp kills the application's attached jobs. The application ends when
	// none of its jobs is running.
	CloseApp = Method[AppID, None]("close-app")
	// RunJob submits a job, unless its id is known, and then acts as AwaitJob.
	// It answers at once for a detached job.
	RunJob = Method[Job, JobStatus]("run-job")
	// AwaitJob answers when the job ends, or after AwaitFor.
	AwaitJob   = Method[JobID, JobStatus]("await-job")
	KillJob    = Method[JobID, None]("kill-job")
	ReleaseApp = Method[Release, None]("release")
	// AppHoldings lists what is stored for an application now.
	AppHoldings = Method[AppID, Holdings]("app-holdings")
	// Capacity lists the task trackers that take work.
	Capacity = Method[None, []Tracker]("capacity")
)

// AwaitFor is how long a call waits for a job before it answers with progress.
const AwaitFor = 200 * time.Millisecond

// BlobPath is where every job tracker, leader or not, takes (PUT) and serves
// (GET, HEAD) an application's blobs.
func BlobPath(app AppID, digest Digest) string {
	return "/v1/blobs/" + string(app) + "/" + string(digest)
}

// None is the request or reply of a method that has none.
type None struct{}

// A Grant admits an application.
type Grant struct {
	Token    string        // for its own map output and results
	Lease    time.Duration // it ends if it isn't renewed for this long
	Protocol string        // the cluster's
}

// A JobState is how far a job has got.
type JobState string

// A job leaves Running once, after its attempts and any clean-up have stopped.
const (
	Running   JobState = "running"
	Succeeded JobState = "succeeded"
	Failed    JobState = "failed"
	Cancelled JobState = "killed"
)

// A JobStatus is a job's progress, or its end.
type JobStatus struct {
	State       JobState
	Done, Total int    // tasks
	Waiting     string `json:",omitempty"` // why nothing can run, if so

	// These are filled in only while it runs.
	DoneByStage []int `json:",omitempty"` // in the order of the job's stages
	Attempts    int   `json:",omitempty"` // that are running

	// The rest is filled in when the job has ended, however it ended.
	Failure  *Failure   `json:",omitempty"`
	Winners  []Outcome  `json:",omitempty"` // of the tasks run by this job, by stage and task
	Losers   []Outcome  `json:",omitempty"` // failed, killed, beaten, or lost and rerun
	Shared   []Outcome  `json:",omitempty"` // of its Local tasks that other jobs ran, while their results are kept
	LostWork []LostWork `json:",omitempty"` // what task trackers cost it, by going or by not answering
}
