package scheduler

import (
	"net/http"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

// An ended job's results stay until its driver has had them. In case that answer
// was lost they stay for keepResults more, while they are among the latest.
const (
	keepResults     = time.Minute
	keepCollected   = 32 // jobs of one application
	keepUncollected = time.Hour
)

type endedJob struct {
	*ledger.Job
	at        time.Duration // when it ended, or was collected
	collected bool
}

// Running reports whether a job has been submitted and has not ended.
func (s *Scheduler) Running(id wire.JobID) bool { return s.jobs[id] != nil }

// Ended describes a job that has just ended. If it lacked stored data, its driver will plan it again.
func (s *Scheduler) Ended(id wire.JobID) (job wire.JobInfo, lackedInput bool) {
	if past := s.ledger.History.Find(id); past != nil {
		job = past.JobInfo
	}
	j := s.ended[id]
	return job, j != nil && j.Failure != nil && j.Failure.Kind == wire.InputMissing
}

// Collect returns a job's progress or, once it has ended, its results.
func (s *Scheduler) Collect(id wire.JobID) (wire.JobStatus, error) {
	if j := s.jobs[id]; j != nil {
		info := s.info(j)
		status := wire.JobStatus{State: wire.Running, Done: info.Done, Total: info.Total, Waiting: info.Waiting, Attempts: len(j.attempts)}
		for _, stage := range j.Stages {
			status.DoneByStage = append(status.DoneByStage, j.TaskCount(stage.ID)-s.ledger.Output(j.Job, stage.ID).Missing)
		}
		return status, nil
	}
	j := s.ended[id]
	if j == nil {
		if past := s.ledger.History.Find(id); past != nil {
			return wire.JobStatus{}, wire.Refuse(http.StatusGone, "job %s %s, too long ago for its results to be kept", id, past.State)
		}
		return wire.JobStatus{}, unknownJob(id)
	}
	status := wire.JobStatus{State: j.State, Done: j.Done, Total: j.Total, Failure: j.Failure, LostWork: j.LostWork}
	for _, stage := range j.Order {
		for task, winner := range j.Winners[stage] {
			if winner != nil {
				status.Winners = append(status.Winners, winner.Outcome)
			} else if shared := s.keptWinner(j.App, stage, task); shared != nil {
				status.Shared = append(status.Shared, shared.Outcome)
			}
		}
	}
	for _, loser := range j.Losers {
		status.Losers = append(status.Losers, loser.Outcome)
	}
	if a := s.appByID[j.App]; a != nil && !j.collected {
		j.collected, j.at = true, s.now
		// Forgetting half at a time spares most jobs a write to the log.
		a.collected = append(a.collected, id)
		if len(a.collected) == 2*keepCollected {
			for _, old := range a.collected[:keepCollected] {
				s.forget(old)
			}
			a.collected = a.collected[keepCollected:]
		}
	}
	return status, nil
}

// keptWinner returns the attempt whose map output an application has for a task, or
// nil if there is none or its job has been forgotten.
func (s *Scheduler) keptWinner(app wire.AppID, stage wire.StageID, task int) *ledger.Attempt {
	a := s.appByID[app]
	if a == nil || a.Kept[stage] == nil || task >= len(a.Kept[stage].Parts) {
		return nil
	}
	part := a.Kept[stage].Parts[task]
	if j := s.ledger.Jobs[part.Attempt.Job]; part.Present && j != nil {
		return j.Winners[stage][task]
	}
	return nil
}

func (s *Scheduler) forgetOldResults() {
	old := map[wire.JobID]bool{}
	for id, j := range s.ended {
		if s.now-j.at > keepResults && (j.collected || s.appByID[j.App] == nil || s.now-j.at > keepUncollected) {
			old[id] = true
		}
	}
	for _, id := range sortedKeys(old) {
		s.forget(id)
	}
}

func (s *Scheduler) forget(id wire.JobID) {
	if s.ended[id] != nil {
		delete(s.ended, id)
		s.record(ledger.Entry{Forget: id})
	}
}

func unknownJob(id wire.JobID) error {
	return wire.Refuse(http.StatusNotFound, "the cluster knows no job %q", id)
}
