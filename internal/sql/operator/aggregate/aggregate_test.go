package aggregate_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/eval"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/operator/aggregate"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
	"example.com/tandem/internal/testkit/columnstest"
	"example.com/tandem/internal/testkit/tasktest"
)

const tiny, ample = 128 << 10, 1 << 30

func attempt(tb testing.TB, memory int64) *task.Context {
	t := tasktest.Attempt(tb, tasktest.Host(tb), 0, 0)
	t.Memory = memory
	return t
}

// A query groups some columns by the first of them.
type query struct {
	testing.TB
	ids     plan.IDs
	node    *plan.Aggregate
	columns []*plan.Expr
	batches []columns.Batch
}

func groupBy(tb testing.TB, vectors ...*columns.Vector) *query {
	q, values := &query{TB: tb}, &plan.Values{}
	for i, v := range vectors {
		values.Columns = append(values.Columns, q.ids.New("c", v.Type, true))
		q.columns = append(q.columns, values.Columns[i].Ref())
	}
	q.node = &plan.Aggregate{Input: values, Keys: values.Columns[:1]}
	for start := 0; start < vectors[0].Len; start += columns.BatchRows {
		q.batches = append(q.batches, columns.Batch{Columns: vectors}.Slice(start, min(start+columns.BatchRows, vectors[0].Len)))
	}
	return q
}

func (q *query) call(name string, args ...*plan.Expr) *plan.AggregateCall {
	call, err := eval.NewContext("UTC", time.Time{}, 0).Apply(name, args...)
	if err != nil {
		q.Fatal(err)
	}
	q.node.Calls = append(q.node.Calls, plan.AggregateCall{Result: q.ids.New(name, call.Type, true), Call: call})
	return &q.node.Calls[len(q.node.Calls)-1]
}

func (q *query) run(t *task.Context, node *plan.Aggregate, input []columns.Batch) (out []columns.Batch) {
	err := aggregate.Run(t, 0, node, columns.StreamOf(input...))(func(b columns.Batch) error {
		out = append(out, b)
		return nil
	})
	if files, _ := os.ReadDir(t.Dir); err != nil || len(files) > 0 {
		q.Fatalf("it ended with %v, and left %d files", err, len(files))
	}
	return out
}

func (q *query) complete(t *task.Context) columns.Batch {
	return columns.Concat(q.run(t, q.node, q.batches))
}

// inPhases gives each half of the rows to a Partial, and their states to a Final.
func (q *query) inPhases(t *task.Context) columns.Batch {
	partial, final := aggregate.Split(q.node, &q.ids)
	half := len(q.batches) / 2
	return columns.Concat(q.run(t, final, append(q.run(t, partial, q.batches[:half]), q.run(t, partial, q.batches[half:])...)))
}

func spell(b columns.Batch) (rows []string) {
	for row := range b.Len {
		var values []any
		for _, v := range b.Columns {
			values = append(values, v.Any(row))
		}
		rows = append(rows, fmt.Sprint(values))
	}
	return rows
}

func generate(n int, value func(row int) int64) *columns.Vector {
	values := make([]int64, n)
	for i := range values {
		values[i] = value(i)
	}
	return columns.Of(types.Bigint, values...)
}

// expected computes TestEveryWayGivesTheSameGroups's calls for one group, in which -1 stands for null.
func expected(key int64, all []int64) string {
	orNull := func(x int64) any { return map[bool]any{true: x}[x >= 0] }
	values := slices.DeleteFunc(slices.Clone(all), func(x int64) bool { return x < 0 })
	if len(values) == 0 {
		return fmt.Sprint([]any{key, 0, nil, nil, nil, nil, nil, nil, values, values, nil, nil, 0})
	}
	var sum, odd int64
	var greatest string
	for _, x := range values {
		sum, odd, greatest = sum+x, odd+x%2, max(greatest, fmt.Sprint(x))
	}
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	return fmt.Sprint([]any{
		key, n, sum, sum, sorted[0], greatest, orNull(all[0]), values[n-1], values, slices.Compact(slices.Clone(sorted)),
		float64(sorted[(n-1)/2]+sorted[n/2]) / 2, sorted[n-1], odd,
	})
}

func TestEveryWayGivesTheSameGroups(t *testing.T) {
	const rows = 14_000
	for _, distinct := range []int64{1, 40, 9000} {
		r, groups := rand.New(rand.NewPCG(1, 0)), map[int64][]int64{}
		key, x, odd := generate(rows, func(int) int64 { return r.Int64N(distinct) }), columns.NewBuilder(types.Bigint, rows), make([]bool, rows)
		for row, k := range columns.Values[int64](key) {
			value := r.Int64N(60) - 1
			groups[k], odd[row] = append(groups[k], value), value%2 == 1
			if value < 0 {
				x.AppendNull()
			} else {
				columns.Append(x, value)
			}
		}
		var want []string
		for k, values := range groups {
			want = append(want, expected(k, values))
		}
		slices.Sort(want)

		q, c := groupBy(t, key, x.Finish(), columns.Bools(odd...)), &function.Context{}
		value := q.columns[1]
		q.call("count", value)
		q.call("sum", value)
		q.call("sum", c.Cast(value, types.Decimal(30, 0)))
		q.call("min", value)
		q.call("max", c.Cast(value, types.String))
		q.call("first", value)
		q.call("last", value, function.Literal(true))
		q.call("collect_list", value)
		q.call("collect_set", value)
		q.call("median", value)
		q.call("percentile_approx", value, function.Literal(1.0))
		q.call("count", value).Filter = q.columns[2]
		for name, way := range map[string]func(*task.Context) columns.Batch{"complete": q.complete, "in phases": q.inPhases} {
			for _, memory := range []int64{tiny, ample} {
				attempt := attempt(t, memory)
				if got := slices.Sorted(slices.Values(spell(way(attempt)))); !slices.Equal(got, want) {
					t.Errorf("%d keys, %s, %d bytes: %d groups begin with\n%.300s, and not %d with\n%.300s", distinct, name, memory, len(got), got[0], len(want), want[0])
				}
				if spilled := *attempt.Meter.Counter(meter.LocalBytesWritten); distinct > 1000 && (spilled > 0) != (memory == tiny) {
					t.Errorf("%s, it spilled %d bytes with %d of memory", name, spilled, memory)
				}
			}
		}
	}
}

func TestF44EqualFloatsShareAGroupThroughSpills(t *testing.T) {
	const rows = 16_000
	floats := make([]float64, rows)
	for i := range floats {
		floats[i] = []float64{0, math.NaN(), math.Copysign(0, -1), -math.NaN(), float64(i)}[i%5]
	}
	plain := columns.Of(types.Double, floats...)
	listed := &columns.Vector{Type: columns.ListOf(types.Double, true), Len: rows, Offsets: columns.Sequence(0, rows+1), Children: []*columns.Vector{plain}}
	for _, key := range []*columns.Vector{plain, listed} {
		q := groupBy(t, key)
		q.call("count", q.columns[0])
		shared := slices.DeleteFunc(spell(q.inPhases(attempt(t, tiny))), func(row string) bool { return strings.HasSuffix(row, " 1]") })
		got := strings.NewReplacer("[", "", "]", "").Replace(strings.Join(slices.Sorted(slices.Values(shared)), ", "))
		if got != "0 6400, NaN 6400" {
			t.Errorf("by %v, the groups of several rows are %s", key.Type, got)
		}
	}
}

func TestARerunGivesTheSameRowsInTheSameOrder(t *testing.T) {
	r, floats := rand.New(rand.NewPCG(2, 0)), make([]float64, 30_000)
	for i := range floats {
		floats[i] = r.NormFloat64()
	}
	q := groupBy(t, generate(len(floats), func(int) int64 { return r.Int64N(3000) }), columns.Of(types.Double, floats...))
	q.call("sum", q.columns[1])
	q.call("var_pop", q.columns[1])
	busy := attempt(t, tiny)
	busy.Reserve(task.Buffering).Hold(tiny)
	first := spell(q.inPhases(attempt(t, tiny)))
	if !slices.Equal(first, spell(q.inPhases(busy))) {
		t.Error("the rows depend on what other operators hold")
	}
	if slices.Equal(slices.Sorted(slices.Values(first)), slices.Sorted(slices.Values(spell(q.complete(attempt(t, ample)))))) {
		t.Error("the sums don't depend on their order, so the test shows nothing")
	}
}

func TestAPartialStopsGroupingInVainAndTriesAgain(t *testing.T) {
	const distinct, rows = 5000, 200_000
	q := groupBy(t, generate(rows, func(row int) int64 { return int64(min(row, distinct)) }))
	q.call("count", q.columns[0])
	partial, _ := aggregate.Split(q.node, &q.ids)
	if n := columns.Concat(q.run(attempt(t, tiny), partial, q.batches)).Len; n < 10*distinct || n > rows/2 {
		t.Errorf("it gave %d rows", n)
	}
	counts := map[any]int{}
	out := q.inPhases(attempt(t, tiny))
	for row := range out.Len {
		counts[out.Columns[1].Any(row)]++
	}
	if want := map[any]int{int64(1): distinct, int64(rows - distinct): 1}; !maps.Equal(counts, want) {
		t.Errorf("the groups' sizes are %v", counts)
	}
}

func TestOneGroupPastItsLimitIsAnError(t *testing.T) {
	const rows = 20 * columns.BatchRows
	text := columns.Texts(strings.Repeat("x", 256)).Repeat(0, rows)
	for name, class := range map[string]string{"collect_list": sqlerr.LimitExceeded, "collect_set": "", "mode": "", "last": ""} {
		q := groupBy(t, generate(rows, func(row int) int64 { return int64(row % 100 / 99 * row) }), text)
		q.call(name, q.columns[1])
		err := aggregate.Run(attempt(t, tiny), 0, q.node, columns.StreamOf(q.batches...))(func(columns.Batch) error { return nil })
		if (err == nil) != (class == "") || err != nil && sqlerr.Class(err) != class {
			t.Errorf("%s ended with %v", name, err)
		}
	}
}

func TestSketchesStayNearAfterMerging(t *testing.T) {
	const rows = 120_000
	q := groupBy(t, generate(rows, func(int) int64 { return 0 }), generate(rows, func(row int) int64 { return int64(row * 7919 % rows) }))
	q.call("percentile_approx", q.columns[1], function.Literal(0.3), function.Literal(int32(200)))
	q.call("approx_count_distinct", q.columns[1])
	merged, whole := q.inPhases(attempt(t, tiny)), q.complete(attempt(t, ample))
	if got := merged.Columns[1].Float(0); math.Abs(got-0.3*rows) > rows/200 {
		t.Errorf("the percentile is %v", got)
	}
	if a, b := columnstest.Spell(merged.Columns[2]), columnstest.Spell(whole.Columns[2]); !slices.Equal(a, b) {
		t.Errorf("the count is %v merged, and %v whole", a, b)
	}
}

func TestApproximateCountsHaveNoBias(t *testing.T) {
	const groups = 50
	for _, distinct := range []int{300, 1400, 2000, 3000} {
		q := groupBy(t, generate(groups*distinct, func(row int) int64 { return int64(row % groups) }), generate(groups*distinct, func(row int) int64 { return int64(row) }))
		q.call("approx_count_distinct", q.columns[1])
		var sum int64
		for _, count := range columns.Values[int64](q.complete(attempt(t, ample)).Columns[1]) {
			sum += count
		}
		if ratio := float64(sum) / float64(groups*distinct); math.Abs(ratio-1) > 0.02 {
			t.Errorf("the mean estimate of %d is %.3f times that", distinct, ratio)
		}
	}
}

func BenchmarkFourGroupsOfEightSums(b *testing.B) {
	const rows = 6_000_000
	r, indexes, wide := rand.New(rand.NewPCG(1, 0)), make([]int32, rows), make([]columns.Int128, rows)
	for i := range indexes {
		indexes[i], wide[i] = r.Int32N(4), columns.Widen(r.Int64N(1e9))
	}
	narrow := generate(rows, func(int) int64 { return r.Int64N(1e9) })
	narrow.Type = types.Decimal(15, 2)
	key := &columns.Vector{Type: types.String, Len: rows, Data: columns.Cast[byte](indexes), Dictionary: columns.Texts("A", "F", "N", "R")}
	q := groupBy(b, key, narrow, columns.Of(types.Decimal(31, 4), wide...))
	for i := range 8 {
		q.call("sum", q.columns[1+i/6])
	}
	for b.Loop() {
		q.inPhases(attempt(b, ample))
	}
}

func BenchmarkFiveMillionGroups(b *testing.B) {
	key := generate(6_000_000, func(row int) int64 { return int64(row) * 7919 % 5_000_000 })
	q := groupBy(b, key, key)
	q.call("sum", q.columns[1])
	for _, memory := range []int64{ample, 20 << 20} {
		b.Run(fmt.Sprint(memory>>20, "MiB"), func(b *testing.B) {
			for b.Loop() {
				q.inPhases(attempt(b, memory))
			}
		})
	}
}
