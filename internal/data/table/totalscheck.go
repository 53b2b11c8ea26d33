package table

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A last row with no label may be totals if it adds up fewestAdded rows. Among a few small
// numbers that may be chance, so it is taken for totals only from surelyAdded up.
const (
	fewestAdded = 4
	surelyAdded = 20
)

// roundingShare is how far a sum may be off, since published totals are often of
// figures that have since been rounded.
const roundingShare = 0.001

// A TotalsCheck checks one of a file's rows against the others. That is the first with a
// label of some kind, against the rows above it, or those below if it is at the top.
// For Unlabelled it is the last row.
type TotalsCheck struct {
	layout *Layout
	kind   Aggregate

	rows   int
	sums   []float64 // of each column
	counts []int     // of the numbers in each column

	checked []string // the row that may be totals
	named   bool     // its label is read, and so may well be a name

	atTop   bool // no row is above the checked one
	amongst bool // a row of means has other rows both above and below it, or is one of several
}

// newTotalsCheck returns a check that is to be fed from the file's first row.
func (l *Layout) newTotalsCheck(kind Aggregate) *TotalsCheck {
	return &TotalsCheck{layout: l, kind: kind, sums: make([]float64, len(l.columns)), counts: make([]int, len(l.columns))}
}

// Feed takes whole lines, which it may keep. It returns those of an unfinished row, to
// be given again with the next, and whether it wants more.
func (c *TotalsCheck) Feed(text string) (rest string, more bool) {
	var cells []string
	for at := 0; at < len(text); {
		var next int
		var err error
		cells, next, err = c.layout.split(cells[:0], text, at)
		if errors.Is(err, ErrOpenQuote) {
			return text[at:], len(text)-at <= MaxQuoted
		}
		if filled(cells) > 0 && !c.layout.repeatsHeader(cells) && !c.take(cells, text[at:next]) {
			return "", false
		}
		at = next
	}
	return "", true
}

func (c *TotalsCheck) take(cells []string, text string) (more bool) {
	switch column, kind := c.layout.totalsLabel(cells, text); {
	case c.kind == Unlabelled && kind == Unlabelled:
		c.add(c.checked)
		c.checked = append(c.checked[:0], cells...)
	case c.kind == Unlabelled:
	case c.checked == nil && kind == c.kind:
		c.checked, c.named, c.atTop = slices.Clone(cells), c.layout.columns[column].isText(), c.rows == 0
		return c.atTop || c.kind == meanOfRows
	case kind == Unlabelled && (c.checked == nil || c.atTop):
		c.add(cells)
	case c.checked == nil:
	case c.kind == sumOfRows:
		return c.rows == 0
	case kind != sumOfRows:
		c.amongst = true
		return false
	}
	return true
}

func (c *TotalsCheck) add(cells []string) {
	if len(cells) > 0 {
		c.rows++
	}
	for i, cell := range cells[:min(len(cells), len(c.sums))] {
		if value, _, ok := c.layout.anyNumber(cell); ok {
			c.sums[i] += value
			c.counts[i]++
		}
	}
}

// addsUp reports whether some number of the labelled row is what its label says, and at
// least half are the sums or means of their columns. A row of totals may have a mean for a rate.
func (c *TotalsCheck) addsUp() bool {
	// Among small counts, the word "mean" is bound to have the mean count now and then.
	if c.named && (c.rows < 2 || c.kind == meanOfRows) {
		return false
	}
	var numbers, agreeing int
	var asLabelled bool
	for i, cell := range c.checked[:min(len(c.checked), len(c.sums))] {
		value, tolerance, ok := c.layout.anyNumber(cell)
		if !ok || c.counts[i] == 0 {
			continue
		}
		numbers++
		isSum, isMean := math.Abs(value-c.sums[i]) <= tolerance, math.Abs(value-c.sums[i]/float64(c.counts[i])) <= tolerance
		if isSum || isMean {
			agreeing++
		}
		asLabelled = asLabelled || c.kind == sumOfRows && isSum && value != 0 || c.kind == meanOfRows && isMean
	}
	return asLabelled && 2*agreeing >= numbers && (c.kind == sumOfRows || agreeing == numbers)
}

// endsWithSum reports whether cells are the file's last row, and the sum of the others
// in every column that is read. Two of those sums must differ.
func (c *TotalsCheck) endsWithSum(cells []string) bool {
	if c.rows < fewestAdded || !slices.Equal(cells, c.checked) {
		return false
	}
	distinct := map[float64]bool{}
	for i, cell := range cells[:min(len(cells), len(c.sums))] {
		value, _, ok := c.layout.anyNumber(cell)
		if !ok || !c.layout.columns[i].kind.numeric() {
			continue
		} else if math.Abs(value-c.sums[i]) > roundingShare*math.Abs(value) {
			return false
		}
		distinct[value] = true
	}
	delete(distinct, 0)
	return len(distinct) > 1
}

// anyNumber reads a cell of any column, and says how far rounding may have moved it.
func (l *Layout) anyNumber(cell string) (value, tolerance float64, ok bool) {
	decimal, err := l.decimalFor(cell)
	if err != nil { // no row has shown a fraction, so a point or comma in a sum groups its digits
		decimal = groupSeparator(cell[strings.LastIndexAny(cell, ".,")])
	}
	var buffer [64]byte
	plain, ok := plainNumber(buffer[:0], cell, decimal)
	if !ok {
		return 0, 0, false
	}
	if value, err = strconv.ParseFloat(string(plain), 64); err != nil {
		return 0, 0, false
	}
	places := 0
	if point := slices.Index(plain, '.'); point >= 0 {
		places = len(plain) - point - 1
	}
	return value, max(0.5*math.Pow10(-places), roundingShare*math.Abs(value)), true
}
