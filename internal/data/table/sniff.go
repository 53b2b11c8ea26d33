package table

import (
	"errors"
	"slices"
	"strings"
)

const (
	// HeadSize is how much of a file Sniff should be given, comments and empty lines apart.
	HeadSize = 64 << 10

	maxTitle    = 30  // rows above the header
	maxSample   = 500 // rows that show the quoting, the labels and the decimal separator
	shortSample = 50  // rows that show the separator and the header
)

// ErrNoRows means that Sniff needs more of the file, if there is more.
var ErrNoRows = errors.New("no rows")

type row struct {
	cells      []string
	start, end int
	quoted     bool // its first cell is
	open       bool // the text ends within it
	broken     bool // text follows a closing quote
}

// A candidate is a dialect that a file may have, with the first rows as it would cut them.
type candidate struct {
	Dialect
	rows []row
}

// read cuts up to n rows that aren't empty.
func (d Dialect) read(head string, n int) candidate {
	r := candidate{Dialect: d}
	cells := make([]string, 0, min(8*n, len(head)))
	for at := 0; at < len(head) && len(r.rows) < n; {
		all, next, err := d.split(cells, head, at)
		own := all[len(cells):]
		if err != nil || slices.ContainsFunc(own, func(cell string) bool { return strings.Trim(cell, ",; \t") != "" }) {
			r.rows = append(r.rows, row{own, at, next, head[at] == '"', errors.Is(err, ErrOpenQuote), errors.Is(err, errAfterQuote)})
			cells = all
		}
		at = next
	}
	return r
}

// Sniff works out a file's layout from its first lines, or from the whole of it, and
// from the conventions of its input. Those are nil if it is the only file. Its errors
// say that the file is wrong, not that a row is.
func (t *Table) Sniff(head string, whole bool, conventions *Conventions) (*Layout, error) {
	reference := conventions.reference()
	l := &Layout{table: t, dates: dates{given: t.options.DateLayout}}
	if err := l.findTop(head, whole, reference); err != nil {
		return nil, err
	}
	body := head[l.Start:]
	rows := l.read(body, maxSample).rows
	if l.separator == '\t' && t.options.Separator == "" && t.isEdgeList(rows) {
		l.separator = ' '
	}
	if !whole && (len(rows) == 0 || rows[0].open && len(head) <= 2*MaxQuoted) {
		return nil, ErrNoRows
	}
	l.hasRows = len(rows) > 0
	// Once the first file has shown that its header is words, no row of numbers is ambiguous.
	if l.header == nil && (reference.table == nil || slices.ContainsFunc(reference.header, isNumber)) {
		if err := l.checkFirstRow(rows); err != nil {
			return nil, err
		}
	}
	if l.header == nil && l.continues(reference, rows) {
		l.header = reference.header
	}
	if err := l.assign(rows, reference); err != nil {
		return nil, err
	}
	l.showNotation(rows)
	l.settleNotation(conventions)
	l.watchTotals(rows, whole)
	l.gap = l.separator
	if l.gap == ' ' && l.hasRows && strings.Contains(body[rows[0].start:rows[0].end], "\t") {
		l.gap = '\t'
	}
	l.prepare()
	return l, nil
}

// findTop finds the dialect, the header, and where the rows start.
func (l *Layout) findTop(head string, whole bool, reference *Layout) error {
	t := l.table
	candidates := t.candidates(head, whole, reference)
	if len(candidates) == 0 {
		return ErrNoRows
	}
	r, header, named := t.findNames(candidates)
	if named {
		l.header, l.Start = header.cells, header.end
	} else {
		var err error
		if r, err = t.chooseSeparator(head, candidates, reference.separator); err != nil {
			return err
		}
		if !t.options.NoHeader {
			l.findHeader(r, reference.header)
		}
		if err := l.checkTitle(r); err != nil {
			return err
		}
	}
	l.Dialect = r.Dialect
	l.quotesText = slices.ContainsFunc(r.rows, func(row row) bool {
		return row.quoted && (row.end == l.Start || l.header == nil) // the header shows it, if there is one
	})
	return nil
}

// candidates cuts a file's head at each separator that it has.
func (t *Table) candidates(head string, whole bool, reference *Layout) (candidates []candidate) {
	for _, separator := range t.separators {
		// A file that has none of them is one column, which is read with commas.
		if len(t.separators) > 1 && separator != ',' && separator != ' ' && strings.IndexByte(head, separator) < 0 {
			continue
		}
		d, usual := Dialect{separator: separator, comments: strings.Fields(t.options.Comment)}, quotesDoubled
		if separator == reference.separator {
			usual = reference.quoting
		}
		d.quoting = t.findQuoting(d, head, whole, usual)
		if r := d.read(head, shortSample); len(r.rows) > 0 {
			candidates = append(candidates, r)
		}
	}
	return candidates
}
