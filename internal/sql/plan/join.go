package plan

import "slices"

// A JoinKind says which rows a join makes.
type JoinKind uint8

// The kinds of join. A cross join is an Inner one with no conditions.
const (
	Inner JoinKind = iota
	LeftOuter
	RightOuter
	FullOuter
	Semi   // the left rows that have a match
	Anti   // the left rows that have none
	Single // LeftOuter, but a second match is the error SCALAR_SUBQUERY_TOO_MANY_ROWS
	Mark   // each left row, with the column Mark: whether it has a match, and never null
)

// A Side is one of a join's inputs.
type Side uint8

// The sides.
const (
	Neither Side = iota
	Left
	Right
)

// A JoinKey is a pair of columns of the same type that must be equal.
type JoinKey struct {
	Left, Right Column
	NullSafe    bool // A null matches a null.
}

// A Join pairs the rows that match: those whose keys are equal, and for which every condition
// is then true. The resolver gives it only conditions, among which the optimizer finds the keys.
type Join struct {
	Left, Right Node
	Kind        JoinKind
	Keys        []JoinKey
	Conditions  []*Expr // in order, as a Filter's are
	Mark        Column
	Broadcast   Side // what a hint asks for
	Build       Side // the side that the planner has chosen to hold in a hash table
}

// A SubqueryKind says what a subquery adds to each row.
type SubqueryKind uint8

// The kinds of subquery.
const (
	Scalar       SubqueryKind = iota // Result is the one column of its only row, or null.
	Exists                           // Result is whether it has a row.
	Member                           // Result is Operands IN (its rows). As in Spark, it and its negation are false where a null leaves it undecided.
	Lateral                          // The row is repeated with each of its rows.
	OuterLateral                     // The same, and a row for which it has none is kept, with nulls.
)

// A Subquery runs Query for each row of Input, whose columns any expression in Query may read.
// The optimizer always turns it into joins.
type Subquery struct {
	Input, Query Node
	Kind         SubqueryKind
	Operands     []*Expr // of Member, with the types of Query's columns
	Conditions   []*Expr // of a lateral join
	Result       Column
}

func (n *Join) Output() []Column {
	left := n.Left.Output()
	switch n.Kind {
	case Semi, Anti:
		return left
	case Mark:
		return append(slices.Clip(left), n.Mark)
	}
	all := slices.Concat(left, n.Right.Output())
	if n.Kind == RightOuter || n.Kind == FullOuter {
		makeNullable(all[:len(left)])
	}
	if n.Kind != Inner && n.Kind != RightOuter {
		makeNullable(all[len(left):])
	}
	return all
}

func (n *Subquery) Output() []Column {
	switch n.Kind {
	case Lateral:
		return (&Join{Left: n.Input, Right: n.Query, Kind: Inner}).Output()
	case OuterLateral:
		return (&Join{Left: n.Input, Right: n.Query, Kind: LeftOuter}).Output()
	}
	return append(slices.Clip(n.Input.Output()), n.Result)
}

func makeNullable(columns []Column) {
	for i := range columns {
		columns[i].Nullable = true
	}
}

func (n *Join) Inputs() []Node     { return []Node{n.Left, n.Right} }
func (n *Subquery) Inputs() []Node { return []Node{n.Input, n.Query} }

func (n *Join) WithInputs(in ...Node) Node     { c := *n; c.Left, c.Right = in[0], in[1]; return &c }
func (n *Subquery) WithInputs(in ...Node) Node { c := *n; c.Input, c.Query = in[0], in[1]; return &c }
