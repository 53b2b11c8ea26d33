package workloads

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
)

// PageRank ranks a graph's vertices as LDBC Graphalytics defines it: ranks start
// at 1/n, and the rank of vertices with no out-edge is spread over all.
type PageRank struct {
	GraphFiles
	Damping float64
}

// DefaultDamping is the command line's.
const DefaultDamping = 0.85

type pageRankArgument struct {
	Input   graphInput
	Damping float64
}

// Until the end a rank is kept times n, so that it can start before n is known.
var pageRankJob = compare.DefineGraph("pagerank", func(p pageRankArgument) compare.Graph[float64, float64] {
	g := compare.Graph[float64, float64]{
		Start:   func(int64) float64 { return 1 },
		Send:    func(rank float64, outDegree int) float64 { return rank / float64(outDegree) },
		Combine: func(a, b float64) float64 { return a + b },
		Apply: func(_ float64, in compare.Inbox[float64]) float64 {
			return 1 - p.Damping + p.Damping*(in.Message+in.Tally/float64(in.Vertices))
		},
		Tally: func(_, rank float64, outDegree int) float64 {
			if outDegree == 0 {
				return rank
			}
			return 0
		},
		Change: func(before, after float64) float64 { return math.Abs(after - before) },
		Convergence: func(change float64, vertices int64) report.Convergence {
			return pageRankConvergence(change/float64(max(vertices, 1)), p.Damping)
		},
		Final:  func(rank float64, vertices int64) float64 { return rank / float64(vertices) },
		Answer: p.Input.names.topRanks,
	}
	if p.Input.Names {
		g.Lines = p.Input.names.rankLines
	}
	return withInput(p.Input, g)
})

// Check names a setting that is wrong in itself.
func (p PageRank) Check() error {
	if !finite(p.Damping) || p.Damping < 0 || p.Damping > 1 {
		return fmt.Errorf("the damping is %v, and must be from 0 to 1", p.Damping)
	}
	return nil
}

// Compare runs the workload through each arm.
func (p PageRank) Compare(ctx context.Context, app *tandem.App, options compare.Options) (*report.Report, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	in, err := p.open(ctx, app, options, true)
	if err != nil {
		return nil, err
	}
	return compareGraph(ctx, app, pageRankJob, in, pageRankArgument{in, p.Damping}, options)
}

func (n vertexNames) rankLines(vertices []compare.Vertex[float64]) (lines []string) {
	for _, v := range inOrder(n, vertices) {
		lines = append(lines, n.byID[v.ID]+"\t"+strconv.FormatFloat(v.State, 'g', -1, 64))
	}
	return lines
}

func (n vertexNames) topRanks(vertices []compare.Vertex[float64]) any {
	const shown = 10
	type ranked struct {
		Vertex any     `json:"vertex"`
		Rank   float64 `json:"rank"`
	}
	top := []ranked{}
	for _, v := range inOrder(n, vertices) {
		if len(top) < shown || v.State > top[shown-1].Rank {
			top = append(top, ranked{n.vertex(v.ID), v.State})
			slices.SortStableFunc(top, func(a, b ranked) int { return cmp.Compare(b.Rank, a.Rank) })
			top = top[:min(len(top), shown)]
		}
	}
	return struct {
		Vertices int      `json:"vertices"`
		Top      []ranked `json:"top"`
	}{len(vertices), top}
}
