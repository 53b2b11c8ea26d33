package scheduler

import (
	"errors"
	"fmt"
	"net/http"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

// Limits on a job's shape. An id leaves room for the rest of an attempt's name.
const (
	maxStages = 10_000
	maxJobID  = 80
)

// check says what is wrong with a job, given the output that its application keeps.
func check(job *wire.Job, kept map[wire.StageID]*ledger.Output) error {
	switch {
	case !wire.ValidName(job.ID) || len(job.ID) > maxJobID:
		return fmt.Errorf("an id is up to %d letters, digits and the marks _ . -", maxJobID)
	case len(job.Stages) == 0 || len(job.Stages) > maxStages:
		return fmt.Errorf("it has %d stages, and must have from 1 to %d", len(job.Stages), maxStages)
	case job.MaxAttempts < 1:
		return errors.New("it must allow at least one attempt")
	case job.Cleanup != nil && (job.Cleanup.Local || len(job.Cleanup.Needs) > 0):
		return errors.New("its clean-up can neither read nor leave map output")
	}
	tasks := 0
	seen, needed := map[wire.StageID]bool{}, map[wire.StageID]bool{}
	for stage := range job.AllStages() {
		for _, need := range stage.Needs {
			needed[need] = true
		}
		switch output := kept[stage.ID]; {
		case seen[stage.ID]:
			return fmt.Errorf("two stages have the id %d", stage.ID)
		case needed[stage.ID]:
			return fmt.Errorf("stage %d must come before the stages that need it", stage.ID)
		case output != nil && (!stage.Local || len(output.Parts) != len(stage.Tasks)):
			return fmt.Errorf("stage %d differs from an earlier job's stage of that id", stage.ID)
		}
		seen[stage.ID] = true
		tasks += len(stage.Tasks)
	}
	if tasks > wire.MaxTasks {
		return fmt.Errorf("it has %d tasks, and the limit is %d: use larger splits or fewer partitions", tasks, wire.MaxTasks)
	}
	return nil
}

// checkPlatform refuses a program that no tracker can run. With no tracker at all
// there is no telling, and its jobs wait.
func (s *Scheduler) checkPlatform(spec wire.App) error {
	offered := ""
	for _, t := range s.trackers {
		if t.Platform == spec.Platform {
			return nil
		}
		offered = max(offered, t.Platform)
	}
	if offered == "" {
		return nil
	}
	return wire.Refuse(http.StatusBadRequest,
		"this program is built for %s, and the task trackers run %s: build it with GOOS and GOARCH set for them", spec.Platform, offered)
}
