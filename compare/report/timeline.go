package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tandem/internal/base/prose"
)

// timelines draws an arm's whole run, and one later round close up, unless it is a script.
func (r *Report) timelines(arm *Arm) []plot {
	attempts := slices.Clone(arm.Timeline[:min(len(arm.Timeline), MaxTimeline)])
	if len(attempts) == 0 {
		return nil
	}
	slices.SortStableFunc(attempts, func(a, b Attempt) int {
		return cmp.Or(cmp.Compare(a.Tracker, b.Tracker), cmp.Compare(a.Start, b.Start))
	})
	whole := r.timeline(attempts, 0)
	whole.Title, whole.Note = arm.Name, "the whole run, "+prose.Plural(len(attempts), "attempt")
	if len(attempts) == MaxTimeline {
		whole.Note = "the first " + prose.Plural(len(attempts), "attempt")
	}
	if len(arm.Rounds) < 2 || r.isScript() {
		return []plot{whole}
	}

	// The close-up starts where the round before ended, to show the wait between them.
	round, from := arm.Typical().Round, 0.0
	if !slices.ContainsFunc(attempts, func(a Attempt) bool { return a.Round == round }) {
		round = 2
	}
	var near []Attempt
	for _, attempt := range attempts {
		switch attempt.Round {
		case round:
			near = append(near, attempt)
		case round - 1:
			from = max(from, attempt.Start+attempt.Seconds)
		}
	}
	if len(near) == 0 {
		return []plot{whole}
	}
	for _, attempt := range near {
		from = min(from, attempt.Start)
	}
	closeUp := r.timeline(near, from)
	closeUp.Title, closeUp.Note = arm.Name, fmt.Sprintf("round %d alone", round)
	return []plot{whole, closeUp}
}

// timeline draws attempts, sorted by tracker and start, on a clock that starts at from.
func (r *Report) timeline(attempts []Attempt, from float64) plot {
	lanes, end := assignLanes(attempts), from
	for _, attempt := range attempts {
		end = max(end, attempt.Start+attempt.Seconds)
	}
	count, x := slices.Max(lanes)+1, newAxis(min(end-from, maxSeconds))
	x.top = max(min(end-from, x.top), x.step)
	p := plot{Height: min(34*count, 340), X: slices.DeleteFunc(x.ticks(secondsTick), func(t tick) bool { return t.At > 100 })}
	pitch := 100 / percent(count)
	for i, attempt := range attempts {
		left, top, width := x.at(attempt.Start-from), (percent(lanes[i])+0.12)*pitch, x.at(max(attempt.Seconds, 0))
		tip := fmt.Sprintf("%s, task %d on %s: %s", prose.Visible(attempt.Stage), attempt.Task, prose.Visible(attempt.Tracker), prose.Seconds(attempt.Seconds))
		if attempt.Round > 0 {
			tip = fmt.Sprintf("%s %d, %s", r.roundName().One, attempt.Round, tip)
		}
		outline := box{left, top, width, pitch * 0.76, "attempt", tip}
		switch seconds := attempt.Phases.list(); {
		case attempt.Wasted:
			outline.Class, outline.Tip = "wasted", tip+", wasted"
		case width < 1: // too narrow to divide
			outline.Class = phases[slices.Index(seconds, slices.Max(seconds))].Name
		default:
			p.Boxes = append(p.Boxes, attempt.Phases.strip(left, top, width, outline.Height, "")...)
		}
		p.Boxes = append(p.Boxes, outline)
	}
	return p
}

// assignLanes gives each attempt the first of its tracker's lanes that is free.
func assignLanes(attempts []Attempt) []int {
	lanes := make([]int, len(attempts))
	var first int        // the tracker's first lane
	var freeAt []float64 // for each of its lanes
	for i, attempt := range attempts {
		if i > 0 && attempt.Tracker != attempts[i-1].Tracker {
			first, freeAt = first+len(freeAt), nil
		}
		lane := slices.IndexFunc(freeAt, func(at float64) bool { return at <= attempt.Start })
		if lane < 0 {
			lane, freeAt = len(freeAt), append(freeAt, 0)
		}
		lanes[i], freeAt[lane] = first+lane, attempt.Start+attempt.Seconds
	}
	return lanes
}
