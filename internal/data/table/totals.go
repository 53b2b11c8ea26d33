package table

import (
	"errors"
	"math"
	"strings"
)

// A row that is labelled "Total" may add up other rows, or be about something with
// that name. The file's first such row decides for all of them, by its arithmetic.

// An Aggregate is what a row's label says of its numbers.
type Aggregate uint8

const (
	// Unlabelled is a row with no such label.
	Unlabelled Aggregate = iota
	sumOfRows
	meanOfRows
)

var aggregateLabels = []struct {
	label string
	kind  Aggregate
}{
	{"total", sumOfRows}, {"totals", sumOfRows}, {"totale", sumOfRows}, {"totaal", sumOfRows}, {"grand total", sumOfRows}, {"gesamt", sumOfRows},
	{"subtotal", sumOfRows}, {"sum", sumOfRows}, {"summe", sumOfRows}, {"average", meanOfRows}, {"mean", meanOfRows},
}

const totalsOrData = "so it may be totals or data; say which with --totals skip or --totals keep (TableOptions.Totals)"

var (
	errMayBeTotals = errors.New("labels a row that doesn't add up the others, " + totalsOrData)
	errMayBeMeans  = errors.New("labels a row that has the means of some others and stands among them, " + totalsOrData)
	errEndsWithSum = errors.New("the last row adds up the others, " + totalsOrData)
)

// aggregateOf returns what a cell that is one of aggregateLabels stands for.
func aggregateOf(cell string) Aggregate {
	if len(cell) < len("sum") || !labelStarts.match(cell) {
		return Unlabelled
	}
	cell = strings.TrimSuffix(cell, ":")
	for _, a := range aggregateLabels {
		if len(cell) == len(a.label) && strings.EqualFold(cell, a.label) {
			return a.kind
		}
	}
	return Unlabelled
}

// mentionsTotal reports whether cell is "Total", or a label such as "North total" or "Total (all)".
func mentionsTotal(cell string) bool {
	const word = "total"
	if len(cell) < len(word) {
		return false
	}
	before, after := cell[:len(cell)-len(word)], cell[len(word):]
	return strings.EqualFold(cell[:len(word)], word) && (after == "" || after[0] == ' ') ||
		strings.EqualFold(cell[len(before):], word) && strings.HasSuffix(before, " ")
}

// labelStarts matches the start of each of aggregateLabels, in either letter case, and little else.
var labelStarts = func() (starts rowStarts) {
	starts.clear()
	for _, a := range aggregateLabels {
		starts.addWord(a.label)
	}
	return starts
}()

// watchTotals chooses where a label is looked for: at the start of each row, and in
// any column of text in which the first rows have one.
func (l *Layout) watchTotals(rows []row, whole bool) {
	l.watchesTotals = l.table.options.Totals != "keep" && l.table.readsNumbers() && !l.anyLength()
	if !l.watchesTotals {
		return
	}
	l.columns[0].leads = true
	l.sample, l.sampledAll = rows[:max(len(rows)-1, 0)], whole && len(rows) < maxSample
	for _, row := range rows {
		for i, cell := range row.cells[:min(len(row.cells), len(l.columns))] {
			if c := &l.columns[i]; mentionsTotal(cell) && (c.kind == kindUnused || c.kind == kindString) {
				c.hasTotals = true
			}
		}
	}
}

// mayLabelTotals reports whether a cell's row needs totalsLabel.
func (c *column) mayLabelTotals(cell string) bool {
	return c.leads && (cell == "" || aggregateOf(cell) != Unlabelled) || c.hasTotals && mentionsTotal(cell)
}

// totalsLabel returns the column whose cell says that a row aggregates others, and how.
func (l *Layout) totalsLabel(cells []string, text string) (column int, kind Aggregate) {
	leading := true
	for i, cell := range cells[:min(len(cells), len(l.columns))] {
		c := &l.columns[i]
		if c.hasTotals && mentionsTotal(cell) {
			kind = sumOfRows
		} else if leading {
			kind, leading = aggregateOf(cell), cell == ""
		}
		if kind == Unlabelled {
			continue
		}
		// TableOut quotes such a word, so that a row which it wrote is never dropped.
		if c.isText() && !l.quotesText && strings.Contains(text, `"`+cell+`"`) {
			return 0, Unlabelled
		}
		return i, kind
	}
	return 0, Unlabelled
}

func (c *column) isText() bool { return c.kind == kindString || c.kind == kindUnmarshaler }

// skipsAsTotals reports whether the row in p.cells aggregates others. It is an error
// if that is ambiguous and the row's reader wouldn't see the label.
func (p *Parser) skipsAsTotals(text string) (skip bool, _ error) {
	i, kind := p.totalsLabel(p.cells, text)
	told := p.table.options.Totals == "skip"
	switch {
	case kind == Unlabelled:
		// A row with no label can be totals only at the end of a file, and so of the text.
		if p.at < p.end || !p.table.reads(kindFloat) || !p.mayBeSum(p.cells) || !p.check(kind).endsWithSum(p.cells) {
			return false, nil
		} else if !told && p.check(kind).rows < surelyAdded {
			return false, errEndsWithSum
		}
		return true, nil
	case told:
		return true, nil
	case p.check(kind).addsUp():
		if p.check(kind).amongst {
			return false, p.cellError(i, p.cells[i], errMayBeMeans)
		}
		return true, nil
	case p.columns[i].kind != kindUnused || aggregateOf(p.cells[i]) != sumOfRows:
		return false, nil
	case p.lacksCell():
		return true, nil
	}
	return false, p.cellError(i, p.cells[i], errMayBeTotals)
}

// lacksCell reports whether a cell that is read is empty in this row, and not in the first.
func (p *Parser) lacksCell() bool {
	if len(p.sample) == 0 {
		return false
	}
	first := p.sample[0].cells
	for i := range min(len(p.cells), len(p.columns), len(first)) {
		if p.columns[i].kind != kindUnused && p.cells[i] == "" && first[i] != "" {
			return true
		}
	}
	return false
}

func (p *Parser) check(kind Aggregate) *TotalsCheck {
	if p.checks[kind] == nil {
		p.checks[kind] = p.newTotalsCheck(kind)
		p.feed(kind, p.checks[kind])
	}
	return p.checks[kind]
}

// mayBeSum reports whether a row with no label is far enough beyond the first rows to
// be worth a TotalsCheck. Where a column has both signs, that is known only of a short file.
func (l *Layout) mayBeSum(cells []string) (may bool) {
	if len(l.sample) < fewestAdded {
		return false
	}
	for i, cell := range cells[:min(len(cells), len(l.columns))] {
		if cell == "" || l.columns[i].kind == kindUnused {
			continue
		} else if !l.columns[i].kind.numeric() {
			return false
		}
		value, tolerance, ok := l.anyNumber(cell)
		if !ok {
			return false
		}
		c := l.sampleColumn(i)
		switch oneSign := !c.positive || !c.negative; {
		case math.Abs(value-c.sum) < tolerance || oneSign && math.Abs(value) > math.Abs(c.sum):
			may = may || c.sum != 0
		case oneSign || l.sampledAll:
			return false
		}
	}
	return may
}

// A columnSample sums up the numbers of a column's first rows.
type columnSample struct {
	sum                float64
	positive, negative bool
}

// sampleColumn works out no more columns than are needed, since the first usually settles mayBeSum.
func (l *Layout) sampleColumn(i int) columnSample {
	for column := len(l.columnSamples); column <= i; column++ {
		var c columnSample
		for _, row := range l.sample {
			if column < len(row.cells) && l.columns[column].kind.numeric() {
				value, _, _ := l.anyNumber(row.cells[column])
				c = columnSample{c.sum + value, c.positive || value > 0, c.negative || value < 0}
			}
		}
		l.columnSamples = append(l.columnSamples, c)
	}
	return l.columnSamples[i]
}
