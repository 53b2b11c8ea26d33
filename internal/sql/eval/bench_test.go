package eval

import (
	"math/rand/v2"
	"testing"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

func drawn[T int32 | int64 | float64](r *rand.Rand, t columns.Type, limit int) *columns.Vector {
	values := make([]T, columns.BatchRows)
	for i := range values {
		values[i] = T(1 + r.IntN(limit))
	}
	return columns.Of(t, values...)
}

// sales returns a batch, and expressions for its columns by name.
func sales() (columns.Batch, []plan.Column, map[string]*plan.Expr) {
	r, money := rand.New(rand.NewPCG(1, 1)), types.Decimal(15, 2)
	mode := drawn[int32](r, types.String, 4)
	mode.Dictionary = columns.Texts("", "road", "rail", "sea", "air")
	b, input := table(drawn[int64](r, money, 1e7), drawn[int64](r, money, 10), drawn[int32](r, types.Date, 2000), drawn[int32](r, types.Date, 2000),
		drawn[int64](r, types.Bigint, 50), drawn[float64](r, types.Double, 1000), mode, mode.Plain())
	named := map[string]*plan.Expr{}
	for i, name := range []string{"price", "rate", "sent", "due", "count", "weight", "mode", "plain mode"} {
		named[name] = input[i].Ref()
	}
	return b, input, named
}

// folded computes an expression's constants, as the optimizer does.
func folded(e *plan.Expr) *plan.Expr {
	return e.Rewrite(func(e *plan.Expr) *plan.Expr {
		if v, _ := fold(e); v != nil {
			return plan.Constant(v)
		}
		return e
	})
}

func perRow(b *testing.B, run func() error) {
	b.ReportAllocs()
	for b.Loop() {
		if err := run(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*columns.BatchRows), "ns/row")
}

func BenchmarkFilter(b *testing.B) {
	batch, input, c := sales()
	rail, number := function.Literal("rail"), function.Literal[int64]
	for name, e := range map[string]*plan.Expr{
		"constant":   apply(b, "<", c["price"], number(50_000)),
		"between":    apply(b, "between", c["count"], number(10), number(30)),
		"columns":    apply(b, "<", c["sent"], c["due"]),
		"double":     apply(b, "<", c["weight"], number(500)),
		"dictionary": apply(b, "in", c["mode"], rail, function.Literal("sea")),
		"string":     apply(b, "=", c["plain mode"], rail),
		"in":         apply(b, "in", c["count"], number(3), number(9), number(14), number(40)),
		"or":         apply(b, "or", apply(b, "=", c["mode"], rail), apply(b, "<", c["count"], number(10))),
	} {
		b.Run(name, func(b *testing.B) {
			filter, _ := CompileFilter([]*plan.Expr{folded(e)}, input, 0)
			perRow(b, func() error { _, err := filter(batch); return err })
		})
	}
}

func BenchmarkProject(b *testing.B) {
	batch, input, c := sales()
	one := function.Literal(int32(1))
	net := apply(b, "*", c["price"], apply(b, "-", one, c["rate"]))
	for name, e := range map[string]*plan.Expr{
		"decimal product":  net,
		"decimal products": apply(b, "*", net, apply(b, "+", one, c["rate"])),
		"decimal quotient": apply(b, "/", c["price"], c["rate"]),
		"bigint":           apply(b, "+", apply(b, "*", c["count"], c["count"]), c["count"]),
		"double":           apply(b, "/", apply(b, "*", c["weight"], c["weight"]), c["weight"]),
		"case":             apply(b, "if", apply(b, "=", c["mode"], function.Literal("rail")), net, function.Literal(int32(0))),
		"to double":        apply(b, "double", c["price"]),
		"to string":        apply(b, "string", c["price"]),
		"round":            apply(b, "round", apply(b, "/", c["weight"], c["count"]), one),
	} {
		b.Run(name, func(b *testing.B) {
			program, _ := Compile(folded(e), input, 0)
			perRow(b, func() error { _, err := program(batch); return err })
		})
	}
}
