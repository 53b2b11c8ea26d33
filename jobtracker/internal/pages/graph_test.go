package pages

import (
	"fmt"
	"slices"
	"testing"

	"example.com/tandem/internal/base/wire"
)

func TestStagesKeepATrackWhileTheyAreNeeded(t *testing.T) {
	const earlierJobs = 9
	g := layOutStages([]wire.StageInfo{
		{ID: 11}, {ID: 12, Needs: []wire.StageID{earlierJobs}}, {ID: 13, Needs: []wire.StageID{11, 12}}, {ID: 14}, {ID: 15, Needs: []wire.StageID{11, 13, 14}},
	})
	var got []string
	for _, n := range g.Nodes {
		got = append(got, fmt.Sprintf("track %d, after %q, past %d", n.X/trackWidth, n.After, len(n.Passing)))
	}
	want := []string{
		`track 0, after "", past 0`, `track 1, after "", past 1`, `track 1, after "1 and 2", past 1`, `track 2, after "", past 2`, `track 0, after "1, 3 and 4", past 0`,
	}
	if !slices.Equal(got, want) || g.Width != 3*trackWidth {
		t.Errorf("got %q, %d wide", got, g.Width)
	}

	union := wire.StageInfo{ID: 100}
	var stages []wire.StageInfo
	for id := range wire.StageID(mostTracks + 1) {
		stages, union.Needs = append(stages, wire.StageInfo{ID: id}), append(union.Needs, id)
	}
	if g := layOutStages(append(stages, union)); g.Width != 0 || g.Nodes[len(stages)].After == "" {
		t.Errorf("too many tracks are %d wide, and end in %+v", g.Width, g.Nodes[len(stages)])
	}
}
