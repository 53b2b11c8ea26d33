package ledger

import (
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
)

// An Entry is one change. At most one field is set, besides the first four. The scheduler
// makes only entries that fit the ledger, so Apply checks nothing.
type Entry struct {
	At        time.Time   `json:",omitzero"`  // with Open, Retire, Submit and End
	Offloaded *Offloaded  `json:",omitempty"` // with the Submit of a large job, and with its End to name the blob
	Event     *wire.Event `json:",omitempty"` // with Join and Leave, or alone
	Lapsed    bool        `json:",omitempty"` // with the Close of an application whose driver fell silent

	Join  *wire.Tracker `json:",omitempty"`
	Leave string        `json:",omitempty"` // a tracker is lost, with all that it held

	Open    *wire.App     `json:",omitempty"`
	Release *wire.Release `json:",omitempty"`
	Close   wire.AppID    `json:",omitempty"` // it takes no more jobs
	Retire  wire.AppID    `json:",omitempty"` // it is closed, and its jobs have ended

	Submit *wire.Job  `json:",omitempty"`
	Win    *Attempt   `json:",omitempty"`
	Lose   *Attempt   `json:",omitempty"`
	Drop   *Drop      `json:",omitempty"`
	Redo   *Redo      `json:",omitempty"`
	Seal   wire.JobID `json:",omitempty"`
	Fail   *Fail      `json:",omitempty"`
	End    wire.JobID `json:",omitempty"`
	Forget wire.JobID `json:",omitempty"` // only its history stays
}

// A Drop gives up kept map output.
type Drop struct {
	App    wire.AppID
	Stage  wire.StageID
	Task   int  // or EveryTask
	Unread bool `json:",omitempty"` // a reader couldn't get it from its tracker
}

// EveryTask makes a Drop give up a whole stage.
const EveryTask = -1

// A Redo discards a job's work on a stage, because what the stage read has changed.
type Redo struct {
	Job   wire.JobID
	Stage wire.StageID
	Term  uint64
}

// A Fail gives the reason for which a job will end without success.
type Fail struct {
	Job           wire.JobID
	Failure       wire.Failure
	FailedAttempt string `json:",omitempty"` // the attempt whose failure it is
}

// Apply makes a change. It keeps what e points to, and never alters it.
func (l *Ledger) Apply(e Entry) {
	if e.Event != nil {
		l.note(*e.Event)
	}
	switch {
	case e.Join != nil:
		l.Trackers[e.Join.Name] = *e.Join
	case e.Leave != "":
		l.leave(e.Leave, e.Event)
	case e.Open != nil:
		l.open(e.Open, e.At)
	case e.Release != nil:
		l.Apps[e.Release.App].release(e.Release)
	case e.Close != "":
		l.Apps[e.Close].Closed, l.Apps[e.Close].Lapsed = true, e.Lapsed
	case e.Retire != "":
		l.retire(e.Retire, e.At)
	case e.Submit != nil:
		l.submit(e.Submit, e.Offloaded, e.At)
	case e.Win != nil:
		l.win(e.Win)
	case e.Lose != nil:
		l.Jobs[e.Lose.Attempt.Job].addLoser(e.Lose)
	case e.Drop != nil:
		l.drop(*e.Drop)
	case e.Redo != nil:
		l.redo(*e.Redo)
	case e.Seal != "":
		l.Jobs[e.Seal].Sealed = true
	case e.Fail != nil:
		job := l.Jobs[e.Fail.Job]
		job.Failure, job.FailedAttempt = &e.Fail.Failure, e.Fail.FailedAttempt
	case e.End != "":
		l.end(l.Jobs[e.End], e.At)
	case e.Forget != "":
		delete(l.Jobs, e.Forget)
	}
}

func (l *Ledger) win(winner *Attempt) {
	id := winner.Attempt
	job := l.Jobs[id.Job]
	output := l.Output(job, id.Stage)
	why := wire.Failure{Kind: wire.Killed, Message: "its output was lost, so the task ran again"}
	if part := output.Parts[id.Task]; part.Lost {
		why.Loss, why.Message = wire.LostOutput, part.whyLost()+", so the task ran again"
	}
	job.revokeWin(id.Stage, id.Task, why)
	job.Winners[id.Stage][id.Task] = winner
	for _, work := range winner.Redone {
		job.addLostWork(work)
	}
	output.Parts[id.Task] = Part{Output: winner.Output, Checksum: winner.Checksum, Present: true}
	output.Missing--
	if app := l.Apps[job.App]; winner.StoredResult > 0 && !slices.Contains(app.Results, id.Stage) {
		app.Results = append(app.Results, id.Stage)
	}
}

// revokeWin makes a loser of a task's winner, if it has one.
func (j *Job) revokeWin(stage wire.StageID, task int, why wire.Failure) {
	winner := j.Winners[stage][task]
	if winner == nil {
		return
	}
	loser := *winner
	loser.Failure, loser.Result = &why, nil
	j.Losers = append(j.Losers, &loser)
	j.Winners[stage][task] = nil
	if own := j.Own[stage]; own != nil {
		own.drop(task)
	}
}

func (l *Ledger) drop(d Drop) {
	output := l.Apps[d.App].Kept[d.Stage]
	switch {
	case d.Unread:
		l.loseOutput(output, d.Task, 0)
	case d.Task != EveryTask:
		output.drop(d.Task)
	default:
		for task := range output.Parts {
			output.drop(task)
		}
	}
}

func (l *Ledger) redo(r Redo) {
	job := l.Jobs[r.Job]
	job.Fences[r.Stage] = r.Term
	for task := range job.Winners[r.Stage] {
		job.revokeWin(r.Stage, task, wire.Failure{Kind: wire.Killed, Message: "its input was made again, and came out differently"})
	}
}

func (l *Ledger) end(job *Job, at time.Time) {
	switch {
	case job.Failure == nil:
		job.State = wire.Succeeded
	case job.Failure.Kind == wire.Killed:
		job.State = wire.Cancelled
	default:
		job.State = wire.Failed
		l.Apps[job.App].Activity.Failed++
	}
	detail := l.Detail(job, nil)
	detail.Ended = at
	l.History.add(detail)
	job.Done, job.Total = detail.Done, detail.Total
	for _, stage := range job.Stages {
		job.Order = append(job.Order, stage.ID)
	}
	job.Stages, job.Cleanup, job.Own, job.Fences = nil, nil, nil, nil
}
