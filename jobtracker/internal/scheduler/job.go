package scheduler

import (
	"net/http"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

type job struct {
	*ledger.Job
	app      *app
	stages   []*stage // without the clean-up
	cleanup  *stage
	byID     map[wire.StageID]*stage
	attempts attempts // the killed ones too, until they stop
	results  int64    // bytes
	fileList int64    // bytes of its winners' lists of files
	turn     uint64   // taken when it is submitted, and whenever it gives up a slot
	unloaded bool     // its stages lack their specs and tasks, until Load

	failedAt time.Duration
	losses   map[taskID]int          // of map output that its tasks couldn't read
	recorded map[wire.AttemptID]bool // earlier terms' attempts that are in the ledger
}

type taskID struct {
	stage wire.StageID
	index int
}

type stage struct {
	*wire.Stage
	job    *job
	output *ledger.Output
	tasks  []task
	times  []time.Duration // of some of its winners

	// These are set while the stage is ready.
	ready      bool
	since      time.Duration
	logBarrier uint64 // how many entries must be logged before a task starts
	queue      *queue
	inputs     map[wire.StageID][]wire.Output
	checksums  map[wire.StageID]uint64
}

type task struct {
	running  []*attempt // that may yet win
	waiting  waiting
	tries    int       // in this term
	failedOn []string  // a tracker for each counted failure
	kills    int       // attempts that ended through no fault of the task's
	lost     wire.Redo // what its last attempt lost with a tracker, until another wins
}

// Submit accepts a job, unless its id is known. If blob isn't empty, the caller has stored
// the job's stages in it, and they are left out of the log.
func (s *Scheduler) Submit(spec wire.Job, blob wire.Digest) error {
	if isNew, err := s.Admits(&spec); !isNew {
		return err
	}
	s.record(ledger.Submission(spec, blob, s.wall))
	s.addJob(s.ledger.Jobs[spec.ID])
	s.Load(spec.ID, spec.Stages)
	return nil
}

// Admits reports whether Submit would make a new job. If it would refuse one, it says why.
func (s *Scheduler) Admits(spec *wire.Job) (bool, error) {
	if s.ledger.Jobs[spec.ID] != nil || s.ledger.History.Find(spec.ID) != nil {
		return false, nil
	}
	a, err := s.openApp(spec.App)
	if err != nil {
		return false, err
	}
	if len(s.jobs) >= maxRunningJobs {
		return false, wire.Refuse(http.StatusTooManyRequests, "the cluster is already running %d jobs, which is its limit", maxRunningJobs)
	}
	if err := check(spec, a.Kept); err != nil {
		return false, wire.Refuse(http.StatusBadRequest, "job %q: %v", spec.ID, err)
	}
	err = s.checkPlatform(a.App.App)
	return err == nil, err
}

// Kill stops a job, unless it has already ended or failed.
func (s *Scheduler) Kill(id wire.JobID) error {
	if j := s.jobs[id]; j != nil {
		s.fail(j, wire.Failure{Kind: wire.Killed, Message: "the job was killed"})
	} else if s.ended[id] == nil && s.ledger.History.Find(id) == nil {
		return unknownJob(id)
	}
	return nil
}

func (s *Scheduler) addJob(known *ledger.Job) {
	j := &job{Job: known, app: s.appByID[known.App], byID: map[wire.StageID]*stage{}, attempts: attempts{}, turn: s.nextTurn(), unloaded: known.Blob != ""}
	for spec := range known.AllStages() {
		st := &stage{Stage: spec, job: j, output: s.ledger.Output(known, spec.ID), tasks: make([]task, known.TaskCount(spec.ID))}
		j.byID[st.ID] = st
		if spec == known.Cleanup {
			j.cleanup = st
		} else {
			j.stages = append(j.stages, st)
		}
		for _, winner := range known.Winners[st.ID] {
			if winner != nil {
				j.remember(winner.Attempt)
				j.fileList += winner.Files.ListSize()
			}
		}
	}
	for _, loser := range known.Losers {
		id := loser.Attempt
		j.remember(id)
		j.byID[id.Stage].noteLoss(loser)
		if t := &j.byID[id.Stage].tasks[id.Task]; loser.Failure.Kind == wire.Retryable {
			t.failedOn = append(t.failedOn, loser.Tracker)
		}
	}
	s.jobs[j.ID] = j
	j.app.jobs = append(j.app.jobs, j)
	j.app.changed = true
}

// remember notes that an attempt's outcome is in the ledger, so that it isn't adopted again.
func (j *job) remember(id wire.AttemptID) {
	if j.recorded == nil {
		j.recorded = map[wire.AttemptID]bool{}
	}
	j.recorded[id] = true
}

func (j *job) uses(r wire.Release) bool {
	for st := range j.AllStages() {
		if slices.Contains(r.Stages, st.ID) || overlap(r.Stages, st.Needs) || overlap(r.Blobs, st.Blobs) {
			return true
		}
	}
	return false
}

func overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(v T) bool { return slices.Contains(b, v) })
}

// succeeded reports whether all that is left is for losing attempts to stop.
func (j *job) succeeded() bool {
	return j.Failure == nil && j.stages[len(j.stages)-1].output.Missing == 0
}

// fail kills a job's attempts, unless it has already failed or succeeded. It ends after its clean-up.
func (s *Scheduler) fail(j *job, failure wire.Failure) { s.failFor(j, failure, "") }

// failFor is fail, for the failure of the named attempt.
func (s *Scheduler) failFor(j *job, failure wire.Failure, failedAttempt string) {
	if j.Failure != nil || j.succeeded() {
		return
	}
	s.record(ledger.Entry{Fail: &ledger.Fail{Job: j.ID, Failure: failure, FailedAttempt: failedAttempt}})
	j.failedAt = s.now
	s.killAll(j, "its job ended")
	j.app.changed = true
}

func (s *Scheduler) killAll(j *job, why string) {
	for _, a := range j.attempts.where(func(a *attempt) bool { return !a.killed }) {
		s.kill(a, wire.Failure{Kind: wire.Killed, Message: why})
	}
}

// endUncleaned ends a failed job whose clean-up can't be done.
func (s *Scheduler) endUncleaned(j *job, why string) {
	failure := *j.Failure
	failure.Message += "\nIts unfinished output may remain: " + why
	s.record(ledger.Entry{Fail: &ledger.Fail{Job: j.ID, Failure: failure, FailedAttempt: j.FailedAttempt}})
	s.end(j)
}

func (s *Scheduler) end(j *job) {
	s.killAll(j, "its job ended")
	entry := ledger.Entry{End: j.ID, At: s.wall}
	if j.Blob != "" {
		entry.Offloaded = &ledger.Offloaded{Blob: j.Blob}
	}
	s.record(entry)
	delete(s.jobs, j.ID)
	s.ended[j.ID] = &endedJob{Job: j.Job, at: s.now}
	s.decided.Ended = append(s.decided.Ended, j.ID)
	a := j.app
	a.jobs = slices.DeleteFunc(slices.Clone(a.jobs), func(other *job) bool { return other == j }) // Callers are ranging over the old slice.
	a.changed = true
	s.release(a)
}
