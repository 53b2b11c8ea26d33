package pages

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/tandem/internal/base/wire"
)

// How many partitions are drawn in each way. More than these are drawn as one strip.
const (
	maxCards = 12  // each with its tracker and size
	maxCells = 120 // each with its number
)

// A dataset is a drawing of where a persisted dataset's partitions are, or last were.
type dataset struct {
	wire.Dataset
	App          wire.AppID
	Held         int // partitions
	StoredAgain  int // partitions that have had a copy lost or evicted, and another stored
	Legend       []tally
	Cells        []storedCopy // one for each partition, if they are few
	Lanes        []lane
	OmittedLanes int
	groups       []group // by tracker
}

// A group is copies that one tracker has held in one way, and that fared alike.
// With none, it stands for the partitions of which no copy is known.
type group struct{ *wire.Copies }

// A tally is the partitions whose latest copies are in one state.
type tally struct {
	Class, State string
	Size         int64
	Indexes      []int
	Shape        string // its band of the strip
}

// A lane is a group's row in a table.
type lane struct {
	group
	Size   int64
	Shape  string
	Ranges []string
}

// Class chooses the group's colours.
func (g group) Class() string {
	switch {
	case g.Copies == nil:
		return "unknown"
	case g.Fate == wire.Held:
		return "in-" + g.place()
	case !g.mishap():
		return "left-" + g.place()
	case g.Fate == wire.Evicted || g.Fate == wire.DidNotFit:
		return "no-room"
	}
	return "lost-copy"
}

// State says in a few words where the copies are, or what became of them.
func (g group) State() string {
	if g.Copies == nil {
		return "with no known copy"
	}
	where := map[bool]string{false: "in memory", true: "on disk"}[g.OnDisk]
	switch g.Fate {
	case wire.Held:
		return where
	case wire.DidNotFit:
		return string(g.Fate)
	case wire.FreedWithApp:
		return where + " until the application ended"
	case wire.Dropped:
		return where + " until dropped, reason unknown"
	case wire.Unreadable:
		return where + " until found unreadable"
	}
	return where + " until " + string(g.Fate)
}

func (g group) place() string {
	if g.OnDisk {
		return "disk"
	}
	return "memory"
}

// mishap reports whether the copies went while they were still wanted.
func (g group) mishap() bool {
	return g.Fate != wire.Held && g.Fate != wire.Released && g.Fate != wire.FreedWithApp
}

// byRecency puts last the copies that best say where a partition is: those that are held, in memory for choice.
func byRecency(a, b group) int {
	rank := func(g group) int { return slices.Index([]string{"in-disk", "in-memory"}, g.Class()) }
	return cmp.Or(rank(a)-rank(b), a.Gone.Compare(b.Gone), cmp.Compare(a.State(), b.State()), cmp.Compare(b.Tracker, a.Tracker))
}

func drawDataset(app wire.AppID, detail wire.DatasetDetail, mostLanes int) dataset {
	d := dataset{Dataset: detail.Dataset, App: app}
	for i := range detail.Copies {
		d.groups = append(d.groups, group{&detail.Copies[i]})
	}
	slices.SortFunc(d.groups, byRecency)
	latest, mishaps := map[int]group{}, map[int]bool{}
	for _, g := range d.groups {
		for index := range g.Sizes {
			latest[index], mishaps[index] = g, mishaps[index] || g.mishap()
			d.Partitions = max(d.Partitions, index+1)
		}
	}
	d.Partitions = min(d.Partitions, wire.MaxTasks)
	d.drawLatest(latest, mishaps)

	slices.SortStableFunc(d.groups, func(a, b group) int { return cmp.Compare(a.Tracker, b.Tracker) })
	d.OmittedLanes = max(len(d.groups)-mostLanes, 0)
	for _, g := range d.groups[:len(d.groups)-d.OmittedLanes] {
		indexes := slices.Sorted(maps.Keys(g.Sizes))
		l := lane{group: g, Shape: newStrip(d.Partitions).stack(indexes), Ranges: ranges(indexes)}
		for _, size := range g.Sizes {
			l.Size += size
		}
		d.Lanes = append(d.Lanes, l)
	}
	return d
}

// drawLatest shows each partition once, by its latest copy.
func (d *dataset) drawLatest(latest map[int]group, mishaps map[int]bool) {
	tallies := map[string]*tally{}
	for index := range d.Partitions {
		c := storedCopy{group: latest[index], Index: index}
		if c.Copies != nil {
			c.Size = c.Sizes[index]
			if c.Fate == wire.Held {
				d.Held++
			}
			if mishaps[index] && !c.mishap() {
				d.StoredAgain++
			}
		}
		if d.Partitions <= maxCells {
			d.Cells = append(d.Cells, c)
		}
		state := c.State()
		if tallies[state] == nil {
			tallies[state] = &tally{Class: c.Class(), State: state}
		}
		t := tallies[state]
		t.Indexes, t.Size = append(t.Indexes, index), t.Size+c.Size
	}
	whole := newStrip(d.Partitions)
	for _, state := range slices.Sorted(maps.Keys(tallies)) {
		t := *tallies[state]
		t.Shape = whole.stack(t.Indexes)
		d.Legend = append(d.Legend, t)
	}
}

func (d dataset) Title() string { return cmp.Or(d.Name, fmt.Sprint("Dataset ", d.ID)) }

func (d dataset) Path() string { return fmt.Sprintf("/applications/%s/datasets/%d", d.App, d.ID) }

func (d dataset) AsCards() bool { return d.Partitions <= maxCards }

func (d dataset) Last() int { return d.Partitions - 1 }

// Columns is the width of its strips.
func (d dataset) Columns() int { return len(newStrip(d.Partitions).filled) }

// Summary says how much of the dataset is there now.
func (d dataset) Summary() string {
	switch {
	case len(d.groups) == 0:
		return "no copy known"
	case d.Held == 0:
		return "not stored now"
	case d.Held < d.Partitions:
		return "partly stored"
	}
	return "stored"
}
