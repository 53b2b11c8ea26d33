package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// isLabel reports whether a slice leaves a column out, unless it is picked. Those are
// the columns that only a trailing separator makes, and in a table of numbers those
// that name or number the rows.
func (l *Layout) isLabel(column int, rows []row) bool {
	var cells []string
	empty := true
	for _, row := range rows {
		if column < len(row.cells) {
			empty = empty && row.cells[column] == ""
			if !isMissing(row.cells[column]) {
				cells = append(cells, row.cells[column])
			}
		}
	}
	element := l.table.fields[0].kind
	switch {
	case l.table.spelled:
		return false
	case l.noCell != nil && l.noCell[column]:
		return true
	case l.header == nil && empty:
		return len(rows) > 1 && column >= filled(rows[0].cells)
	case l.header != nil && (l.header[column] == "" || element == kindFloat && l.header[column] == pandasIndex):
		return element.numeric() || column >= filled(l.header)
	case !element.numeric():
		return false
	case element == kindFloat && l.header != nil && identifiesRows(l.header[column], cells):
		return true
	}
	// A column with any number in it is read, so that its other cells are errors.
	return !slices.ContainsFunc(cells, isNumber) && 2*count(cells, isName) > len(cells)
}

// isName reports whether cell is a word, an id such as P001, or a date. It isn't if it
// may be a number with a unit or a currency, or a spreadsheet's error in place of one.
func isName(cell string) bool {
	if isNotFinite(cell) || slices.Contains(failedFormulas, cell) {
		return false
	}
	start := strings.IndexFunc(cell, unicode.IsDigit)
	if start < 0 || isDate(cell) {
		return true
	}
	end := strings.LastIndexFunc(cell, unicode.IsDigit) + 1
	prefix, number := cell[:start], cell[start:end]
	if !isNumber(number) {
		return hasLetter(cell)
	}
	currency := strings.ContainsFunc(prefix, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) || slices.Contains(currencies, fold(prefix))
	return hasLetter(prefix) && !currency && digitRun(number) == len(number)
}

var currencies = strings.Fields("rs inr usd eur gbp chf jpy cny aud cad kr fr rp ksh")

// identifiesRows reports whether a column of numbers is an id: by its name, and since
// no two rows share a value. A name that a measure might have too must count the rows.
func identifiesRows(name string, cells []string) bool {
	cells = slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !isNumber(cell) })
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case len(cells) == 0:
		return false
	case len(words) > 0 && words[len(words)-1] == "id" || strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID") && name != strings.ToUpper(name):
		return count(cells, func(cell string) bool { return digitRun(cell) < len(cell) }) == 0 &&
			len(slices.Compact(slices.Sorted(slices.Values(cells)))) == len(cells)
	case len(cells) < 2 || !slices.Contains(counterNames, fold(name)) && name != "#" && name != readrIndex:
		return false
	}
	first, _ := strconv.Atoi(cells[0])
	for i, cell := range cells {
		if cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

// What pandas and R's readr call a first column that had no name when they read it.
const (
	pandasIndex = "Unnamed: 0"
	readrIndex  = "...1"
)

var counterNames = strings.Fields("index idx row rowid rownames no nr sno slno srno serial serialno")
