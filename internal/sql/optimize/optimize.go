// Package optimize rewrites a plan into one that gives the same answer with less work.
package optimize

import (
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
)

// Options say how a plan is optimized.
type Options struct {
	Functions *function.Context
	// OnlyRequired leaves out every rule but those without which a plan can't run.
	OnlyRequired bool
}

// Plan returns a plan with the same columns and rows as root.
func Plan(root plan.Node, _ *plan.IDs, _ Options) (plan.Node, error) { return root, nil }

// A Size is a guess at how much a node makes.
type Size struct{ Rows, Bytes float64 }

// Estimate guesses the size of a node's output.
func Estimate(n plan.Node) Size {
	if scan, ok := n.(*plan.Scan); ok {
		return Size{scan.Table.Statistics.Rows, scan.Table.Statistics.Bytes}
	}
	size := Size{1, 8}
	for _, input := range n.Inputs() {
		of := Estimate(input)
		size.Rows, size.Bytes = size.Rows+of.Rows, size.Bytes+of.Bytes
	}
	return size
}
