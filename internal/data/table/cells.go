package table

import (
	"errors"
	"slices"
	"strings"
)

// A Dialect says where a file's cells and rows end. The text given to its methods
// ends with a line break.
type Dialect struct {
	separator byte // a space stands for any run of spaces and tabs
	quoting   quoting
	comments  []string // what a line that is no row starts with
}

func isBreak(b byte) bool { return b == '\n' || b == '\r' }

// nextLine returns the start of the line after the one that holds text[at].
func nextLine(text string, at int) int {
	for !isBreak(text[at]) {
		at++
	}
	if text[at] == '\r' && at+1 < len(text) && text[at+1] == '\n' {
		at++
	}
	return at + 1
}

func (d Dialect) skipBlanks(text string, at int) int {
	for text[at] == ' ' || text[at] == '\t' && d.separator != '\t' {
		at++
	}
	return at
}

func (d Dialect) endsCell(b byte) bool {
	return b == d.separator || isBreak(b) || b == '\t' && d.separator == ' '
}

// isComment doesn't take a spreadsheet's failed formula for one, which would drop its row.
func (d Dialect) isComment(row string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(row, prefix) }
	return slices.ContainsFunc(d.comments, starts) && !slices.ContainsFunc(failedFormulas, starts)
}

var failedFormulas = []string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}

// split appends the cells of the row at text[at], and returns where the next row
// starts. A comment has no cells. A quote is special only at the start of a cell.
func (d Dialect) split(cells []string, text string, at int) (_ []string, next int, err error) {
	if len(d.comments) > 0 && d.isComment(text[d.skipBlanks(text, at):]) {
		return cells, nextLine(text, at), nil
	}
	for {
		at = d.skipBlanks(text, at)
		start := at
		if text[at] == '"' && d.quoting != quotesNone {
			end := d.quoting.closingQuote(text, at+1)
			if end < 0 {
				return cells, len(text), ErrOpenQuote
			}
			cells = append(cells, d.quoting.unquote(text[start+1:end]))
			at = end + 1
			if d.separator != ' ' {
				at = d.skipBlanks(text, at)
			}
			if !d.endsCell(text[at]) {
				return cells, nextLine(text, at), errAfterQuote
			}
		} else {
			for !d.endsCell(text[at]) {
				at++
			}
			cells = append(cells, bare(text[start:at]))
		}
		if d.separator == ' ' {
			at = d.skipBlanks(text, at)
		}
		if isBreak(text[at]) {
			return cells, nextLine(text, at), nil
		}
		if d.separator != ' ' {
			at++
		}
	}
}

// null is how Hive and databases write a missing value of any type.
const null = `\N`

// bare returns the text of a cell that has no quotes around it.
func bare(cell string) string {
	cell = strings.TrimSpace(cell)
	if cell == null {
		return ""
	}
	return cell
}

// EndsQuoted reports whether one line ends inside a quoted cell, given whether it
// starts in one.
func (d Dialect) EndsQuoted(line string, quoted bool) bool {
	if d.quoting == quotesNone || !strings.Contains(line, `"`) {
		return quoted
	}
	if quoted {
		line = `"` + line
	}
	var cells [32]string
	_, _, err := d.split(cells[:0], line, 0)
	return errors.Is(err, ErrOpenQuote)
}

// filled returns how many cells there are up to the last that isn't empty.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}

// FirstRow returns the first row of text, without its last line break.
func (d Dialect) FirstRow(text string) string {
	_, next, _ := d.split(nil, text, 0)
	return strings.TrimRight(text[:next], "\r\n")
}
