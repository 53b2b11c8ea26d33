// Package sqltest holds SQL to the answers of a real Spark: the transcripts in testdata, which
// record.py writes, and Spark's own golden files.
package sqltest

import (
	"context"
	"fmt"
	"runtime/debug"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/tandemtest"
)

func TestMain(m *testing.M) { tandemtest.Main(m) }

// A client runs statements in a session of its own.
type client struct {
	t       testing.TB
	session *session.Session
}

func newClient(t testing.TB, app *tandem.App, kind engine.Kind) client {
	c := client{t, session.New(driver.Of(app), kind)}
	t.Cleanup(func() {
		if err := c.session.Close(context.Background()); err != nil {
			t.Error(err)
		}
	})
	c.must("SET spark.sql.warehouse.dir=`" + t.TempDir() + "`")
	return c
}

// An answer is what tandem made of a statement.
type answer struct {
	statement syntax.Statement // nil if it didn't parse
	schema    columns.Schema
	rows      []string
	err       error
}

func (a answer) refused() bool { return a.err != nil && sqlerr.Class(a.err) == sqlerr.NotImplemented }

// ask runs a statement. A panic becomes an error with no class, which agrees with nothing.
func (c client) ask(text string) (a answer) {
	defer func() {
		if failure := recover(); failure != nil {
			a.err = fmt.Errorf("panic: %v\n%s", failure, panicFrames(debug.Stack()))
		}
	}()
	a.statement, a.err = parse.Statement(text)
	if a.err != nil {
		return a
	}
	ctx, cancel := context.WithTimeout(c.t.Context(), 2*time.Minute)
	defer cancel()
	result, err := c.session.Run(ctx, a.statement, session.Parameters{})
	if err != nil {
		return answer{statement: a.statement, err: err}
	}
	a.schema = result.Schema
	a.err = result.Batches(func(batch columns.Batch) error {
		a.rows = append(a.rows, speller{c.session.Zone()}.rows(a.statement, batch)...)
		return nil
	})
	return a
}

func (c client) must(text string) {
	c.t.Helper()
	if err := c.ask(text).err; err != nil {
		c.t.Fatalf("%s: %v", text, err)
	}
}
