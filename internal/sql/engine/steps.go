package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/plan"
)

// A Step is a table that a small plan makes from files or earlier steps, as an RDD is. Its partitions
// are fixed and numbered, and any query may scan it, on any kind of engine.
//
// On the cached engine each step is a dataset, so a plan never grows with its lineage, and a shuffle
// serves later actions too. MapReduce joins the steps into jobs anew for each action.
type Step struct {
	name    string
	table   *plan.Table
	holders atomic.Int64 // its maker, later steps and running actions

	mu sync.Mutex
	derivation
	rows    *lineage.Dataset[Block] // nil until the cached engine needs it
	level   *lineage.Level          // nil unless it is to be persisted
	keptAt  *lineage.Level          // nil unless rows is persisted
	title   string                  // of its stored partitions
	cleanup []func()
}

// A derivation is how a step is made. A checkpoint replaces it.
type derivation struct {
	root    plan.Node // nil if the planner has divided a query
	query   *query
	parents []*Step
	shown   *shownPlan // nil until the cached engine needs the step, and after a checkpoint
}

// Table returns the table of the step's rows.
func (s *Step) Table() *plan.Table { return s.table }

// Partitions returns how many the step has, which is at least 1.
func (s *Step) Partitions() int { return s.table.Partitions }

// Scan returns a node that reads all of the step, for the plan of a later one.
func (s *Step) Scan() *plan.Scan { return scanOf(s.table) }

func scanOf(table *plan.Table) *plan.Scan {
	scan, ids := &plan.Scan{Table: table}, new(plan.IDs)
	for i, field := range table.Schema {
		scan.Columns, scan.Fields = append(scan.Columns, ids.New(field.Name, field.Type, field.Nullable)), append(scan.Fields, i)
	}
	return scan
}

// Hold keeps the step until one more call of [Steps.Release]. The caller must hold it already.
func (s *Step) Hold() { s.holders.Add(1) }

func (s *Step) derived() derivation {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.derivation
}

// Steps makes and runs steps, on one kind of engine and with one set of settings.
type Steps struct {
	e        *engine
	settings Settings
}

func (e *engine) Steps(settings Settings) Steps { return Steps{e, settings} }

// Add returns the step of a plan that physical.DivideNumbered takes, which has a Repartition only at
// its top. The caller must hold the steps that it scans. cleanup, unless it is nil, is called when
// the step has gone.
func (s Steps) Add(name string, root plan.Node, cleanup func()) *Step {
	return s.add(&Step{name: name, derivation: derivation{root: root, query: s.e.numbered(root)}}, physical.NumberedPartitions(root), cleanup)
}

// numbered returns the query of a plan over steps.
func (e *engine) numbered(root plan.Node) *query { return e.newQuery(physical.DivideNumbered(root)) }

// AddQuery is Add for any optimized plan, which is divided now. It runs no job.
func (s Steps) AddQuery(ctx context.Context, name string, node plan.Node, ids *plan.IDs, cleanup func()) (*Step, error) {
	q, err := s.e.divide(ctx, node, ids, s.settings, false)
	if err != nil {
		return nil, err
	}
	step := &Step{name: name, derivation: derivation{query: q}}
	rows, err := s.e.datasetOf(step)
	if err != nil {
		return nil, err
	}
	partitions, err := rows.Partitions(ctx)
	if err != nil {
		rows.Forget()
		return nil, plain(err)
	}
	return s.add(step, partitions, cleanup), nil
}

func (s Steps) add(step *Step, partitions int, cleanup func()) *Step {
	schema := resultSchema(&step.query.Plan)
	step.table = &plan.Table{Name: step.name, Schema: schema, Partitions: partitions, Statistics: unknownSize(schema)}
	if cleanup != nil {
		step.cleanup = append(step.cleanup, cleanup)
	}
	step.parents = s.e.stepsIn(&step.query.Plan)
	for _, parent := range step.parents {
		parent.Hold()
	}
	step.Hold()
	s.e.add(table{current: step.table, step: step})
	return step
}

// Release gives up a hold on each of some steps, and frees those that nothing else holds.
func (s Steps) Release(ctx context.Context, steps ...*Step) error {
	var gone []*Step
	for left := slices.Clone(steps); len(left) > 0; {
		step := left[len(left)-1]
		if left = left[:len(left)-1]; step.holders.Add(-1) == 0 {
			gone, left = append(gone, step), append(left, step.derived().parents...)
		}
	}
	return s.e.free(ctx, gone)
}

// free asks the cached engine what is no longer needed just once, since that walks the whole lineage.
func (s *tableSet) free(ctx context.Context, steps []*Step) (err error) {
	var storing *lineage.Dataset[Block]
	for _, step := range steps {
		s.mu.Lock()
		delete(s.tables, step.table.Dataset)
		delete(s.persisted, step)
		s.mu.Unlock()
		step.mu.Lock()
		if step.rows != nil && storing == nil && (step.keptAt != nil || len(step.query.Stages) > 1 || step.root == nil || len(step.cleanup) > 0) {
			storing = step.rows
		} else if step.rows != nil {
			step.rows.Forget()
		}
		for _, cleanup := range step.cleanup {
			cleanup()
		}
		step.cleanup, step.level, step.keptAt = nil, nil, nil
		step.mu.Unlock()
	}
	if storing != nil {
		err = storing.Release(ctx)
	}
	return err
}

// datasetOf makes a step's dataset, and those of the steps before it, when they are first needed.
func (e *engine) datasetOf(step *Step) (lineage.Dataset[Block], error) {
	step.mu.Lock()
	defer step.mu.Unlock()
	if step.rows == nil {
		g, err := e.graphOver(step.query)
		if err != nil {
			return lineage.Dataset[Block]{}, err
		}
		step.rows, step.shown = new(stepDefinition.New(e.app, g)), e.showPlan(graphRunner{e}, step.query, step.name)
	}
	return *step.rows, nil
}

var stepDefinition = lineage.Define[graph, Block]("tandem RDD", func(g graph) *lineage.Operator { return g.blocks() })

// Persist has the cached engine keep each partition when it next computes it. The title names
// them on the job tracker's pages.
func (s Steps) Persist(step *Step, level lineage.Level, title string) {
	step.mu.Lock()
	step.title = public(cmp.Or(title, step.name), maxLine)
	step.mu.Unlock()
	s.e.setLevel(step, &level)
}

// Unpersist frees a step's stored partitions.
func (s Steps) Unpersist(ctx context.Context, step *Step) error {
	s.e.setLevel(step, nil)
	return step.applyLevel(ctx, false)
}

func (s *tableSet) setLevel(step *Step, level *lineage.Level) {
	step.mu.Lock()
	defer step.mu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if step.level = level; level == nil {
		delete(s.persisted, step)
	} else {
		s.persisted[step] = true
	}
}

// applyLevels comes before each action, since the kind of engine may have changed since the last.
func (e *engine) applyLevels(ctx context.Context) (err error) {
	if e.kind == MapReduce {
		return nil
	}
	e.mu.Lock()
	steps := slices.Collect(maps.Keys(e.persisted))
	e.mu.Unlock()
	for _, step := range steps {
		err = errors.Join(err, step.applyLevel(ctx, e.kind == Cached))
	}
	return err
}

// applyLevel reads the level only now, since another call may just have unpersisted or freed the step.
func (s *Step) applyLevel(ctx context.Context, caches bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	was, level := s.keptAt, s.level
	if !caches {
		level = nil
	}
	if s.rows != nil && level != nil {
		s.rows.SetName(s.title)
	}
	if s.rows == nil || level == nil && was == nil || level != nil && was != nil && *level == *was {
		return nil
	}
	if s.keptAt = level; level == nil {
		return s.rows.Unpersist(ctx)
	}
	return s.rows.Persist(*level, 1)
}

// Stored says what the cluster has of a persisted step.
func (s Steps) Stored(ctx context.Context, step *Step) (lineage.Storage, error) {
	step.mu.Lock()
	rows, kept := step.rows, step.keptAt != nil
	step.mu.Unlock()
	if !kept {
		return lineage.Storage{}, nil
	}
	return rows.Storage(ctx)
}

// ancestry returns some steps and all that they are made from, and how many read each.
func ancestry(steps ...*Step) (all []*Step, readers map[*Step]int) {
	readers = map[*Step]int{}
	meet := func(steps []*Step) {
		for _, step := range steps {
			if readers[step]++; readers[step] == 1 {
				all = append(all, step)
			}
		}
	}
	meet(steps)
	for i := 0; i < len(all); i++ {
		meet(all[i].derived().parents)
	}
	return all, readers
}
