package console

import (
	"io"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/types"
)

const (
	// pageBytes is about how much of a table is held back to find its columns' widths.
	pageBytes = 4 << 20
	// widestColumn keeps one huge value from padding all the others. Such a value sticks out.
	widestColumn = 200
)

// Table returns the format of aligned columns. It cuts values at maxWidth, unless that is 0.
func Table(w io.Writer, maxWidth int) Format {
	return &tableFormat{output: output{w: w}, maxWidth: maxWidth}
}

// A tableFormat prints a page at a time. If a page needs wider columns, it gets a header of its own.
type tableFormat struct {
	output
	heading
	maxWidth int

	header  []cell
	widths  []int
	rule    string // that of the header which was printed last, or ""
	page    []cell
	held    int // the page's bytes
	clipped bool
}

type cell struct {
	text  string
	width int
}

func (t *tableFormat) begin(result heading) error {
	t.heading, t.widths, t.header, t.rule, t.clipped = result, make([]int, len(result.schema)), nil, "", false
	for i, field := range result.schema {
		t.header = append(t.header, t.cell(i, field.Name))
	}
	if len(t.header) > 0 {
		t.separate()
	}
	return nil
}

// cell makes a value fit to print, and widens its column for it.
func (t *tableFormat) cell(column int, value string) cell {
	c := cell{value, len(value)}
	if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
		c.text = prose.Visible(value)
		c.width = text.StringWidth(c.text)
	}
	if t.maxWidth > 0 && c.width > t.maxWidth {
		c, t.clipped = clip(c.text, t.maxWidth), true
	}
	t.widths[column] = max(t.widths[column], min(c.width, widestColumn))
	return c
}

func clip(value string, most int) cell {
	width := 0
	for i, r := range value {
		if width += text.RuneWidth(r); width >= most {
			value = value[:i] + "…"
			break
		}
	}
	return cell{value, text.StringWidth(value)}
}

func (t *tableFormat) add(batch columns.Batch) error {
	texts, err := t.texts(batch)
	if err != nil {
		return err
	}
	for row := range batch.Len {
		if t.isPlan {
			t.text = append(append(t.text, visibleLines(strings.TrimRight(texts[0].Text(row), "\n"))...), '\n')
			continue
		}
		for i, v := range texts {
			value := "NULL"
			if !v.IsNull(row) {
				value = v.Text(row)
			}
			t.page = append(t.page, t.cell(i, value))
			t.held += len(value) + t.widths[i] + 24
		}
	}
	if t.held < pageBytes {
		return nil
	}
	t.printPage()
	return t.flush()
}

func (t *tableFormat) end(how outcome) error {
	if len(t.header) > 0 && !t.isPlan {
		t.printPage()
		if how.rows > 0 && !how.failed {
			t.text = append(t.text, t.rule...)
		}
	}
	if t.clipped {
		t.text = append(t.text, "Values that end in … are cut; --max-width 0 shows them whole.\n"...)
	}
	return t.flush()
}

func (t *tableFormat) printPage() {
	var rule strings.Builder
	for _, width := range t.widths {
		rule.WriteString("+" + strings.Repeat("-", width+2))
	}
	rule.WriteString("+\n")
	if rule.String() != t.rule {
		t.rule = rule.String()
		t.text = append(t.text, t.rule...)
		t.printRow(t.header)
		t.text = append(t.text, t.rule...)
	}
	for start := 0; start < len(t.page); start += len(t.header) {
		t.printRow(t.page[start : start+len(t.header)])
	}
	clear(t.page)
	t.page, t.held = t.page[:0], 0
}

var spaces = strings.Repeat(" ", widestColumn)

func (t *tableFormat) printRow(cells []cell) {
	for i, c := range cells {
		left, right := c.text, spaces[:max(t.widths[i]-c.width, 0)]
		if types.Numeric(t.schema[i].Type) {
			left, right = right, left
		}
		t.text = append(append(append(append(t.text, "| "...), left...), right...), ' ')
	}
	t.text = append(t.text, "|\n"...)
}
