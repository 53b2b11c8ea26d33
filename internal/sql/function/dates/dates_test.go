package dates_test

import (
	"slices"
	"testing"
	"time"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/eval"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/function/dates"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// It is already 1 April in Tokyo.
var session = eval.NewContext("Asia/Tokyo", time.Date(2024, 3, 31, 20, 0, 0, 0, time.UTC), 1)

func TestThePresentIsTheQuerysInTheSessionsZone(t *testing.T) {
	for _, test := range []struct{ typ, word, means string }{
		{"date", "today", "2024-04-01"},
		{"date", "now", "2024-04-01"},
		{"date", " Yesterday UTC", "2024-03-31"},
		{"timestamp", "now", "2024-03-31 20:00:00Z"},
		{"timestamp", "tomorrow", "2024-04-01 15:00:00Z"},
		{"timestamp_ntz", "now", "2024-04-01 05:00:00"},
	} {
		got, err := dates.TypedLiteral(session, test.typ, test.word)
		want, wantErr := dates.TypedLiteral(session, test.typ, test.means)
		if err != nil || wantErr != nil || got.Value.Whole(0) != want.Value.Whole(0) {
			t.Errorf("%s '%s' is %v (%v), want %v (%v)", test.typ, test.word, got, err, want, wantErr)
		}
	}
}

// A table is a full batch, which grows by a column at a time.
type table struct {
	ids   plan.IDs
	input []plan.Column
	batch columns.Batch
}

func (tb *table) add(v *columns.Vector) *plan.Expr {
	column := tb.ids.New("c", v.Type, true)
	tb.input, tb.batch = append(tb.input, column), columns.Batch{Len: v.Len, Columns: append(tb.batch.Columns, v)}
	return column.Ref()
}

func repeated[T any](values ...T) []T { return slices.Repeat(values, columns.BatchRows/len(values)) }

// eachCall passes a function that runs a typical call on a full batch, for each sort of kernel.
func eachCall(t testing.TB, yield func(name string, run func())) {
	var tb table
	date := tb.add(columns.Of(types.Date, repeated[int32](19_000, -5)...))
	instant := tb.add(columns.Of(types.Timestamp, repeated[int64](1e15, -1)...))
	span := tb.add(columns.Of(types.DayTime, repeated[int64](1e11, -1)...))
	count := tb.add(columns.Of(types.Int, repeated[int32](1, 31)...))
	text := tb.add(columns.Texts(repeated("2024-03-31", "never")...))
	zone := tb.add(columns.Texts(repeated("+01:00", "Europe/Paris")...))
	for name, args := range map[string][]*plan.Expr{
		"year": {date}, "hour": {instant}, "dayname": {date}, "months_between": {instant, instant},
		"next_day": {date, function.Literal("Mon")}, "date_trunc": {function.Literal("WEEK"), instant},
		"date_format": {instant, function.Literal("d MMM y")}, "try_to_timestamp": {text, function.Literal("y-M-d")},
		"from_utc_timestamp": {instant, zone}, "try_make_timestamp": {count, count, count, count, count, count},
		"+": {instant, span}, "/": {span, count}, "extract": {function.Literal("hour"), span},
	} {
		call, err := session.Apply(name, args...)
		if err != nil {
			t.Fatal(name, err)
		}
		program, err := eval.Compile(call, tb.input, 0)
		if err != nil {
			t.Fatal(name, err)
		}
		yield(name, func() {
			if _, err := program(tb.batch); err != nil {
				t.Fatal(name, err)
			}
		})
	}
}

func TestKernelsAllocateNothingForARow(t *testing.T) {
	eachCall(t, func(name string, run func()) {
		if allocations := testing.AllocsPerRun(2, run); allocations > 40 {
			t.Errorf("%s allocates %v times for a batch", name, allocations)
		}
	})
}

func BenchmarkKernels(b *testing.B) {
	eachCall(b, func(name string, run func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*columns.BatchRows), "ns/row")
		})
	})
}
