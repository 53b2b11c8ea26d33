package lineage

import (
	"bytes"
	"maps"
	"sync"
)

// A graph with many branches has a task for each, so its time would be quadratic if every task
// built it all. A task that succeeds therefore leaves what it has decoded and built to one other.

type leftover struct {
	encoded []byte // the stage's spec
	stage   stageSpec
	built   map[int]*instance
}

var leftovers sync.Pool

// readStage decodes the stage's spec, unless an earlier task has.
func (r *taskRun) readStage() (err error) {
	if left, found := leftovers.Get().(*leftover); found {
		if bytes.Equal(left.encoded, r.StageSpec) {
			r.stage, r.built = left.stage, left.built
			return nil
		}
		r.spare = left.built
	}
	r.stage, err = decodeStage(r.StageSpec)
	return err
}

func (r *taskRun) leaveForReuse() {
	built := maps.Clone(r.built)
	maps.DeleteFunc(built, func(_ int, in *instance) bool { return !in.last().Reusable })
	if len(built) > 0 {
		leftovers.Put(&leftover{r.StageSpec, r.stage, built})
	}
}

// builtFrom reports whether building a spec would give the same operators.
func (in *instance) builtFrom(spec instanceSpec) bool {
	return len(in.nodes) == spec.AllNodes && in.call.Name == spec.Call.Name &&
		in.call.Blob == spec.Call.Blob && bytes.Equal(in.call.Argument, spec.Call.Argument)
}
