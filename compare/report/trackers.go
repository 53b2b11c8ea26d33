package report

import (
	"fmt"
	"slices"

	"example.com/tandem/internal/base/prose"
)

// A TrackerChange is a task tracker's coming or going while the arms ran.
type TrackerChange struct {
	Tracker string     `json:"tracker"`
	Kind    ChangeKind `json:"kind"`

	Arm   string `json:"arm"`
	Run   int    `json:"run"`  // of that arm, from 1
	When  string `json:"when"` // "before", "during" or "after" the round
	Round int    `json:"round"`

	// Trackers and Slots are those that took work afterwards.
	Trackers int  `json:"trackers"`
	Slots    int  `json:"slots"`
	Redone   Redo `json:"redone"`
}

// A ChangeKind says what a task tracker did.
type ChangeKind string

// The kinds of change.
const (
	Lost     ChangeKind = "lost"
	Silent   ChangeKind = "silent" // It has missed heartbeats, and isn't given up yet.
	Drained  ChangeKind = "drained"
	Joined   ChangeKind = "joined"
	CameBack ChangeKind = "came-back"
)

var changeVerbs = map[ChangeKind]string{
	Lost: "was lost", Silent: "fell silent", Drained: "was drained", Joined: "joined", CameBack: "came back",
}

// A Redo counts the work that a comparison's jobs did again because a tracker went.
type Redo struct {
	Attempts   int `json:"attempts"`    // that ran on it, or were reading from it
	Outputs    int `json:"map_outputs"` // that it held
	Partitions int `json:"partitions"`  // of cached datasets
}

// cautionOfTrackers tells of the first few changes. The JSON has the rest.
func (r *Report) cautionOfTrackers() (cautions []string) {
	const most = 5
	slots := r.Settings.Slots
	for _, change := range r.TrackerChanges[:min(len(r.TrackerChanges), most)] {
		told := fmt.Sprintf("The task tracker %s %s %s.%s", change.Tracker, changeVerbs[change.Kind], r.moment(change), change.cost())
		if change.Slots != slots {
			told += fmt.Sprintf(" That made %s and %s in place of %d, so times from before and after don't compare like with like.",
				prose.Plural(change.Trackers, "task tracker"), prose.Plural(change.Slots, "slot"), slots)
		}
		cautions, slots = append(cautions, told), change.Slots
	}
	if more := len(r.TrackerChanges) - most; more > 0 {
		cautions = append(cautions, fmt.Sprintf("The JSON lists %s among the task trackers.", prose.Plural(more, "more change")))
	}
	return cautions
}

// moment is a phrase such as "during round 3 of mapreduce (run 2 of 5)".
func (r *Report) moment(c TrackerChange) string {
	round := fmt.Sprint(r.roundName().One, " ", c.Round)
	if arm := r.Arm(c.Arm); arm != nil && 0 < c.Round && c.Round <= len(arm.Rounds) && arm.Rounds[c.Round-1].Label != "" {
		round += " (" + arm.Rounds[c.Round-1].Label + ")"
	}
	moment := fmt.Sprintf("%s %s of %s", c.When, round, c.Arm)
	if r.Settings.Repeat > 1 {
		moment += fmt.Sprintf(", in run %d of %d", c.Run, r.Settings.Repeat)
	}
	return moment
}

func (c TrackerChange) cost() string {
	var redone []string
	count := func(n int, thing string) {
		if n > 0 {
			redone = append(redone, prose.Plural(n, thing))
		}
	}
	count(c.Redone.Attempts, "attempt")
	count(c.Redone.Outputs, "map output")
	count(c.Redone.Partitions, "cached partition")
	switch {
	case redone != nil:
		return " The work done again was " + prose.List(redone) + "."
	case c.Kind == Lost || c.Kind == Drained:
		return " No work had to be done again."
	}
	return ""
}

// sizes lists how many trackers and slots there were at the start, and after each change.
func (r *Report) sizes() (trackers, slots []int) {
	trackers, slots = []int{r.Settings.Trackers}, []int{r.Settings.Slots}
	for _, change := range r.TrackerChanges {
		trackers, slots = append(trackers, change.Trackers), append(slots, change.Slots)
	}
	return trackers, slots
}

// countRange is "6 slots", or "4 to 6 slots".
func countRange(counts []int, thing string) string {
	least, most := slices.Min(counts), slices.Max(counts)
	if least == most {
		return prose.Plural(most, thing)
	}
	return fmt.Sprintf("%d to %d %ss", least, most, thing)
}

func (r *Report) slotsText() string {
	_, slots := r.sizes()
	return countRange(slots, "slot")
}

// clusterSize says how many task trackers and slots the arms had.
func (r *Report) clusterSize() string {
	trackers, slots := r.sizes()
	size := countRange(trackers, "task tracker") + ", " + countRange(slots, "slot")
	if last := len(slots) - 1; slices.Min(slots) != slices.Max(slots) {
		size += fmt.Sprintf(" (%d and %d at the start, %d and %d at the end)", trackers[0], slots[0], trackers[last], slots[last])
	}
	return size
}
