package compare

import (
	"fmt"

	"example.com/tandem/formats"
)

// links returns Links. Unless its rows are adjacency lists, a row too long for an edge
// is an error, since reading it as one would lose neighbours.
func (g Graph[State, Message]) links() formats.Input[[]int64] {
	if g.Adjacency {
		return g.Links
	}
	return formats.Parse(g.Links, func(row []int64) ([]int64, error) {
		if len(row) > 3 {
			return nil, fmt.Errorf("the row has %d numbers, and an edge has a source, a target and at most a weight; "+
				"set Graph.Adjacency if it is a vertex and its out-neighbours, or else choose the ends with TableOptions.Pick", len(row))
		}
		return row, nil
	})
}

// eachEdge visits the edges of some rows of Links, and the vertices listed with none.
func (g Graph[State, Message]) eachEdge(links [][]int64, edgeless func(vertex int64), visit func(from, to int64)) {
	for _, link := range links {
		if len(link) == 1 {
			edgeless(link[0])
		}
		if !g.Adjacency && len(link) > 2 {
			link = link[:2]
		}
		for i := 1; i < len(link); i++ {
			from, to := link[0], link[i]
			visit(from, to)
			if g.Undirected || g.Symmetric && from != to {
				visit(to, from)
			}
		}
	}
}

// eachBatchOfMore passes visit the rows of MoreLinks, in a slice that it reuses.
func (g Graph[State, Message]) eachBatchOfMore(visit func(links [][]int64)) {
	if g.MoreLinks == nil {
		return
	}
	batch := make([][]int64, 0, 4096)
	for link := range g.MoreLinks {
		batch = append(batch, link)
		if len(batch) == cap(batch) {
			visit(batch)
			batch = batch[:0]
		}
	}
	visit(batch)
}
