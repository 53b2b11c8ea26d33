// Package console runs SQL for the tandem command, from scripts or in a shell, and prints the
// results as they arrive, so that its memory doesn't grow with them.
package console

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/syntax"
)

// A Console runs statements in a session and prints their results.
type Console struct {
	Session    *session.Session
	Parameters session.Parameters
	Format     Format
	MaxRows    int // A query stops after this many rows, unless it is 0.
}

// A Format prints one result after another.
type Format interface {
	// begin comes when the first rows are there, so a statement that fails sooner prints nothing.
	begin(result heading) error
	add(batch columns.Batch) error
	end(how outcome) error
}

// A heading is what is known of a result before its rows.
type heading struct {
	schema columns.Schema
	zone   string
	isPlan bool // Its one value is EXPLAIN's lines.
}

// texts returns a batch's values as show() spells them.
func (h heading) texts(batch columns.Batch) (_ []*columns.Vector, err error) {
	texts := make([]*columns.Vector, len(batch.Columns))
	for i := 0; i < len(texts) && err == nil; i++ {
		texts[i], err = cast.Text(batch.Columns[i], h.zone)
	}
	return texts, err
}

// An outcome is how a statement ended.
type outcome struct {
	hasColumns bool
	rows       int
	took       time.Duration
	cut        bool // It has more rows than MaxRows.
	failed     bool
}

// Run runs a script's statements, up to the first that fails.
func (c *Console) Run(ctx context.Context, script *Script) error {
	for _, statement := range script.Statements {
		how, err := c.run(ctx, script, statement)
		if err != nil {
			return script.Locate(statement, err)
		}
		if how.cut {
			progress.Note(ctx, how.summary())
		}
	}
	return nil
}

var errCut = errors.New("enough rows have been printed")

func (c *Console) run(ctx context.Context, script *Script, statement syntax.Statement) (how outcome, err error) {
	defer progress.Clear(ctx)
	ctx, noteTotals := watchTotals(engine.WithOrigin(ctx, script.Origin(statement)))
	defer noteTotals()
	start := time.Now()
	result, err := c.Session.Run(ctx, statement, c.Parameters)
	if err != nil {
		return how, err
	}
	_, isPlan := statement.(*syntax.Explain)
	begun := false
	begin := func() error {
		progress.Clear(ctx)
		if begun {
			return nil
		}
		begun = true
		return c.Format.begin(heading{result.Schema, c.Session.Zone(), isPlan})
	}
	err = result.Batches(func(batch columns.Batch) error {
		if c.MaxRows > 0 && how.rows+batch.Len > c.MaxRows {
			batch.Len, how.cut = c.MaxRows-how.rows, true
		}
		how.rows += batch.Len
		if err := cmp.Or(context.Cause(ctx), begin()); err != nil {
			return err
		}
		if err := c.Format.add(batch); err != nil || !how.cut {
			return err
		}
		return errCut
	})
	if err == nil || errors.Is(err, errCut) {
		err = begin()
	}
	how.hasColumns, how.took, how.failed = len(result.Schema) > 0, time.Since(start), err != nil
	if begun {
		progress.Clear(ctx)
		err = cmp.Or(err, c.Format.end(how))
	}
	return how, err
}

// watchTotals returns a function that tells the user if the context's jobs have left out rows of totals.
func watchTotals(ctx context.Context) (_ context.Context, note func()) {
	var skipped atomic.Bool
	watched := driver.Observe(ctx, func(job *driver.Result) {
		if job.Counters()[records.TotalsSkipped] > 0 {
			skipped.Store(true)
		}
	})
	return watched, func() {
		if skipped.Load() {
			progress.Note(ctx, "rows of totals were left out; --totals keep reads them as data")
		}
	}
}

// An output gathers text, and writes it in pieces that end where a row does.
type output struct {
	w    io.Writer
	text []byte
	used bool // A result has been printed.
}

// separate puts an empty line between two results.
func (o *output) separate() {
	if o.used {
		o.text = append(o.text, '\n')
	}
	o.used = true
}

func (o *output) flush() error {
	_, err := o.w.Write(o.text)
	o.text = o.text[:0]
	return err
}
