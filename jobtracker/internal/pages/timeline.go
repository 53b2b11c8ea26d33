package pages

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
)

const laneHeight = 16 // pixels

// A timeline has a band for each tracker, with as many lanes as it ran attempts at once.
type timeline struct {
	Bands     []band
	Ticks     []tick
	Elections []string // where the leader changed
	Absent    bool     // some band has an absence
}

type band struct {
	Tracker  string
	Height   int
	Bars     []bar
	Absences []absence
}

// An absence is a stretch in which a tracker was gone.
type absence struct {
	event
	X, Width string
}

type bar struct {
	attemptRow
	Tint     string
	X, Width string
	Y        int
}

type tick struct {
	At time.Duration
	X  string
}

func layOutAttempts(job wire.JobDetail, rows []attemptRow) (t timeline) {
	tints := map[wire.StageID]string{}
	for i, stage := range job.Stages {
		tints[stage.ID] = tint(i)
	}
	// The trackers' clocks may differ from the leader's, so the axis covers them all.
	start, end := job.Submitted, job.Submitted.Add(took(job.JobInfo))
	byTracker := map[string][]attemptRow{}
	for _, a := range rows {
		byTracker[a.Tracker] = append(byTracker[a.Tracker], a)
		if a.Start.Before(start) {
			start = a.Start
		}
		if ended := a.Start.Add(a.Elapsed); ended.After(end) {
			end = ended
		}
	}
	span := max(end.Sub(start), time.Millisecond)
	absences := map[string][]absence{}
	for _, e := range job.Events {
		// A tracker is gone from when it was last heard, which is before it is given up.
		from, to := max(cmp.Or(e.LastHeard, e.At).Sub(start), 0), min(cmp.Or(e.CameBack, end).Sub(start), span)
		switch {
		case e.Kind == wire.LeaderElected:
			t.Elections = append(t.Elections, share(from, span))
		case e.Departed() && from <= to:
			absences[e.Daemon] = append(absences[e.Daemon], absence{event{e}, share(from, span), share(to-from, span)})
			byTracker[e.Daemon] = slices.Clip(byTracker[e.Daemon]) // It has a band even if it ran nothing.
		}
	}
	t.Absent = len(absences) > 0
	for _, tracker := range slices.Sorted(maps.Keys(byTracker)) {
		b := band{Tracker: tracker, Absences: absences[tracker]}
		var freeFrom []time.Time // by lane
		for _, a := range slices.SortedFunc(slices.Values(byTracker[tracker]), func(a, b attemptRow) int { return a.Start.Compare(b.Start) }) {
			lane := slices.IndexFunc(freeFrom, func(free time.Time) bool { return !free.After(a.Start) })
			if lane < 0 {
				lane, freeFrom = len(freeFrom), append(freeFrom, time.Time{})
			}
			freeFrom[lane] = a.Start.Add(a.Elapsed)
			const thinnest = 400 // A shorter attempt couldn't be seen or clicked.
			b.Bars = append(b.Bars, bar{a, tints[a.Stage], share(a.Start.Sub(start), span), share(max(a.Elapsed, span/thinnest), span), lane * laneHeight})
		}
		b.Height = max(len(freeFrom), 1) * laneHeight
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
