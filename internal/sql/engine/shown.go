package engine

import (
	"context"
	"slices"
	"strings"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// This file gives each job the plan that the job tracker's pages show.

// Limits on the plan that each job carries.
const (
	maxPlanLines = 400
	maxPlanBytes = 32 << 10
	maxTables    = 20 // the RDDs and cached tables that it shows behind the query, the nearest first
)

// A shownPlan is a query's plan, as EXPLAIN has it.
type shownPlan struct {
	parts []wire.PlanPart
	cut   bool
	reads []int  // the datasets that it scans
	aside string // follows the name of a job that doesn't serve the query itself
}

// showPlan starts each part's title with the name of the table that the query makes, if it makes one.
func (e *engine) showPlan(r runner, q *query, table string) *shownPlan {
	x, shown := &explainer{query: q, stored: map[int]string{}, mostLines: maxPlanLines}, new(shownPlan)
	for _, scan := range q.Scans() {
		if t, found := e.find(scan.Table.Dataset); found {
			shown.reads = append(shown.reads, scan.Table.Dataset)
			if t.cached {
				x.stored[scan.Table.Dataset] = " from the cache"
			}
		}
	}
	r.describe(x)
	for i := range x.parts {
		part := &x.parts[i]
		if table != "" && len(x.parts) == 1 {
			part.Title = table + strings.TrimPrefix(part.Title, "Stage 1")
		} else if table != "" {
			part.Title = table + ", stage" + strings.TrimPrefix(part.Title, "Stage")
		}
		part.Title = public(part.Title, maxLine)
		for j := range part.Lines {
			part.Lines[j].Text = public(part.Lines[j].Text, maxLine)
		}
	}
	shown.parts, shown.cut = x.parts, x.cut
	return shown
}

// showing returns a context whose jobs run a query on the cached engine.
func (r graphRunner) showing(ctx context.Context, q *query) context.Context {
	return r.showingPlan(ctx, r.showPlan(r, q, ""))
}

// showing returns a context whose jobs compute a step on the cached engine.
func (s Steps) showing(ctx context.Context, step *Step) context.Context {
	return s.e.showingPlan(ctx, &shownPlan{reads: []int{step.table.Dataset}})
}

// showingPlan also shows the plans of the tables that the jobs may have to compute on the way.
func (e *engine) showingPlan(ctx context.Context, last *shownPlan) context.Context {
	plans, seen, cut := []*shownPlan{last}, map[int]bool{}, false
	for i := 0; i < len(plans) && !cut; i++ {
		for _, id := range plans[i].reads {
			if behind := e.planBehind(id); behind != nil && !seen[id] {
				if cut = len(plans) > maxTables; cut {
					break
				}
				plans, seen[id] = append(plans, behind), true
			}
		}
	}
	var parts []wire.PlanPart
	for _, p := range slices.Backward(plans) {
		parts, cut = append(parts, p.parts...), cut || p.cut
	}
	parts, whole := fit(parts, len(parts)-1)
	asked := requestOf(ctx)
	return driver.ForQuery(ctx, func(job *wire.Job) {
		job.Query = asked.nextJob(e.app)
		job.Name, job.Query.Plan, job.Query.PlanCut = asked.name(job.Query, 0)+last.aside, parts, cut || !whole
	})
}

// planBehind returns the plan that makes a dataset, or nil if there is none or all its rows are stored.
func (s *tableSet) planBehind(dataset int) *shownPlan {
	t, _ := s.find(dataset)
	if step := t.step; step != nil {
		step.mu.Lock()
		defer step.mu.Unlock()
		if step.keptAt != nil && step.rows.Filled() {
			return nil
		}
		return step.shown
	}
	if t.shown != nil && t.rows.Filled() {
		return nil
	}
	return t.shown
}

// showingJob returns the name of one of a plan's MapReduce jobs, and the context to run it in.
func (r jobRunner) showingJob(ctx context.Context, asked *request, q *query, shown *shownPlan, index int) (string, context.Context) {
	own, jobs := asked.nextJob(r.app), len(shown.parts)
	if q.earlierJobs > 0 || q.inChain {
		jobs = 0
	}
	name := asked.name(own, jobs)
	parts, whole := fit(slices.Clone(shown.parts), index)
	own.Plan, own.PlanCut = parts, shown.cut || !whole
	return name, driver.ForQuery(ctx, func(job *wire.Job) {
		job.Query = own
		if rest, isSample := strings.CutPrefix(job.Name, definitionName); isSample {
			job.Name = name + rest
		}
	})
}

// fit returns as much of a plan as the limits allow: one part first, then those before it, and then those after.
// It changes the slice.
func fit(parts []wire.PlanPart, first int) (_ []wire.PlanPart, whole bool) {
	lines, bytes := maxPlanLines, maxPlanBytes
	take := func(part *wire.PlanPart) bool {
		lines, bytes = lines-1, bytes-len(part.Title)
		for i, line := range part.Lines {
			if lines, bytes = lines-1, bytes-len(line.Text); lines < 0 || bytes < 0 {
				part.Lines = part.Lines[:i]
				return false
			}
		}
		return true
	}
	start, end := first+1, first+1
	for whole = true; whole && start > 0; whole = take(&parts[start]) {
		start--
	}
	for ; whole && end < len(parts); end++ {
		whole = take(&parts[end])
	}
	return slices.DeleteFunc(parts[start:end], func(part wire.PlanPart) bool { return len(part.Lines) == 0 }), whole
}
