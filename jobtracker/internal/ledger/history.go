package ledger

import (
	"slices"

	"example.com/tandem/internal/base/wire"
)

// What is remembered of ended jobs.
const (
	historyJobs     = 1000
	historyAttempts = 10_000 // of all those jobs together; the oldest go first
	detailAttempts  = 5000   // of one job
)

// History is the latest jobs to end.
type History struct {
	Jobs     []*wire.JobDetail // oldest first, and never changed
	Attempts int               // listed in them
	Stripped int               // how many of the first have given up their attempts
}

// Find returns an ended job, or nil.
func (h *History) Find(id wire.JobID) *wire.JobDetail {
	for _, job := range slices.Backward(h.Jobs) {
		if job.ID == id {
			return job
		}
	}
	return nil
}

func (h *History) add(job *wire.JobDetail) {
	h.Jobs = append(h.Jobs, job)
	h.Attempts += len(job.Attempts)
	if len(h.Jobs) > historyJobs {
		h.Attempts -= len(h.Jobs[0].Attempts)
		h.Jobs[0] = nil
		h.Jobs, h.Stripped = h.Jobs[1:], max(h.Stripped-1, 0)
	}
	for ; h.Attempts > historyAttempts; h.Stripped++ {
		old := *h.Jobs[h.Stripped]
		h.Attempts -= len(old.Attempts)
		old.Omitted, old.Attempts = old.Omitted+len(old.Attempts), nil
		h.Jobs[h.Stripped] = &old
	}
}

func (h *History) clone() History {
	return History{Jobs: slices.Clone(h.Jobs), Attempts: h.Attempts, Stripped: h.Stripped}
}

// Info describes a job that still has its stages.
func (l *Ledger) Info(job *Job) wire.JobInfo {
	info := wire.JobInfo{
		ID: job.ID, Name: job.Name, Progress: job.Progress, App: job.App, AppName: l.Apps[job.App].Name,
		Detached: job.Detached, State: job.State, Submitted: job.Submitted,
	}
	for _, stage := range job.Stages {
		info.Total += job.TaskCount(stage.ID)
		info.Done += job.TaskCount(stage.ID) - l.Output(job, stage.ID).Missing
	}
	if job.State == wire.Succeeded {
		info.Done = info.Total // Whatever is missing wasn't needed.
	}
	if job.Failure != nil {
		info.Failure = job.Failure.Message
	}
	return info
}
