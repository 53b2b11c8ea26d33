package optimize

import (
	"slices"

	"example.com/tandem/internal/sql/plan"
)

// pushIntoScans tells each scan the conditions of the filter above it, by which it may skip rows.
func (o *optimizer) pushIntoScans(root plan.Node) plan.Node {
	return bottomUp(root, func(n *plan.Filter) plan.Node {
		scan, ok := n.Input.(*plan.Scan)
		if !ok {
			return n
		}
		conditions, _ := beforeVolatile(n.Conditions)
		told := *scan
		told.Pushed = slices.DeleteFunc(slices.Clone(conditions), func(e *plan.Expr) bool { return !total(e) })
		return n.WithInputs(&told)
	})
}
