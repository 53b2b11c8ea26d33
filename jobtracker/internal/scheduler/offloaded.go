package scheduler

import (
	"slices"

	"example.com/tandem/internal/base/wire"
)

// Unloaded gives the blobs of the running jobs whose stages an earlier leader offloaded.
// Such a job's attempts are adopted, but it starts none until Load.
func (s *Scheduler) Unloaded() map[wire.JobID]wire.Digest {
	blobs := map[wire.JobID]wire.Digest{}
	for id, j := range s.jobs {
		if j.unloaded {
			blobs[id] = j.Blob
		}
	}
	return blobs
}

// Load gives a job the stages that its blob holds.
func (s *Scheduler) Load(id wire.JobID, stages []wire.Stage) {
	j := s.jobs[id]
	if j == nil {
		return
	}
	for i, st := range j.stages {
		st.Stage = &stages[i]
	}
	j.unloaded, j.app.changed = false, true
}

// LoadFailed fails a job whose blob no job tracker has.
func (s *Scheduler) LoadFailed(id wire.JobID, why error) {
	if j := s.jobs[id]; j != nil {
		s.fail(j, wire.Failure{Kind: wire.Permanent, Message: "the job's list of tasks is lost: " + why.Error()})
	}
}

// maxInlineStages is about how many bytes of specs and tasks a job may have in the log.
const maxInlineStages = 128 << 10

// ShouldOffload reports whether a job's stages belong in a blob.
func ShouldOffload(job *wire.Job) bool {
	const perTask, perPartition = 16, 32 // These are bytes of JSON.
	size := 0
	return slices.ContainsFunc(job.Stages, func(stage wire.Stage) bool {
		size += len(stage.Spec)
		for _, task := range stage.Tasks {
			size += perTask + len(task.Spec) + perPartition*len(task.Cached)
			for _, host := range task.Hosts {
				size += len(host)
			}
		}
		return size > maxInlineStages
	})
}
