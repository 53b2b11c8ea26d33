package plan

// HasOneRow reports whether a step is sure to give exactly one row.
func HasOneRow(n Node) bool {
	switch n := n.(type) {
	case *Project:
		return HasOneRow(n.Input)
	case *Aggregate:
		return len(n.Keys) == 0
	case *Values:
		return n.Rows.Count() == 1
	case *Join:
		return n.Kind == Single && HasOneRow(n.Left)
	}
	return false
}
