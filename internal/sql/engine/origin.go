package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/tandem/internal/base/secret"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// An Origin is what asks for some jobs: one statement, or one action of a program. Any field may be empty.
type Origin struct {
	Text   string // in SQL
	Action string // the method that the program called, such as count
	Site   string // such as etl.py:14
	Source string // the program's statement at that site
	Title  string // It names the jobs, in place of their query's number.

	Session string // the name that the program gave its session, as PySpark's appName does
}

// Limits on what each job carries of its origin, in bytes.
const (
	maxText   = 16 << 10
	maxSource = 2000
	maxLine   = 500 // of a plan
	maxName   = 100 // of an action, a site, a title or a session
)

// A request is an origin, and the jobs that have run for it.
type request struct {
	Origin

	mu     sync.Mutex
	texts  []string
	text   string // those, as its jobs carry them; empty until one needs it
	near   string
	number int // 0 until it has a job, so that the queries on the pages are numbered without gaps
	jobs   int
}

type requestKey struct{}

// WithOrigin returns a context whose jobs are those of one query.
func WithOrigin(ctx context.Context, origin Origin) context.Context {
	r := &request{Origin: origin}
	if origin.Text != "" {
		r.texts = []string{origin.Text}
	}
	return context.WithValue(ctx, requestKey{}, r)
}

// requestOf returns one with no origin if the context has none.
func requestOf(ctx context.Context) *request {
	if r, ok := ctx.Value(requestKey{}).(*request); ok {
		return r
	}
	return new(request)
}

// SiteOf returns the site of the context's origin, or "".
func SiteOf(ctx context.Context) string { return requestOf(ctx).Site }

// AddText adds to the context's origin some SQL that its DataFrame is made from.
func AddText(ctx context.Context, sql string) {
	r := requestOf(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.texts, sql) {
		r.texts, r.text = append(r.texts, sql), ""
	}
}

// SetNear gives the context's origin the site of one of its expressions, which is shown if it has none of its own.
func SetNear(ctx context.Context, site string) {
	r := requestOf(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.near = site
}

// numbers counts an application's queries and plans.
type numbers struct{ queries, plans atomic.Int64 }

func (r *request) jobsSoFar() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.jobs
}

// nextJob returns the query of the request's next job, which has no plan yet.
func (r *request) nextJob(app *driver.App) *wire.Query {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.number == 0 {
		r.number = int(driver.State[numbers](app).queries.Add(1))
	}
	if r.text == "" {
		r.text = public(strings.Join(r.texts, ";\n\n"), maxText)
	}
	r.jobs++
	q := &wire.Query{
		Number: r.number, Job: r.jobs, Text: r.text,
		Site: public(r.Site, maxName), Source: public(r.Source, maxSource), Session: public(r.Session, maxName),
	}
	if r.Site == "" {
		q.Near = public(r.near, maxName)
	}
	return q
}

// name returns that of a job. The query's number of jobs is 0 unless it is known.
func (r *request) name(q *wire.Query, jobs int) string {
	at := ""
	if q.Site != "" {
		at = " at " + q.Site
	}
	name := cmp.Or(public(r.Title, maxName), fmt.Sprint("query ", q.Number)) + at
	if r.Action != "" {
		name = fmt.Sprintf("%s%s, action %d", public(r.Action, maxName), at, q.Number)
	}
	switch {
	case jobs > 1:
		return fmt.Sprintf("%s, job %d of %d", name, q.Job, jobs)
	case q.Job > 1:
		return fmt.Sprintf("%s, job %d", name, q.Job)
	}
	return name
}

// public returns a user's text as others may see it: with no credentials, and cut if it has more than so many bytes.
func public(text string, most int) string {
	text = strings.TrimSpace(text)
	if len(text) <= most {
		return secret.Conceal(text)
	}
	// It is cut first, since a statement may have megabytes and concealing is slow.
	kept := strings.ToValidUTF8(text[:most], "")
	return fmt.Sprintf("%s [cut: %s more]", secret.Conceal(kept+"…"), plural(len(text)-len(kept), "byte"))
}
