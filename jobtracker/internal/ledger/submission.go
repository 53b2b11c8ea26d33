package ledger

import (
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
)

// Offloaded stands in for the specs and tasks of a large job's stages, which are kept in a
// blob so that neither the log nor a snapshot carries them. Only the leader reads that blob.
type Offloaded struct {
	Blob     wire.Digest
	Tasks    []int            // how many each stage has
	Datasets []wire.DatasetID `json:",omitempty"` // that the tasks name
}

// Submission returns the entry that submits a job. Unless blob is empty, it holds the job's
// stages, and the entry leaves out their specs and tasks. A clean-up is always kept, so that
// a job whose blob is lost can still remove its output.
func Submission(job wire.Job, blob wire.Digest, at time.Time) Entry {
	entry := Entry{Submit: &job, At: at}
	if blob == "" {
		return entry
	}
	entry.Offloaded = &Offloaded{Blob: blob, Datasets: datasetsOf(&job)}
	job.Stages = slices.Clone(job.Stages)
	for i := range job.Stages {
		stage := &job.Stages[i]
		entry.Offloaded.Tasks = append(entry.Offloaded.Tasks, len(stage.Tasks))
		stage.Spec, stage.Tasks = nil, nil
	}
	return entry
}

// datasetsOf lists the persisted datasets that a job's tasks name.
func datasetsOf(job *wire.Job) []wire.DatasetID {
	var datasets []wire.DatasetID
	seen := map[wire.DatasetID]bool{}
	for stage := range job.AllStages() {
		for _, task := range stage.Tasks {
			for _, partition := range task.Cached {
				if !seen[partition.Dataset] {
					seen[partition.Dataset] = true
					datasets = append(datasets, partition.Dataset)
				}
			}
		}
	}
	return datasets
}

func (l *Ledger) submit(spec *wire.Job, offloaded *Offloaded, at time.Time) {
	l.Serial++
	app, job := l.Apps[spec.App], &Job{
		Job: *spec, Serial: l.Serial, Submitted: at, State: wire.Running,
		Fences: map[wire.StageID]uint64{}, Own: map[wire.StageID]*Output{}, Winners: map[wire.StageID][]*Attempt{},
	}
	l.Jobs[job.ID] = job
	l.History.noteRetry(spec)
	for stage := range spec.AllStages() {
		job.Winners[stage.ID] = make([]*Attempt, len(stage.Tasks))
	}
	datasets := datasetsOf(spec)
	if offloaded != nil {
		job.Blob, datasets = offloaded.Blob, offloaded.Datasets
		for i, tasks := range offloaded.Tasks {
			job.Winners[spec.Stages[i].ID] = make([]*Attempt, tasks)
		}
	}
	for stage := range spec.AllStages() {
		outputs, tasks := job.Own, job.TaskCount(stage.ID)
		if stage.Local {
			outputs = app.Kept
		}
		if outputs[stage.ID] == nil {
			outputs[stage.ID] = &Output{Needs: stage.Needs, Parts: make([]Part, tasks), Missing: tasks}
		}
	}
	app.submitted(spec, datasets)
}

// TaskCount returns how many tasks a stage has, even if the stage is offloaded.
func (j *Job) TaskCount(stage wire.StageID) int { return len(j.Winners[stage]) }
