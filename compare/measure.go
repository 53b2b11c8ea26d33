package compare

import (
	"cmp"
	"slices"
	"time"

	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// A span is one attempt, placed on the clock of its round.
type span struct {
	meter          meter.Record
	stage, tracker string
	task           int
	start, end     time.Duration
	wasted         bool // another attempt's output was used, or none
}

// newSpan places a meter's record on the clock of a round that began at origin.
func newSpan(record meter.Record, stage, tracker string, origin time.Time) span {
	start := record.Start.Sub(origin)
	return span{meter: record, stage: stage, tracker: tracker, start: start, end: start + record.Elapsed}
}

// spansOf places a job's attempts on the clock of a round that began at origin.
func spansOf(job *driver.Result, origin time.Time) []span {
	stages := map[wire.StageID]string{}
	for _, stage := range job.Job.Stages {
		stages[stage.ID] = stage.Name
	}
	var spans []span
	for i, outcome := range slices.Concat(job.Winners, job.Losers) {
		if outcome.Meter.Start.IsZero() {
			continue // The attempt was lost with its tracker, and has no measurements.
		}
		s := newSpan(outcome.Meter, stages[outcome.Attempt.Stage], outcome.Tracker, origin)
		s.task, s.wasted = outcome.Attempt.Task, i >= len(job.Winners)
		spans = append(spans, s)
	}
	correctClocks(spans, job.Start.Sub(origin), job.End.Sub(origin))
	return spans
}

// correctClocks moves the spans of a tracker whose clock differs from the driver's
// by as little as brings them within their job.
func correctClocks(spans []span, jobStart, jobEnd time.Duration) {
	early, late := map[string]time.Duration{}, map[string]time.Duration{}
	for _, s := range spans {
		early[s.tracker] = max(early[s.tracker], jobStart-s.start)
		late[s.tracker] = max(late[s.tracker], s.end-jobEnd)
	}
	for i := range spans {
		s := &spans[i]
		shift := cmp.Or(early[s.tracker], -late[s.tracker])
		s.start, s.end = s.start+shift, s.end+shift
	}
}

// measure sums up a round. Time spent by a wasted attempt counts, since the slot
// did spend it; its records and bytes don't, as in a job's counters.
func measure(spans []span, wall time.Duration, slots int) (report.Round, meter.Counters) {
	var phases meter.Phases
	counters := meter.Counters{}
	tasks := 0
	for _, s := range spans {
		for phase, spent := range s.meter.Phases {
			phases[phase] += spent
		}
		if !s.wasted {
			counters.Add(s.meter.Counters)
			tasks++
		}
	}
	round := report.Round{
		Seconds:            wall.Seconds(),
		Phases:             perSlot(phases, slots),
		Slots:              slots,
		Tasks:              tasks,
		RecordsParsed:      counters[meter.RecordsParsed],
		InputBytesRead:     counters[meter.InputBytes],
		LocalBytesRead:     counters[meter.LocalBytesRead],
		LocalBytesWritten:  counters[meter.LocalBytesWritten],
		ShuffleBytes:       counters[meter.ShuffleBytes],
		OutputBytesWritten: counters[meter.OutputBytes],
	}
	intervals := intervalsOf(spans, wall)
	round.Phases.Schedule = idle(intervals, slots).Seconds() / float64(slots)
	round.WallPhases = wallPhases(spans, intervals)
	return round, counters
}

func perSlot(phases meter.Phases, slots int) report.Phases {
	seconds := func(phase meter.Phase) float64 { return phases[phase].Seconds() / float64(slots) }
	return report.Phases{
		Read:    seconds(meter.Read),
		Parse:   seconds(meter.Parse),
		Compute: seconds(meter.Compute),
		Spill:   seconds(meter.Spill),
		Shuffle: seconds(meter.Shuffle),
		Write:   seconds(meter.Write),
	}
}

// An interval is a part of a round in which the same attempts ran.
type interval struct {
	start, length time.Duration
	busy          int
}

// intervalsOf divides a round where its attempts began and ended.
func intervalsOf(spans []span, wall time.Duration) (intervals []interval) {
	type change struct {
		at   time.Duration
		busy int
	}
	changes := []change{{wall, 0}}
	for _, s := range spans {
		if s.meter.Phases == (meter.Phases{}) {
			continue // The attempt's executor was lost, so its time counts as idle.
		}
		changes = append(changes, change{min(max(s.start, 0), wall), +1}, change{min(max(s.end, 0), wall), -1})
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	var now interval
	for _, c := range changes {
		if now.length = c.at - now.start; now.length > 0 {
			intervals = append(intervals, now)
		}
		now = interval{start: c.at, busy: now.busy + c.busy}
	}
	return intervals
}

// idle adds up the gaps in which a slot ran no attempt. It comes from when the
// attempts began and ended, not from their phases, so the two check each other.
func idle(intervals []interval, slots int) (total time.Duration) {
	for _, in := range intervals {
		total += in.length * time.Duration(max(slots-in.busy, 0))
	}
	return total
}

// wallPhases shares each interval among its attempts, and each attempt's share among its phases.
func wallPhases(spans []span, intervals []interval) report.Phases {
	earned := make([]float64, len(intervals)+1) // by an attempt that ran through all the earlier intervals
	for i, in := range intervals {
		earned[i+1] = earned[i] + float64(in.length)/float64(max(in.busy, 1))
	}
	earnedBy := func(at time.Duration) float64 {
		i, _ := slices.BinarySearchFunc(intervals, at, func(in interval, at time.Duration) int { return cmp.Compare(in.start, at) })
		return earned[i]
	}
	var shared meter.Phases
	for _, s := range spans {
		share := (earnedBy(s.end) - earnedBy(s.start)) / float64(max(s.end-s.start, 1))
		for phase, spent := range s.meter.Phases {
			shared[phase] += time.Duration(share * float64(spent))
		}
	}
	phases := perSlot(shared, 1)
	phases.Schedule = idle(intervals, 1).Seconds()
	return phases
}
