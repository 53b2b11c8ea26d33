// Package engine runs optimized plans, on the cached engine or as MapReduce jobs.
package engine

import (
	"context"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/plan"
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
	// BroadcastBytes is the size up to which a side of a join is sent to every task. If it is
	// negative, only a hint or a join with no keys broadcasts.
	BroadcastBytes int64
	// ScratchDir is where MapReduce puts the files between its jobs.
	ScratchDir string
}

// An Engine runs optimized plans. It is safe for concurrent use.
type Engine interface {
	// Query gives yield the plan's rows, in order. The batches have no selection, and are yield's to keep.
	Query(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings, yield func(columns.Batch) error) error
	// Write writes the plan's rows as files. It refuses to overwrite what the plan reads.
	Write(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings, to plan.Destination) error
	// Explain describes how the plan would run. With analyze it runs it, and adds what it measured.
	Explain(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings, analyze bool) (string, error)
	// Cache returns a table that keeps the plan's rows, or nil if the engine keeps nothing. Unless
	// it is eager, the table is filled by the first query that reads it.
	Cache(ctx context.Context, name string, node plan.Node, ids *plan.IDs, settings Settings, eager bool) (*plan.Table, error)
	// Uncache frees a table that Cache returned. No later plan may read it.
	Uncache(ctx context.Context, table *plan.Table) error
	// Close frees all the tables.
	Close(ctx context.Context) error
}

// New returns an engine that runs its queries in the application.
func New(*driver.App, Kind) Engine { return unbuilt{} }

type unbuilt struct{}

var errUnbuilt = sqlerr.Refuse("running queries yet")

func (unbuilt) Query(context.Context, plan.Node, *plan.IDs, Settings, func(columns.Batch) error) error {
	return errUnbuilt
}

func (unbuilt) Write(context.Context, plan.Node, *plan.IDs, Settings, plan.Destination) error {
	return errUnbuilt
}

func (unbuilt) Explain(context.Context, plan.Node, *plan.IDs, Settings, bool) (string, error) {
	return "", errUnbuilt
}

func (unbuilt) Cache(context.Context, string, plan.Node, *plan.IDs, Settings, bool) (*plan.Table, error) {
	return nil, errUnbuilt
}
func (unbuilt) Uncache(context.Context, *plan.Table) error { return nil }
func (unbuilt) Close(context.Context) error                { return nil }
