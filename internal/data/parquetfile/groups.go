package parquetfile

import (
	"slices"

	"example.com/tandem/internal/data/columns"
)

// A RowGroup is what the footer says of some of a file's rows.
type RowGroup struct {
	file  *File
	group *rowGroup
}

// RowGroups returns those that Read would read.
func (f *File) RowGroups() []RowGroup {
	groups := make([]RowGroup, len(f.groups))
	for i := range groups {
		groups[i] = RowGroup{f, &f.groups[i]}
	}
	return groups
}

// Skip keeps Read from the row groups that are ruled out, and counts them.
func (f *File) Skip(ruledOut func(RowGroup) bool) int64 {
	before := len(f.groups)
	f.groups = slices.DeleteFunc(f.groups, func(group rowGroup) bool { return ruledOut(RowGroup{f, &group}) })
	return int64(before - len(f.groups))
}

// Rows counts the group's rows.
func (g RowGroup) Rows() int64 { return g.group.Rows }

// Statistics returns what can be trusted about the column at a place in the file's schema.
func (g RowGroup) Statistics(column int) columns.Statistics {
	n := g.file.root.children[column]
	if n.Type.Kind == columns.Unsupported || n.Type.Kind == columns.Null {
		return columns.Statistics{}
	}
	return g.file.statisticsOf(n, g.group)
}

// Size estimates the memory that the rows take once they are read.
func (g RowGroup) Size() int64 { return g.file.root.sizeIn(g.group) }

func (n *node) sizeIn(group *rowGroup) (size int64) {
	if n.leaf != nil {
		chunk := &group.Chunks[n.leaf.index].Metadata
		if width := n.Type.Width(); width > 0 {
			return chunk.Values * int64(width)
		}
		return chunk.UncompressedSize + 4*chunk.Values
	}
	for _, child := range n.children {
		size += child.sizeIn(group)
	}
	return size
}
