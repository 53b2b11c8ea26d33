package wire

import "time"

// JobInfo is a job's line in a list.
type JobInfo struct {
	ID        JobID     `json:"id"`
	Name      string    `json:"name"`
	Progress  string    `json:"progress,omitempty"` // of its application, when it was submitted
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
	RetriedAs JobID     `json:"retried_as,omitempty"` // the job to which the engine gave this failed one's work

	// FailedAttempt names the attempt whose failure failed the job, if one did.
	FailedAttempt string `json:"failed_attempt,omitempty"`

	QueryStart string `json:"query_start,omitempty"` // the first words of the query that asked for it
}

// Retried is the shown state of a failed job whose work the engine has given to another.
const Retried JobState = "retried"

// ShownState is the job's state as its user sees it, to whom a [Retried] job is no failure.
func (j JobInfo) ShownState() JobState {
	if j.RetriedAs != "" {
		return Retried
	}
	return j.State
}

// Long reports whether the job has ended, and took so long that someone may come to look for it.
func (j JobInfo) Long() bool { return j.Ended.Sub(j.Submitted) >= 10*time.Second }
