package scheduler

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

func TestLimitsAreRefusedByName(t *testing.T) {
	s := New(Config{}, 1, ledger.New(), time.Unix(1e9, 0))
	open := func(i int) error { return s.Open(wire.App{ID: wire.AppID(fmt.Sprint("app", i))}) }
	submit := func(i, stages int) error {
		job := wire.Job{ID: wire.JobID(fmt.Sprint("job", i)), App: "app0", MaxAttempts: 1, Stages: make([]wire.Stage, stages)}
		job.Stages[0] = wire.Stage{ID: wire.StageID(i + 1), Tasks: make([]wire.Task, 1)}
		return s.Submit(job, "")
	}
	refuses := func(want string, allowed int, try func(int) error) {
		t.Helper()
		for i := range allowed {
			if err := try(i); err != nil {
				t.Fatal(i, err)
			}
		}
		if err := try(allowed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	refuses("already has 1000 applications", 1000, open)
	refuses("must have from 1 to 10000", 0, func(i int) error { return submit(i, 10_001) })
	refuses("already running 10000 jobs", 10_000, func(i int) error { return submit(i, 1) })
}
