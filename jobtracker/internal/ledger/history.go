package ledger

import (
	"iter"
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

	// Retained has the failures, long jobs and jobs with lost work that Jobs has stripped or dropped, oldest first.
	Retained []*wire.JobDetail `json:",omitempty"`
}

// All yields each job once.
func (h *History) All() iter.Seq[*wire.JobDetail] {
	stripped := map[wire.JobID]bool{}
	for _, job := range h.Jobs[:h.Stripped] {
		stripped[job.ID] = true
	}
	dropped := slices.DeleteFunc(slices.Clone(h.Retained), func(job *wire.JobDetail) bool { return stripped[job.ID] })
	return slices.Values(append(dropped, h.Jobs...))
}

// Find returns an ended job, or nil.
func (h *History) Find(id wire.JobID) *wire.JobDetail {
	for _, jobs := range [][]*wire.JobDetail{h.Retained, h.Jobs} {
		for _, job := range slices.Backward(jobs) {
			if job.ID == id {
				return job
			}
		}
	}
	return nil
}

// noteRetry marks the job whose work a new one takes over.
func (h *History) noteRetry(retry *wire.Job) {
	if retry.Retries == "" {
		return
	}
	for _, jobs := range [][]*wire.JobDetail{h.Retained, h.Jobs} {
		for i, job := range jobs {
			if job.ID == retry.Retries && job.App == retry.App && job.State == wire.Failed {
				retried := *job
				retried.RetriedAs, jobs[i] = retry.ID, &retried
			}
		}
	}
}

func (h *History) add(job *wire.JobDetail) {
	h.Jobs = append(h.Jobs, job)
	h.Attempts += len(job.Attempts)
	if len(h.Jobs) > historyJobs {
		if h.Stripped == 0 {
			h.retain(h.Jobs[0])
		}
		h.Attempts -= len(h.Jobs[0].Attempts)
		h.Jobs[0] = nil
		h.Jobs, h.Stripped = h.Jobs[1:], max(h.Stripped-1, 0)
	}
	for ; h.Attempts > historyAttempts; h.Stripped++ {
		h.retain(h.Jobs[h.Stripped])
		old := *h.Jobs[h.Stripped]
		h.Attempts -= len(old.Attempts)
		old.Omitted, old.Attempts = old.Omitted+len(old.Attempts), nil
		h.Jobs[h.Stripped] = &old
	}
}

func (h *History) clone() History {
	return History{Jobs: slices.Clone(h.Jobs), Attempts: h.Attempts, Stripped: h.Stripped, Retained: slices.Clone(h.Retained)}
}

// Info describes a job that still has its stages.
func (l *Ledger) Info(job *Job) wire.JobInfo {
	info := wire.JobInfo{
		ID: job.ID, Name: job.Name, Progress: job.Progress, App: job.App, AppName: l.Apps[job.App].titleFor(&job.Job),
		QueryStart: job.Query.FirstWords(), Detached: job.Detached, State: job.State, Submitted: job.Submitted,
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
