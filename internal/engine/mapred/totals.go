package mapred

import (
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// Totals are what a job has counted.
type Totals struct {
	Counters map[string]int64 // the sums over the winning attempts
	Attempts map[string]int64 // Hadoop's job counters, such as NUM_FAILED_MAPS
}

func total(r *driver.Result) Totals {
	counters := r.Counters()
	delete(counters, meter.DeviceBytesRead) // it tells of the machines, not of the job
	tasks := map[wire.StageID]string{}
	for _, stage := range r.Job.Stages {
		tasks[stage.ID] = map[wire.StageRole]string{wire.MapRole: "MAPS", wire.ReduceRole: "REDUCES"}[stage.Role]
	}
	attempts := map[string]int64{}
	count := func(prefix string, attempt wire.AttemptID) {
		if kind := tasks[attempt.Stage]; kind != "" {
			attempts[prefix+kind]++
		}
	}
	for _, winner := range r.Winners {
		count("TOTAL_LAUNCHED_", winner.Attempt)
	}
	for _, loser := range r.Losers {
		count("TOTAL_LAUNCHED_", loser.Attempt)
		switch {
		case loser.Failure != nil && loser.Failure.Kind == wire.Retryable:
			count("NUM_FAILED_", loser.Attempt)
		case loser.Failure != nil && loser.Failure.Kind == wire.InputLost:
			attempts["FAILED_SHUFFLE"]++
			fallthrough
		default:
			count("NUM_KILLED_", loser.Attempt)
		}
	}
	return Totals{counters, attempts}
}
