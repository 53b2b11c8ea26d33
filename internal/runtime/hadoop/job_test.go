package hadoop

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"example.com/tandem/internal/base/wire"
)

func TestAPermanentFailureIsTheCause(t *testing.T) {
	failure := &wire.Failure{Kind: wire.Permanent, Message: "bad input"}
	j := &job{Job: wire.Job{MaxAttempts: 2}, status: wire.JobStatus{Losers: []wire.Outcome{{Failure: failure}}}}
	if got := j.explainFailure(errors.New("Hadoop's log")); got.Error() != "bad input" {
		t.Errorf("got %q", got)
	}
}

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

func TestAttemptsThatLeftNoTraceAreCounted(t *testing.T) {
	outcome := func(task, try int) wire.Outcome {
		return wire.Outcome{Output: wire.Output{Attempt: wire.AttemptID{Task: task, Try: try}}}
	}
	j := &job{maps: &wire.Stage{Tasks: make([]wire.Task, 4)}}
	j.status.Losers = []wire.Outcome{outcome(1, 1)} // it saved its failure
	if err := j.setWinners([]wire.Outcome{outcome(0, 0), outcome(1, 2), outcome(2, 1000), outcome(3, 1001)}); err != nil {
		t.Fatal(err)
	}
	var got [][2]int
	for _, loser := range j.status.Losers {
		got = append(got, [2]int{loser.Attempt.Task, loser.Attempt.Try})
	}
	if want := [][2]int{{1, 1}, {1, 0}, {3, 1000}}; !slices.Equal(got, want) {
		t.Errorf("the losers' tasks and tries are %v, want %v", got, want)
	}
}
