package engine_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
	"example.com/tandem/tandemtest"
)

// Unless it is told a number of partitions, the planner runs a plan over VALUES as one task with
// no exchange. Every other way to divide the plan must give the same rows.
func TestDividingAPlanKeepsItsRows(t *testing.T) {
	app := driver.Of(tandemtest.App(t))
	cached, mapReduce := engine.New(app, engine.Cached), engine.New(app, engine.MapReduce)
	for seed := range uint64(*randomPlans) {
		whole := newPlanMaker(seed, false)
		want := rowsOf(t, cached, whole.sorted(whole.node(3)), &whole.ids, engine.Settings{})
		settings := engine.Settings{Partitions: 2 + int(seed%2), LeafPartitions: int(seed % 5), BroadcastBytes: []int64{-1, -1, 0}[seed%3]}
		for _, e := range []engine.Engine{cached, mapReduce} {
			m := newPlanMaker(seed, true)
			node := m.sorted(m.node(3))
			if got := rowsOf(t, e, node, &m.ids, settings); !slices.Equal(got, want) {
				t.Fatalf("seed %d:\n%s\n got %v\nwant %v", seed, must(e.Explain(t.Context(), node, &m.ids, settings, false)), got, want)
			}
		}
	}
}

// A planMaker makes plans whose nodes all have two columns of small numbers and nulls.
type planMaker struct {
	*rand.Rand
	ids         plan.IDs
	repartition bool
}

func newPlanMaker(seed uint64, repartition bool) *planMaker {
	return &planMaker{Rand: rand.New(rand.NewPCG(seed, 0)), repartition: repartition}
}

func (m *planMaker) columns() []plan.Column {
	return []plan.Column{m.ids.New("a", types.Bigint, true), m.ids.New("b", types.Bigint, true)}
}

func (m *planMaker) node(depth int) plan.Node {
	if depth == 0 {
		return m.values()
	}
	input := m.node(depth - 1)
	switch m.IntN(9) {
	case 0:
		return &plan.Union{Branches: []plan.Node{input, m.node(m.IntN(depth))}, Columns: m.columns()}
	case 1:
		return m.two(&plan.Aggregate{Input: input, Keys: input.Output()[m.IntN(2):]})
	case 2:
		return &plan.Limit{Input: m.sorted(input), Count: m.Int64N(12), Offset: m.Int64N(3)}
	case 3:
		n := &plan.Repartition{Input: input, Keys: input.Output()[m.IntN(3):], Partitions: 1 + m.IntN(3)}
		if !m.repartition {
			return input
		}
		return n
	}
	return m.two(m.join(input, m.node(m.IntN(depth))))
}

func (m *planMaker) values() plan.Node {
	rows := columns.Batch{Len: m.IntN(12)}
	for range 2 {
		b := columns.NewBuilder(types.Bigint, rows.Len)
		for range rows.Len {
			if x := m.Int64N(6); x == 0 {
				b.AppendNull()
			} else {
				columns.Append(b, x)
			}
		}
		rows.Columns = append(rows.Columns, b.Finish())
	}
	return &plan.Values{Columns: m.columns(), Rows: rows}
}

func (m *planMaker) join(left, right plan.Node) plan.Node {
	if m.IntN(2) == 0 {
		left, right = right, left
	}
	kinds := []plan.JoinKind{plan.Inner, plan.Inner, plan.LeftOuter, plan.RightOuter, plan.FullOuter, plan.Semi, plan.Anti}
	n := &plan.Join{Left: left, Right: right, Kind: kinds[m.IntN(len(kinds))], Broadcast: plan.Side(max(m.IntN(10)-7, 0))}
	for range (m.IntN(6) + 3) / 4 {
		n.Keys = append(n.Keys, plan.JoinKey{Left: left.Output()[m.IntN(2)], Right: right.Output()[m.IntN(2)], NullSafe: m.IntN(3) == 0})
	}
	return n
}

// two picks two of a node's columns, or one of them twice.
func (m *planMaker) two(input plan.Node) plan.Node {
	from := input.Output()
	return &plan.Project{Input: input, Columns: m.columns(), Exprs: []*plan.Expr{from[m.IntN(len(from))].Ref(), from[m.IntN(len(from))].Ref()}}
}

func (m *planMaker) sorted(input plan.Node) plan.Node {
	n := &plan.Sort{Input: input}
	for _, column := range input.Output() {
		n.Keys = append(n.Keys, plan.SortKey{Column: column, Descending: m.IntN(2) == 0, NullsFirst: m.IntN(2) == 0})
	}
	return n
}

func rowsOf(t *testing.T, e engine.Engine, node plan.Node, ids *plan.IDs, settings engine.Settings) (rows []string) {
	t.Helper()
	if err := e.Query(t.Context(), node, ids, settings, collect(&rows)); err != nil {
		t.Fatalf("%v\n%s", err, plan.Tree(node))
	}
	return rows
}
