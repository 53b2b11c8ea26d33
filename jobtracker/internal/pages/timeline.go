package pages

import (
	"maps"
	"math"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
)

const laneHeight = 16 // pixels

// A timeline has a band for each tracker, with as many lanes as it ran attempts at once.
type timeline struct {
	Bands []band
	Ticks []tick
}

type band struct {
	Tracker string
	Height  int
	Bars    []bar
}

type bar struct {
	wire.AttemptInfo
	Tint     string
	X, Width string
	Y        int
}

type tick struct {
	At time.Duration
	X  string
}

func layOutAttempts(job wire.JobDetail) (t timeline) {
	tints := map[wire.StageID]string{}
	for i, stage := range job.Stages {
		tints[stage.ID] = tint(i)
	}
	// The trackers' clocks may differ from the leader's, so the axis covers them all.
	start, end := job.Submitted, job.Submitted.Add(took(job.JobInfo))
	byTracker := map[string][]wire.AttemptInfo{}
	for _, a := range job.Attempts {
		byTracker[a.Tracker] = append(byTracker[a.Tracker], a)
		if a.Start.Before(start) {
			start = a.Start
		}
		if ended := a.Start.Add(a.Elapsed); ended.After(end) {
			end = ended
		}
	}
	span := max(end.Sub(start), time.Millisecond)
	for _, tracker := range slices.Sorted(maps.Keys(byTracker)) {
		b := band{Tracker: tracker}
		var freeFrom []time.Time // by lane
		for _, a := range slices.SortedFunc(slices.Values(byTracker[tracker]), func(a, b wire.AttemptInfo) int { return a.Start.Compare(b.Start) }) {
			lane := slices.IndexFunc(freeFrom, func(free time.Time) bool { return !free.After(a.Start) })
			if lane < 0 {
				lane, freeFrom = len(freeFrom), append(freeFrom, time.Time{})
			}
			freeFrom[lane] = a.Start.Add(a.Elapsed)
			const thinnest = 400 // A shorter attempt couldn't be seen or clicked.
			b.Bars = append(b.Bars, bar{a, tints[a.Stage], share(a.Start.Sub(start), span), share(max(a.Elapsed, span/thinnest), span), lane * laneHeight})
		}
		b.Height = len(freeFrom) * laneHeight
		t.Bands = append(t.Bands, b)
	}
	step := tickStep(span)
	for i := range span/step + 1 {
		t.Ticks = append(t.Ticks, tick{i * step, share(i*step, span)})
	}
	return t
}

// tickStep is 1, 2 or 5 times a power of ten, of seconds, minutes or hours, and fits 2 to 5 times in span.
func tickStep(span time.Duration) time.Duration {
	unit := time.Second
	if span >= 4*time.Hour {
		unit = time.Hour
	} else if span >= 4*time.Minute {
		unit = time.Minute
	}
	most := float64(span) / float64(unit) / 2
	step := math.Pow(10, math.Floor(math.Log10(most)))
	if 5*step <= most {
		step *= 5
	} else if 2*step <= most {
		step *= 2
	}
	return time.Duration(step * float64(unit))
}
