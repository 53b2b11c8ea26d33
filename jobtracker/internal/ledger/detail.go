package ledger

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
)

// Detail describes a job that still has its stages, given its running attempts.
func (l *Ledger) Detail(job *Job, running []wire.AttemptInfo) *wire.JobDetail {
	detail := &wire.JobDetail{JobInfo: l.Info(job), Query: job.MeasuredQuery(), Counters: meter.Counters{}}
	detail.FailedAttempt, detail.LostWork = job.FailedAttempt, slices.Clone(job.LostWork)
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
		parts := l.Output(job, stage.ID).Parts
		for task, winner := range job.Winners[stage.ID] {
			if winner == nil {
				continue
			}
			info := winner.info()
			if part := parts[task]; part.Lost && part.Attempt == winner.Attempt {
				info.Lost, info.Message = wire.LostOutput, part.whyLost()
				if job.State == wire.Succeeded {
					info.Message += ", when the job no longer needed it"
				}
			}
			count(detail, stage, info)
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
	switch {
	case attempt.Lost != "":
		stage.Lost++
	case attempt.State == wire.Running:
		stage.Running++
	case attempt.State == wire.Failed:
		stage.Failed++
	case attempt.State == wire.Cancelled:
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
		Lost: a.Loss().What, Redoes: a.Redoes,
	}
	if a.Failure != nil {
		info.Message = a.Failure.Message
	}
	return info
}
