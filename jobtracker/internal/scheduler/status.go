package scheduler

import (
	"slices"

	"example.com/tandem/internal/base/wire"
)

// Capacity lists the trackers that take work, or may be about to, by name.
func (s *Scheduler) Capacity() []wire.Tracker {
	var list []wire.Tracker
	for _, t := range inOrder(s.trackers) {
		if t.takesWork() || t.absent {
			list = append(list, t.Tracker)
		}
	}
	return list
}

// Recovering reports whether a new leader is still waiting to hear from trackers,
// and so knows too little of what they hold.
func (s *Scheduler) Recovering() bool { return s.absent > 0 && s.now < s.recoverBy }

// Cluster describes the task trackers, the applications and the latest events.
func (s *Scheduler) Cluster() wire.ClusterInfo {
	info := wire.ClusterInfo{Term: s.term, TaskTrackers: []wire.TrackerInfo{}, Apps: []wire.AppInfo{}, EndedApps: s.endedApps(latestEndedApps)}
	resident := map[*tracker]int64{}
	for _, a := range s.apps {
		info.Apps = append(info.Apps, s.describeApp(a))
		for _, partitions := range a.stored {
			for _, replicas := range partitions {
				for _, r := range replicas {
					resident[r.tracker] += r.memory
				}
			}
		}
	}
	for _, t := range inOrder(s.trackers) {
		if t.linked || t.absent && s.Recovering() {
			info.TaskTrackers = append(info.TaskTrackers, wire.TrackerInfo{
				Name: t.Name, URL: t.URL, Platform: t.Platform, Datanode: t.Datanode, Slots: t.Slots,
				Running: len(t.attempts), Memory: t.Memory, Resident: resident[t], Draining: t.draining, Silent: s.silence(t),
			})
		}
	}
	info.Events, info.Lost = s.describeEvents()
	return info
}

// Jobs lists the running jobs and the latest to end, newest first.
func (s *Scheduler) Jobs() []wire.JobInfo {
	list := make([]wire.JobInfo, 0, len(s.jobs)+len(s.ledger.History.Jobs))
	for past := range s.ledger.History.All() {
		list = append(list, past.JobInfo)
	}
	for _, j := range inOrder(s.jobs) {
		list = append(list, s.info(j))
	}
	slices.SortStableFunc(list, func(a, b wire.JobInfo) int { return b.Submitted.Compare(a.Submitted) })
	return list
}

// Job describes one of those that Jobs lists.
func (s *Scheduler) Job(id wire.JobID) (wire.JobDetail, error) {
	j := s.jobs[id]
	if j == nil {
		if past := s.ledger.History.Find(id); past != nil {
			return s.withEvents(s.withWholeQuery(*past)), nil
		}
		return wire.JobDetail{}, unknownJob(id)
	}
	var running []wire.AttemptInfo
	for _, a := range j.attempts.where(func(a *attempt) bool { return !a.killed }) {
		elapsed, status := s.now-a.started, a.status
		if s.quiet(a.tracker) {
			status = a.tracker.Name + " has stopped answering"
		}
		running = append(running, wire.AttemptInfo{
			Name: a.id.String(), Stage: a.id.Stage, Task: a.id.Task, State: wire.Running, Tracker: a.tracker.Name,
			URL: a.tracker.URL, Start: s.wall.Add(-elapsed), Elapsed: elapsed, Message: status, Placement: a.Placement, Redoes: s.redoes(a),
		})
	}
	detail := s.ledger.Detail(j.Job, running)
	detail.Waiting = s.waitingFor(j)
	return s.withEvents(s.withWholeQuery(*detail)), nil
}

func (s *Scheduler) info(j *job) wire.JobInfo {
	info := s.ledger.Info(j.Job)
	info.Waiting = s.waitingFor(j)
	return info
}

// waitingFor says why a job has no attempt running, if that is so.
func (s *Scheduler) waitingFor(j *job) string {
	switch {
	case len(j.attempts) > 0:
		return ""
	case j.unloaded && j.Failure == nil:
		return "waiting for the new leader to read the job's tasks from a job tracker that has them"
	case s.Recovering():
		return "waiting for the task trackers to find the new leader"
	case !s.anyTracker(func(*tracker) bool { return true }):
		return "waiting for a task tracker: none is taking work"
	case !s.anyTracker(j.app.runsOn):
		return "waiting for a task tracker that runs " + j.app.Platform
	case s.firstFree(j.app.runsOn) == nil:
		return "waiting for a slot: other jobs have them all"
	}
	return ""
}

// Waiting counts the tasks that could start, and have no slot.
func (s *Scheduler) Waiting() int {
	n := 0
	for _, a := range s.apps {
		for _, st := range a.ready {
			for index, t := range st.tasks {
				if t.waiting != notWaiting && !st.output.Parts[index].Present {
					n++
				}
			}
		}
	}
	return n
}
