package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/sql/optimize"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/pipeline"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

// A tableSet has the tables that are datasets, by plan.Table.Dataset.
type tableSet struct {
	mu        sync.Mutex
	tables    map[int]table
	persisted map[*Step]bool // the steps that have a level
}

type table struct {
	current    *plan.Table
	step       *Step // If it isn't nil, it stands for the fields below.
	rows       lineage.Dataset[Block]
	fileScans  []*plan.Scan // that it is made from
	shown      *shownPlan   // of a cached table
	cached     bool
	unmeasured bool // It is cached, and its statistics are estimates.
}

// unknownRows keeps a dataset whose size isn't known from being broadcast.
const unknownRows = 1e7

func unknownSize(schema columns.Schema) plan.Statistics {
	return plan.Statistics{Rows: unknownRows, Bytes: unknownRows * 16 * float64(len(schema))}
}

var errNoDatasets = sqlerr.Refuse("datasets on MapReduce, since they are the cached engine's")

func (e *engine) add(t table) *plan.Table {
	e.mu.Lock()
	defer e.mu.Unlock()
	t.current.Dataset = int(e.app.NewDataset())
	e.tables[t.current.Dataset] = t
	return t.current
}

func (s *tableSet) find(id int) (t table, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, found = s.tables[id]
	return t, found
}

// graphOf gives a query the datasets that it reads.
func (e *engine) graphOf(ctx context.Context, q *query) (graph, error) {
	g, err := e.graphOver(q)
	if err != nil {
		return g, err
	}
	return g, e.applyLevels(ctx)
}

func (e *engine) graphOver(q *query) (g graph, err error) {
	g = graph{Plan: q.Plan, Tables: map[int]lineage.Dataset[Block]{}, Measuring: q.measuring}
	for _, scan := range q.Scans() {
		if t, found := e.find(scan.Table.Dataset); t.step != nil {
			if g.Tables[scan.Table.Dataset], err = e.datasetOf(t.step); err != nil {
				return g, err
			}
		} else if found {
			g.Tables[scan.Table.Dataset] = t.rows
		} else if scan.Table.Files == nil {
			return g, errGone(scan.Table)
		}
	}
	return g, nil
}

// errGone explains a table that isn't files, and that the engine doesn't have.
func errGone(table *plan.Table) error {
	if table.Partitions > 0 {
		return sqlerr.Refuse("reading another session's RDD, as through a global temporary view")
	}
	return sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "the table %s was dropped or uncached after the query was planned", table.Name)
}

// stepsIn returns the steps that a plan scans.
func (s *tableSet) stepsIn(p *physical.Plan) (steps []*Step) {
	for _, scan := range p.Scans() {
		if t, _ := s.find(scan.Table.Dataset); t.step != nil {
			steps = append(steps, t.step)
		}
	}
	return steps
}

// fileScans returns the scans of files in a plan, and in those of the steps and cached tables that it reads.
func (s *tableSet) fileScans(p *physical.Plan) (scans []*plan.Scan) {
	all := p.Scans()
	steps, _ := ancestry(s.stepsIn(p)...)
	for _, step := range steps {
		all = append(all, step.derived().query.Scans()...)
	}
	for _, scan := range all {
		if scan.Table.Files != nil {
			scans = append(scans, scan)
		} else if t, found := s.find(scan.Table.Dataset); found {
			for _, behind := range t.fileScans {
				if !slices.Contains(scans, behind) {
					scans = append(scans, behind)
				}
			}
		}
	}
	return scans
}

func (e *engine) Register(name string, schema columns.Schema, rows lineage.Dataset[Block]) (*plan.Table, error) {
	if e.kind == MapReduce {
		return nil, errNoDatasets
	}
	return e.add(table{current: &plan.Table{Name: name, Schema: schema, Statistics: unknownSize(schema)}, rows: rows}), nil
}

func (e *engine) Dataset(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings) (lineage.Dataset[Block], error) {
	if e.kind == MapReduce {
		return lineage.Dataset[Block]{}, errNoDatasets
	}
	q, err := e.divide(ctx, node, ids, settings, false)
	if err != nil {
		return lineage.Dataset[Block]{}, err
	}
	// Its jobs are no query's. And a chain reuses a step only if its argument is the same, whatever ran before it.
	q.measuring = pipeline.Measuring{}
	t, err := e.tableOf(ctx, q)
	return t.rows, err
}

func (e *engine) tableOf(ctx context.Context, q *query) (table, error) {
	g, err := e.graphOf(ctx, q)
	if err != nil {
		return table{}, err
	}
	g.Keep = true
	return table{rows: rowsDefinition.New(e.app, g), fileScans: e.fileScans(&q.Plan)}, nil
}

func (e *engine) Cache(ctx context.Context, name string, node plan.Node, ids *plan.IDs, settings Settings, eager bool) (*plan.Table, error) {
	if e.kind != Cached {
		return nil, nil
	}
	q, err := e.divide(ctx, node, ids, settings, false)
	if err != nil {
		return nil, err
	}
	t, err := e.tableOf(ctx, q)
	if err != nil {
		return nil, err
	}
	title := public(cmp.Or(settings.Title, name), maxLine)
	t.rows.SetName(title)
	t.shown = e.showPlan(graphRunner{e}, q, "Caching "+title)
	estimate := optimize.Estimate(node)
	t.current = &plan.Table{Name: name, Schema: plan.Schema(node.Output()), Statistics: plan.Statistics{Rows: estimate.Rows, Bytes: estimate.Bytes}}
	t.cached, t.unmeasured = true, !eager
	err = t.rows.Persist(settings.Level, 1)
	if err == nil && eager {
		t.current.Statistics, err = measure(e.showingPlan(ctx, t.shown), e.app, t)
	}
	if err != nil {
		_ = t.rows.Release(ctx) // Otherwise it goes with the application.
		return nil, plain(err)
	}
	return e.add(t), nil
}

// measureFilled finds the statistics of the tables that a query has finished filling.
func (e *engine) measureFilled(ctx context.Context, g graph) {
	for id := range g.Tables {
		t, found := e.find(id)
		if !found || !t.unmeasured || !t.rows.Filled() {
			continue
		}
		measured := *t.current
		ctx := e.showingPlan(ctx, &shownPlan{aside: " (the cache's statistics)"})
		var err error
		if measured.Statistics, err = measure(ctx, e.app, t); err != nil {
			return // The query's answer stands, and the next query tries again.
		}
		t.current, t.unmeasured = &measured, false
		e.mu.Lock()
		if _, found := e.tables[id]; found {
			e.tables[id] = t
		}
		e.mu.Unlock()
	}
}

func (s *tableSet) Current(table *plan.Table) *plan.Table {
	if t, found := s.find(table.Dataset); found {
		return t.current
	}
	return table
}

func (s *tableSet) Uncache(ctx context.Context, table *plan.Table) error {
	return s.drop(ctx, table.Dataset)
}

func (s *tableSet) drop(ctx context.Context, id int) error {
	s.mu.Lock()
	t, found := s.tables[id]
	delete(s.tables, id)
	s.mu.Unlock()
	if !found {
		return nil
	}
	// Release alone would keep the partitions while a table that was made from them lasts.
	return errors.Join(t.rows.Unpersist(ctx), t.rows.Release(ctx))
}

func (s *tableSet) Close(ctx context.Context) (err error) {
	s.mu.Lock()
	tables := maps.Clone(s.tables)
	s.mu.Unlock()
	var steps []*Step
	for id, t := range tables {
		if t.step != nil {
			steps = append(steps, t.step)
		} else {
			err = errors.Join(err, s.drop(ctx, id))
		}
	}
	return errors.Join(err, s.free(ctx, steps))
}
