package pages

import (
	"fmt"

	"example.com/tandem/internal/base/wire"
)

// Sizes in the graph of stages, in pixels.
const (
	nodeWidth, nodeHeight = 232, 92
	columnGap, rowGap     = 56, 18
)

// A graph has each stage one column to the right of the last that it needs.
type graph struct {
	Width, Height         int
	NodeWidth, NodeHeight int
	Nodes                 []node
	Edges                 []string // SVG paths
}

type node struct {
	wire.StageInfo
	Tint   string
	X, Y   int
	column int
}

func layOutStages(stages []wire.StageInfo) graph {
	g := graph{NodeWidth: nodeWidth, NodeHeight: nodeHeight}
	placed, rows := map[wire.StageID]node{}, map[int]int{}
	for i, stage := range stages {
		n := node{StageInfo: stage, Tint: tint(i)}
		var needed []node // This leaves out an earlier job's stages.
		for _, id := range stage.Needs {
			if from, ok := placed[id]; ok {
				needed, n.column = append(needed, from), max(n.column, from.column+1)
			}
		}
		n.X, n.Y = n.column*(nodeWidth+columnGap), rows[n.column]*(nodeHeight+rowGap)
		rows[n.column]++
		for _, from := range needed {
			g.Edges = append(g.Edges, edge(from, n))
		}
		placed[stage.ID], g.Nodes = n, append(g.Nodes, n)
		g.Width, g.Height = max(g.Width, n.X+nodeWidth), max(g.Height, n.Y+nodeHeight+rowGap)
	}
	return g
}

// edge runs in the gap between rows while it passes other columns.
func edge(from, to node) string {
	x, y := from.X+nodeWidth, from.Y+nodeHeight/2
	path := fmt.Sprint("M", x, y)
	bend := func(toY int) {
		path += fmt.Sprint(" C", x+columnGap/2, y, x+columnGap/2, toY, x+columnGap, toY)
	}
	if to.column > from.column+1 {
		gap := from.Y + nodeHeight + rowGap/2
		bend(gap)
		x, y = to.X-columnGap, gap
		path += fmt.Sprint(" H", x)
	}
	bend(to.Y + nodeHeight/2)
	return path
}

// tint is the class that colours a job's i'th stage.
func tint(i int) string { return fmt.Sprint("tint", i%5) }
