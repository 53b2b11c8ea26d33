package workloads

import (
	"context"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
)

// Components labels each vertex with the smallest number, or the first name in byte
// order, that it is connected to, whatever the edges' direction. Unless it is given
// a number of rounds, it runs until no label changes.
type Components struct{ GraphFiles }

var componentsJob = compare.DefineGraph("components", func(in graphInput) compare.Graph[int64, int64] {
	g := compare.Graph[int64, int64]{
		Undirected: true,
		Start:      func(vertex int64) int64 { return vertex },
		Send:       func(label int64, _ int) int64 { return label },
		Combine:    func(a, b int64) int64 { return min(a, b) },
		Apply: func(label int64, in compare.Inbox[int64]) int64 {
			if in.Any {
				return min(label, in.Message)
			}
			return label
		},
		Tally:       func(before, after int64, _ int) float64 { return relabelled(before, after) },
		Done:        func(changed float64) bool { return changed == 0 },
		Change:      relabelled,
		Convergence: componentsConvergence,
		Answer:      countComponents,
	}
	if in.Names {
		g.Lines = in.names.labelLines
	}
	return withInput(in, g)
})

func relabelled(before, after int64) float64 {
	if before != after {
		return 1
	}
	return 0
}

// Compare runs the workload through each arm.
func (c Components) Compare(ctx context.Context, app *tandem.App, options compare.Options) (*report.Report, error) {
	in, err := c.open(ctx, app, options, false)
	if err != nil {
		return nil, err
	}
	return compareGraph(ctx, app, componentsJob, in, in, options)
}

// labelLines labels a component with the first of its names, which need not have the smallest id.
func (n vertexNames) labelLines(vertices []compare.Vertex[int64]) (lines []string) {
	labels := map[int64]string{}
	for _, v := range inOrder(n, vertices) {
		if labels[v.State] == "" {
			labels[v.State] = n.byID[v.ID]
		}
		lines = append(lines, n.byID[v.ID]+"\t"+labels[v.State])
	}
	return lines
}

func countComponents(vertices []compare.Vertex[int64]) any {
	sizes, largest := map[int64]int{}, 0
	for _, v := range vertices {
		sizes[v.State]++
		largest = max(largest, sizes[v.State])
	}
	return struct {
		Vertices   int `json:"vertices"`
		Components int `json:"components"`
		Largest    int `json:"largest"`
	}{len(vertices), len(sizes), largest}
}
