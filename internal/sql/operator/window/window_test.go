package window_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/eval"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/operator/window"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
	"example.com/tandem/internal/testkit/tasktest"
)

func attempt(tb testing.TB, memory int64) *task.Context {
	t := tasktest.Attempt(tb, tasktest.Host(tb), 0, 0)
	t.Memory = memory
	return t
}

// A row has a value of -1 for a null.
type row struct{ partition, key, value int64 }

// A query has calls over rows that are already in order. Its input also has columns for the bounds of ranges.
type query struct {
	testing.TB
	ids                  plan.IDs
	node                 *plan.Window
	value, before, after *plan.Expr
	batches              []columns.Batch
}

const reach = 40 // of a range

func over(tb testing.TB, rows []row) *query {
	q, values := &query{TB: tb}, &plan.Values{}
	for range 5 {
		values.Columns = append(values.Columns, q.ids.New("c", types.Bigint, true))
	}
	all := values.Columns
	q.node = &plan.Window{Input: values, PartitionBy: all[:1], OrderBy: []plan.SortKey{{Column: all[1]}}}
	q.before, q.after, q.value = all[2].Ref(), all[3].Ref(), all[4].Ref()
	for chunk := range slices.Chunk(rows, columns.BatchRows) {
		b := columns.Batch{Len: len(chunk)}
		var out []*columns.Builder
		for i, column := range all {
			out = append(out, columns.NewBuilder(column.Type, len(chunk)))
			b.Columns = append(b.Columns, &out[i].Vector)
		}
		for _, r := range chunk {
			for i, x := range []int64{r.partition, r.key, r.key - reach, r.key + reach, r.value} {
				if i == 4 && x < 0 {
					out[i].AppendNull()
				} else {
					columns.Append(out[i], x)
				}
			}
		}
		q.batches = append(q.batches, b)
	}
	return q
}

func (q *query) call(frame plan.Frame, name string, ignoreNulls bool, args ...*plan.Expr) {
	c := function.Call{Context: eval.NewContext("UTC", time.Time{}, 0), Name: name, Args: args, IgnoreNulls: ignoreNulls}
	c.Function = c.Find(name)
	call, err := c.Function.Resolve(c)
	if err != nil {
		q.Fatal(err)
	}
	q.node.Calls = append(q.node.Calls, plan.WindowCall{Result: q.ids.New(name, call.Type, true), Call: call, Frame: frame})
}

// run gives each batch's results to a function.
func (q *query) run(t *task.Context, each func(columns.Batch)) error {
	inputs := len(q.node.Input.Output())
	err := window.Run(t, 0, q.node, columns.StreamOf(q.batches...))(func(b columns.Batch) error {
		each(columns.Batch{Len: b.Len, Columns: b.Columns[inputs:]})
		return nil
	})
	if files, _ := os.ReadDir(t.Dir); len(files) > 0 {
		q.Errorf("it left %d files", len(files))
	}
	return err
}

// check compares the calls' values with those that want gives for a row of a partition.
func (q *query) check(rows []row, want func(partition []row, i int) []any) {
	const tiny = 32 << 10 // Pages have about a hundred rows.
	attempt, position, start, end := attempt(q, tiny), 0, 0, 0
	err := q.run(attempt, func(b columns.Batch) {
		for i := range b.Len {
			if position == end {
				start = end
				for end < len(rows) && rows[end].partition == rows[start].partition {
					end++
				}
			}
			for j, x := range want(rows[start:end], position-start) {
				if got := b.Columns[j].Any(i); got != x {
					call := q.node.Calls[j]
					q.Fatalf("%v over %+v is %v, and not %v, at row %d of %d", call.Call, call.Frame, got, x, position-start, end-start)
				}
			}
			position++
		}
	})
	if spilled := *attempt.Meter.Counter(meter.LocalBytesWritten); err != nil || position != len(rows) || spilled == 0 {
		q.Fatalf("it ended with %v after %d rows, and spilled %d bytes", err, position, spilled)
	}
}

// uneven returns partitions of one row, a few, and many pages. Some stretches have dense keys, and some only nulls.
func uneven() (rows []row) {
	r := rand.New(rand.NewPCG(1, 0))
	for partition, size := range []int{1, 2, 900, 1, 7, 140, 500, 3} {
		key := int64(0)
		for i := range size {
			key += r.Int64N(2) * r.Int64N(2+int64(i/300%2)*9)
			rows = append(rows, row{int64(partition), key, r.Int64N(1000)})
			if r.IntN(4) == 0 || i/200 == 2 {
				rows[len(rows)-1].value = -1
			}
		}
	}
	return rows
}

func valuesOf(rows []row) (values []int64) {
	for _, r := range rows {
		if r.value >= 0 {
			values = append(values, r.value)
		}
	}
	return values
}

func nth(values []int64, i int) any {
	if i < 0 || i >= len(values) || values[i] < 0 {
		return nil
	}
	return values[i]
}

// inFrame picks a row's frame out of its partition, straight from the definition.
func inFrame(q *query, frame plan.Frame, partition []row, i int) (rows []row) {
	offset := func(bound plan.Bound) int64 {
		return map[*plan.Expr]int64{nil: bound.Rows, q.before: -reach, q.after: reach}[bound.Value]
	}
	least, most := offset(frame.Start), offset(frame.End)
	for j, r := range partition {
		distance := int64(j - i)
		if frame.Range {
			distance = r.key - partition[i].key
		}
		if (frame.Start.Unbounded || distance >= least) && (frame.End.Unbounded || distance <= most) {
			rows = append(rows, r)
		}
	}
	return rows
}

func TestAggregatesOverEveryKindOfFrame(t *testing.T) {
	rows := uneven()
	q, all := over(t, rows), plan.Bound{Unbounded: true}
	frames := []plan.Frame{
		{Start: all, End: all}, {Start: all}, {End: all}, {Range: true, Start: all}, {Range: true}, {Range: true, End: all},
		{Range: true, Start: plan.Bound{Value: q.before}, End: plan.Bound{Value: q.after}},
		{Range: true, Start: plan.Bound{Value: q.after}, End: all}, {Range: true, Start: all, End: plan.Bound{Value: q.before}},
	}
	for _, ends := range [][2]int64{{-2, 1}, {-129, 0}, {-333, -5}, {3, 260}, {2, 1}, {-1 << 63, 1<<63 - 1}} {
		frames = append(frames, plan.Frame{Start: plan.Bound{Rows: ends[0]}, End: plan.Bound{Rows: ends[1]}})
	}
	for _, frame := range frames {
		q.node.Calls = nil
		q.call(frame, "count", false, function.Literal(int32(1)))
		q.call(frame, "sum", false, q.value)
		q.call(frame, "max_by", false, q.value, q.value)
		q.call(frame, "first", true, q.value)
		q.call(frame, "last", true, q.value)
		q.call(frame, "nth_value", true, q.value, function.Literal(int32(3)))
		if frame.Start.Unbounded || frame.Start.Rows == -2 {
			q.call(frame, "median", false, q.value)
		}
		q.check(rows, func(partition []row, i int) []any {
			var sum int64
			rows := inFrame(q, frame, partition, i)
			for _, r := range rows {
				sum += max(r.value, 0)
			}
			values := valuesOf(rows)
			n := len(values)
			if n == 0 {
				return []any{int64(len(rows)), nil, nil, nil, nil, nil, nil}[:len(q.node.Calls)]
			}
			want := []any{int64(len(rows)), sum, slices.Max(values), values[0], values[n-1], nth(values, 2)}
			if len(q.node.Calls) > len(want) {
				slices.Sort(values)
				want = append(want, float64(values[(n-1)/2]+values[n/2])/2)
			}
			return want
		})
	}
}

func TestRanksAndShiftsAcrossPages(t *testing.T) {
	rows := uneven()
	q := over(t, rows)
	for _, name := range []string{"row_number", "rank", "dense_rank", "cume_dist"} {
		q.call(plan.Frame{}, name, false)
	}
	q.call(plan.Frame{}, "lag", false, q.value, function.Literal(int32(250)))
	q.call(plan.Frame{}, "lag", true, q.value, function.Literal(int32(2)))
	q.call(plan.Frame{}, "lead", true, q.value)
	q.check(rows, func(partition []row, i int) []any {
		var less, upTo int64
		lesser, all := map[int64]bool{}, []int64{}
		for _, r := range partition {
			all = append(all, r.value)
			if r.key < partition[i].key {
				less, lesser[r.key] = less+1, true
			}
			if r.key <= partition[i].key {
				upTo++
			}
		}
		earlier := valuesOf(partition[:i])
		return []any{
			int64(i + 1), less + 1, int64(len(lesser) + 1), float64(upTo) / float64(len(partition)),
			nth(all, i-250), nth(earlier, len(earlier)-2), nth(valuesOf(partition[i+1:]), 0),
		}
	})
}

func inPartitions(n, size int) []row {
	rows := make([]row, n)
	for i := range rows {
		rows[i] = row{int64(i / size), int64(i), int64(i)}
	}
	return rows
}

func TestTinyPartitionsAllocateNothingEach(t *testing.T) {
	const partitions = 10_000
	q, running := over(t, inPartitions(2*partitions, 2)), plan.Frame{Start: plan.Bound{Unbounded: true}}
	for _, name := range []string{"sum", "last", "lag", "median", "collect_list", "rank"} {
		q.call(running, name, false, q.value)
	}
	attempt := attempt(t, 1<<30)
	allocations := testing.AllocsPerRun(1, func() {
		if err := q.run(attempt, func(columns.Batch) {}); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > partitions/2 {
		t.Errorf("it allocated %v times", allocations)
	}
}

func TestListsOfAWholePartitionComeInSmallBatches(t *testing.T) {
	const n = 1500
	q, rows := over(t, inPartitions(n, n)), 0
	q.call(plan.Frame{Start: plan.Bound{Unbounded: true}, End: plan.Bound{Unbounded: true}}, "collect_list", false, q.value)
	err := q.run(attempt(t, 1<<30), func(b columns.Batch) {
		rows += b.Len
		if b.PlainSize() > 2<<20 || b.Columns[0].Children[0].Len != n*b.Len {
			t.Errorf("%d rows have %d elements in %d bytes", b.Len, b.Columns[0].Children[0].Len, b.PlainSize())
		}
	})
	if err != nil || rows != n {
		t.Errorf("it ended with %v after %d rows", err, rows)
	}
}

func TestLargeArgumentsAreComputedAFewRowsAtATime(t *testing.T) {
	q := over(t, inPartitions(1000, 1000))
	q.call(plan.Frame{}, "count", false, function.Literal(string(make([]byte, 100_000))))
	rows, most := 0, 0
	err := q.run(attempt(t, 1<<30), func(b columns.Batch) { rows, most = rows+b.Len, max(most, b.Len) })
	if err != nil || rows != 1000 || most > 50 {
		t.Errorf("it ended with %v after %d rows, of which %d were in one page", err, rows, most)
	}
}

func TestAFramePastItsLimitIsAnError(t *testing.T) {
	q := over(t, inPartitions(20_000, 20_000))
	q.call(plan.Frame{End: plan.Bound{Unbounded: true}}, "collect_list", false, function.Literal(string(make([]byte, 1000))))
	if err := q.run(attempt(t, 1<<20), func(columns.Batch) {}); err == nil || sqlerr.Class(err) != sqlerr.LimitExceeded {
		t.Errorf("it ended with %v", err)
	}
}

func TestAWideFrameThatSlidesIsRefusedOnlyIfItIsAddedUpAfresh(t *testing.T) {
	for name, refused := range map[string]bool{"collect_set": true, "max": false} {
		q := over(t, inPartitions(100_000, 100_000))
		q.call(plan.Frame{End: plan.Bound{Unbounded: true}}, name, false, plan.Null(types.Bigint))
		if err := q.run(attempt(t, 1<<30), func(columns.Batch) {}); (err != nil) != refused || refused && sqlerr.Class(err) != sqlerr.LimitExceeded {
			t.Errorf("%s ended with %v", name, err)
		}
	}
}

func BenchmarkMillionRows(b *testing.B) {
	const n = 1_000_000
	for _, c := range []struct {
		partition int
		preceding int64
	}{{2, n}, {n, n}, {n, 6}, {n, 100_000}} {
		b.Run(fmt.Sprintf("partition=%d/preceding=%d", c.partition, c.preceding), func(b *testing.B) {
			q := over(b, inPartitions(n, c.partition))
			q.call(plan.Frame{Start: plan.Bound{Rows: -c.preceding}}, "sum", false, q.value)
			q.call(plan.Frame{}, "rank", false)
			for b.Loop() {
				if err := q.run(attempt(b, 32<<20), func(columns.Batch) {}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
