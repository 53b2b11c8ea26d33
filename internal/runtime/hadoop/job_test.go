package hadoop

import (
	"errors"
	"fmt"
	"testing"

	"example.com/tandem/internal/base/wire"
)

func TestAStrayFailureDoesNotHideTheCause(t *testing.T) {
	for want, failedTasks := range map[string][]int{
		"the queue is closed":                                nil,
		"the queue is closed\nan attempt had failed: task 7": {7},
		"task 3": {3, 3, 7},
	} {
		j := &job{Job: wire.Job{MaxAttempts: 2}}
		for try, task := range failedTasks {
			j.status.Losers = append(j.status.Losers, wire.Outcome{
				Output:  wire.Output{Attempt: wire.AttemptID{Task: task, Try: try}},
				Failure: &wire.Failure{Message: fmt.Sprint("task ", task)},
			})
		}
		if got := j.explainFailure(errors.New("the queue is closed")); got.Error() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
