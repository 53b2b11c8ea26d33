package table

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A last row with no label is in doubt if it adds up fewestAdded rows. Among a few small
// numbers that may be chance, so it is taken for totals only from surelyAdded up.
const (
	fewestAdded = 4
	surelyAdded = 20
)

// roundingShare is how far a sum may be off, since published totals are often of
// figures that have since been rounded.
const roundingShare = 0.001

// An Audit checks one of a file's rows against the others. That is the first with a
// label of some kind, against the rows above it, or those below if it is at the top.
// For Unlabelled it is the last row.
type Audit struct {
	layout *Layout
	kind   Aggregate

	rows   int
	sums   []float64 // of each column
	counts []int     // of the numbers in each column

	claim []string // the row that is checked
	named bool     // its label is read, and so may well be a name

	atTop   bool // no row is above the claim
	amongst bool // a claim of means is neither below all the rows nor alone above them
}

// NewAudit starts one, to be fed from the file's first row.
func (l *Layout) NewAudit(kind Aggregate) *Audit {
	return &Audit{layout: l, kind: kind, sums: make([]float64, len(l.columns)), counts: make([]int, len(l.columns))}
}

// Feed takes whole lines, which it may keep. It returns those of an unfinished row, to
// be given again with the next, and whether it wants more.
func (a *Audit) Feed(text string) (rest string, more bool) {
	var cells []string
	for at := 0; at < len(text); {
		var next int
		var err error
		cells, next, err = a.layout.split(cells[:0], text, at)
		if errors.Is(err, ErrOpenQuote) {
			return text[at:], len(text)-at <= MaxQuoted
		}
		if filled(cells) > 0 && !a.layout.repeatsHeader(cells) && !a.take(cells, text[at:next]) {
			return "", false
		}
		at = next
	}
	return "", true
}

func (a *Audit) take(cells []string, text string) (more bool) {
	switch column, kind := a.layout.totalsLabel(cells, text); {
	case a.kind == Unlabelled && kind == Unlabelled:
		a.add(a.claim)
		a.claim = append(a.claim[:0], cells...)
	case a.kind == Unlabelled:
	case a.claim == nil && kind == a.kind:
		a.claim, a.named, a.atTop = slices.Clone(cells), a.layout.columns[column].isText(), a.rows == 0
		return a.atTop || a.kind == meanOfRows
	case kind == Unlabelled && (a.claim == nil || a.atTop):
		a.add(cells)
	case a.claim == nil:
	case a.kind == sumOfRows:
		return a.rows == 0
	case kind != sumOfRows:
		a.amongst = true
		return false
	}
	return true
}

func (a *Audit) add(cells []string) {
	if len(cells) > 0 {
		a.rows++
	}
	for i, cell := range cells[:min(len(cells), len(a.sums))] {
		if value, _, ok := a.layout.anyNumber(cell); ok {
			a.sums[i] += value
			a.counts[i]++
		}
	}
}

// addsUp reports whether some number of the labelled row is what its label says, and at
// least half are the sums or means of their columns. A row of totals may have a mean for a rate.
func (a *Audit) addsUp() bool {
	// Among small counts, the word "mean" is bound to have the mean count now and then.
	if a.named && (a.rows < 2 || a.kind == meanOfRows) {
		return false
	}
	var numbers, agreeing int
	var asLabelled bool
	for i, cell := range a.claim[:min(len(a.claim), len(a.sums))] {
		value, tolerance, ok := a.layout.anyNumber(cell)
		if !ok || a.counts[i] == 0 {
			continue
		}
		numbers++
		isSum, isMean := math.Abs(value-a.sums[i]) <= tolerance, math.Abs(value-a.sums[i]/float64(a.counts[i])) <= tolerance
		if isSum || isMean {
			agreeing++
		}
		asLabelled = asLabelled || a.kind == sumOfRows && isSum && value != 0 || a.kind == meanOfRows && isMean
	}
	return asLabelled && 2*agreeing >= numbers && (a.kind == sumOfRows || agreeing == numbers)
}

// endsWithSum reports whether cells are the file's last row, and the sum of the others
// in every column that is read. Two of those sums must differ.
func (a *Audit) endsWithSum(cells []string) bool {
	if a.rows < fewestAdded || !slices.Equal(cells, a.claim) {
		return false
	}
	distinct := map[float64]bool{}
	for i, cell := range cells[:min(len(cells), len(a.sums))] {
		value, _, ok := a.layout.anyNumber(cell)
		if !ok || !a.layout.columns[i].kind.numeric() {
			continue
		} else if math.Abs(value-a.sums[i]) > roundingShare*math.Abs(value) {
			return false
		}
		distinct[value] = true
	}
	delete(distinct, 0)
	return len(distinct) > 1
}

// anyNumber reads a cell of any column, and says how far rounding may have moved it.
func (l *Layout) anyNumber(cell string) (value, tolerance float64, ok bool) {
	mark, err := l.markFor(cell)
	if err != nil { // no row has shown a fraction, so the mark in a sum groups its digits
		mark = otherMark(cell[strings.LastIndexAny(cell, ".,")])
	}
	var buffer [64]byte
	plain, ok := plainNumber(buffer[:0], cell, mark)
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
