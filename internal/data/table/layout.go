package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Layout is how one file spells its table. It serves one Parser at a time.
type Layout struct {
	Dialect
	// Start is where the rows start, after any title and header.
	Start int

	table       *Table
	header      []string // nil if neither the file nor its input has one
	headerIsRow bool     // a repeat of the header might be read as a row, as one of years would
	hasRows     bool
	columns     []column

	shown notation // by the file's own first rows
	// decimal is the decimal separator of a number that could have either, or 0 if such a number is refused.
	decimal byte
	// plainDecimal is the decimal separator that can't be a group separator here, or -1.
	plainDecimal int
	dates        dates

	fewest, most  int       // cells in a row
	gap           byte      // the separator or, in place of a space, the tab that the first row has
	specialStarts rowStarts // of rows that may be empty, comments or totals

	watchesTotals bool
	sample        []row // the first rows, short of the file's last
	sampledAll    bool  // there are no others
	columnSamples []columnSample
	quotesText    bool // even plain words are in quotes

	// For rows that are slices.
	picked      []int // the column of each element; the path's columns are numbered after the file's
	elementSize uintptr
	noCell      []bool // marks the columns of a typed file that no cell can hold
}

// A column is a field, or an unused one, with what the parsers need to fill it.
type column struct {
	loop      loop
	size      uint8
	leads     bool   // it is the first, where totals may have their label
	hasTotals bool   // the first rows have such a label in it
	largest   uint64 // of its integer type
	field
}

// anyLength reports whether each row is a slice of as many cells as it has.
func (l *Layout) anyLength() bool {
	return l.table.slice != nil && l.table.options.Ragged && l.table.options.Pick == ""
}

// prepare finishes a layout whose columns have their fields.
func (l *Layout) prepare() {
	for i := range l.columns {
		c := &l.columns[i]
		if c.kind != kindUnused {
			c.size = uint8(c.typ.Size())
		}
		switch {
		case c.hasTotals:
		case c.kind == kindUnused || c.unread:
			c.loop = skipLoop
		case c.kind == kindString || l.table.spelled:
			c.loop = stringLoop
		case c.kind == kindInt:
			c.loop, c.largest = intLoop, math.MaxInt64>>(64-8*c.size)
		case c.kind == kindUint:
			c.loop, c.largest = intLoop, math.MaxUint64>>(64-8*c.size)
		case c.kind == kindFloat && c.size == 8:
			c.loop = wholeLoop
		}
		// A short row may have lost a cell anywhere, so it may lack only those that
		// the row type calls optional.
		if !c.optional && (c.kind != kindUnused || !l.table.options.Ragged) {
			l.fewest = i + 1
		}
	}
	if l.table.options.Ragged {
		l.most = math.MaxInt
	}
	l.specialStarts.clear()
	if l.watchesTotals {
		l.specialStarts = labelStarts
	}
	for b := range byte(0xff) {
		if b <= ' ' || b == l.separator || b == null[0] || b == 0xc2 || b >= 0xe1 && b <= 0xe3 { // the last are how Unicode's other spaces start
			l.specialStarts.addByte(b)
		}
	}
	l.headerIsRow = slices.ContainsFunc(l.header, isNumber) && slices.ContainsFunc(l.header, hasLetter)
	if len(l.header) > 0 && slices.ContainsFunc(l.table.fields, func(f field) bool { return (f.unread || l.table.spelled) && f.kind != kindString }) {
		l.headerIsRow = true // The cell that would have failed to convert isn't converted.
	}
	if l.headerIsRow {
		for _, b := range []byte{(l.header[0] + " ")[0], '"', "\ufeff"[0]} {
			l.specialStarts.addByte(b)
		}
	}
	for _, prefix := range l.comments {
		l.specialStarts.addByte(prefix[0])
	}
}

// isWhole reports whether a row has as many cells as it should.
func (l *Layout) isWhole(cells []string) bool {
	return len(cells) >= l.fewest && filled(cells) <= l.most
}

func (l *Layout) repeatsHeader(cells []string) bool {
	return l.header != nil && sameNames(cells, l.header)
}

func (l *Layout) cellError(i int, cell string, err error) error {
	name := ""
	if i < len(l.header) {
		name = l.header[i]
	} else if i < len(l.columns) {
		name = l.columns[i].own
	}
	if name != "" {
		name = " (" + clip(name) + ")"
	}
	cell = strconv.Quote(clip(cell))
	if cell == `""` {
		cell = "the cell"
	}
	return fmt.Errorf("column %d%s: %s %w", i+1, name, cell, err)
}

func (l *Layout) widthError(n int) error {
	reference, hint := "the first row", ""
	if l.header != nil {
		reference = "the header"
	}
	if n > len(l.columns) {
		hint = "; a cell that holds the separator must be in quotes"
	}
	return fmt.Errorf("the row has %s separated by %s, but %s has %d%s", plural(n, "cell"), l.name(), reference, len(l.columns), hint)
}

func (d Dialect) name() string {
	return map[byte]string{',': "commas", ';': "semicolons", '\t': "tabs", '|': "bars", ' ': "spaces", hiveSeparator: `\x01`}[d.separator]
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// clip shortens a user's text for a message.
func clip(text string) string {
	if len(text) > 60 {
		return strings.ToValidUTF8(text[:60], "") + "…"
	}
	return text
}

// list quotes cells for a message.
func list(cells []string) string {
	shown := slices.Clone(cells[:min(len(cells), 40)])
	for i, cell := range shown {
		shown[i] = strconv.Quote(clip(cell))
	}
	if len(cells) > len(shown) {
		shown = append(shown, fmt.Sprintf("and %d more", len(cells)-len(shown)))
	}
	return strings.Join(shown, ", ")
}
