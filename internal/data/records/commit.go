package records

import (
	"encoding/json"
	"maps"
	"slices"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
)

const (
	commitKind = "commit"
	abortKind  = "abort"
)

func init() {
	task.Register(commitKind, commit)
	task.Register(abortKind, abort)
}

// A claimSpec is the spec of both stages.
type claimSpec struct {
	Claim filesys.Output

	// These are the winners of an earlier job.
	Winners []string     `json:",omitempty"`
	Files   []wire.Files `json:",omitempty"`
}

// CommitStage returns a job's last stage, which publishes in the claimed folder
// what the winners of the writers' stages wrote there.
func CommitStage(id wire.StageID, writers []wire.StageID, claim filesys.Output) wire.Stage {
	stage := claimStage(id, commitKind, claimSpec{Claim: claim})
	stage.Needs, stage.Commit = writers, true
	return stage
}

// LaterCommitStage is CommitStage for the winners of a job that has ended.
func LaterCommitStage(id wire.StageID, winners []wire.Outcome, claim filesys.Output) wire.Stage {
	spec := claimSpec{Claim: claim}
	for _, winner := range winners {
		spec.Winners, spec.Files = append(spec.Winners, winner.Attempt.String()), append(spec.Files, winner.Files)
	}
	stage := claimStage(id, commitKind, spec)
	stage.Commit = true
	return stage
}

// AbortStage returns a job's Cleanup, which gives the claimed folder up.
func AbortStage(id wire.StageID, claim filesys.Output) *wire.Stage {
	return new(claimStage(id, abortKind, claimSpec{Claim: claim}))
}

func claimStage(id wire.StageID, kind string, spec claimSpec) wire.Stage {
	encoded, _ := json.Marshal(spec) // strings and numbers can't fail
	return wire.Stage{ID: id, Name: kind, Kind: kind, Spec: encoded, Tasks: make([]wire.Task, 1)}
}

func commit(t *task.Context) ([]byte, error) {
	spec, err := startOnClaim(t)
	if err != nil {
		return nil, err
	}
	for _, stage := range slices.Sorted(maps.Keys(t.Inputs)) {
		for _, winner := range t.Inputs[stage] {
			spec.Winners = append(spec.Winners, winner.Attempt.String())
		}
	}
	return nil, spec.Claim.Commit(t.FS, spec.Winners, Manifest(append(spec.Files, t.WinnersFiles...)...))
}

func abort(t *task.Context) ([]byte, error) {
	spec, err := startOnClaim(t)
	if err != nil {
		return nil, err
	}
	return nil, spec.Claim.Abort(t.FS)
}

func startOnClaim(t *task.Context) (spec claimSpec, err error) {
	t.Meter.Enter(meter.Write)
	err = json.Unmarshal(t.StageSpec, &spec)
	return spec, err
}
