package table

import (
	"fmt"
	"slices"
	"strings"
)

// findNames looks for a row that names a struct's fields, above the first row of data.
// It prefers the row that names most.
func (t *Table) findNames(candidates []candidate) (best candidate, header row, found bool) {
	if t.slice != nil || t.options.NoHeader {
		return best, header, false
	}
	most := 0
	for _, r := range candidates {
		for _, row := range r.rows[:min(len(r.rows), maxTitle)] {
			if t.fitsByPosition(row.cells) && !t.namesAll(row.cells) || found && row.start > header.start && t.namesAll(header.cells) {
				break
			}
			if n := t.named(row.cells); n > most && (t.namesAll(row.cells) || r.separator != ' ' && n > 1 && !t.options.AnyHeader) {
				best, header, found, most = r, row, true, n
			}
		}
	}
	// Words in a title may happen to be the names, but then the rows don't line up.
	if found && best.separator == ' ' && len(candidates) > 1 {
		last := best.rows[len(best.rows)-1]
		found = len(last.cells) == len(header.cells) || t.options.Ragged
	}
	return best, header, found
}

// fitsByPosition reports whether cells has a number wherever the fields need one.
func (t *Table) fitsByPosition(cells []string) (fits bool) {
	fields := t.positional(cells)
	for i, f := range fields {
		if i >= len(cells) {
			if !f.optional {
				return false
			}
		} else if f.kind.numeric() {
			if !isNumber(cells[i]) {
				return false
			}
			fits = true
		}
	}
	return fits && len(fields) > 1 && len(cells) > 2
}

// findHeader passes any title, and takes the row below it for the header if it has
// words where the next rows have numbers. usual is the header of the input's first file.
func (l *Layout) findHeader(r candidate, usual []string) {
	t := l.table
	top := r.rows[:min(len(r.rows), maxTitle+1)]
	if i := slices.IndexFunc(top, func(row row) bool { return usual != nil && sameNames(row.cells, usual) }); i >= 0 {
		l.header, l.Start = top[i].cells, top[i].end
		return
	}
	width := r.usualWidth()
	for i, row := range top {
		below := r.rows[i+1:]
		switch {
		case t.spelled && len(l.header) > 1 && len(l.header) < width && !couldFollowTitle(r.rows[i:], len(l.header)):
			return
		case r.isTitle(i, width):
			l.header, l.Start = nil, row.end
		case t.isHeader(row.cells, below) || t.options.Header && l.header == nil:
			l.header, l.Start = row.cells, row.end
			if t.KeepsText() && len(row.cells) >= width && (!t.spelled || !groupsColumns(row.cells, below)) {
				return // the rows below may be words too
			}
		default:
			return
		}
	}
	// With no data in sight, let the first row explain what is wrong.
	l.header, l.Start = r.rows[0].cells, r.rows[0].end
}

// couldFollowTitle reports whether some rows show that the few words above them aren't their
// header. Rows that only end in a separator don't, and nor do words alone, of which any may be data.
func couldFollowTitle(rows []row, words int) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return filled(r.cells) > words && slices.ContainsFunc(r.cells, isValue) })
}

// checkTitle refuses a title that may as well be the header of one column whose cells hold the
// separator. An empty line below it shows that it is a title, and so does a header above values.
func (l *Layout) checkTitle(r candidate) error {
	t, rows := l.table, r.rows
	if !t.spelled || t.slice == nil || t.options.Separator != "" || r.separator == ' ' || len(rows) < 2 {
		return nil
	}
	title := rows[0].cells
	if l.Start < rows[0].end || len(title) > 1 || len(rows[1].cells) < 2 || rows[1].start > rows[0].end || strings.HasPrefix(title[0], "#") ||
		l.header != nil && couldFollowTitle(rows[2:], 1) || r.usualWidth() < 2 {
		return nil
	}
	other := "tab"
	if r.separator == '\t' {
		other = "comma"
	}
	return fmt.Errorf("its first line (%s) may be a title, or the header of its only column; give --separator '%s' if it is a title, or else --separator %s",
		list(title), separatorNames[r.separator], other)
}

// groupsColumns reports whether cells only name groups of columns, as a spreadsheet's merged
// cells do, above the row that has each column's own name.
func groupsColumns(cells []string, below []row) bool {
	isEmpty := func(cell string) bool { return cell == "" }
	if len(below) < 2 || count(cells, isEmpty) < 2 {
		return false
	}
	return isWords(below[0].cells) && !slices.ContainsFunc(below[0].cells, isMissing) && slices.ContainsFunc(below[1].cells, isNumber)
}

// isTitle reports whether row i is words that don't line up with the columns.
func (r candidate) isTitle(i, width int) bool {
	cells := r.rows[i].cells
	if width < 2 || filled(cells) == 0 || isValue(cells[0]) || isMissing(cells[0]) {
		return false
	}
	values := count(cells, isValue)
	switch {
	case filled(cells) == 1:
		return true
	case r.separator == ' ' && !r.rows[i].quoted && len(cells) != width && len(cells) > 2*values:
		return true
	}
	// A title such as "Farms, 2020" has a number, and so needs a header below it to be one.
	header := slices.IndexFunc(r.rows[i+1:], func(row row) bool { return filled(row.cells) == width })
	return values > 0 && filled(cells) < width && header >= 0 && isWords(r.rows[i+1+header].cells)
}

// isHeader reports whether cells name the columns of the rows below.
func (t *Table) isHeader(cells []string, below []row) bool {
	var numbers, words int // above columns of numbers
	for i, cell := range cells {
		if !holdsNumbers(below, i) {
			continue
		}
		numbers++
		if !isNumber(cell) && !isNotFinite(cell) && !isMissing(cell) {
			words++
		}
	}
	if isWords(cells) {
		return numbers == 0 || words > 0
	}
	if t.reads(kindFloat) && len(cells) > 2 && cells[0] == "" && countsFromZero(wholes(cells, numbersIn(cells))) {
		return t.slice != nil // pandas has numbered both the rows and the columns
	}
	// Dates and years name the columns of a table with a column for each period.
	years := len(numbersIn(cells)) == count(cells, isYear)
	return t.slice != nil && years && words > 0 && (words > 1 || count(cells, isYear) != 1)
}

// isWords reports whether a row has some word, and no number or date.
func isWords(cells []string) bool {
	return !slices.ContainsFunc(cells, isValue) && count(cells, isMissing) < len(cells)
}

// isValue reports whether cell is a number, or looks like a date or a time.
func isValue(cell string) bool {
	return isNumber(cell) || isNotFinite(cell) || cell != "" && isDigit(cell[0]) && strings.ContainsAny(cell, "-/:") && !strings.Contains(cell, " ")
}

func isNotFinite(cell string) bool {
	cell = strings.TrimLeft(cell, "+-")
	return strings.EqualFold(cell, "nan") || strings.EqualFold(cell, "inf") || strings.EqualFold(cell, "infinity")
}

func holdsNumbers(rows []row, column int) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return column < len(r.cells) && isNumber(r.cells[column]) })
}

func sameNames(a, b []string) bool {
	return slices.EqualFunc(a[:filled(a)], b[:filled(b)], func(a, b string) bool { return a == b || fold(a) == fold(b) && !isNumber(a) })
}

// checkFirstRow refuses a first row of numbers that may as well be a header: years,
// a scale such as months or wavelengths, or the 0, 1, 2 that pandas gives to columns with no name.
func (l *Layout) checkFirstRow(rows []row) error {
	t := l.table
	if len(rows) < 2 || t.options.Ragged || t.options.NoHeader {
		return nil
	}
	first, below := rows[0].cells, rows[1:min(len(rows), shortSample)]
	columns := numbersIn(first)
	rare := func(like func(values []int) bool) bool {
		return 10*count(below, func(r row) bool { return like(wholes(r.cells, columns)) }) <= len(below)
	}
	values, labelled := wholes(first, columns), len(columns) < filled(first)
	years := len(values) > 0 && count(first, isYear) == len(values) && (labelled || t.reads(kindFloat) && len(values) > 1)
	switch {
	case !t.readsNumbers() || values == nil:
		return nil
	case years && isMonotone(values) && rare(nearYears):
	case years && isSeries(values) && rare(isSeries):
	case t.reads(kindFloat) && len(values) >= shortestScale && isScale(values) && rare(isScale):
	case t.reads(kindFloat) && countsFromZero(values) && rare(func(values []int) bool { return isSeries(values) || len(values) == 2 }):
	default:
		return nil
	}
	return fmt.Errorf("its first row (%s) may be a header or data; say which with --header or --no-header (TableOptions.Header or NoHeader)", list(first))
}

// numbersIn returns the columns in which a row has numbers.
func numbersIn(cells []string) (columns []int) {
	for i, cell := range cells {
		if isNumber(cell) {
			columns = append(columns, i)
		}
	}
	return columns
}

// wholes returns some cells of a row, or nil unless all are whole numbers.
func wholes(cells []string, columns []int) (values []int) {
	for _, i := range columns {
		if i >= len(cells) {
			return nil
		}
		value, ok := smallWhole(cells[i])
		if !ok {
			return nil
		}
		values = append(values, int(value))
	}
	return values
}

func isYear(cell string) bool {
	year, ok := smallWhole(cell)
	return ok && len(cell) == 4 && year >= 1800 && year <= 2100
}

func nearYears(values []int) bool {
	return values != nil && slices.Min(values) >= 1000 && slices.Max(values) < 3000
}

func isMonotone(values []int) bool {
	return slices.IsSorted(values) || slices.IsSortedFunc(values, func(a, b int) int { return b - a })
}

func countsFromZero(values []int) bool { return isSeries(values) && values[0] == 0 && values[1] == 1 }

// isSeries reports whether values go up or down in equal steps of at most ten.
func isSeries(values []int) bool {
	return isScale(values) && max(values[1]-values[0], values[0]-values[1]) <= 10
}

// shortestScale is how many numbers in equal steps are unlikely to be a row of data.
const shortestScale = 5

// isScale reports whether values go up or down in equal steps.
func isScale(values []int) bool {
	if len(values) < 2 {
		return false
	}
	step := values[1] - values[0]
	for i, value := range values {
		if value != values[0]+i*step {
			return false
		}
	}
	return step != 0
}
