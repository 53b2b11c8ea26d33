// Package dataframe asks questions of tables from Go, on either engine, with Spark SQL's meaning.
//
// A [Frame] describes rows, and its methods return new frames. They take expressions as SQL
// text, in which each ? stands for an argument. Nothing is read until an action, such as
// [Collect], [Frame.Count] or [Frame.Write], which also reports any mistake made on the way.
package dataframe

import (
	"context"
	"errors"
	"slices"

	"example.com/tandem"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

// An Engine runs a session's queries.
type Engine = engine.Kind

// The engines.
const (
	Cached    Engine = engine.Cached    // It runs one graph of stages, and can keep frames in memory.
	MapReduce Engine = engine.MapReduce // It runs a job for each shuffle, and keeps nothing.
)

// A Session has views, settings and cached frames. It is safe for concurrent use.
type Session struct {
	app  *tandem.App
	core *session.Session
}

// NewSession returns a session that runs its queries in an application.
func NewSession(app *tandem.App, on Engine) *Session {
	return &Session{app, session.New(driver.Of(app), on)}
}

// Close frees what the session has cached. So does closing the application.
func (s *Session) Close(ctx context.Context) error { return s.core.Close(ctx) }

// Table returns the rows of files, folders and globs. Their format, layout and types are found from them.
func (s *Session) Table(paths ...string) Frame {
	if len(paths) == 0 {
		return Frame{err: errors.New("a table needs a path")}
	}
	return Frame{session: s, core: session.FilesFrame(slices.Clone(paths))}
}

// SQL returns the rows of a query. The temporary views that it names are those that exist now.
func (s *Session) SQL(query string, args ...any) Frame {
	statement, err := bound(parse.Statement, query, args)
	if err != nil {
		return Frame{err: err}
	}
	q, isQuery := statement.(*syntax.QueryStatement)
	if !isQuery {
		return Frame{err: errors.New("only a query makes a frame; Exec runs other statements")}
	}
	return Frame{session: s, core: s.core.QueryFrame(q.Query), texts: []string{query}}
}

// Exec runs a statement, such as CREATE TABLE, INSERT or SET, and drops any rows that it gives.
func (s *Session) Exec(ctx context.Context, statement string, args ...any) error {
	parsed, err := bound(parse.Statement, statement, args)
	if err != nil {
		return err
	}
	result, err := s.core.Run(engine.WithOrigin(ctx, engine.Origin{Text: statement, Site: callSite()}), parsed, session.Parameters{})
	if err != nil {
		return err
	}
	return result.Batches(func(columns.Batch) error { return nil })
}

// ErrorClass returns Spark's name for an error's kind, such as DIVIDE_BY_ZERO, or "" if it has none.
func ErrorClass(err error) string {
	if err == nil {
		return ""
	}
	return sqlerr.Class(err)
}
