package sqlerr

import (
	"fmt"
	"strings"
)

// Nearest returns the end of a message that suggests the candidate most like a mistyped name,
// or "" if none is much like it.
func Nearest(name string, candidates []string) string {
	const longest = 200
	typed := []rune(strings.ToLower(name))
	if len(typed) > longest {
		return ""
	}
	best, least := "", 2+len(typed)/4
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > longest {
			continue
		}
		lower := strings.ToLower(candidate)
		edits := editDistance(typed, []rune(lower))
		for word := range strings.SplitSeq(lower, "_") { // People leave out words, as in rain for rain_mm.
			edits = min(edits, 1+editDistance(typed, []rune(word)))
		}
		if edits < least && edits < len(typed) {
			best, least = candidate, edits
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean `%s`?", best)
}

// editDistance counts the letters that must be added, removed, changed or swapped to make a into b.
func editDistance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, row[j]+1, previous[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
