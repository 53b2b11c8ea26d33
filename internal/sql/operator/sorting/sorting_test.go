package sorting_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/operator/sorting"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
	"example.com/tandem/internal/testkit/columnstest"
	"example.com/tandem/internal/testkit/tasktest"
)

func attempt(tb testing.TB, memory int64) *task.Context {
	t := tasktest.Attempt(tb, tasktest.Host(tb), 0, 0)
	t.Memory = memory
	return t
}

// sortOf returns the sort of a batch by its first columns.
func sortOf(rows columns.Batch, order ...keys.Direction) *plan.Sort {
	var ids plan.IDs
	values := &plan.Values{}
	for _, v := range rows.Columns {
		values.Columns = append(values.Columns, ids.New("c", v.Type, true))
	}
	node := &plan.Sort{Input: values}
	for i, d := range order {
		node.Keys = append(node.Keys, plan.SortKey{Column: values.Columns[i], Descending: d.Descending, NullsFirst: d.NullsFirst})
	}
	return node
}

func run(tb testing.TB, t *task.Context, node *plan.Sort, rows columns.Batch) (out []columns.Batch) {
	var input []columns.Batch
	for start := 0; start < rows.Len; start += 1000 {
		input = append(input, rows.Slice(start, min(start+1000, rows.Len)))
	}
	err := sorting.Run(t, 0, node, columns.StreamOf(input...))(func(b columns.Batch) error {
		out = append(out, b)
		return nil
	})
	if files, _ := os.ReadDir(t.Dir); err != nil || len(files) > 0 {
		tb.Fatalf("it ended with %v, and left %d files", err, len(files))
	}
	return out
}

func TestRowsOfAnyTypeAreSortedStably(t *testing.T) {
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 0))
		rows := columns.Batch{Len: []int{1, 50, 50, 6000}[seed%4]}
		for range 3 {
			rows.Columns = append(rows.Columns, columnstest.Vector(r, columnstest.Type(r, 2), rows.Len))
		}
		rows.Columns = append(rows.Columns, columns.Of(types.Int, columns.Sequence(0, rows.Len)...))
		direction := keys.Direction{Descending: r.IntN(2) == 0, NullsFirst: r.IntN(2) == 0}
		node := sortOf(rows, direction)
		node.Top = []int64{0, 7, 2100}[seed%3]

		order, key := columns.Sequence(0, rows.Len), rows.Columns[0]
		slices.SortStableFunc(order, func(i, j int32) int { return direction.Compare(key, int(i), key, int(j)) })
		if node.Top > 0 {
			order = order[:min(int(node.Top), len(order))]
		}
		got, want := columns.Concat(run(t, attempt(t, 256<<10), node, rows)), rows.Take(order)
		for i := range want.Columns {
			if !slices.Equal(columnstest.Spell(got.Columns[i]), columnstest.Spell(want.Columns[i])) {
				t.Fatalf("seed %d: column %d, of type %v, differs", seed, i, want.Columns[i].Type)
			}
		}
	}
}

func descending(n int) columns.Batch {
	values := columns.Sequence(0, n)
	slices.Reverse(values)
	return columns.Batch{Len: n, Columns: []*columns.Vector{columns.Of(types.Int, values...)}}
}

func TestSpillingDoesNotChangeTheBatches(t *testing.T) {
	rows := descending(40_000)
	idle, busy := attempt(t, 8<<20), attempt(t, 8<<20)
	for range 4 {
		busy.Reserve(task.Buffering).Hold(2 << 20)
	}
	spell := func(attempt *task.Context) (batches []string) {
		for _, b := range run(t, attempt, sortOf(rows, keys.Direction{}), rows) {
			batches = append(batches, fmt.Sprint(b.Len, b.Columns[0].Any(0)))
		}
		return batches
	}
	if a, b := spell(idle), spell(busy); !slices.Equal(a, b) {
		t.Errorf("the batches are %v in memory, and %v from files", a, b)
	}
	if a, b := *idle.Meter.Counter(meter.LocalBytesWritten), *busy.Meter.Counter(meter.LocalBytesWritten); a != 0 || b == 0 {
		t.Errorf("they spilled %d and %d bytes", a, b)
	}
}

func TestTopNeedsLittleMemoryEvenIfEveryRowIsTheBestYet(t *testing.T) {
	rows, attempt := descending(100_000), attempt(t, 1<<20)
	node := sortOf(rows, keys.Direction{})
	node.Top = 3
	got := columns.Values[int32](columns.Concat(run(t, attempt, node, rows)).Columns[0])
	if spilled := *attempt.Meter.Counter(meter.LocalBytesWritten); !slices.Equal(got, []int32{0, 1, 2}) || spilled > 0 {
		t.Errorf("it gave %v, and spilled %d bytes", got, spilled)
	}
}

func BenchmarkSort(b *testing.B) {
	r, values := rand.New(rand.NewPCG(1, 0)), make([]int64, 1_000_000)
	for i := range values {
		values[i] = r.Int64()
	}
	v := columns.Of(types.Bigint, values...)
	rows := columns.Batch{Len: v.Len, Columns: []*columns.Vector{v, v, columnstest.Vector(r, types.String, v.Len)}}
	for _, top := range []int64{0, 100} {
		b.Run(fmt.Sprint("top=", top), func(b *testing.B) {
			node := sortOf(rows, keys.Direction{})
			node.Top = top
			for b.Loop() {
				run(b, attempt(b, 1<<30), node, rows)
			}
		})
	}
}
