package pages

import (
	"fmt"
	"slices"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
)

const (
	trackWidth = 14 // pixels
	mostTracks = 10 // More would leave a phone no room for the names.
)

// A graph has a row for each stage, so that any number of them and any name fit a narrow page.
// A stage's output runs down a track at the left, to the last stage that needs it.
type graph struct {
	Width int // of the tracks, or 0 if they are too many to draw
	Nodes []node
}

type node struct {
	wire.StageInfo
	Number int
	After  string // the numbers of the stages that it needs
	Tint   string

	X               int  // of its dot and its track
	Needed          bool // by a later stage
	Inputs, Passing []*node
}

func layOutStages(stages []wire.StageInfo) graph {
	g := graph{Nodes: make([]node, len(stages))}
	numbers, lastNeededBy := map[wire.StageID]int{}, map[wire.StageID]int{}
	for i, stage := range stages {
		var after []string
		for _, id := range stage.Needs {
			if number, ok := numbers[id]; ok { // Otherwise it is an earlier job's.
				after, lastNeededBy[id] = append(after, fmt.Sprint(number)), i
			}
		}
		numbers[stage.ID] = i + 1
		g.Nodes[i] = node{StageInfo: stage, Number: i + 1, After: prose.List(after), Tint: tint(i)}
	}
	g.Width = layTracks(g.Nodes, lastNeededBy)
	return g
}

// layTracks puts each node on the first track that is free, and returns the graph's Width.
func layTracks(nodes []node, lastNeededBy map[wire.StageID]int) (width int) {
	var tracks [mostTracks]*node
	for i := range nodes {
		n := &nodes[i]
		for track, from := range tracks {
			if from == nil {
				continue
			}
			if slices.Contains(n.Needs, from.ID) {
				n.Inputs = append(n.Inputs, from)
			}
			if lastNeededBy[from.ID] > i {
				n.Passing = append(n.Passing, from)
			} else {
				tracks[track] = nil
			}
		}
		track := slices.Index(tracks[:], nil)
		if track < 0 {
			return 0
		}
		n.X, n.Needed = track*trackWidth+trackWidth/2, lastNeededBy[n.ID] > i
		if n.Needed {
			tracks[track] = n
		}
		width = max(width, (track+1)*trackWidth)
	}
	return width
}

// tint is the class that colours a job's i'th stage.
func tint(i int) string { return fmt.Sprint("tint", i%5) }
