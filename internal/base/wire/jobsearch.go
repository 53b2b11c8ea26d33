package wire

// FindJobs is ListJobs for the jobs that a search matches. A viewer may call it.
var FindJobs = Method[JobSearch, []JobInfo]("find-jobs")

// A JobSearch picks jobs. A field that is empty rules none out.
type JobSearch struct {
	// Words must each be in the job's name, id, application, query or failure, in any letter case.
	Words    string   `json:",omitempty"`
	Standing JobState `json:",omitempty"`
	App      AppID    `json:",omitempty"`
}

// Standings lists what [JobInfo.Standing] may be.
func Standings() []JobState { return []JobState{Running, Succeeded, Failed, Cancelled, Retried} }
