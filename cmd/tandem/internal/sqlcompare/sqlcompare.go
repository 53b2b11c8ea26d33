// Package sqlcompare runs SQL statements as a script of package compare, with a session for
// each run of each arm. It sums up each answer in a few bytes, so that none is held whole, and
// has every write go to the run's own folder.
package sqlcompare

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"example.com/tandem"
	"example.com/tandem/cmd/tandem/internal/answer"
	"example.com/tandem/cmd/tandem/internal/console"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/syntax"
)

// Compare runs the work through each arm. If the answers differ, it returns both the report and an error.
func Compare(ctx context.Context, app *tandem.App, work *console.Work, options compare.Options) (*report.Report, error) {
	if !slices.ContainsFunc(work.Statements, isRound) {
		return nil, errors.New("there is no query to compare")
	}
	if slices.ContainsFunc(work.Statements, setsEngine) {
		return nil, errors.New("each arm has its own engine, so remove SET " + session.EngineSetting)
	}
	files, err := surveyFiles(driver.Of(app).FS().WithContext(ctx), work)
	if err != nil {
		return nil, err
	}
	now, seed := time.Now(), rand.Int64()
	script := compare.Script{Name: "sql", Paths: files.inputs, Run: func(ctx context.Context, arm *compare.ScriptRun) (_ compare.ScriptResult, err error) {
		r := &run{ScriptRun: arm, work: work, now: now, seed: seed, session: session.New(driver.Of(arm.App), Engines[arm.Arm])}
		defer func() { err = errors.Join(err, r.session.Close(context.WithoutCancel(ctx))) }()
		if r.statements, err = files.redirect(work, arm); err != nil {
			return nil, err
		}
		return &r.answers, r.all(ctx)
	}}
	return script.Compare(ctx, app, options)
}

// Engines has the engine of each arm.
var Engines = map[string]engine.Kind{
	report.Hadoop: engine.MapReduce, report.MapReduce: engine.MapReduce, report.Uncached: engine.Uncached, report.Cached: engine.Cached,
	report.CachedDisk: engine.Cached, report.CachedEncoded: engine.Cached,
}

func setsEngine(statement syntax.Statement) bool {
	set, isSet := statement.(*syntax.Set)
	return isSet && set.Key == session.EngineSetting && set.Value != nil
}

// isRound reports whether a statement computes rows, to give or to write.
func isRound(statement syntax.Statement) bool {
	_, isQuery := statement.(*syntax.QueryStatement)
	return isQuery || Writes(statement)
}

// Writes reports whether a statement computes rows and writes them.
func Writes(statement syntax.Statement) bool {
	switch s := statement.(type) {
	case *syntax.Insert, *syntax.InsertDirectory:
		return true
	case *syntax.CreateTable:
		return s.Query != nil
	}
	return false
}

// A run is the work on one arm.
type run struct {
	*compare.ScriptRun
	work       *console.Work
	statements []syntax.Statement // those of work, but writing to the run's own folder
	session    *session.Session
	answers    answers
	written    []output

	// Every run starts with the same, so that the clock and rand() don't set the arms apart.
	now  time.Time
	seed int64
}

// all times every statement. One that is no round counts in the next, or else before the first or after the last.
func (r *run) all(ctx context.Context) error {
	first := slices.IndexFunc(r.statements, isRound)
	err := r.prepare(ctx, r.statements[:first])
	rest := r.statements[first:]
	for err == nil && len(rest) > 0 {
		n := 1 + slices.IndexFunc(rest, isRound)
		if n == 0 {
			err = r.Finish(ctx, func(ctx context.Context) error { return r.each(ctx, rest) })
			break
		}
		err = r.Round(ctx, label(rest[n-1]), func(ctx context.Context) error { return r.each(ctx, rest[:n]) })
		if err == nil && r.answers.Queries[len(r.answers.Queries)-1].OnlyCounted() {
			r.OnlyCounted()
		}
		rest = rest[n:]
	}
	if err == nil {
		err = r.CountHeld(ctx)
	}
	if err != nil {
		return err
	}
	return r.readBack(ctx)
}

// prepare times its parts one by one, so that finding a table's types doesn't warm the reads that cache it.
func (r *run) prepare(ctx context.Context, statements []syntax.Statement) error {
	if _, err := r.Prepare(ctx, func(ctx context.Context) error { return r.work.AddTables(ctx, r.session) }); err != nil {
		return err
	}
	if r.Arm == report.Cached {
		filling, err := r.Prepare(ctx, r.cacheTables)
		if err != nil {
			return err
		}
		if filling.LocalBytesWritten > 0 {
			r.Note(prose.Bytes(filling.LocalBytesWritten) + " of the tables didn't fit in memory, and went to local disk")
		}
	}
	_, err := r.Prepare(ctx, func(ctx context.Context) error { return r.each(ctx, statements) })
	return err
}

func (r *run) cacheTables(ctx context.Context) error {
	for _, table := range r.work.Tables {
		ctx := engine.WithOrigin(ctx, engine.Origin{Title: "cache table " + table.Name})
		if _, err := r.session.Run(ctx, &syntax.Cache{Table: syntax.Name{Parts: []string{table.Name}}}, session.Parameters{}); err != nil {
			return fmt.Errorf("caching the table %s: %w", table.Name, err)
		}
	}
	return nil
}

func (r *run) each(ctx context.Context, statements []syntax.Statement) error {
	for _, statement := range statements {
		if err := r.one(ctx, statement); err != nil {
			return r.work.Locate(statement, err)
		}
	}
	return nil
}

func (r *run) one(ctx context.Context, statement syntax.Statement) error {
	if _, isExplain := statement.(*syntax.Explain); isExplain {
		return nil // It changes nothing, and with ANALYZE would add a whole query to the next one's time.
	}
	if err := r.setFolders(); err != nil {
		return err
	}
	if err := r.noteWrite(ctx, statement); err != nil {
		return err
	}
	r.seed++
	r.session.FixMoment(r.now, r.seed)
	origin := r.work.Origin(statement)
	origin.Title = "preparation"
	if isRound(statement) {
		origin.Title = fmt.Sprint("query ", len(r.answers.Queries)+1) // The report numbers them so.
	}
	result, err := r.session.Run(engine.WithOrigin(ctx, origin), statement, r.work.Parameters)
	if err != nil || !isRound(statement) {
		return err
	}
	var query syntax.Query
	if s, isQuery := statement.(*syntax.QueryStatement); isQuery {
		query = s.Query
	}
	rows, err := answer.Summarise(result, query, r.session.Zone())
	rows.Label = label(statement)
	r.answers.Queries = append(r.answers.Queries, rows)
	return err
}

// setFolders comes before each statement, since the script may have set or reset them.
func (r *run) setFolders() error {
	folders := map[string]string{"spark.sql.warehouse.dir": "warehouse"}
	if Engines[r.Arm] == engine.MapReduce {
		folders["spark.tandem.scratch.dir"] = "between-jobs"
	}
	for setting, name := range folders {
		dir, err := r.Folder(name)
		if err == nil {
			err = r.session.Set(setting, dir)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// label returns the start of a statement on one line, after any comment on the line above it.
func label(statement syntax.Statement) string {
	const most = 160
	place, text := statement.Place(), statement.Text()
	before := strings.TrimRight(place.Text[:place.Start], " \t\r\n")
	if comment, found := strings.CutPrefix(strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]), "--"); found && strings.Trim(comment, "- ") != "" {
		text = strings.Trim(comment, "- ") + ": " + text
	}
	line := []rune(strings.Join(strings.Fields(fmt.Sprintf("%.4000s", text)), " "))
	if len(line) > most {
		return string(line[:most-1]) + "…"
	}
	return string(line)
}
