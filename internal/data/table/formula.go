package table

import "strings"

// formulaSigns start the cells that a spreadsheet takes for formulas.
const formulaSigns = "=+-@"

// needsGuard reports whether text must be written after an apostrophe: because a
// spreadsheet would run it, or because unguard would drop an apostrophe of its own.
func needsGuard(text string) bool { return isFormula(text) || unguard(text) != text }

// isFormula reports whether a spreadsheet would run text. Signs alone leave it
// nothing to run, and nor does a signed number or a telephone number.
func isFormula(text string) bool {
	text = strings.Trim(text, " \t\r\n")
	if text == "" || strings.IndexByte(formulaSigns, text[0]) < 0 || strings.Trim(text, formulaSigns) == "" {
		return false
	}
	signed := text[0] == '+' || text[0] == '-'
	return !signed || !isNumber(text) && strings.Trim(text[1:], "0123456789 ") != ""
}

// unguard drops the apostrophe before a quoted cell that starts as a formula might.
func unguard(cell string) string {
	if cell != "" && cell[0] == '\'' && startsWithSign(cell) {
		return cell[1:]
	}
	return cell
}

func startsWithSign(cell string) bool {
	cell = strings.TrimLeft(cell, "' ")
	return cell != "" && strings.IndexByte(formulaSigns+"\t\r\n", cell[0]) >= 0
}
