package window

import (
	"sort"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/eval"
	"example.com/tandem/internal/sql/operator/spill"
	"example.com/tandem/internal/sql/plan"
)

// A span is the positions from start up to end. A row's position counts all the task's sorted rows before it.
type span struct{ start, end int64 }

func (s span) has(position int64) bool { return s.start <= position && position < s.end }

// pages holds the rows whose values are yet to be computed. Each page has several parts, such as
// the rows themselves and each call's arguments, so that a cursor reads only the columns that it needs.
type pages struct {
	parts []func(rows columns.Batch) (columns.Batch, error)
	all   []page
	end   int64 // the next row's position
	pace  eval.Pace

	memory *task.Reservation
	size   int64
	file   *spill.File
}

type page struct {
	span
	parts []func() (columns.Batch, error)
}

func newPages(t *task.Context) *pages {
	return &pages{memory: t.Reserve(task.Buffering), file: spill.New(t)}
}

// addPart gives every page a part that is computed from its rows, and returns the part's number.
func (p *pages) addPart(compute func(columns.Batch) (columns.Batch, error)) int {
	p.parts = append(p.parts, compute)
	return len(p.parts) - 1
}

// addColumns is addPart for some expressions.
func (w *window) addColumns(exprs ...*plan.Expr) (int, error) {
	compute, err := eval.CompileAll(exprs, w.input, w.partition)
	return w.pages.addPart(compute), err
}

// add makes several pages of rows whose arguments are large.
func (p *pages) add(rows columns.Batch) error {
	return p.pace.Cut(rows.Len, func(start, end int) (int64, error) { return p.addPage(rows.Slice(start, end)) })
}

func (p *pages) addPage(rows columns.Batch) (size int64, _ error) {
	added := page{span: span{p.end, p.end + int64(rows.Len)}}
	for _, compute := range p.parts {
		b, err := compute(rows)
		if err != nil {
			return 0, err
		}
		read, err := p.keep(b)
		if err != nil {
			return 0, err
		}
		added.parts, size = append(added.parts, read), max(size, b.PlainSize())
	}
	p.all, p.end = append(p.all, added), added.end
	return size, nil
}

func (p *pages) keep(b columns.Batch) (read func() (columns.Batch, error), err error) {
	const alwaysKept = 2 // Small partitions need no more pages than this, and a cursor holds as many.
	if size := p.size + b.Size(); p.memory.Grow(size) || len(p.all) < alwaysKept {
		p.size = size
		return func() (columns.Batch, error) { return b, nil }, nil
	}
	return p.file.Keep(b)
}

// find returns the index of the page that has a position.
func (p *pages) find(position int64) int {
	return sort.Search(len(p.all), func(i int) bool { return p.all[i].end > position })
}

func (p *pages) drop() {
	p.all, p.size = nil, 0
	p.memory.Release()
	p.file.Close()
}

// A cursor reads one part of the pages. It holds the last two that it has read, since a frame may lie across them.
type cursor struct {
	pages          *pages
	part           int
	latest, before loaded
}

type loaded struct {
	span
	columns.Batch
}

func (p *pages) cursor(part int) *cursor { return &cursor{pages: p, part: part} }

// at returns the batch that has a position, and its row there.
func (c *cursor) at(position int64) (b *columns.Batch, row int, err error) {
	if !c.latest.has(position) {
		err = c.load(position)
	}
	return &c.latest.Batch, int(position - c.latest.start), err
}

func (c *cursor) load(position int64) (err error) {
	c.latest, c.before = c.before, c.latest
	if !c.latest.has(position) {
		p := c.pages.all[c.pages.find(position)]
		c.latest.span = p.span
		c.latest.Batch, err = p.parts[c.part]()
	}
	return err
}
