package prose

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// pageWidth is the most columns that a Page's sentences take.
const pageWidth = 100

// A Page is plain text, the same for a terminal and a pipe. All that is put on it
// passes through Visible. The zero value is an empty page.
type Page struct{ blocks []string }

// Heading starts a section.
func (p *Page) Heading(title string) {
	title = wrap(title, "", "")
	p.blocks = append(p.blocks, title+"\n"+strings.Repeat("─", text.LongestLineLen(title)))
}

// Say adds a paragraph.
func (p *Page) Say(format string, args ...any) {
	p.blocks = append(p.blocks, wrap(fmt.Sprintf(format, args...), "", ""))
}

// Verbatim adds lines that are laid out already.
func (p *Page) Verbatim(block string) {
	lines := strings.Split(strings.TrimRight(block, "\n"), "\n")
	for i, line := range lines {
		lines[i] = Visible(line)
	}
	p.blocks = append(p.blocks, strings.Join(lines, "\n"))
}

// Items adds a list, with mark before each item.
func (p *Page) Items(mark string, items ...string) {
	if len(items) == 0 {
		return
	}
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = wrap(item, mark+" ", strings.Repeat(" ", text.StringWidth(mark)+1))
	}
	p.blocks = append(p.blocks, strings.Join(lines, "\n"))
}

// Table adds rows, of which the first is usually the header. Each letter of align
// puts a column to the left (l) or the right (r).
func (p *Page) Table(align string, rows [][]string) {
	p.blocks = append(p.blocks, renderTable(align, rows))
}

// LabelledTable adds a Table with a label for each row. The labels are its first column
// if the page is wide enough for that. Otherwise each has a line of its own, above its row.
func (p *Page) LabelledTable(align string, labels []string, rows [][]string) {
	labelled := make([][]string, len(rows))
	for i, row := range rows {
		labelled[i] = append([]string{labels[i]}, row...)
	}
	if beside := renderTable("l"+align, labelled); text.LongestLineLen(beside) <= pageWidth {
		p.blocks = append(p.blocks, beside)
		return
	}
	var lines []string
	for i, row := range strings.Split(renderTable(align, rows), "\n") {
		if labels[i] != "" {
			lines = append(lines, text.Snip(Visible(labels[i]), pageWidth, "…"))
		}
		lines = append(lines, row)
	}
	p.blocks = append(p.blocks, strings.Join(lines, "\n"))
}

func renderTable(align string, rows [][]string) string {
	t := table.NewWriter()
	t.Style().Options = table.OptionsNoBordersAndSeparators
	t.Style().Box.PaddingLeft, t.Style().Box.PaddingRight = "  ", ""
	t.SuppressTrailingSpaces()
	columns := make([]table.ColumnConfig, len(align))
	for i, side := range align {
		columns[i] = table.ColumnConfig{Number: i + 1, Align: text.AlignLeft}
		if side == 'r' {
			columns[i].Align = text.AlignRight
		}
	}
	t.SetColumnConfigs(columns)
	for _, cells := range rows {
		row := make(table.Row, len(cells))
		for i, cell := range cells {
			row[i] = Visible(cell)
		}
		t.AppendRow(row)
	}
	return t.Render()
}

// Print writes the page to w.
func (p *Page) Print(w io.Writer) error {
	_, err := fmt.Fprintln(w, strings.Join(p.blocks, "\n\n"))
	return err
}

// Bar draws value as a share of width columns, which stand for full. Whatever is
// above zero leaves a mark.
func Bar(value, full float64, width int) string {
	share := min(Ratio(value, full), 1)
	if share <= 0 {
		return ""
	}
	eighths := max(1, int(math.Round(share*float64(width)*8)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Visible spells out, as in \x1b, the characters that would command a terminal or
// reorder the text around them.
func Visible(s string) string {
	var visible strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			visible.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			visible.WriteRune(r)
		}
	}
	return visible.String()
}

func wrap(paragraph, first, rest string) string {
	const glue = "␣" // WrapSoft breaks at a no-break space too
	glued := joinUnits(Visible(paragraph), glue)
	lines := strings.Split(text.WrapSoft(glued, pageWidth-len(rest)), "\n")
	for i := range lines {
		lines[i] = strings.ReplaceAll(strings.TrimRight(lines[i], " "), glue, " ")
	}
	return first + strings.Join(lines, "\n"+rest)
}
