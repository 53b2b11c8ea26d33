package engine

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/plan"
)

func (e *engine) newExplainer(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings) (*explainer, error) {
	q, err := e.divide(ctx, node, ids, settings, true)
	if err != nil {
		return nil, err
	}
	x := &explainer{query: q, stored: map[int]string{}, mostLines: math.MaxInt}
	for _, scan := range q.Scans() {
		if t, found := e.find(scan.Table.Dataset); found && t.cached {
			stored, err := t.rows.Stored(ctx)
			if err != nil {
				return nil, err
			}
			if stored != "" {
				x.stored[scan.Table.Dataset] = " from the cache: " + stored
			}
		}
	}
	return x, nil
}

func (q *query) isLimited() bool { return q.Count != plan.NoLimit || q.Offset > 0 }

func (e *engine) Explain(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings, analyze bool) (string, error) {
	x, err := e.newExplainer(ctx, node, ids, settings)
	if err != nil {
		return "", err
	}
	q := x.query
	var totals string
	if analyze {
		if totals, err = e.analyze(ctx, q); err != nil {
			return "", err
		}
	}
	r := e.runnerOf(q)
	r.describe(x)
	var text strings.Builder
	text.WriteString(r.summary(&q.Plan) + "\n")
	for _, part := range x.parts {
		text.WriteString("\n")
		if part.Title != "" {
			text.WriteString(part.Title + "\n")
		}
		for _, line := range part.Lines {
			text.WriteString(strings.Repeat("  ", line.Depth+1) + line.Text + q.figuresOf(line.Operator) + "\n")
		}
	}
	if q.isLimited() {
		fmt.Fprintf(&text, "\nThe driver reads the result in order, and applies: %s\n", plan.Describe(&plan.Limit{Input: node, Count: q.Count, Offset: q.Offset}))
	}
	if analyze {
		text.WriteString("\n" + totals + "\n")
	}
	return text.String(), nil
}

// analyze runs a query for its figures, and sums up.
func (e *engine) analyze(ctx context.Context, q *query) (string, error) {
	q.measuring.Analyze, q.figures = true, meter.Operators{}
	start, rows, tasks, counters := time.Now(), 0, 0, meter.Counters{}
	ctx = driver.Observe(ctx, func(job *driver.Result) {
		counters.Add(job.Counters())
		for _, winner := range job.Winners {
			q.figures.Add(winner.Meter.Operators)
		}
		tasks += len(job.Winners)
	})
	err := e.run(ctx, q, func(b columns.Batch) error {
		rows += b.Len
		return nil
	})
	return fmt.Sprintf("It gave %s in %s, with %s. Those read %s of files, shuffled %s (%s), and wrote %s of files.\n"+
		"Each operator shows the rows that it made, their size in memory, and its own time in all its tasks.",
		plural(rows, "row"), prose.Seconds(time.Since(start).Seconds()), plural(tasks, "task"), prose.Bytes(counters[meter.InputBytes]),
		prose.Plural(counters[shuffle.ShuffledRecords], "row"), prose.Bytes(counters[shuffle.MaterializedBytes]),
		prose.Bytes(counters[meter.OutputBytes])), err
}

func plural(n int, thing string) string { return prose.Plural(n, thing) }

func (q *query) figuresOf(operator meter.OperatorID) string {
	f, ran := q.figures[operator]
	switch {
	case q.figures == nil || operator == "":
		return ""
	case !ran:
		return "  → never run"
	}
	return fmt.Sprintf("  → %s, %s, %s", prose.Plural(f.Rows, "row"), prose.Bytes(f.Bytes), prose.Seconds(f.Time.Seconds()))
}
