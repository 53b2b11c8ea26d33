package ledger

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/base/meter"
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
		ID: job.ID, Name: job.Name, App: job.App, AppName: l.Apps[job.App].Name,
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

// Detail describes a job that still has its stages, given its running attempts.
func (l *Ledger) Detail(job *Job, running []wire.AttemptInfo) *wire.JobDetail {
	detail := &wire.JobDetail{JobInfo: l.Info(job), Counters: meter.Counters{}}
	index := map[wire.StageID]int{}
	for stage := range job.AllStages() {
		if stage == job.Cleanup && job.Failure == nil {
			continue
		}
		index[stage.ID] = len(detail.Stages)
		detail.Stages = append(detail.Stages, wire.StageInfo{
			ID: stage.ID, Name: stage.Name, Needs: stage.Needs,
			Tasks: job.TaskCount(stage.ID), Done: job.TaskCount(stage.ID) - l.Output(job, stage.ID).Missing,
		})
	}
	// If some attempts must be left out, let them be winners.
	for _, attempt := range running {
		count(detail, &detail.Stages[index[attempt.Stage]], attempt)
	}
	for _, loser := range job.Losers {
		count(detail, &detail.Stages[index[loser.Attempt.Stage]], loser.info())
	}
	for i := range detail.Stages {
		stage := &detail.Stages[i]
		for _, winner := range job.Winners[stage.ID] {
			if winner == nil {
				continue
			}
			count(detail, stage, winner.info())
			detail.Counters.Add(winner.Meter.Counters)
			for phase, spent := range winner.Meter.Phases {
				stage.Phases[phase] += spent
			}
		}
	}
	slices.SortStableFunc(detail.Attempts, func(a, b wire.AttemptInfo) int {
		return cmp.Or(index[a.Stage]-index[b.Stage], a.Task-b.Task, a.Start.Compare(b.Start))
	})
	return detail
}

func count(detail *wire.JobDetail, stage *wire.StageInfo, attempt wire.AttemptInfo) {
	stage.Launched++
	switch attempt.State {
	case wire.Running:
		stage.Running++
	case wire.Failed:
		stage.Failed++
	case wire.Cancelled:
		stage.Killed++
	}
	if attempt.Locality == wire.BesideBlock || attempt.Locality == wire.BesidePartition {
		stage.DataLocal++
	}
	if len(detail.Attempts) < detailAttempts {
		detail.Attempts = append(detail.Attempts, attempt)
	} else {
		detail.Omitted++
	}
}

// State says how the attempt ended. Only its own faults count as failures.
func (a *Attempt) State() wire.JobState {
	switch {
	case a.Failure == nil:
		return wire.Succeeded
	case a.Failure.Kind == wire.Retryable || a.Failure.Kind == wire.Permanent:
		return wire.Failed
	}
	return wire.Cancelled
}

func (a *Attempt) info() wire.AttemptInfo {
	info := wire.AttemptInfo{
		Name: a.Attempt.String(), Stage: a.Attempt.Stage, Task: a.Attempt.Task, State: a.State(),
		Tracker: a.Tracker, URL: a.URL, Start: a.Meter.Start, Elapsed: a.Meter.Elapsed, Placement: a.Placement,
	}
	if a.Failure != nil {
		info.Message = a.Failure.Message
	}
	return info
}
