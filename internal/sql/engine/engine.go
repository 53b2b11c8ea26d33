// Package engine runs optimized plans, on the cached engine or as MapReduce jobs.
//
// Both get the same stages from package physical, and their tasks run those with package
// pipeline. The cached engine makes them one graph of lineage. MapReduce makes a job of each
// shuffle, and keeps nothing between its jobs but files. Neither has a scheduler, shuffle,
// sampler, store or commit of its own.
package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/pipeline"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/source"
	"example.com/tandem/internal/sql/sqlerr"
)

// A Kind says where data lives between the steps of a query.
type Kind uint8

// The kinds of engine.
const (
	Cached    Kind = iota // It runs one graph of stages, and keeps the tables that it is asked to.
	Uncached              // It is the cached engine, but it keeps no table.
	MapReduce             // It runs a job for each shuffle, with files between the jobs.
)

// Settings say how a query is divided. The zero value leaves everything to the planner.
type Settings struct {
	// Partitions is the number of partitions of each shuffle.
	Partitions int
	// LeafPartitions is the number of partitions of VALUES, and of a range that names none.
	LeafPartitions int
	// BroadcastBytes is the size up to which a side of a join is sent to every task. If it is
	// negative, only a hint or a join with no keys broadcasts.
	BroadcastBytes int64
	// ScratchDir is where MapReduce puts the files between its jobs.
	ScratchDir string
	// SplitAggregates has an aggregate of rows that one task makes run in two phases all the same.
	SplitAggregates bool
	// FillSlots gives even a small shuffle a partition for each slot.
	FillSlots bool
	// Level says where Cache keeps its table.
	Level lineage.Level
	// Title names that table on the job tracker's pages, if its own name says too little.
	Title string
}

// An Engine runs optimized plans. It is safe for concurrent use.
type Engine interface {
	// Query gives yield the plan's rows, in order. The batches have no selection, and are yield's to keep.
	Query(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings, yield func(columns.Batch) error) error
	// Write writes the plan's rows as files. It refuses to overwrite what the plan reads.
	Write(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings, to plan.Destination) error
	// Explain describes how the plan would run. With analyze it runs it, and adds what it measured.
	Explain(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings, analyze bool) (string, error)
	// Tree describes the same stages as one tree, from the result down through the exchanges to the scans.
	Tree(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings) (string, error)
	// Checkpoint saves the plan's rows in files that every tracker reaches, and returns a table of
	// those, which every kind of engine reads. They last until remove is called, or the application ends.
	Checkpoint(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings) (_ *plan.Table, remove func(), err error)
	// As returns an engine of a kind that shares this one's tables.
	As(kind Kind) Engine

	// Cache returns a table that keeps the plan's rows, or nil if the engine keeps nothing. Unless
	// it is eager, the table is filled by the queries that read it.
	Cache(ctx context.Context, name string, node plan.Node, ids *plan.IDs, settings Settings, eager bool) (*plan.Table, error)
	// Current returns a table with the statistics that have been measured since it was made, if any.
	Current(table *plan.Table) *plan.Table
	// Uncache gives up a table from Cache or Register. No later plan may read it.
	Uncache(ctx context.Context, table *plan.Table) error
	// Close gives up all the tables.
	Close(ctx context.Context) error

	// Register returns a table that reads a dataset, whose batches have the schema's columns.
	// The engine releases the dataset when it gives the table up.
	Register(name string, schema columns.Schema, rows lineage.Dataset[Block]) (*plan.Table, error)
	// Dataset returns the plan's rows as a dataset. It runs no job.
	Dataset(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings) (lineage.Dataset[Block], error)

	// Steps makes and runs the tables that RDDs are.
	Steps(settings Settings) Steps
}

// New returns an engine that runs its queries in the application.
func New(app *driver.App, kind Kind) Engine {
	return &engine{app, kind, &tableSet{tables: map[int]table{}, persisted: map[*Step]bool{}}}
}

type engine struct {
	app  *driver.App
	kind Kind
	*tableSet
}

func (e *engine) As(kind Kind) Engine { return &engine{e.app, kind, e.tableSet} }

// A runner takes a query's stages to where they run.
type runner interface {
	// stream returns the last stage's rows.
	stream(ctx context.Context, q *query) columns.Stream
	// describe lays the stages out, for EXPLAIN and for the job tracker's pages.
	describe(x *explainer)
	// summary says in a sentence how they run.
	summary(p *physical.Plan) string
}

// A clusterRunner is a runner whose tasks can write files.
type clusterRunner interface {
	runner
	write(ctx context.Context, q *query, to plan.Destination) error
	// save writes the last stage's rows as blocks, in a folder of its choice within workDir.
	save(ctx context.Context, q *query, workDir string) (dir string, err error)
}

// A query is a plan that has been divided.
type query struct {
	physical.Plan
	Settings
	measuring   pipeline.Measuring
	figures     meter.Operators // If it analyzes, this gets what its operators have done.
	earlierJobs int             // that MapReduce has run for the same origin
	inChain     bool            // More jobs may follow its own.
}

func (e *engine) newQuery(p *physical.Plan) *query {
	return &query{Plan: *p, measuring: pipeline.Measuring{Plan: int(driver.State[numbers](e.app).plans.Add(1))}}
}

const (
	definitionName = "tandem sql" // It is taken in both engines, so it is one that no user would choose.
	queryTitle     = "query"      // It names a query in the cached engine's errors.
)

func (e *engine) divide(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings, streamed bool) (*query, error) {
	trackers, err := e.app.Trackers(ctx)
	if err != nil {
		return nil, err
	}
	config := e.app.Config().Job
	options := physical.Options{
		SlotMemory: math.MaxInt64, Streamed: streamed, LeafPartitions: settings.LeafPartitions, FillSlots: settings.FillSlots,
		Partitions: cmp.Or(settings.Partitions, config.Reducers), BroadcastBytes: settings.BroadcastBytes, SplitAggregates: settings.SplitAggregates,
	}
	for _, tracker := range trackers {
		memory := min(tracker.Memory, cmp.Or(int64(config.ExecutorMemory), tracker.Memory))
		options.Slots += tracker.Slots
		options.SlotMemory = min(options.SlotMemory, memory/int64(max(tracker.Slots, 1)))
	}
	options.Slots = max(options.Slots, 1)
	divided, err := physical.Divide(node, ids, options)
	if e.kind == MapReduce && slices.ContainsFunc(divided.Scans(), needsCachedEngine) {
		return nil, errNoDatasets
	}
	q := e.newQuery(divided)
	q.Settings = settings
	return q, err
}

// needsCachedEngine reports whether a scan reads a dataset that isn't a step.
func needsCachedEngine(scan *plan.Scan) bool {
	return scan.Table.Files == nil && scan.Table.Partitions == 0
}

func (e *engine) runnerOf(q *query) runner {
	if isLocal(&q.Plan) {
		return localRunner{e.app}
	}
	return e.cluster()
}

func (e *engine) cluster() clusterRunner {
	if e.kind == MapReduce {
		return jobRunner{e}
	}
	return graphRunner{e}
}

func (e *engine) Query(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings, yield func(columns.Batch) error) error {
	q, err := e.divide(ctx, node, ids, settings, true)
	if err != nil {
		return err
	}
	return e.run(ctx, q, yield)
}

func (e *engine) run(ctx context.Context, q *query, yield func(columns.Batch) error) error {
	return plain(pipeline.Limit(e.runnerOf(q).stream(ctx, q), q.Offset, q.Count)(yield))
}

func (e *engine) Write(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings, to plan.Destination) error {
	out := source.Output(to, plan.Schema(node.Output()))
	if err := out.Err(); err != nil {
		return err
	}
	q, err := e.divide(ctx, node, ids, settings, false)
	if err == nil && (to.Mode == plan.Overwrite || to.Mode == plan.OverwritePartitions) {
		err = e.refuseOwnInput(ctx, q, out.Dir())
	}
	if err != nil {
		return err
	}
	return plain(e.cluster().write(ctx, q, to))
}

// refuseOwnInput looks at the whole query, since the job that claims the folder may be the last of several.
func (e *engine) refuseOwnInput(ctx context.Context, q *query, dir string) error {
	fs := e.app.FS().WithContext(ctx)
	dir, err := fs.Resolve(dir)
	if err != nil {
		return err
	}
	for _, scan := range e.fileScans(&q.Plan) {
		files, err := inputOf(scan).Files(fs)
		if err != nil {
			return err
		}
		if file, found := fs.FindWithin(dir, files); found {
			return sqlerr.New("UNSUPPORTED_OVERWRITE.PATH",
				"%s holds the query's own input %s, which overwriting could destroy: write to another folder", dir, file.Path)
		}
	}
	return nil
}

// plain returns an error of SQL that a task has reported, without the name of its job.
func plain(err error) error {
	failure, failed := errors.AsType[*wire.Failure](err)
	if !failed || failure.Kind != wire.Permanent {
		return err
	}
	class := sqlerr.Class(failure)
	if message, found := strings.CutPrefix(failure.Message, "["+class+"] "); found {
		return sqlerr.New(class, "%s", message)
	}
	return failure
}
