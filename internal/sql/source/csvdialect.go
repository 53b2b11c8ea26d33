package source

import (
	"strings"
	"unsafe"

	"example.com/tandem/internal/sql/sqlerr"
)

// A dialect cuts CSV into cells as Spark does. Package table's tokenizer can't serve here: it
// trims every cell, has fixed quotes, and refuses the stray quotes that Spark keeps as text.
type dialect struct {
	separator                 string
	quote, escape, comment    byte // 0 for none
	trimLeading, trimTrailing bool
	null, empty               string // what a cell with no text stands for, without quotes and with them

	scratch []byte // holds the cells of a row that had escapes
}

// newDialect takes the defaults for reading, or else those for writing.
func newDialect(o *options, writing bool) dialect {
	separator := separatorEscapes.Replace(o.text("sep", o.text("delimiter", ",")))
	if separator == "" || strings.ContainsAny(separator, "\r\n") {
		o.fail(sqlerr.New("INVALID_DELIMITER_VALUE", "the option sep can't be empty, or hold a line break"))
	}
	d := dialect{
		separator: separator, quote: o.character("quote", `"`), escape: o.character("escape", `\`), comment: o.character("comment", ""),
		trimLeading: o.flag("ignoreLeadingWhiteSpace", writing), trimTrailing: o.flag("ignoreTrailingWhiteSpace", writing),
		null: o.text("nullValue", ""), empty: o.text("emptyValue", ""),
	}
	if writing {
		d.empty = o.text("emptyValue", `""`)
	}
	return d
}

var separatorEscapes = strings.NewReplacer(`\t`, "\t", `\b`, "\b", `\f`, "\f", `\"`, `"`, `\'`, `'`, `\\`, `\`, `\u0000`, "\x00", `\u0001`, "\x01")

func isBreak(b byte) bool { return b == '\n' || b == '\r' }

func (d *dialect) isComment(row string) bool {
	return d.comment != 0 && row != "" && row[0] == d.comment
}

// split appends the cells of the row that text starts with, and returns where that ends, before
// its line break. open says that the text ends within quotes. The next call may change the cells.
func (d *dialect) split(cells []string, text string) (_ []string, end int, open bool) {
	d.scratch = d.scratch[:0]
	for at := 0; ; at += len(d.separator) {
		for d.trimLeading && d.isBlank(text, at) {
			at++
		}
		var cell string
		if at < len(text) && text[at] == d.quote && d.quote != 0 {
			cell, at, open = d.quoted(text, at+1)
		} else {
			start := at
			at = d.cellEnd(text, at)
			if cell = trimControls(text[start:at], false, d.trimTrailing); cell == "" {
				cell = d.null
			}
		}
		if cells = append(cells, cell); at == len(text) || isBreak(text[at]) {
			return cells, at, open
		}
	}
}

func (d *dialect) endsCell(text string, at int) bool {
	return at == len(text) || isBreak(text[at]) || strings.HasPrefix(text[at:], d.separator)
}

func (d *dialect) isBlank(text string, at int) bool { return !d.endsCell(text, at) && text[at] <= ' ' }

func (d *dialect) cellEnd(text string, at int) int {
	for first := d.separator[0]; at < len(text); at++ {
		if b := text[at]; (b == first || b <= '\r') && d.endsCell(text, at) {
			break
		}
	}
	return at
}

// quoted reads the cell whose text starts at text[at], after its quote.
func (d *dialect) quoted(text string, at int) (cell string, end int, open bool) {
	if at == len(text) {
		return text[at-1:], at, true
	}
	start := len(d.scratch)
	d.scratch = append(d.scratch, d.quote) // It belongs to the cell only if a stray quote follows.
	at, open = d.unescape(text, at)
	for end = at; !open && d.isBlank(text, end); {
		end++
	}
	if d.endsCell(text, end) {
		start++
	} else {
		end = d.cellEnd(text, end)
		d.scratch = append(append(d.scratch, d.quote), trimControls(text[at:end], false, d.trimTrailing)...)
	}
	if start == len(d.scratch) {
		return d.empty, end, open
	}
	return unsafe.String(&d.scratch[start], len(d.scratch)-start), end, open
}

// unescape adds what stands between quotes to d.scratch, and returns the place after the closing one.
func (d *dialect) unescape(text string, at int) (end int, open bool) {
	for ; at < len(text); at++ {
		b, next := text[at], byte('\n')
		if at+1 < len(text) {
			next = text[at+1]
		}
		switch {
		case b == d.escape && (next == d.quote || next == d.escape):
			b, at = next, at+1
		case b == d.quote && next != d.quote:
			return at + 1, false
		case b == '\r' && next == '\n', b == d.escape && at+1 == len(text):
			continue
		}
		d.scratch = append(d.scratch, b)
	}
	return at, true
}

// rowLength returns that of the first row in some whole lines, with its line break, or -1 if it goes on.
func (d dialect) rowLength(lines string) int {
	end := strings.IndexAny(lines, "\r\n")
	if end < 0 {
		return -1
	}
	if !d.isComment(lines) && strings.IndexByte(lines[:end], d.quote) >= 0 {
		var open bool
		d.scratch = nil // Tasks share the dialect.
		if _, end, open = d.split(nil, lines); open || end == len(lines) {
			return -1
		}
	}
	if strings.HasPrefix(lines[end:], "\r\n") {
		return end + 2
	}
	return end + 1
}

// appendCell appends a cell that isn't null, in quotes if it needs them or always is set.
func (d *dialect) appendCell(dst []byte, cell string, first, always bool) []byte {
	if cell = trimControls(cell, d.trimLeading, false); trimControls(cell, false, d.trimTrailing) == "" {
		return append(dst, d.empty...)
	}
	quoted := always || first && (cell[0] == '#' && d.comment == 0 || d.isComment(cell)) || strings.Contains(cell, d.separator)
	for i := 0; i < len(cell) && !quoted; i++ {
		quoted = cell[i] == d.quote || isBreak(cell[i])
	}
	if cell = trimControls(cell, false, d.trimTrailing); !quoted {
		return append(dst, cell...)
	}
	dst = append(dst, d.quote)
	for i := range len(cell) {
		if cell[i] == d.quote || cell[i] == d.escape {
			dst = append(dst, d.escape)
		}
		dst = append(dst, cell[i])
	}
	return append(dst, d.quote)
}
