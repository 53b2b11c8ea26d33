package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	columnsOption = "--columns (TableOptions.Columns)"
	maxColumns    = 1_000_000
	maxName       = 1024 // a longer cell isn't worth folding
)

// find returns the cells of a header that name f, by the first of its names that
// is there. A name spelled in full is preferred to one that folds to the same.
func (f *field) find(header []string) (found []int) {
	for _, name := range f.names {
		if name == "" {
			continue
		}
		folded := fold(name)
		for _, exact := range []bool{true, false} {
			for i, cell := range header {
				if exact && strings.EqualFold(strings.TrimSpace(cell), name) || !exact && folded != "" && len(cell) <= maxName && fold(cell) == folded {
					found = append(found, i)
				}
			}
			if found != nil {
				return found
			}
		}
	}
	return nil
}

// finder returns field.find for one header. A table of cells may have thousands of fields, each
// with one name, so for that it indexes the header.
func (t *Table) finder(header []string) func(field) []int {
	if !t.spelled {
		return func(f field) []int { return f.find(header) }
	}
	exact, folded := map[string][]int{}, map[string][]int{}
	for i, cell := range header {
		name := strings.ToLower(cell)
		exact[name] = append(exact[name], i)
		if len(cell) <= maxName {
			folded[fold(cell)] = append(folded[fold(cell)], i)
		}
	}
	delete(exact, "")
	delete(folded, "")
	return func(f field) []int {
		if found := exact[strings.ToLower(f.own)]; found != nil {
			return found
		}
		return folded[fold(f.own)]
	}
}

// named returns how many fields a header names.
func (t *Table) named(header []string) (n int) {
	find := t.finder(header)
	for _, f := range t.fields {
		if find(f) != nil {
			n++
		}
	}
	return n
}

func (t *Table) namesAll(header []string) bool {
	find := t.finder(header)
	return !slices.ContainsFunc(t.fields, func(f field) bool { return f.needsColumn() && find(f) == nil })
}

// assign gives each of the file's columns its field.
func (l *Layout) assign(rows []row, reference *Layout) error {
	t, first := l.table, l.header
	if first == nil && len(rows) > 0 {
		first = rows[0].cells
	}
	if l.anyLength() {
		first = first[:min(len(first), 1)]
	} else if len(first) > maxColumns {
		return fmt.Errorf("it has %d columns, and the limit is %d", len(first), maxColumns)
	}
	l.columns, l.most = make([]column, max(1, len(first))), len(first)
	for i := filled(first); l.header != nil && i < len(first); i++ {
		l.columns[i].optional = true
	}
	var err error
	switch {
	case t.slice != nil:
		err = l.assignElements(first, rows, reference)
	case l.header != nil && t.spelled && t.inOrder(l.header):
		err = l.assignByPosition(first) // Names may be empty or repeated.
	case l.header != nil && (!t.options.AnyHeader || t.namesAll(l.header)):
		err = l.assignByName()
	default:
		err = l.assignByPosition(first)
	}
	if err == nil && l.header == nil && reference.header != nil && l.hasRows && !l.anyLength() {
		err = l.checkPositions(reference)
	}
	return err
}

func (l *Layout) assignByName() error {
	var lacking []string
	find := l.table.finder(l.header)
	for _, f := range l.table.fields {
		switch found := find(f); {
		case found == nil && f.needsColumn():
			name := strconv.Quote(f.names[0])
			if f.names[0] != f.own {
				name += " (for " + f.own + ")"
			}
			lacking = append(lacking, name)
		case found == nil:
		case f.kind == kindUnused:
			l.columns[found[0]].optional = l.columns[found[0]].kind == kindUnused && f.trailing
		case len(found) > 1:
			return fmt.Errorf("columns %d and %d are both named %q", found[0]+1, found[1]+1, l.header[found[0]])
		case l.columns[found[0]].kind != kindUnused:
			return fmt.Errorf("column %q is named for both %s and %s", l.header[found[0]], l.columns[found[0]].own, f.own)
		default:
			l.columns[found[0]].field = f
		}
	}
	if lacking == nil {
		return l.checkAllRead()
	}
	if i := slices.IndexFunc(l.header, func(name string) bool { return !utf8.ValidString(name) }); i >= 0 {
		return fmt.Errorf("it has no column %s, and %q in its header %w", strings.Join(lacking, " or "), clip(l.header[i]), ErrNotUTF8)
	}
	if l.table.spelled {
		return fmt.Errorf("it has no column %s, as the first file has; its header has %s; %s", strings.Join(lacking, " or "), list(l.header[:filled(l.header)]), ownTable)
	}
	hint := ""
	if l.table.named(l.header) == 0 && !l.table.readsNumbers() {
		hint = ", or set TableOptions.NoHeader if that row is data"
	}
	return fmt.Errorf("it has no column %s; its header has %s; map other names with %s%s",
		strings.Join(lacking, " or "), list(l.header[:filled(l.header)]), columnsOption, hint)
}

const ownTable = "make a table of each kind of file"

// checkAllRead refuses a column that would be lost, where the fields are only those of the first file.
func (l *Layout) checkAllRead() error {
	for i, name := range l.header {
		if l.table.spelled && name != "" && l.columns[i].kind == kindUnused {
			return fmt.Errorf("it has the column %q, which the first file lacks; %s", clip(name), ownTable)
		}
	}
	return nil
}

func (l *Layout) assignByPosition(first []string) error {
	t, fields := l.table, l.table.positional(first)
	needed := 0
	var names []string
	for i, f := range fields {
		names = append(names, f.own)
		if !f.optional {
			needed = i + 1
		}
	}
	if first != nil && (len(first) < needed || filled(first) > len(fields) && !t.options.Ragged) {
		return fmt.Errorf("its first row has %s separated by %s (%s), and no header names them; the columns expected are %s; if the separator is another, name it with %s",
			plural(len(first), "cell"), l.name(), list(first), strings.Join(names, ", "), separatorOption)
	}
	for i := range l.columns {
		l.columns[i].optional = true
		if i < len(fields) {
			l.columns[i].field = fields[i]
			l.columns[i].optional = fields[i].trailing
		}
	}
	return nil
}

// assignElements lays the picked columns out as the elements of a slice.
func (l *Layout) assignElements(first []string, rows []row, reference *Layout) error {
	element := l.table.fields[0]
	l.elementSize = l.table.slice.Elem().Size()
	var err error
	// Where rows are words too, a lone row is taken for a header, and mustn't pass unchecked.
	if reference.hasRows && (l.hasRows || l.header != nil && l.table.KeepsText()) && !l.anyLength() && !l.namesPicked() && reference.FromPath() == nil {
		l.picked, err = l.matchElements(reference, rows)
	} else {
		l.picked, err = l.pick(first, rows)
	}
	if err != nil {
		return err
	}
	for place, i := range l.picked {
		if i >= len(l.columns) {
			continue
		}
		if l.columns[i].kind != kindUnused {
			return fmt.Errorf("column %d is picked twice", i+1)
		}
		l.columns[i].field = element
		l.columns[i].offset = uintptr(place) * l.elementSize
		if element.valid != 0 {
			l.columns[i].valid += l.columns[i].offset
		}
	}
	return nil
}

// pick returns the columns that Options.Pick names. By default it is all of
// them, but for the labels in a table of numbers.
func (l *Layout) pick(first []string, rows []row) (picked []int, err error) {
	pick := l.table.options.Pick
	if l.anyLength() || first == nil {
		return []int{0}, nil
	}
	if pick == "" {
		for i := range first {
			if !l.isLabel(i, rows) {
				picked = append(picked, i)
			}
		}
		if picked == nil {
			err = fmt.Errorf("it has no column of numbers; its first row has %s", list(first))
		}
		return picked, err
	}
	for item := range strings.SplitSeq(pick, ",") {
		item = strings.TrimSpace(item)
		from, to, named := l.span(item)
		if from < 1 || to < from || to > len(first)+l.table.below() && !named {
			return nil, fmt.Errorf("%q picks no single column or range among its %s: %s", item, plural(len(first), "column"), list(first))
		}
		for i := from; i <= to; i++ {
			picked = append(picked, i-1)
		}
	}
	return picked, nil
}

// namesPicked reports whether the file's header has a name for each item of Options.Pick.
func (l *Layout) namesPicked() bool {
	return !slices.ContainsFunc(strings.Split(l.table.options.Pick, ","), func(item string) bool {
		_, _, named := l.span(item)
		return !named
	})
}

// span returns the first and last column, from 1, of the first of item's
// alternatives that is a number, a range, or the name of one column; or zeros.
func (l *Layout) span(item string) (from, to int, named bool) {
	for choice := range strings.SplitSeq(item, "|") {
		low, high, isRange := strings.Cut(choice, "-")
		if !isRange {
			high = low
		}
		from, errFrom := strconv.Atoi(strings.TrimSpace(low))
		to, errTo := strconv.Atoi(strings.TrimSpace(high))
		if errFrom == nil && errTo == nil {
			return from, to, false
		}
		if i := l.columnNamed(strings.TrimSpace(choice)); i >= 0 {
			return i + 1, i + 1, true
		}
	}
	return 0, 0, false
}
