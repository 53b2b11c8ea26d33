package sqlerr

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// pointer shows the place's line, or the part of a long one that is near it, with the place underlined.
func (p Place) pointer() string {
	if p.Text == "" {
		return ""
	}
	const around = 60
	before := p.Text[strings.LastIndexByte(p.Text[:p.Start], '\n')+1 : p.Start]
	rest, _, _ := strings.Cut(p.Text[p.Start:], "\n")
	rest = strings.TrimRight(rest, "\r")
	line, column := 1+strings.Count(p.Text[:p.Start], "\n"), 1+utf8.RuneCountInString(before)
	marked := utf8.RuneCountInString(rest[:min(max(p.End-p.Start, 0), len(rest))])
	if runes := []rune(before); len(runes) > around {
		before = "…" + string(runes[len(runes)-around:])
	}
	if runes := []rune(rest); len(runes) > around {
		rest = string(runes[:around]) + "…"
	}
	return fmt.Sprintf(" (line %d, column %d)\n  %s\n  %s%s", line, column, strings.ReplaceAll(before+rest, "\t", " "),
		strings.Repeat(" ", utf8.RuneCountInString(before)), strings.Repeat("^", max(1, min(marked, around))))
}
