package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	hiveSeparator   = '\x01'
	separatorOption = "--separator (TableOptions.Separator)"
)

// chooseSeparator returns the candidate that makes a table of a file's head. usual is
// the separator of the input's first file, or 0.
func (t *Table) chooseSeparator(head string, candidates []candidate, usual byte) (candidate, error) {
	fitting := slices.DeleteFunc(slices.Clone(candidates), func(r candidate) bool { return !r.fits(t.options.Ragged) })
	if len(fitting) == 0 {
		// There is one column, whose cells may hold anything but a comma.
		return candidates[max(slices.IndexFunc(candidates, func(r candidate) bool { return r.separator == ',' }), 0)], nil
	}
	clean := slices.DeleteFunc(slices.Clone(fitting), func(r candidate) bool {
		return slices.ContainsFunc(fitting, func(other candidate) bool { return other.separator != r.separator && r.joinsNumbers(other.separator) })
	})
	if len(clean) > 0 {
		fitting = clean
	}
	slices.SortStableFunc(fitting, func(a, b candidate) int { return t.compareCandidates(a, b, usual) })
	if len(fitting) > 1 && t.compareCandidates(fitting[0], fitting[1], usual) == 0 {
		return candidate{}, fmt.Errorf("its cells may be separated by %s or by %s; say which with %s", fitting[0].name(), fitting[1].name(), separatorOption)
	}
	best := fitting[0]
	if !t.mayBeOneColumn(best) {
		return best, nil
	} else if t.decimal == ',' {
		best.separator = ';'
		return best.read(head, shortSample), nil
	}
	return best, fmt.Errorf("its commas may separate two columns or be decimal separators in one; name the decimal separator with %s", decimalOption)
}

// mayBeOneColumn reports whether a candidate with commas is one word above rows such as
// "1,5", which is how a column of floats is saved where the comma is the decimal separator.
func (t *Table) mayBeOneColumn(r candidate) bool {
	if r.separator != ',' || t.slice == nil || !t.reads(kindFloat) || len(t.separators) == 1 || t.decimal == '.' {
		return false
	}
	top := slices.IndexFunc(r.rows, func(row row) bool { return !slices.ContainsFunc(row.cells, hasLetter) })
	if top < 0 {
		return false
	}
	headed := top > 0 && len(r.rows[top-1].cells) == 1 && !t.options.Header
	return (headed || t.decimal == ',') &&
		!slices.ContainsFunc(r.rows[top:], func(row row) bool { return len(row.cells) > 2 || !isNumber(strings.Join(row.cells, ",")) })
}

// compareCandidates puts the likelier first. Spaces and commas come late, as text is full of them.
func (t *Table) compareCandidates(a, b candidate, usual byte) int {
	against := func(holds func(separator byte) bool) int {
		if holds(a.separator) == holds(b.separator) {
			return 0
		} else if holds(a.separator) {
			return 1
		}
		return -1
	}
	aTitles, aUneven := a.shape(t.options.Ragged)
	bTitles, bUneven := b.shape(t.options.Ragged)
	return cmp.Or(
		cmp.Compare(aUneven, bUneven),
		against(func(separator byte) bool { return separator == ' ' }),
		cmp.Compare(aTitles, bTitles),
		against(func(separator byte) bool { return separator != usual }),
		against(func(separator byte) bool { return separator == ',' }),
	)
}

// fits reports whether the separator cuts at least half of the rows alike.
func (r candidate) fits(ragged bool) bool {
	if ragged {
		return slices.ContainsFunc(r.rows, func(row row) bool { return len(row.cells) > 1 })
	}
	titles, uneven := r.shape(false)
	return r.usualWidth() > 1 && 2*uneven <= len(r.rows)-titles
}

// usualWidth returns the commonest count of cells in the lower half of the rows,
// which is clear of any title.
func (r candidate) usualWidth() (width int) {
	counts := map[int]int{}
	for _, row := range r.rows[(len(r.rows)-1)/2:] {
		n := len(row.cells)
		counts[n]++
		if !row.open && cmp.Or(cmp.Compare(counts[n], counts[width]), cmp.Compare(n, width)) > 0 {
			width = n
		}
	}
	return width
}

// shape counts the rows that aren't as wide as the rest or have a stray quote. Those
// at the top with words in them are titles.
func (r candidate) shape(ragged bool) (titles, uneven int) {
	if len(r.rows) == 0 {
		return 0, 0
	}
	width := r.usualWidth()
	for i, row := range r.rows {
		even := row.open || len(row.cells) == width
		if ragged {
			even = row.open || len(row.cells) > 1
		}
		switch {
		case row.broken:
			uneven++
		case even:
		case i == titles && slices.ContainsFunc(row.cells, hasLetter):
			titles++
		default:
			uneven++
		}
	}
	return titles, uneven
}

func hasLetter(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }

// joinsNumbers reports whether most rows have a cell that another separator would
// cut numbers out of, as a comma leaves "5;2" in "1,5;2,5". A space beside a word, as
// in "Plot 5", doesn't count.
func (r candidate) joinsNumbers(other byte) bool {
	joined := func(cell string) bool {
		if strings.IndexByte(cell, other) < 0 {
			return false
		} else if other == ' ' {
			parts := strings.Fields(cell)
			return len(parts) > 1 && !isNumber(cell) && count(parts, isNumber) == len(parts)
		}
		return !isNumber(cell) && slices.ContainsFunc(strings.Split(cell, string(other)), isNumber)
	}
	return 2*count(r.rows, func(row row) bool { return slices.ContainsFunc(row.cells, joined) }) >= len(r.rows)
}

// isEdgeList reports whether rows are bare numbers, to be read as whole ones. Such
// files mix tabs and spaces, and have no empty cell that would be lost by that.
func (t *Table) isEdgeList(rows []row) bool {
	return !t.spelled && !slices.ContainsFunc(t.fields, func(f field) bool {
		return f.valid != 0 || f.kind != kindInt && f.kind != kindUint && f.kind != kindUnused
	}) && !slices.ContainsFunc(rows, func(r row) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return cell == "" || strings.Trim(cell, "0123456789.-") != "" })
	})
}

func count[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}
