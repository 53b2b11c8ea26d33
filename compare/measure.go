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
	wire.Outcome
	stage      string
	start, end time.Duration
	wasted     bool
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
			continue // it went with its tracker, unmeasured
		}
		start := outcome.Meter.Start.Sub(origin)
		spans = append(spans, span{outcome, stages[outcome.Attempt.Stage], start, start + outcome.Meter.Elapsed, i >= len(job.Winners)})
	}
	correctClocks(spans, job.Start.Sub(origin), job.End.Sub(origin))
	return spans
}

// correctClocks moves the spans of a tracker whose clock differs from the driver's
// by as little as brings them within their job.
func correctClocks(spans []span, jobStart, jobEnd time.Duration) {
	early, late := map[string]time.Duration{}, map[string]time.Duration{}
	for _, s := range spans {
		early[s.Tracker] = max(early[s.Tracker], jobStart-s.start)
		late[s.Tracker] = max(late[s.Tracker], s.end-jobEnd)
	}
	for i := range spans {
		s := &spans[i]
		shift := cmp.Or(early[s.Tracker], -late[s.Tracker])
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
		for phase, spent := range s.Meter.Phases {
			phases[phase] += spent
		}
		if !s.wasted {
			counters.Add(s.Meter.Counters)
			tasks++
		}
	}
	round := report.Round{
		Seconds:            wall.Seconds(),
		Phases:             perSlot(phases, slots),
		Tasks:              tasks,
		RecordsParsed:      counters[meter.RecordsParsed],
		InputBytesRead:     counters[meter.InputBytes],
		LocalBytesRead:     counters[meter.LocalBytesRead],
		LocalBytesWritten:  counters[meter.LocalBytesWritten],
		ShuffleBytes:       counters[meter.ShuffleBytes],
		OutputBytesWritten: counters[meter.OutputBytes],
	}
	round.Phases.Schedule = idle(spans, wall, slots).Seconds() / float64(slots)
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

// idle adds up the gaps in which a slot ran no attempt. It comes from when the
// attempts began and ended, not from their phases, so the two check each other.
func idle(spans []span, wall time.Duration, slots int) time.Duration {
	type change struct {
		at   time.Duration
		busy int
	}
	changes := []change{{wall, 0}}
	for _, s := range spans {
		if s.Meter.Phases == (meter.Phases{}) {
			continue // its executor was lost, and the slot's time with it
		}
		changes = append(changes, change{min(max(s.start, 0), wall), +1}, change{min(max(s.end, 0), wall), -1})
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	var total, last time.Duration
	busy := 0
	for _, c := range changes {
		total += (c.at - last) * time.Duration(max(slots-busy, 0))
		last, busy = c.at, busy+c.busy
	}
	return total
}
