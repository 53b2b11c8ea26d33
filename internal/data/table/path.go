package table

import "slices"

// A PathColumn is a column whose value is in the name of a folder that holds the file.
type PathColumn struct {
	Name string
	// Above says that the folder is part of the path that the user named. A column of the
	// file's own then comes first. Otherwise the folder's does, as in Spark.
	Above bool
}

// A PathTarget is a place in a row that the parser leaves for a PathColumn to fill.
type PathTarget struct {
	Target
	Column int // among those that were given to Under
}

// A folder says which kind of PathColumn names a field.
type folder uint8

const (
	noFolder folder = iota
	folderAbove
	folderBelow
)

func (f *field) needsColumn() bool { return !f.optional && f.folder == noFolder }

// Targets returns the fields that are read. A slice has none, since its columns are picked.
func (t *Table) Targets() (targets []Target) {
	for _, f := range t.fields {
		if t.slice == nil && !t.spelled && f.kind != kindUnused && !f.unread {
			targets = append(targets, f.target())
		}
	}
	return targets
}

func (f *field) target() Target {
	return Target{Field: f.own, names: f.names, typ: f.typ, offset: f.offset, valid: f.valid, Optional: f.optional}
}

// Under returns the plan for a file whose path has some columns. Those below the path that
// the user named come first.
func (t *Table) Under(path []PathColumn) *Table {
	if len(path) == 0 || t.spelled {
		return t
	}
	under := *t
	under.path, under.fields = path, slices.Clone(t.fields)
	if t.slice != nil {
		return &under
	}
	var all []Target
	for _, f := range t.fields {
		all = append(all, f.target())
	}
	for i, column := range path {
		at := FindTarget(all, column.Name)
		if at < 0 || under.fields[at].folder != noFolder {
			continue
		}
		f := &under.fields[at]
		if f.kind != kindUnused && !f.unread {
			under.fromPath = append(under.fromPath, PathTarget{all[at], i})
		}
		f.folder = folderAbove
		if !column.Above {
			f.folder, f.kind, f.valid, f.optional = folderBelow, kindUnused, 0, true
		}
	}
	return &under
}

// FromPath returns the places in the file's rows that its path fills.
func (l *Layout) FromPath() (targets []PathTarget) {
	for _, target := range l.table.fromPath {
		if !slices.ContainsFunc(l.columns, func(c column) bool { return c.kind != kindUnused && c.offset == target.offset }) {
			targets = append(targets, target)
		}
	}
	for place, i := range l.picked {
		if i >= len(l.columns) {
			element := l.table.fields[0].target()
			element.indirect, element.offset = true, uintptr(place)*l.elementSize
			if element.valid != 0 {
				element.valid += element.offset
			}
			targets = append(targets, PathTarget{element, i - len(l.columns)})
		}
	}
	return targets
}

// positional returns the fields in the order of the cells of a file with no header. Hive and
// Spark leave partition columns out of such a file, so only the count of cells shows one there.
func (t *Table) positional(cells []string) []field {
	if t.path == nil {
		return t.fields
	}
	kept := slices.DeleteFunc(slices.Clone(t.fields), func(f field) bool { return f.folder == folderBelow })
	fewest := slices.DeleteFunc(slices.Clone(kept), func(f field) bool { return f.folder == folderAbove })
	switch {
	case filled(cells) > len(kept) && !t.options.Ragged:
		return t.fields
	case len(cells) < leastCells(kept) && len(cells) >= leastCells(fewest):
		return fewest
	}
	return kept
}

// leastCells counts the fields but for the last ones that are tagged optional.
func leastCells(fields []field) int {
	n := len(fields)
	for n > 0 && fields[n-1].trailing {
		n--
	}
	return n
}

// below counts the path's columns that a slice may pick by number.
func (t *Table) below() int {
	return count(t.path, func(column PathColumn) bool { return !column.Above })
}

func (t *Table) pathNames() (names []string) {
	for _, column := range t.path {
		names = append(names, column.Name)
	}
	return names
}

// columnNamed returns the one column of the file or its path that has a name, or -1.
func (l *Layout) columnNamed(name string) int {
	wanted := field{names: []string{name}}
	inFile, inPath := wanted.find(l.header), wanted.find(l.table.pathNames())
	switch {
	case inPath != nil && (inFile == nil || !l.table.path[inPath[0]].Above):
		return len(l.columns) + inPath[0]
	case len(inFile) == 1:
		return inFile[0]
	}
	return -1
}
