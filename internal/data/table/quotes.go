package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A quoting is what a quote at the start of a cell means.
type quoting uint8

const (
	quotesDoubled quoting = iota // it opens the cell, in which a quote is written twice
	quotesEscaped                // it opens the cell, in which a backslash comes before a quote
	quotesNone                   // it is text
)

var quotings = map[string]quoting{"": quotesDoubled, "double": quotesDoubled, "backslash": quotesEscaped, "none": quotesNone}

// MaxQuoted is the most text that a row with line breaks in its cells may hold.
// It bounds how far a reader looks back to learn whether its split starts in one.
const MaxQuoted = 1 << 20

const quotesHint = `if quotes are plain text or are written \", say so with --quotes none or --quotes backslash (TableOptions.Quotes)`

var (
	// ErrOpenQuote means that the text ends inside a quoted cell.
	ErrOpenQuote = errors.New("a quoted cell has no closing quote; " + quotesHint)
	// ErrLongQuote means that a row has passed MaxQuoted.
	ErrLongQuote = fmt.Errorf("a quoted cell is still open after %d MiB, the limit for a row with line breaks; is a closing quote missing? Or, %s", MaxQuoted>>20, quotesHint)

	errAfterQuote = errors.New("text follows a cell's closing quote; a quote within a quoted cell is written twice; " + quotesHint)
	errJoinsRows  = errors.New("a quote here may open a cell with line breaks, as a spreadsheet's does, or be plain text in one of several rows, as Hadoop's and Hive's is; " +
		"say which with --quotes double or --quotes none (TableOptions.Quotes)")

	unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
)

// closingQuote returns the index of the quote that ends the cell which holds
// text[at], or -1.
func (q quoting) closingQuote(text string, at int) int {
	for {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		before := text[at : at+i]
		at += i
		switch {
		case q == quotesEscaped && (len(before)-len(strings.TrimRight(before, `\`)))%2 == 1:
			at++
		case q == quotesDoubled && text[at+1] == '"':
			at += 2
		default:
			return at
		}
	}
}

// unquote returns the text of a cell, given what stands between its quotes.
func (q quoting) unquote(inside string) string {
	if q == quotesDoubled {
		inside = strings.ReplaceAll(inside, `""`, `"`)
	} else if strings.Contains(inside, `\`) {
		inside = unescape.Replace(inside)
	}
	return unguard(inside)
}

// mayLackQuotes reports whether files with this separator are often written with no quoting.
func (d Dialect) mayLackQuotes() bool { return d.separator == '\t' || d.separator == '|' }

// findQuoting returns the first way of quoting that makes whole rows of a file's
// head. usual is that of the input's other files.
func (t *Table) findQuoting(d Dialect, head string, whole bool, usual quoting) quoting {
	switch {
	case t.options.Quotes != "":
		return t.quoting
	case d.separator == hiveSeparator:
		return quotesNone
	case d.separator == ' ' || usual == quotesDoubled && !strings.Contains(head, `"`):
		return quotesDoubled
	}
	for _, d.quoting = range []quoting{usual, quotesDoubled, quotesEscaped, quotesNone} {
		r := d.read(head, maxSample)
		if d.quoting == quotesNone && (!d.mayLackQuotes() || r.hasQuotedCell()) {
			continue
		}
		unclosed := whole && len(r.rows) > 0 && r.rows[len(r.rows)-1].open
		if _, uneven := r.shape(t.options.Ragged); uneven == 0 && !unclosed {
			return d.quoting
		}
	}
	return quotesDoubled
}

// hasQuotedCell reports whether a candidate with no quoting has a cell with quotes around it.
func (r candidate) hasQuotedCell() bool {
	return slices.ContainsFunc(r.rows, func(row row) bool {
		return slices.ContainsFunc(row.cells, func(cell string) bool { return len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' })
	})
}

// joinsRows reports whether each line of a row would be a whole row too, if quotes were text.
func (l *Layout) joinsRows(text string) bool {
	if !l.mayLackQuotes() || l.table.options.Quotes != "" {
		return false
	}
	plain := l.Dialect
	plain.quoting = quotesNone
	return !slices.ContainsFunc(plain.read(text, len(text)).rows, func(r row) bool { return !l.isWhole(r.cells) })
}

// splitEscaped reads a line that makes no whole row again, if it has Spark's \" in it.
// That serves a file whose first such quote lies below the rows that are sniffed.
func (l *Layout) splitEscaped(line string) (cells []string, ok bool) {
	if l.quoting != quotesDoubled || l.table.options.Quotes != "" || !strings.Contains(line, `\"`) {
		return nil, false
	}
	escaped := l.Dialect
	escaped.quoting = quotesEscaped
	cells, _, err := escaped.split(nil, line, 0)
	return cells, err == nil && l.isWhole(cells)
}
