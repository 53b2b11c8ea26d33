package join

// A Budget is the memory that one task's joins share. A stage may have any number of them, and
// they all hold their tables while the rows stream past. The zero value has nothing held.
type Budget struct{ held int64 }

// allows reports whether a block may grow from one size to another. It may have half of what the
// other joins have left, and always a little. No other operator counts, so a rerun decides alike.
func (b *Budget) allows(attemptMemory, from, to int64) bool {
	left := attemptMemory*3/2 - (b.held - from)
	return to <= max(left/2, attemptMemory/32)
}
