package lab

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/prose"
)

// A document is a lesson's content, which is written once and rendered as text or as a page.
type document struct{ blocks []block }

// A block is a part of a document. On the page it is drawn by the template that Template names.
type block interface {
	print(*prose.Page)
	Template() string
}

func (d *document) add(b block)          { d.blocks = append(d.blocks, b) }
func (d *document) heading(title string) { d.add(heading(title)) }
func (d *document) verbatim(text string) { d.add(verbatim(text)) }

func (d *document) say(format string, args ...any) { d.add(paragraph(fmt.Sprintf(format, args...))) }

func (d *document) writeText(w io.Writer) error {
	var page prose.Page
	for _, b := range d.blocks {
		b.print(&page)
	}
	return page.Print(w)
}

type (
	heading   string
	paragraph string
	verbatim  string
)

func (heading) Template() string   { return "heading" }
func (paragraph) Template() string { return "paragraph" }
func (verbatim) Template() string  { return "verbatim" }

func (h heading) print(page *prose.Page)   { page.Heading(string(h)) }
func (p paragraph) print(page *prose.Page) { page.Say("%s", p) }
func (v verbatim) print(page *prose.Page)  { page.Verbatim(string(v)) }

// A picture is drawn on the page alone. The text has the blocks of inText in its place.
type picture struct {
	template string
	Drawing  any
	inText   document
}

// picture adds a drawing, and returns the document that stands for it in the text.
func (d *document) picture(template string, drawing any) *document {
	p := &picture{template: template, Drawing: drawing}
	d.add(p)
	return &p.inText
}

func (p *picture) Template() string { return p.template }

func (p *picture) print(page *prose.Page) {
	for _, b := range p.inText.blocks {
		b.print(page)
	}
}

// A wholeReport brings its own text and charts.
type wholeReport struct{ *report.Report }

func (wholeReport) Template() string { return "report" }

func (r wholeReport) print(page *prose.Page) {
	var text strings.Builder
	_ = r.WriteText(&text) // A Builder doesn't fail.
	page.Verbatim(text.String())
}

// A table has a header and rows. If some of its cells are bars, it is a chart.
type table struct {
	Header []string
	Rows   [][]cell
	align  string
	full   float64 // what a whole bar stands for
}

// A bar is a cell that draws its value. All the bars of a table share one scale.
type bar float64

type cell struct {
	Text  string
	IsBar bool
	Value float64
}

// table adds one. Each letter of align puts a column to the left (l) or the right (r).
func (d *document) table(align string, header ...string) *table {
	t := &table{Header: header, align: align}
	d.add(t)
	return t
}

func (t *table) row(values ...any) {
	cells := make([]cell, len(values))
	for i, value := range values {
		if b, ok := value.(bar); ok {
			cells[i] = cell{IsBar: true, Value: float64(b)}
			t.full = max(t.full, float64(b))
		} else {
			cells[i].Text = fmt.Sprint(value)
		}
	}
	t.Rows = append(t.Rows, cells)
}

func (*table) Template() string { return "table" }

// Right reports whether a column is aligned to the right.
func (t *table) Right(column int) bool { return t.align[column] == 'r' }

// Percent is the length of a cell's bar.
func (t *table) Percent(c cell) float64 { return 100 * max(0, prose.Ratio(c.Value, t.full)) }

func (t *table) print(page *prose.Page) {
	rows, width := [][]string{t.Header}, t.barWidth()
	for _, cells := range t.Rows {
		row := make([]string, len(cells))
		for i, c := range cells {
			row[i] = c.Text + prose.Bar(c.Value, t.full, width)
		}
		rows = append(rows, row)
	}
	page.Table(t.align, rows)
}

// barWidth shares among the bars what the other columns leave of a line of text.
func (t *table) barWidth() int {
	const line, padding, widest = 100, 2, 30
	room, bars := line, 0
	for i, name := range t.Header {
		width := utf8.RuneCountInString(name)
		for _, row := range t.Rows {
			width = max(width, utf8.RuneCountInString(row[i].Text))
		}
		room -= padding + width
		if len(t.Rows) > 0 && t.Rows[0][i].IsBar {
			bars++
		}
	}
	return max(1, min(room/max(bars, 1), widest))
}
