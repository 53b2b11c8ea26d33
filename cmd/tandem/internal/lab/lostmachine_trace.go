package lab

import (
	"fmt"
	"slices"

	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// trace adds a round to the run's moments, after what it lost. It leaves out the rounds
// that are neither the first nor beside the kill, unless something was lost in them.
func (v *recoveryRun) trace(round report.Round, job *driver.Result) {
	loss := moment{Title: fmt.Sprint("lost in round ", round.Round), Stages: jobStages(job)}
	done := moment{Title: fmt.Sprint("round ", round.Round), Stages: jobStages(job)}
	place := func(m moment, attempt wire.Outcome) *partition {
		stage := slices.IndexFunc(job.Job.Stages, func(s wire.Stage) bool { return s.ID == attempt.Attempt.Stage })
		return &m.Stages[stage].Partitions[attempt.Attempt.Task]
	}
	for _, loser := range job.Losers {
		*place(loss, loser) = attempted(loser, lost)
	}
	for _, winner := range job.Winners {
		what := ran
		if place(loss, winner).Fate == lost {
			what = rebuilt
		}
		*place(done, winner) = attempted(winner, what)
	}
	v.AttemptsLost += len(job.Losers)
	v.TasksRerun += done.count(rebuilt)
	loss.Note = prose.Plural(loss.count(lost), "task")
	done.Note = prose.Seconds(round.Seconds) + ", " + prose.Plural(round.RecordsParsed, "line") + " parsed"

	if len(job.Job.Stages[0].Tasks[0].Cached) > 0 {
		gone, used := v.cachedRows(job)
		loss.Stages, done.Stages = slices.Insert(loss.Stages, 0, gone), slices.Insert(done.Stages, 0, used)
		loss.Note = prose.Plural(gone.count(lost), "partition") + ", " + loss.Note
	}
	if loss.count(lost) > 0 {
		v.Moments = append(v.Moments, loss, done)
	} else if round.Round == 1 || lossRound-1 <= round.Round && round.Round <= lossRound+1 {
		v.Moments = append(v.Moments, done)
	}
}

// jobStages returns a job's stages, with no task touched.
func jobStages(job *driver.Result) (stages []stageFates) {
	for _, stage := range job.Job.Stages {
		name, via := stage.Name, ""
		if stage.Role == wire.ReduceRole {
			via = viaShuffle
		} else if len(stage.Tasks[0].Cached) > 0 {
			name, via = "the round's sums", viaPartition
		}
		stages = append(stages, newStageFates(name, via, len(stage.Tasks), idle))
	}
	return stages
}

// cachedRows tells which cached partitions had gone before a job, and how its tasks came by
// each. A task that parsed no line found its partition stored.
func (v *recoveryRun) cachedRows(job *driver.Result) (gone, used stageFates) {
	const name = "rows, parsed from the file and cached"
	tasks := job.Job.Stages[0].Tasks
	gone, used = newStageFates(name, "", len(tasks), idle), newStageFates(name, "", len(tasks), idle)
	for _, index := range v.unbuilt {
		gone.Partitions[index] = partition{Fate: lost, Tracker: v.Killed, Why: "it was in the killed tracker's memory"}
	}
	v.unbuilt = nil
	for _, winner := range job.Winners {
		index, what := tasks[winner.Attempt.Task].Cached[0].Index, ran
		if winner.Meter.Counters[meter.RecordsParsed] == 0 {
			what = reused
		} else if gone.Partitions[index].Fate == lost {
			what = rebuilt
		}
		used.Partitions[index] = attempted(winner, what)
	}
	return gone, used
}

func (v *recoveryRun) history(engine string) history {
	outcome := ""
	if !slices.ContainsFunc(v.Moments, func(m moment) bool { return m.count(lost) > 0 }) {
		outcome = ", and nothing was lost with it"
	}
	return history{
		Title:     engine,
		Note:      fmt.Sprintf("%s was killed%s. A mark is a partition or its task, and its number is its tracker's.", v.Killed, outcome),
		Moments:   v.Moments,
		ByTracker: true,
	}
}
