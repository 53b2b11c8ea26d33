// Package ledger is the part of a job tracker's state that survives a failover:
// applications, jobs, the attempts that won and lost, the known task trackers, and the latest events.
//
// A Ledger changes only by Apply, which is deterministic. Every member applies
// the replicated log to one. The leader's scheduler has a clone of its own, and
// applies each entry to that as it makes it, so it runs ahead of the log.
package ledger

import (
	"maps"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
)

// A Ledger may be read freely, and is changed only by Apply and Assemble.
type Ledger struct {
	Apps     map[wire.AppID]*App
	Jobs     map[wire.JobID]*Job // running, or ended with results still to collect
	Trackers map[string]wire.Tracker
	History  History
	Serial   uint64       // jobs ever submitted
	Events   []wire.Event `json:",omitempty"` // oldest first

	EndedApps []wire.AppInfo `json:",omitempty"` // the latest, oldest first

	// Partial is the pieces so far of a batch, which a snapshot must keep. See Assemble.
	Partial []byte `json:",omitempty"`
}

// A Job is a submission, and what has come of it.
type Job struct {
	wire.Job                  // without its stages, once it has ended
	Blob          wire.Digest `json:",omitempty"` // has its stages' specs and tasks, if they are [Offloaded]
	Serial        uint64
	Submitted     time.Time
	State         wire.JobState
	Failure       *wire.Failure   `json:",omitempty"` // set while it is still Running, to clean up
	FailedAttempt string          `json:",omitempty"` // the attempt whose failure that is
	LostWork      []wire.LostWork `json:",omitempty"`

	// These stand in for its stages once it has ended.
	Order       []wire.StageID `json:",omitempty"`
	Done, Total int            `json:",omitempty"`

	// Sealed says that a Commit stage may have started, so no winner is replaced.
	Sealed bool `json:",omitempty"`

	// Fences holds the last term in which a stage's input changed under it. A new
	// leader can't tell what that term's attempts read, so it adopts none of them.
	Fences map[wire.StageID]uint64

	Own     map[wire.StageID]*Output    // of the stages that aren't Local
	Winners map[wire.StageID][]*Attempt // by task; nil where this job has won none
	Losers  []*Attempt
}

// An Attempt is one that has ended. It is never changed.
type Attempt struct {
	wire.Outcome
	wire.Placement

	// These say what lost work a winner did again, and count it for each tracker.
	Redoes wire.Redo       `json:",omitzero"`
	Redone []wire.LostWork `json:",omitempty"`
}

// An Output is what a stage has made so far.
type Output struct {
	Needs   []wire.StageID `json:",omitempty"`
	Parts   []Part         // by task
	Missing int            // parts that aren't Present
}

// A Part is one task's output. It remembers its checksum when it is lost.
type Part struct {
	wire.Output `json:",omitzero"`
	Checksum    uint64 `json:",omitempty"`
	Present     bool   `json:",omitempty"`

	// Lost says that its tracker went, in the Event of that Serial, or couldn't give it to a reader.
	Lost  bool   `json:",omitempty"`
	Event uint64 `json:",omitempty"`
}

// Differs reports whether the task has had a winner with other output than o's.
func (p Part) Differs(o *wire.Outcome) bool { return p.Tracker != "" && p.Checksum != o.Checksum }

func (o *Output) drop(task int) {
	if o.Parts[task].Present {
		o.Parts[task].Present = false
		o.Missing++
	}
}

func (o *Output) clone() *Output {
	return &Output{Needs: o.Needs, Parts: slices.Clone(o.Parts), Missing: o.Missing}
}

// New returns the ledger of a new cluster.
func New() *Ledger {
	return &Ledger{Apps: map[wire.AppID]*App{}, Jobs: map[wire.JobID]*Job{}, Trackers: map[string]wire.Tracker{}}
}

// Output returns the output of a stage that a running job has or needs, or nil.
func (l *Ledger) Output(job *Job, stage wire.StageID) *Output {
	if own := job.Own[stage]; own != nil {
		return own
	}
	return l.Apps[job.App].Kept[stage]
}

// Clone returns a ledger that shares with l only what neither will change.
func (l *Ledger) Clone() *Ledger {
	return &Ledger{
		Apps:      cloneMap(l.Apps, (*App).clone),
		EndedApps: slices.Clone(l.EndedApps),
		Jobs: cloneMap(l.Jobs, func(j *Job) *Job {
			clone := *j
			clone.Fences = maps.Clone(j.Fences)
			clone.Own = cloneMap(j.Own, (*Output).clone)
			clone.Winners = cloneMap(j.Winners, slices.Clone)
			clone.Losers = slices.Clone(j.Losers)
			clone.LostWork = slices.Clone(j.LostWork)
			return &clone
		}),
		Trackers: maps.Clone(l.Trackers),
		History:  l.History.clone(),
		Serial:   l.Serial,
		Events:   slices.Clone(l.Events),
		Partial:  slices.Clip(l.Partial),
	}
}

func cloneMap[K comparable, V any](m map[K]V, clone func(V) V) map[K]V {
	copied := maps.Clone(m)
	for key, value := range copied {
		copied[key] = clone(value)
	}
	return copied
}
