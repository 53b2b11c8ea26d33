package plan

import "slices"

// An Aggregate makes a row for each group of equal Keys. With no keys it makes just one, even
// from no rows. With no calls it is DISTINCT.
type Aggregate struct {
	Input Node
	Keys  []Column // of the input; they keep their IDs
	Calls []AggregateCall
	Phase Phase
}

// An AggregateCall is one column of an Aggregate.
type AggregateCall struct {
	Result   Column
	Call     *Expr // count(*) is count(1)
	Filter   *Expr // may be nil; the arguments are computed only for the rows that pass it
	Distinct bool  // The optimizer always turns this into two Aggregates.
	// State has the columns in which a Partial hands the call on to its Final.
	State []Column
}

// A Phase is how much of an aggregation a node does. The planner divides a Complete one around its shuffle.
type Phase uint8

// The phases.
const (
	Complete Phase = iota
	Partial        // It may make several rows for a group.
	Final
)

// A Window adds a column for each call. All have the same partitions and order.
type Window struct {
	Input       Node
	PartitionBy []Column
	OrderBy     []SortKey
	Calls       []WindowCall
}

// A WindowCall is a window function, or an aggregate function over a frame.
type WindowCall struct {
	Result Column
	Call   *Expr
	Frame  Frame
}

// A Frame is the rows of its partition that a row's value is computed from.
type Frame struct {
	Range      bool // The bounds are values of the order's key, and not counts of rows.
	Start, End Bound
}

// A Bound is one end of a frame. The zero value is the current row, with its peers in a Range.
type Bound struct {
	Unbounded bool
	Rows      int64 // from the current row, and negative before it
	// Value, in a Range with an offset, computes the bound from the current row: the order's
	// one key plus or minus the offset, in the key's type or a wider one.
	Value *Expr
}

func (n *Aggregate) Output() []Column {
	output := slices.Clone(n.Keys)
	for _, call := range n.Calls {
		if n.Phase == Partial {
			output = append(output, call.State...)
		} else {
			output = append(output, call.Result)
		}
	}
	return output
}

func (n *Window) Output() []Column {
	output := slices.Clip(n.Input.Output())
	for _, call := range n.Calls {
		output = append(output, call.Result)
	}
	return output
}

func (n *Aggregate) Inputs() []Node { return []Node{n.Input} }
func (n *Window) Inputs() []Node    { return []Node{n.Input} }

func (n *Aggregate) WithInputs(in ...Node) Node { c := *n; c.Input = in[0]; return &c }
func (n *Window) WithInputs(in ...Node) Node    { c := *n; c.Input = in[0]; return &c }
