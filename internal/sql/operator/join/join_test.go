package join

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
	"example.com/tandem/internal/testkit/tasktest"
)

// A row is a key, which may be nil, and a number that is the row's alone.
type row struct {
	key    any
	number int64
}

func randomRows(r *rand.Rand, distinct int) (rows []row) {
	hot := r.IntN(2) == 0
	for _, number := range r.Perm(r.IntN(4) * 50) {
		var key any = int64(r.IntN(distinct))
		if chance := r.IntN(10); chance == 0 {
			key = nil
		} else if hot && chance < 7 {
			key = int64(0)
		}
		rows = append(rows, row{key, int64(number)})
	}
	return rows
}

func input(ids *plan.IDs, rows []row) (*plan.Values, columns.Stream) {
	var batches []columns.Batch
	for chunk := range slices.Chunk(rows, 7) {
		keys, numbers := columns.NewBuilder(types.Bigint, 0), columns.NewBuilder(types.Bigint, 0)
		for _, r := range chunk {
			columns.Append(numbers, r.number)
			if r.key == nil {
				keys.AppendNull()
			} else {
				columns.Append(keys, r.key.(int64))
			}
		}
		batches = append(batches, columns.Batch{Len: len(chunk), Columns: []*columns.Vector{keys.Finish(), numbers.Finish()}})
	}
	return &plan.Values{Columns: []plan.Column{ids.New("key", types.Bigint, true), ids.New("number", types.Bigint, false)}}, columns.StreamOf(batches...)
}

// byNestedLoops is the definition of each kind of join.
func byNestedLoops(node *plan.Join, left, right []row) (lines []string, tooMany bool) {
	add := func(values ...any) { lines = append(lines, fmt.Sprintln(values...)) }
	rightMatched := map[row]bool{}
	for _, l := range left {
		matches := 0
		for _, r := range right {
			if (node.Keys == nil || l.key == r.key && (l.key != nil || node.Keys[0].NullSafe)) && (node.Conditions == nil || l.number < r.number) {
				matches, rightMatched[r] = matches+1, true
				if node.Kind != plan.Semi && node.Kind != plan.Anti && node.Kind != plan.Mark {
					add(l.key, l.number, r.key, r.number)
				}
			}
		}
		switch kind := node.Kind; {
		case kind == plan.Mark:
			add(l.key, l.number, matches > 0)
		case kind == plan.Semi && matches > 0, kind == plan.Anti && matches == 0:
			add(l.key, l.number)
		case matches == 0 && (kind == plan.LeftOuter || kind == plan.FullOuter || kind == plan.Single):
			add(l.key, l.number, nil, nil)
		case matches > 1 && kind == plan.Single:
			return nil, true
		}
	}
	for _, r := range right {
		if !rightMatched[r] && (node.Kind == plan.RightOuter || node.Kind == plan.FullOuter) {
			add(nil, nil, r.key, r.number)
		}
	}
	return slices.Sorted(slices.Values(lines)), false
}

func TestEveryKindOfJoinEqualsNestedLoopsUnderAnyBudget(t *testing.T) {
	host, spilled := tasktest.Host(t), 0
	for seed := range 250 {
		r, ids := rand.New(rand.NewPCG(uint64(seed), 0)), &plan.IDs{}
		distinct := []int{3, 100, 100_000}[r.IntN(3)]
		leftRows, rightRows := randomRows(r, distinct), randomRows(r, distinct)
		left, leftBatches := input(ids, leftRows)
		right, rightBatches := input(ids, rightRows)
		node := &plan.Join{Left: left, Right: right, Kind: plan.JoinKind(seed % 8), Build: plan.Side(1 + r.IntN(2)), Mark: ids.New("mark", types.Boolean, false)}
		if r.IntN(6) > 0 {
			node.Keys = []plan.JoinKey{{Left: left.Columns[0], Right: right.Columns[0], NullSafe: r.IntN(2) == 0}}
		}
		if r.IntN(2) == 0 {
			node.Conditions = []*plan.Expr{plan.Predicate(plan.Less, left.Columns[1].Ref(), right.Columns[1].Ref())}
		}
		attempt := tasktest.Attempt(t, host, 1, seed)
		attempt.Memory = []int64{1 << 10, 8 << 10, 1 << 20}[r.IntN(3)]

		var got []string
		err := Run(attempt, new(Budget), 0, node, node.Output(), leftBatches, rightBatches)(func(b columns.Batch) error {
			for i := range b.Len {
				var values []any
				for _, v := range b.Columns {
					values = append(values, v.Any(i))
				}
				got = append(got, fmt.Sprintln(values...))
			}
			return nil
		})
		slices.Sort(got)
		want, tooMany := byNestedLoops(node, leftRows, rightRows)
		if tooMany != (err != nil) || tooMany && sqlerr.Class(err) != "SCALAR_SUBQUERY_TOO_MANY_ROWS" || !tooMany && !slices.Equal(got, want) {
			t.Fatalf("seed %d: %d rows and the error %v; want %d rows", seed, len(got), err, len(want))
		}
		if files, _ := os.ReadDir(attempt.Dir); len(files) > 0 {
			t.Fatalf("seed %d: %d spill files are left", seed, len(files))
		}
		if attempt.Meter.Stop().Counters[meter.LocalBytesWritten] > 0 {
			spilled++
		}
	}
	if spilled < 50 {
		t.Errorf("only %d joins spilled", spilled)
	}
}

func TestASemiJoinTestsABuildRowOnlyUntilItHasAMatch(t *testing.T) {
	const n = 3000
	ids, hot := &plan.IDs{}, make([]row, n)
	for i := range hot {
		hot[i] = row{int64(0), int64(i)}
	}
	left, leftBatches := input(ids, hot)
	right, rightBatches := input(ids, hot)
	node := &plan.Join{Left: left, Right: right, Kind: plan.Semi, Build: plan.Left, Keys: []plan.JoinKey{{Left: left.Columns[0], Right: right.Columns[0]}}}
	j, err := prepare(tasktest.Attempt(t, tasktest.Host(t), 1, 0), 0, node, node.Output())
	if err != nil {
		t.Fatal(err)
	}
	tested, rows := 0, 0
	j.t.Memory, j.budget = 1<<30, new(Budget)
	j.filter = func(b columns.Batch) ([]int32, error) { tested += b.Len; return columns.Sequence(0, b.Len), nil }
	j.yield = func(b columns.Batch) error { rows += b.Len; return nil }
	if err := j.run(leftBatches, rightBatches, 0); err != nil || rows != n || tested > 3*n {
		t.Errorf("it tested %d pairs for %d rows, and ended with %v", tested, rows, err)
	}
}

func TestTheJoinsOfATaskShareItsMemory(t *testing.T) {
	ids, budget, unique := &plan.IDs{}, new(Budget), make([]row, 2100)
	for i := range unique {
		unique[i] = row{int64(i), int64(i)}
	}
	attempt := tasktest.Attempt(t, tasktest.Host(t), 1, 0)
	attempt.Memory = 400 << 10 // One table alone fits.
	probe, rows := input(ids, unique)
	var most int64
	for range 20 {
		build, buildRows := input(ids, unique)
		node := &plan.Join{Left: probe, Right: build, Build: plan.Right, Keys: []plan.JoinKey{{Left: probe.Columns[0], Right: build.Columns[0]}}}
		below := rows
		rows = Run(attempt, budget, 0, node, probe.Columns, func(yield func(columns.Batch) error) error {
			most = max(most, budget.held)
			return below(yield)
		}, buildRows)
	}
	count := 0
	err := rows(func(b columns.Batch) error { count += b.Len; return nil })
	if err != nil || count != len(unique) || most < attempt.Memory/2 || most > 2*attempt.Memory || budget.held != 0 {
		t.Errorf("%d rows and the error %v, with %d bytes held at most and %d at the end", count, err, most, budget.held)
	}
}
