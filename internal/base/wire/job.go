// Package wire is what tandem's processes say to each other, and how they say it.
//
// A driver calls the job tracker's methods (api.go). A task tracker keeps a link
// to the leader, sending reports and getting orders (tracker.go). Nothing here
// knows an engine: a job is stages of tasks whose specs are opaque bytes.
package wire

import (
	"fmt"
	"iter"
	"time"

	"example.com/tandem/internal/base/meter"
)

// Identifiers. The driver chooses them all, so repeating a call is harmless.
type (
	// An AppID names one run of a driver. See ValidName.
	AppID string
	// A JobID names one submission. See ValidName.
	JobID string
	// A StageID names a stage, and its map output, within an application.
	StageID int
	// A DatasetID names a persisted dataset within an application.
	DatasetID int
	// A Digest is a blob's 128-bit XXH3 hash, in hexadecimal.
	Digest string
)

// An App is a driver's presence on the cluster: it owns executors, blobs, map
// output and resident partitions, which go when it ends or its lease lapses.
// A running detached job keeps it alive.
type App struct {
	ID       AppID
	Name     string
	Binary   Digest
	Platform string // GOOS/GOARCH
	Memory   int64  // per executor; 0 takes what the task tracker offers
	Settings []byte // for its executors; opaque to the trackers
}

// A Job is stages that succeed or fail together.
//
// It is done when every task of its last stage has a winner. An earlier stage
// runs only the tasks whose output is needed and missing.
type Job struct {
	ID     JobID
	App    AppID
	Name   string
	Stages []Stage // each after those that it needs

	// These are for those who watch the cluster.
	Progress string    `json:",omitempty"` // of its application, such as "cached, round 12 of 30"
	Query    *Query    `json:",omitempty"`
	Datasets []Dataset `json:",omitempty"` // that it may read or store

	// Retries names a job that failed, and whose work the engine has given to this one.
	Retries JobID `json:",omitempty"`

	// Cleanup runs if the job fails or is killed, once its attempts have stopped.
	Cleanup *Stage `json:",omitempty"`

	Detached    bool          `json:",omitempty"`
	MaxAttempts int           // failures of one task that fail the job
	Timeout     time.Duration // without progress; 0 is none
	Backups     bool          `json:",omitempty"` // give stragglers a second attempt
}

// AllStages yields the job's stages, and then its clean-up if it has one.
func (j *Job) AllStages() iter.Seq[*Stage] {
	return func(yield func(*Stage) bool) {
		for i := range j.Stages {
			if !yield(&j.Stages[i]) {
				return
			}
		}
		if j.Cleanup != nil {
			yield(j.Cleanup)
		}
	}
}

// A Stage is tasks that run the same code.
type Stage struct {
	ID    StageID
	Name  string
	Kind  string // the task body, as registered in the executor
	Spec  []byte `json:",omitempty"`
	Tasks []Task
	Blobs []Digest `json:",omitempty"` // fetched by a tracker before its first task
	Flags Digest   `json:",omitempty"` // that one of them which holds the program's flags

	// Environment is that one of the blobs which lists the files that the driver's session has added.
	Environment Digest `json:",omitempty"`

	// Needs lists stages whose every task must have a winner first. Each is in
	// this job, or is a Local stage of an earlier job of the application.
	Needs []StageID `json:",omitempty"`

	// Local says that the tasks leave map output on their tracker's disk. It is
	// lost with the tracker, and otherwise kept for later jobs until released.
	Local bool `json:",omitempty"`

	// Commit says that the tasks publish what they need, so they start only when
	// those winners are in the replicated log, and get no backup attempts. They
	// read no map output, so a Local stage isn't run again for them.
	Commit bool `json:",omitempty"`

	// Role is set for the stages of a MapReduce job, which Hadoop could run too.
	Role StageRole `json:",omitempty"`
}

// A StageRole is a stage's part in a MapReduce job. The tasks of a stage that has one
// keep nothing in their executor, and use nothing that other tasks have left there.
type StageRole string

// The roles of stages.
const (
	// MapRole says that a task needs only its spec and the stage's blobs.
	MapRole StageRole = "map"
	// ReduceRole says that task i has no spec, and reads partition i of one map stage's output.
	ReduceRole StageRole = "reduce"
)

// A Task is one unit of a stage's work, and where it would best run.
type Task struct {
	Spec   []byte      `json:",omitempty"`
	Hosts  []string    `json:",omitempty"` // datanodes (host:port) that hold its input
	Cached []Partition `json:",omitempty"` // what it would read if stored, best first
}

// A Partition is one part of a persisted dataset.
type Partition struct {
	Dataset DatasetID
	Index   int
}

// An AttemptID names one run of a task. Launches aren't logged, so it holds the
// term of the leader that ordered it, which keeps it unique through a failover.
type AttemptID struct {
	Job   JobID
	Stage StageID
	Task  int
	Term  uint64
	Try   int // from 0, within the term
}

// String is a ValidName.
func (a AttemptID) String() string {
	return fmt.Sprintf("%s_s%d_t%d_a%d-%d", a.Job, a.Stage, a.Task, a.Term, a.Try)
}

// An Output says which attempt won a task, and where it ran.
type Output struct {
	Attempt AttemptID
	Tracker string // its name
	URL     string // where that tracker serves map output
}

// An Outcome is how an attempt ended. The first success of a task that the job
// tracker accepts is the task's winner: only its files and counters are used.
type Outcome struct {
	Output
	Failure *Failure `json:",omitempty"` // nil on success
	Meter   meter.Record

	// Checksum identifies a Local task's map output. If a rerun's differs, tasks
	// that read the old output run again.
	Checksum uint64 `json:",omitempty"`

	// Files are what the attempt wrote to its job's output.
	Files Files `json:",omitempty"`

	// Result is for the driver. One over MaxInlineResult stays on the tracker,
	// and StoredResult gives its size instead.
	Result       []byte `json:",omitempty"`
	StoredResult int64  `json:",omitempty"`
}

// Files gives the size of each file by its name, so that a commit can tell if one was lost.
type Files map[string]int64

// StageChecksum identifies a stage's map output, given its winners' checksums by task.
func StageChecksum(tasks []uint64) (sum uint64) {
	const odd = 0x9e3779b97f4a7c15 // Multiplying by it loses nothing, and makes the order count.
	for _, checksum := range tasks {
		sum = sum*odd + checksum
	}
	return sum
}

// A Failure is why an attempt or a job didn't succeed.
type Failure struct {
	Kind    FailureKind
	Message string
	Lost    *Output `json:",omitempty"` // with InputLost
	Stage   StageID `json:",omitempty"` // with InputMissing
	Loss    Loss    `json:",omitempty"` // with Killed, if the attempt or its output went with its tracker
}

// OutputGone is the Message of an [InputMissing] failure. A stage's id would mean nothing to its reader.
const OutputGone = "data that an earlier job had stored is gone"

func (f *Failure) Error() string { return f.Message }

// A FailureKind tells the scheduler what to do about a Failure.
type FailureKind string

// The kinds of failure.
const (
	// Retryable counts towards the job's MaxAttempts.
	Retryable FailureKind = "retryable"
	// Permanent would happen again, as bad input does, and fails the job at once.
	Permanent FailureKind = "permanent"
	// Killed is no fault of the task's, and isn't counted against it.
	Killed FailureKind = "killed"
	// InputLost means that a map output couldn't be read, so its task runs again.
	InputLost FailureKind = "input-lost"
	// InputMissing means that a task needs map output which no stage of the job
	// can make. The job ends, and the driver may submit one with more stages.
	InputMissing FailureKind = "input-missing"
)
