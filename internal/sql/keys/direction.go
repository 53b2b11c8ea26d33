package keys

import "example.com/tandem/internal/data/columns"

// Compare returns -1, 0 or 1 as value i of a sorts before value j of b, with it, or after it.
func (d Direction) Compare(a *columns.Vector, i int, b *columns.Vector, j int) int {
	reversed := d.Descending
	if a.IsNull(i) || b.IsNull(j) {
		reversed = !d.NullsFirst
	}
	if reversed {
		return Compare(b, j, a, i)
	}
	return Compare(a, i, b, j)
}
