package table

import (
	"fmt"
	"slices"
	"strings"
)

// Conventions are what the files of one input share, so that whatever one of them
// leaves ambiguous is read the same way in all. They are learned from a few files,
// and learning from those again, in the same order, gives the same Conventions.
type Conventions struct {
	first *Layout // of the first file with rows, or until then of one with a header
	notation
}

// A notation is how numbers and dates are written.
type notation struct {
	decimal byte // 0 if it isn't known
	order   dateOrder
}

// Learn takes what is still unknown from a file that was sniffed with these
// Conventions, and reports whether there was any.
func (c *Conventions) Learn(l *Layout) (learned bool) {
	before := *c
	if c.first == nil || l.hasRows && !c.HasRows() {
		c.first = l
	}
	if c.decimal == 0 && l.separator == c.first.separator {
		c.decimal = l.shown.decimal
	}
	if c.order == unknownOrder {
		c.order = l.shown.order
	}
	return *c != before
}

// HasRows reports whether a file with rows has been seen.
func (c *Conventions) HasRows() bool { return c.first != nil && c.first.hasRows }

// Complete reports whether no other file could add anything.
func (c *Conventions) Complete() bool {
	if !c.HasRows() {
		return false
	}
	t := c.first.table
	return (c.decimal != 0 || t.decimal != 0 || !t.readsNumbers()) && (c.order != unknownOrder || t.options.DateLayout != "" || !t.reads(kindTime))
}

// reference returns the first file's layout, which the others follow, or an empty one.
func (c *Conventions) reference() *Layout {
	if c == nil || c.first == nil {
		return &Layout{}
	}
	return c.first
}

// settleNotation decides how a cell that can be read two ways is read: as the whole
// input has it, and not at all where this file's own rows say otherwise.
func (l *Layout) settleNotation(c *Conventions) {
	input := l.shown
	if c != nil {
		input.order = c.order
		if c.reference().separator == l.separator { // a file with another separator has another origin
			input.decimal = c.decimal
		}
	}
	if l.shown.order == unknownOrder || l.shown.order == input.order {
		l.dates.order = input.order
	}
	// Between commas or spaces a point is taken to be decimal, unless something shows that it isn't.
	pointLikely := l.separator == ',' || l.separator == ' '
	l.plainDecimal = -1
	switch {
	case l.table.decimal != 0:
		l.decimal = l.table.decimal
	case pointLikely && l.shown.decimal != ',' && input.decimal != ',':
		l.decimal, l.plainDecimal = input.decimal, '.'
	case l.shown.decimal == input.decimal || l.shown.decimal == 0 && !pointLikely:
		l.decimal = input.decimal
	}
	if l.decimal != 0 && l.decimal != l.separator {
		l.plainDecimal = int(l.decimal)
	}
}

// showNotation finds the decimal separator and the order of dates that most of the first
// rows show, in the columns that are read.
func (l *Layout) showNotation(rows []row) {
	points := 0 // less commas
	for _, row := range rows {
		for i, cell := range row.cells[:min(len(row.cells), len(l.columns))] {
			switch kind := l.columns[i].kind; {
			case kind == kindTime && l.shown.order == unknownOrder:
				l.shown.order = orderOf(strings.TrimSpace(cell))
			case kind.numeric():
				points += decimalVote(cell, kind != kindFloat && (l.separator == ';' || strings.Contains(cell, ",")))
			}
		}
	}
	if points > 0 {
		l.shown.decimal = '.'
	} else if points < 0 {
		l.shown.decimal = ','
	}
}

// decimalVote returns 1 if cell needs a decimal point, -1 if a comma, and otherwise 0.
// In a number that must be whole, a point or comma that could be either groups digits.
func decimalVote(cell string, whole bool) int {
	last := strings.LastIndexAny(cell, ".,")
	if last < 0 {
		return 0
	}
	point, comma := validDecimals(strings.TrimSpace(cell))
	if point && comma && whole && strings.Trim(cell[last+1:], "0 ") != "" {
		point, comma = cell[last] == ',', cell[last] == '.'
	}
	switch {
	case point == comma:
		return 0
	case point:
		return 1
	}
	return -1
}

// continues reports whether a file with no header goes on from the reference, as the
// parts of a file that was cut up do.
func (l *Layout) continues(reference *Layout, rows []row) bool {
	return reference.header != nil && len(rows) > 0 && l.separator == reference.separator && reference.isWhole(rows[0].cells)
}

// checkPositions refuses a file with no header whose columns, taken in order, aren't
// those that the reference's header names.
func (l *Layout) checkPositions(reference *Layout) error {
	for i, c := range l.columns {
		if c.kind != kindUnused && (i >= len(reference.columns) && !c.optional ||
			i < len(reference.columns) && (reference.columns[i].kind == kindUnused || reference.columns[i].offset != c.offset)) {
			return fmt.Errorf("it has no header, and its %s separated by %s don't fit the header of the input's first file (%s); give it a header",
				plural(len(l.columns), "cell"), l.name(), list(reference.header))
		}
	}
	return nil
}

// matchElements returns this file's columns for the elements that the reference's rows
// have: by name if both files have a header, and otherwise by position.
func (l *Layout) matchElements(reference *Layout, rows []row) ([]int, error) {
	t := l.table
	byName := l.header != nil && reference.header != nil && !sameNames(l.header, reference.header)
	var picked []int
	for _, i := range reference.picked {
		if byName {
			found := (&field{names: []string{reference.header[i]}}).find(l.header)
			if len(found) != 1 && t.options.AnyHeader {
				return reference.picked, l.checkWidth(reference, rows)
			} else if len(found) != 1 {
				return nil, l.otherHeader(reference)
			}
			i = found[0]
		}
		picked = append(picked, i)
	}
	if !byName {
		return picked, l.checkWidth(reference, rows)
	}
	for i, name := range l.header {
		known := slices.Contains(picked, i) || (&field{names: []string{name}}).find(reference.header) != nil
		if t.options.Pick == "" && !known && !l.isLabel(i, rows) {
			return nil, l.otherHeader(reference)
		}
	}
	return picked, nil
}

func (l *Layout) otherHeader(reference *Layout) error {
	return fmt.Errorf("its header has %s, but that of the input's first file has %s; give every file a header with the same names", list(l.header), list(reference.header))
}

// checkWidth refuses a file that lacks one of the reference's columns, or has more numbers.
func (l *Layout) checkWidth(reference *Layout, rows []row) error {
	fits := slices.Max(reference.picked) < len(l.columns)
	for i := len(reference.columns); i < len(l.columns) && l.table.options.Pick == ""; i++ {
		fits = fits && l.isLabel(i, rows)
	}
	if !fits {
		return fmt.Errorf("it has %s, but the input's first file has %d", plural(len(l.columns), "column"), len(reference.columns))
	}
	return nil
}
