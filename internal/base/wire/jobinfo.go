package wire

import "time"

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
